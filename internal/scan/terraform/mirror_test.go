package terraform_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	"driftbot/internal/system/proc"
)

// gitModule makes a repository that holds one module, and returns its folder.
func gitModule(t *testing.T, code string) string {
	dir := t.TempDir()
	lab.WriteFiles(t, dir, files{"main.tf": code, "data.txt": "module data"})
	lab.Commit(t, dir, "Add the module")
	return dir
}

func calling(name, source string) string {
	return "module \"" + name + "\" {\n  source = \"" + source + "\"\n}\n"
}

func TestTheMirrorCausesNoDrift(t *testing.T) {
	eachPlanner(t, func(t *testing.T, tool string) {
		ownPaths := holding(`[path.module, path.root, fileset(path.module, "*.t*"), file("${path.module}/data.txt")]`)
		r := newRepository(t, pin(tool, files{
			"stacks/app/main.tf": calling("child", "./child") + calling("shared", "../../modules/shared") + calling("linked", "./linked") +
				calling("remote", "git::file://"+gitModule(t, ownPaths)) + holding(`[
    fileset("../../site", "**"), fileset("${path.module}/files", "**"), file("relative.txt"), file("absolute.txt"), file("../../../sibling/note.txt"),
  ]`),
			"stacks/app/child/main.tf": ownPaths, "stacks/app/child/data.txt": "a", "stacks/app/files/a/b.txt": "b",
			"modules/shared/main.tf": ownPaths, "modules/shared/data.txt": "c", "modules/linked/main.tf": ownPaths, "modules/linked/data.txt": "d",
			"site/index.html": "e", "site/css/main.css": "f", "common/versions.tf": "terraform {}\n", "../sibling/note.txt": "g",
		}))
		for link, target := range map[string]string{
			"linked": "../../modules/linked", "versions.tf": "../../common/versions.tf", "relative.txt": "../../site/index.html", "absolute.txt": r.path("site/index.html"),
		} {
			r.must(os.Symlink(target, r.path("stacks/app/"+link)))
		}
		r.apply(tool, "stacks/app")
		r.expect(map[string]string{"stacks/app": "clean"})
	})
}

// Data sources such as archive_file write while they are planned. A script stands in for them.
func TestWhatAPlanWritesStaysInTheMirror(t *testing.T) {
	r := newRepository(t, files{"app/main.tf": holding(`"${path.module}/../build/app.zip"`), "build/app.zip": "old", "app/out.zip": "old"})
	r.apply("tofu", "app")
	r.intercept("tofu", `[ "$1" = plan ] && echo new | tee out.zip new.zip ../build/app.zip ../build/new.zip >/dev/null`)
	r.expect(map[string]string{"app": "clean"})
}

func TestAStackBehindALink(t *testing.T) {
	lab.NeedProviders(t, "null")
	r := newRepository(t, files{"real/main.tf": nullResource, ".driftbot.yaml": "discover: {enabled: false}\ntargets: [{path: link}]"})
	r.must(os.Symlink(r.path("real"), r.path("link")))
	r.apply("tofu", "real")
	r.remove("real/.terraform.lock.hcl")
	r.expect(map[string]string{"link": "clean"})
}

func TestTheLockFileIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	lab.Need(t, "terraform")
	lab.NeedProviders(t, "null")
	for name, code := range map[string]string{"one folder": holding("1"), "two folders": holding("[abspath(path.module), path.cwd]")} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, files{"main.tf": code + nullResource, ".driftbot.yaml": "targets: [{engine: tofu}]"})
			r.apply("terraform", ".")
			r.expectRoot("clean") // OpenTofu rewrites Terraform's lock file
			r.remove(".terraform.lock.hcl")
			r.expectRoot("clean")
			r.setenv("TF_WORKSPACE=gone")
			r.expectRoot("failed")
		})
	}
}

func TestCodeThatReadsItsPathLeavesAPersonsOwnFilesAlone(t *testing.T) {
	lab.NeedProviders(t, "null")
	r := newRepository(t, files{"app/main.tf": nullResource + holding("md5(abspath(path.module))"), "shared.lock.hcl": ""})
	r.apply("tofu", "app")
	r.run("app", "tofu", "init")
	r.remove("app/.terraform.lock.hcl")
	r.must(os.Symlink("../shared.lock.hcl", r.path("app/.terraform.lock.hcl")))
	r.expect(map[string]string{"app": "clean"})
}

func TestADownloadedModuleThatRecordsItsFolder(t *testing.T) {
	r := newRepository(t, files{"main.tf": calling("remote", "git::file://"+gitModule(t, holding("[path.cwd, abspath(path.module), path.module]")))})
	r.apply("tofu", ".")
	r.expectRoot("clean")

	t.Log("A person's own .terraform is left alone.")
	r.run(".", "tofu", "init")
	assertContains(t, fmt.Sprint(r.expectRoot("clean").NotChecked), "module.remote.terraform_data.a")
}

func TestAWarmCacheSkipsInit(t *testing.T) {
	eachPlanner(t, func(t *testing.T, tool string) {
		lab.NeedProviders(t, "null")
		r := newRepository(t, pin(tool, files{"main.tf": nullResource + holding("1")}))
		r.apply(tool, ".")
		r.remove(".terraform.lock.hcl")
		r.setenv("TF_DISABLE_PLUGIN_TLS=1")
		calls := r.recordCalls(tool)

		r.expectRoot("clean")
		assertEqual(t, calls(), "version init plan show")
		r.expectRoot("clean")
		assertEqual(t, calls(), "version plan show")

		r.must(os.RemoveAll(filepath.Join(r.options.CacheDir, "packages")))
		r.expectRoot("clean")
		assertEqual(t, calls(), "version init plan show")

		r.write(files{"main.tf": nullResource + holding("2")})
		r.expectRoot(aUpdated)
		assertEqual(t, calls(), "version init plan show")
	})
}

func TestAModuleOnAMovingBranchIsNeverStale(t *testing.T) {
	module := gitModule(t, holding("1"))
	r := newRepository(t, files{"main.tf": calling("m", "git::file://"+module+"?ref=main")})
	r.apply("tofu", ".")
	r.expectRoot("clean")

	lab.WriteFiles(t, module, files{"main.tf": holding("2")})
	lab.Commit(t, module, "Change the input")
	item := r.expectRoot("drifted; update module.m.terraform_data.a (code)").Items[0]
	assertEqual(t, item.File, "main.tf") // the call, since the forge lacks the module's file
}

func TestParallelTerraformOnAColdProviderCache(t *testing.T) {
	lab.Need(t, "terraform")
	lab.NeedProviders(t, "null")
	r := newRepository(t, pin("terraform", files{"a/main.tf": nullResource}))
	r.apply("terraform", "a")
	r.remove("a/.terraform.lock.hcl")
	for _, name := range []string{"b", "c", "d"} {
		r.must(os.CopyFS(r.path(name), os.DirFS(r.path("a"))))
	}
	r.options.Jobs = 4
	r.expect(map[string]string{"a": "clean", "b": "clean", "c": "clean", "d": "clean"})
}

func TestAnInitThatHangsOnTheProviderCacheStopsNoOther(t *testing.T) {
	lab.Need(t, "terraform")
	lab.NeedProviders(t, "null")
	r := newRepository(t, pin("terraform", files{"main.tf": nullResource}))
	r.apply("terraform", ".")
	r.must(os.MkdirAll(r.options.CacheDir, 0o700))
	unlock, err := proc.Lock(t.Context(), filepath.Join(r.options.CacheDir, "providers.lock"))
	r.must(err)
	defer unlock()
	r.options.Timeout = 20 * time.Second
	r.expectRoot("clean")
}

func TestACacheInsideTheRepositoryHoldsNoTargets(t *testing.T) {
	r := newRepository(t, files{"app/main.tf": calling("m", "git::file://"+gitModule(t, holding("1")+"terraform {\n  backend \"local\" {\n    path = \"x\"\n  }\n}\n"))})
	r.apply("tofu", "app")
	here, err := os.Getwd()
	r.must(err)
	r.options.CacheDir, err = filepath.Rel(here, r.path("cache"))
	r.must(err)
	document, err := r.scanWith(t.Context())
	r.must(err)
	assertEqual(t, document.Reports[0].Status, drift.Clean)

	downloaded, err := filepath.Glob(r.path("cache/stacks/*/.terraform/modules/m/.git"))
	r.must(err)
	r.must(os.RemoveAll(downloaded[0])) // a module from a registry has none
	assertEqual(t, strings.Join(discovered(t, r.root), " "), "app")
}

// The links to a stack's many siblings are made once, and pass from stack to stack.
func TestOneStacksMirrorLeavesNoTraceInTheNext(t *testing.T) {
	content := files{"stacks/a/main.tf": holding(`fileset("..", "*.txt")`), "stacks/a/own.txt": "a", "stacks/shared.txt": ""}
	for _, name := range strings.Fields("1 2 3 4 5 6 7 8") {
		content["stacks/"+name+".md"], content[name+".md"] = "", ""
	}
	r := newRepository(t, content)
	r.apply("tofu", "stacks/a")
	for _, name := range []string{"b", "c", "d"} {
		r.must(os.CopyFS(r.path("stacks/"+name), os.DirFS(r.path("stacks/a"))))
	}
	r.intercept("tofu", `if [ "$1" = plan ]; then
  [ "$(cat ../?/own.txt | tr -d '\n')" = aaaa ] || exit 1
  "$real" "$@"; code=$?
  echo changed >own.txt; case $PWD in */b) touch ../stray.txt ;; esac
  exit $code
fi`)
	r.options.Jobs = 1
	r.expect(map[string]string{"stacks/a": "clean", "stacks/b": "clean", "stacks/c": "clean", "stacks/d": "clean"})
	left, err := os.ReadDir(filepath.Join(r.options.CacheDir, ".runs"))
	r.must(err)
	assertEqual(t, len(left), 0)
}
