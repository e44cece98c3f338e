package terraform_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
)

func TestVariablesReachTheBackendAndEncryption(t *testing.T) {
	r := newRepository(t, files{
		".driftbot.yaml": "targets: [{path: ., engine: tofu, var_files: prod.tfvars}]", "prod.tfvars": "name = \"prod\"\nphrase = \"CANARY-long-enough-for-a-key\"",
		"main.tf": holding("1"), "backend.tf": `
variable "name" {}
variable "phrase" {}
terraform {
  backend "local" { path = "${var.name}.tfstate" }
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase = var.phrase
      iterations = 200000
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state { method = method.aes_gcm.m }
    plan { method = method.aes_gcm.m }
  }
}`})
	r.run(".", "tofu", "init", "-var-file=prod.tfvars")
	r.run(".", "tofu", "apply", "-auto-approve", "-var-file=prod.tfvars")
	r.write(files{"main.tf": holding("2")})
	r.expectRoot(aUpdated)
}

func TestALockFileFromAnotherPlatformWorksInEveryStack(t *testing.T) {
	lab.NeedProviders(t, "null")
	r := newRepository(t, pin("terraform", files{"a/main.tf": nullResource, "b/main.tf": nullResource, "c/main.tf": nullResource}))
	lab.Need(t, "terraform")
	// Only an archive can be held against a zh: hash, as a registry's download is.
	r.setenv("TF_CLI_CONFIG_FILE=" + packedMirror(t, r))
	for _, r.options.DirectProviders = range []bool{true, false} {
		r.expect(map[string]string{"a": "clean", "b": "clean", "c": "clean"})
	}
}

// packedMirror applies the stacks, leaves them a lock file whose h1: is foreign, and returns the settings of a mirror of archives.
func packedMirror(t *testing.T, r *repository) string {
	const provider = "registry.terraform.io/hashicorp/null"
	builds, err := filepath.Glob(filepath.Join(lab.Root(), ".tools/providers", provider, "*/*"))
	r.must(err)
	mirror := t.TempDir()
	name := "terraform-provider-null_" + filepath.Base(filepath.Dir(builds[0])) + "_" + filepath.Base(builds[0]) + ".zip"
	archive, hash := zipped(t, builds[0])
	lab.WriteFiles(t, mirror, files{provider + "/" + name: archive, "rc": "provider_installation {\n filesystem_mirror {\n path = \"" + mirror + "\"\n}\n}\n"})
	for _, stack := range []string{"a", "b", "c"} {
		r.apply("terraform", stack)
		lock, err := os.ReadFile(r.path(stack + "/.terraform.lock.hcl"))
		r.must(err)
		foreign := `"h1:` + strings.Repeat("A", 43) + `=", "zh:` + hash + `"`
		r.write(files{stack + "/.terraform.lock.hcl": regexp.MustCompile(`"h1:.*"`).ReplaceAllString(string(lock), foreign)})
	}
	return filepath.Join(mirror, "rc")
}

func zipped(t *testing.T, dir string) (archive, hash string) {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	if err := errors.Join(writer.AddFS(os.DirFS(dir)), writer.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.String(), fmt.Sprintf("%x", sha256.Sum256(packed.Bytes()))
}

func TestTheMirrorHasTheWorkingCopysNameTimesAndLinks(t *testing.T) {
	r := newRepository(t, files{"common/main.tf": holding("1"), "envs/a/package.txt": "old"})
	r.must(os.Symlink("../../common/main.tf", r.path("envs/a/main.tf")))
	r.must(os.Chtimes(r.path("envs/a/package.txt"), time.Unix(1e9, 0), time.Unix(1e9, 0)))
	r.apply("tofu", "envs/a")
	seen := filepath.Join(t.TempDir(), "seen")
	r.intercept("tofu", `[ "$1" != plan ] || echo "$(date -r package.txt +%s) $(readlink main.tf) $(basename "$(cd ../.. && pwd -P)")" >`+seen)
	r.expect(map[string]string{"envs/a": "clean"})
	text, err := os.ReadFile(seen)
	r.must(err)
	assertEqual(t, string(text), "1000000000 ../../common/main.tf repository\n")
}

func TestACommandStandsInForTheTool(t *testing.T) {
	r := newRepository(t, files{
		".driftbot.yaml": "targets: [{path: app, engine: tofu, command: [../bin/tf, prod]}]",
		"bin/tf":         "#!/bin/sh\ngit rev-parse HEAD >.revision || exit 1\nexport TF_VAR_name=$1\nshift\nexec tofu \"$@\"\n",
		"app/main.tf":    "variable \"name\" {}\n" + holding("var.name"),
	})
	r.run("app", "tofu", "apply", "-auto-approve", "-var=name=prod")
	r.expect(map[string]string{"app": "clean"})
	r.options.Limits.NoCommands = true
	assertContains(t, r.scan()["app"].Error, "allows no commands")
}

func TestAFailingPrepareStepShowsNothingThatItDecrypted(t *testing.T) {
	r := newRepository(t, files{
		".driftbot.yaml": `targets: [{path: a, prepare: [[sh, ./unlock]]}]`, "a/main.tf": holding("1"), "b/main.tf": holding("1"),
		"a/unlock": `word=$(echo canary-decrypted | tr a-z A-Z); echo "word = \"$word\"" | tee x.tfvars; echo "cannot use $word in $PWD" >&2; exit 3`,
	})
	r.apply("tofu", "b")
	reports := r.expect(map[string]string{"a": "failed", "b": "clean"})
	assertContains(t, reports["a"].Error, "the `prepare` step sh exits with 3", " in a")
	assertEqual(t, regexp.MustCompile(`CANARY|copy-`).FindString(asJSON(t, reports)), "")
}

func TestWhateverACommandWritesIsHidden(t *testing.T) {
	const sealed = `printf '%b' "$2" | sed s/CXNXRY/CANARY/g >"$1"` + "\n"
	r := newRepository(t, files{
		".driftbot.yaml": "targets: [{path: ., engine: tofu, command: [./tf], values: all, allow_empty_state: true}]",
		"tf": "#!/bin/sh\nopen() {\n" + sealed + "}\n" + `
open a.yaml 'a: CXNXRY with spaces # note\nb:\n- CXNXRY#listed\nc: |\n  CXNXRY-block\n'
open b.tf 'locals {\n word = "CXNXRY-local"\n}\n'
open c.auto.tfvars 'text = <<E\nCXNXRY-heredoc\nE\n'
open d.env 'export WORD=CXNXRY-exported\n'
exec tofu "$@"
`,
		"main.tf": `
variable "text" {}
locals { data = yamldecode(file("a.yaml")) }
resource "terraform_data" "a" {
  for_each = toset([local.data.a, local.data.b[0], trimspace(local.data.c), local.word, trimspace(var.text), trimspace(split("=", file("d.env"))[1])])
  input    = each.key
}`})
	reports := r.scan()
	assertEqual(t, reports["."].Status, drift.Drifted)
	assertEqual(t, regexp.MustCompile(`CANARY.*`).FindString(asJSON(t, reports)), "")
}

// withUnits has Terragrunt keep its states outside the working copy.
func withUnits(t *testing.T, content files) *repository {
	lab.Need(t, "terragrunt")
	content["modules/m/main.tf"] = "variable \"v\" {\n default = 1\n}\n" + holding("var.v")
	content["root.hcl"] = `
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "` + t.TempDir() + `/${path_relative_to_include()}/state" }
}`
	return newRepository(t, content)
}

const plainUnit = "include \"root\" {\n path = find_in_parent_folders(\"root.hcl\")\n}\nterraform {\n source = \"${get_repo_root()}/modules/m\"\n}\n"

func TestAStackFilesUnitsAreTargetsAndExcludedOnesAreNamed(t *testing.T) {
	stack := func(value string) files {
		return files{"live/terragrunt.stack.hcl": "unit \"app\" {\n source = \"${get_repo_root()}/catalog/app\"\n path = \"app\"\n values = { v = " + value + " }\n}\n"}
	}
	r := withUnits(t, files{"catalog/app/terragrunt.hcl": plainUnit + "inputs = { v = values.v }\n", "off/terragrunt.hcl": plainUnit + "exclude {\n if = true\n actions = [\"all\"]\n}\n"})
	r.write(stack("1"))
	r.run("live", "terragrunt", "stack", "run", "apply", "--non-interactive")
	r.write(stack("2"))
	const unit = "live/.terragrunt-stack/app"
	r.expect(map[string]string{unit: aUpdated}) // what was generated earlier is stale
	r.remove("live/.terragrunt-stack")
	r.write(stack("1"))
	r.write(files{".driftbot.yaml": "targets: [{path: '*', timeout: 5m}]"})
	r.expect(map[string]string{unit: "clean"})
	document, err := r.scanWith(t.Context())
	r.must(err)
	assertContains(t, fmt.Sprint(document.Warnings), "`off` is not checked")
}

func TestAUnitChoosesItsOwnTool(t *testing.T) {
	lab.Need(t, "terraform")
	r := withUnits(t, files{
		"own/terragrunt.hcl": plainUnit + "terraform_binary = \"terraform\"\n", "plain/terragrunt.hcl": plainUnit, ".driftbot.yaml": "defaults: {allow_empty_state: true}",
	})
	reports := r.scan()
	assertContains(t, reports["own"].Tool, "Terraform")
	assertContains(t, reports["plain"].Tool, "OpenTofu")
	r.setenv("TG_TF_PATH=terraform")
	assertContains(t, r.scan()["plain"].Tool, "Terraform")
}
