package terraform_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
)

// These tests are about code whose plan would differ between a copy and the working copy.

const prepared = "targets: [{path: app, prepare: [['true']]}]"

func notChecked(report drift.Report) []string {
	var addresses []string
	for _, gap := range report.NotChecked {
		addresses = append(addresses, gap.What)
	}
	return addresses
}

func changedPaths(item drift.Item) string {
	var paths []string
	for _, change := range item.Changes {
		paths = append(paths, change.Path)
	}
	return strings.Join(paths, " ")
}

func TestAHashOfTheStacksPathIsNotDrift(t *testing.T) {
	t.Parallel()
	const variables = "variable \"id\" { default = \"\" }\nvariable \"size\" {}\n"
	const hashed = "md5(abspath(path.module))"
	for name, c := range map[string]struct {
		id      string
		content files
		apply   string
	}{
		"a plain stack": {id: hashed, content: files{}, apply: "tofu"},
		"prepare":       {id: hashed, content: files{".driftbot.yaml": prepared}, apply: "tofu"},
		"a wrapper's own hash": {id: "var.id", apply: "./tf", content: files{
			".driftbot.yaml": "targets: [{path: app, command: [./tf]}]",
			"app/tf":         "#!/bin/sh\nTF_VAR_id=$(pwd -P | cksum) exec tofu \"$@\"\n",
		}},
		"a plan that may write": {id: hashed, apply: "tofu", content: files{
			"app/data.tf": "data \"local_command\" \"x\" {\n command = \"true\"\n}\n",
		}},
		"a unit": {id: "var.id", apply: "terragrunt", content: files{"app/terragrunt.hcl": "inputs = { id = md5(get_terragrunt_dir()) }\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			lab.Need(t, "terragrunt")
			lab.NeedProviders(t, "local")
			c.content["app/terraform.tfvars"] = "size = 1\n"
			c.content["app/main.tf"] = variables + holding("{ id = "+c.id+", size = var.size }") +
				fmt.Sprintf("terraform {\n backend \"local\" { path = %q }\n}\n", t.TempDir()+"/state")
			r := newRepository(t, c.content)
			r.apply(c.apply, "app")
			report := r.expect(map[string]string{"app": "clean"})["app"]
			assertEqual(t, notChecked(report), []string{"terraform_data.a"})

			r.write(files{"app/terraform.tfvars": "size = 2\n"})
			report = r.expect(map[string]string{"app": aUpdated})["app"]
			assertEqual(t, changedPaths(report.Items[0]), "input.size")
			assertEqual(t, notChecked(report), []string{"terraform_data.a"})
		})
	}
}

func TestWhatOnlyFollowsFromThePathIsNotDrift(t *testing.T) {
	const code = `locals { here = md5(path.cwd) }
resource "terraform_data" "replaced" {
  triggers_replace = [local.here]
  input            = "SIZE"
}
resource "terraform_data" "follows" { input = terraform_data.replaced.id }
resource "terraform_data" "next" { input = terraform_data.follows.output }
resource "terraform_data" "triggered" {
  lifecycle { replace_triggered_by = [terraform_data.replaced.id] }
}
resource "terraform_data" "keyed" { for_each = toset([local.here, "steady"]) }
resource "terraform_data" "keys" { input = { (local.here) = length(path.cwd), set = toset([local.here, "5", "a"]) } }
resource "terraform_data" "plain" { input = "SIZE" }
output "id" { value = terraform_data.replaced.id }
`
	eachPlanner(t, func(t *testing.T, tool string) {
		r := newRepository(t, pin(tool, files{".driftbot.yaml": prepared, "app/main.tf": strings.ReplaceAll(code, "SIZE", "1")}))
		r.apply(tool, "app")
		assertEqual(t, notChecked(r.expect(map[string]string{"app": "clean"})["app"]), strings.Fields(`output.id terraform_data.follows
		terraform_data.keyed terraform_data.keys terraform_data.next terraform_data.replaced terraform_data.triggered`))

		t.Log("A new resource is drift wherever it is planned, and reads the same at each scan.")
		r.write(files{"app/main.tf": strings.ReplaceAll(code, "SIZE", "2") + holding("local.here")})
		want := map[string]string{
			"app": "drifted; create terraform_data.a (code); update terraform_data.plain (code); update terraform_data.replaced (code)",
		}
		assertEqual(t, fingerprints(r.expect(want)["app"]), fingerprints(r.expect(want)["app"]))
	})
}

func TestAnEditBesideAHashInOneTextIsDrift(t *testing.T) {
	script := func(size string) string { return holding(`"cd ${md5(path.cwd)}\nresize ` + size + `\n"`) }
	r := newRepository(t, files{".driftbot.yaml": prepared, "app/main.tf": script("1")})
	r.apply("tofu", "app")
	r.expect(map[string]string{"app": "clean"})
	r.write(files{"app/main.tf": script("2")})
	want := map[string]string{"app": aUpdated}
	assertEqual(t, fingerprints(r.expect(want)["app"]), fingerprints(r.expect(want)["app"]))
}

func TestAValueThatDiffersAtEachRunIsNotTakenForThePath(t *testing.T) {
	r := newRepository(t, files{
		".driftbot.yaml": "targets: [{path: app, prepare: [[sh, -c, 'echo $$ >run.txt']]}]", "app/run.txt": "first",
		"app/main.tf": holding(`{ run = file("run.txt"), here = md5(path.cwd) }`),
	})
	r.apply("tofu", "app")
	assertEqual(t, changedPaths(r.expect(map[string]string{"app": aUpdated})["app"].Items[0]), "input.run")
}

func TestAUnitThatOnlyFindsFilesByItsPathIsPlannedOnce(t *testing.T) {
	lab.Need(t, "terragrunt")
	r := newRepository(t, files{
		".driftbot.yaml": "targets: [{path: app, allow_empty_state: true}]", "root.hcl": "", "module/main.tf": holding("1"), "app/size": "1",
		"app/terragrunt.hcl": includeRoot + "terraform { source = \"${get_repo_root()}/module\" }\n" +
			"inputs = { size = file(\"${get_terragrunt_dir()}/size\") }\n",
	})
	calls := r.recordCalls("tofu")
	r.expect(map[string]string{"app": "drifted; create terraform_data.a (code)"})
	assertEqual(t, strings.Count(calls(), "plan"), 1)
}

func TestAHashOfADownloadedModulesPathIsNotDrift(t *testing.T) {
	r := newRepository(t, files{"main.tf": calling("remote", "git::file://"+gitModule(t, holding("md5(abspath(path.module))")))})
	r.apply("tofu", ".")
	assertEqual(t, notChecked(r.expectRoot("clean")), []string{"module.remote.terraform_data.a"})
	r.run(".", "tofu", "init")
	assertEqual(t, notChecked(r.expectRoot("clean")), []string{"module.remote.terraform_data.a"})
}

func TestAListedFolderKeepsItsToolFolders(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ settings, listing string }{
		"in a mirror":       {listing: `fileset("${path.module}/../site", "**")`},
		"in a copy":         {listing: `fileset("${path.module}/../site", "**")`, settings: prepared},
		"below the stack":   {listing: `fileset(path.module, "files/**")`},
		"by a computed way": {listing: `[for name in ["site"] : fileset("../${name}", "**/*.json")]`, settings: prepared},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, files{
				".driftbot.yaml": c.settings, "app/main.tf": holding(c.listing), "site/index.html": "", "app/.terraform/own.json": "",
				"site/demo/.terraform/modules/modules.json": "{}", "site/.terragrunt-cache/a/b": "", "app/files/.terraform/environment": "",
			})
			r.run("app", "tofu", "apply", "-auto-approve")
			assertEqual(t, notChecked(r.expect(map[string]string{"app": "clean"})["app"]), nil)
			r.remove("site/demo", "app/files/.terraform", "app/.terraform")
			r.expect(map[string]string{"app": aUpdated})
		})
	}
}

func TestCodeThatListsItsOwnDataFolderFails(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ settings, listing, want string }{
		"all of it":       {listing: `fileset(path.module, "**")`, want: "failed"},
		"its hash":        {listing: `md5(join("", fileset(path.module, "**")))`, want: "failed", settings: prepared},
		"a part":          {listing: `fileset(path.module, "**/*.json")`, want: "failed"},
		"no file of that": {listing: `fileset(path.module, "**/*.py")`, want: aUpdated},
		"filtered":        {listing: `[for f in fileset(path.module, "**") : f if !startswith(f, ".terraform")]`, want: aUpdated},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, files{".driftbot.yaml": c.settings, "app/main.tf": holding(c.listing), "app/.terraform/own.json": ""})
			r.run("app", "tofu", "apply", "-auto-approve")
			r.write(files{"app/new.py": ""})
			report := r.expect(map[string]string{"app": c.want})["app"]
			assertEqual(t, strings.Contains(report.Error, "lists the files in its own .terraform"), c.want == "failed")
		})
	}
}

// move puts the working copy in another folder than the one that it was applied from.
func (r *repository) move() {
	r.must(os.Rename(r.root, r.root+"-moved"))
	r.root += "-moved"
}

func TestAnotherCloneShowsOnlyRealDrift(t *testing.T) {
	script := func(line string) string { return holding(`"#!/bin/sh\ncd ${abspath(path.module)}\n` + line + `\n"`) }
	r := newRepository(t, files{"app/main.tf": script("true && ls ${path.cwd}/old && ls /srv/app/site")})
	r.apply("tofu", "app")
	r.move()
	r.expect(map[string]string{"app": "clean"})

	r.write(files{"app/main.tf": script("true && ls ${path.cwd}/site")})
	here := r.expect(map[string]string{"app": aUpdated})["app"]
	assertEqual(t, here.Items[0].Changes[0].Lines, "+1 -1 lines, from line 3")
	r.move()
	assertEqual(t, r.expect(map[string]string{"app": aUpdated})["app"].Items[0].Keyed, here.Items[0].Keyed)
}

func TestInstancesKeyedByTheirPathsAreCompared(t *testing.T) {
	lab.NeedProviders(t, "local")
	out := t.TempDir()
	r := newRepository(t, files{".driftbot.yaml": prepared, "app/files/a": "1", "app/files/b": "2", "app/main.tf": `resource "local_file" "x" {
  for_each = toset([for name in fileset("files", "*") : abspath("files/${name}")])
  filename = "` + out + `/${basename(each.key)}"
  content  = file(each.key)
}`})
	r.apply("tofu", "app")
	instance := func(name string) string { return fmt.Sprintf("local_file.x[%q]", r.path("app/files/"+name)) }
	r.expect(map[string]string{"app": "clean"})

	r.write(files{"app/files/a": "3"})
	lab.WriteFiles(t, out, files{"b": "tampered"})
	want := "drifted; create " + instance("b") + " (outside); replace " + instance("a") + " (code)"
	assertEqual(t, len(r.expect(map[string]string{"app": want})["app"].Observed), 0)

	r.apply("tofu", "app")
	r.remove("app/files/a")
	r.write(files{"app/files/c": "3"})
	want = "drifted; delete " + instance("a") + ` (code); create local_file.x["(depends on the folder)/app/files/c"] (code)`
	r.expect(map[string]string{"app": want})
}

func TestWhatThePathHidesIsNotClean(t *testing.T) {
	t.Parallel()
	const built = "resource \"terraform_data\" \"built\" { triggers_replace = path.cwd }\n"
	for name, code := range map[string]string{
		"a hash with a file":     holding(`md5("${path.cwd}${file("size")}")`),
		"a hash inside a text":   holding(`"run ${md5("${path.cwd}-v1")}"`),
		"a text around a new ID": built + holding(`"${terraform_data.built.id}-v1"`),
		"several hashed keys":    `resource "terraform_data" "a" { for_each = toset([md5(path.cwd), sha1(path.cwd)]) }`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, files{".driftbot.yaml": prepared, "app/main.tf": code, "app/size": "1"})
			r.apply("tofu", "app")
			assertContains(t, r.expect(map[string]string{"app": "partial"})["app"].Error, "terraform_data.a", "path.module")
		})
	}
}

// clone goes on in a clone with another name, as on a machine that lacks the folder which was applied from.
func (r *repository) clone(options ...string) {
	clone := filepath.Join(r.t.TempDir(), "scanned")
	r.run(".", slices.Concat([]string{"git", "clone", "--quiet"}, options, []string{"file://" + r.root, clone})...)
	r.must(os.RemoveAll(r.root))
	r.root = clone
}

func TestAnEditOfAPathIsNotTakenForAnotherFolder(t *testing.T) {
	t.Parallel()
	const legacy, edited, beside = `abspath("../legacy/run.sh")`, `abspath("../run.sh")`, "\n" + `output "here" { value = path.cwd }`
	inClone := func(r *repository) { r.clone() }
	inShallow := func(r *repository) { r.clone("--depth=1") }
	nearby := func(r *repository) {
		r.run(".", "git", "clone", "--quiet", ".", "../nearby")
		r.root = r.path("../nearby")
	}
	for name, c := range map[string]struct {
		from, to, besides, want string
		wasCommitted            bool
		goTo                    func(*repository)
	}{
		"in the same folder":       {from: legacy, to: edited, want: aUpdated, goTo: func(*repository) {}},
		"by the history":           {from: legacy, to: edited, want: aUpdated, goTo: inClone, wasCommitted: true},
		"from a constant":          {from: `"/opt/jobs/run.sh"`, to: edited, want: aUpdated, goTo: inClone, wasCommitted: true},
		"by another value":         {from: legacy, to: edited, want: aUpdated, goTo: inShallow, besides: beside},
		"built from parts":         {from: `abspath("../${"legacy"}/run.sh")`, to: edited, want: "partial", goTo: inClone, wasCommitted: true},
		"with too little history":  {from: legacy, to: edited, want: "partial", goTo: inShallow, wasCommitted: true},
		"inside another checkout":  {from: legacy, to: edited, want: "partial", goTo: nearby},
		"to the checkout's name":   {from: `"legacy"`, to: `basename(abspath(".."))`, want: "partial", goTo: inClone, wasCommitted: true},
		"to the stack's name":      {from: `"legacy"`, to: `basename(path.cwd)`, want: aUpdated, goTo: inClone},
		"no edit":                  {from: edited, to: edited, want: "clean", goTo: inClone},
		"no edit, little history":  {from: "abspath(path.module)", to: "abspath(path.module)", want: "clean", goTo: inShallow},
		"no edit, another name":    {from: `basename(abspath(".."))`, to: `basename(abspath(".."))`, want: "clean", goTo: inClone},
		"no edit, a name in a tag": {from: "path.cwd", to: "path.cwd", want: "clean", goTo: inClone, besides: `locals { tag = "repository" }`},
	} {
		t.Run(name, func(t *testing.T) {
			backend := fmt.Sprintf("terraform {\n backend \"local\" { path = %q }\n}\n", t.TempDir()+"/state")
			r := newRepository(t, files{"app/backend.tf": backend})
			r.write(files{"app/main.tf": holding(c.from) + c.besides})
			if c.wasCommitted {
				lab.Commit(t, r.root, "Add the code")
			}
			r.apply("tofu", "app")
			r.write(files{"app/main.tf": holding(c.to) + c.besides})
			lab.Commit(t, r.root, "Edit the code")
			c.goTo(r)
			r.expect(map[string]string{"app": c.want})
		})
	}
}

func TestCodeThatNeedsTheCheckoutsNameIsStillPlanned(t *testing.T) {
	r := newRepository(t, files{"app/repository.txt": "1", "app/main.tf": holding(`[path.cwd, file("${basename(abspath(".."))}.txt")]`)})
	r.apply("tofu", "app")
	r.expect(map[string]string{"app": "clean"})
}

func TestAUnitsOwnPathsAreCleanInAShallowClone(t *testing.T) {
	lab.Need(t, "terragrunt")
	backend := fmt.Sprintf("terraform {\n backend \"local\" { path = %q }\n}\n", t.TempDir()+"/state")
	r := newRepository(t, files{
		"modules/web/main.tf": backend + "variable \"dir\" {}\n" + holding("[abspath(path.module), var.dir]"),
		"app/terragrunt.hcl":  "terraform { source = \"../modules//web\" }\ninputs = { dir = get_terragrunt_dir() }\n",
	})
	r.apply("terragrunt", "app")
	r.clone("--depth=1")
	r.expect(map[string]string{"app": "clean"})
}
