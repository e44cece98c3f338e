package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

func TestPrepareTakesNothingFromAPersonsCheckout(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	// The last command stands for a person who goes on working meanwhile.
	a.configure(`prepare: [[sh, -c, 'echo "replicas = 2" >terraform.tfvars; rm -rf cache; [ -z "$MEANWHILE" ] || echo mine >"$MEANWHILE"']]`)
	a.write(map[string]string{".gitignore": a.read(".gitignore") + "*.tfvars\ncache\n", "README.md": "", "app/terraform.tfvars": "replicas = 1", "app/cache/mine": "mine\n"})
	a.review(`variable "replicas" {}` + "\n" + `resource "terraform_data" "web" { input = { replicas = var.replicas } }`)
	a.setenv("MEANWHILE=" + a.path("README.md"))
	a.refused("README.md changed while the plan was being made")
	Equal(t, "their edit", a.read("README.md"), "mine\n")
	a.tool(".", "git", "checkout", "README.md")
	a.setenv("MEANWHILE=" + a.path("todo.txt"))
	a.driftbot(a.arguments()...)
	contains(t, a.read("app/terraform.tfstate"), `"replicas":2`)
	Equal(t, "their variables", a.read("app/terraform.tfvars"), "replicas = 1")
	Equal(t, "their files", a.read("app/cache/mine")+a.read("todo.txt"), "mine\nmine\n")
}

func TestWhatIsInNoCommitAndFeedsAnUnknownValueIsPartOfTheChange(t *testing.T) {
	const generate = `generate "v" {
  path      = "generated.tf"
  if_exists = "overwrite"
  contents  = "locals { v = \"${get_env("V")}\" }"
}`
	for name, c := range map[string]struct{ engine, settings, unit, value string }{
		"Terragrunt's generate":   {engine: "terragrunt", unit: generate, value: "local.v"},
		"prepare":                 {engine: "tofu", settings: `prepare: [[sh, -c, 'echo "locals { v = \"$V\" }" >generated.tf']]`, value: "local.v"},
		"a file that Git ignores": {engine: "tofu", value: `file("${path.module}/built.txt")`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), c.engine)
			set := func(value string) {
				a.setenv("V=" + value)
				a.write(map[string]string{"app/built.txt": value})
			}
			a.setenv(fingerprintKey)
			a.write(map[string]string{".gitignore": a.read(".gitignore") + "built.txt\n"})
			if c.unit != "" {
				a.write(map[string]string{"app/terragrunt.hcl": c.unit})
			}
			if c.settings != "" {
				a.configure(c.settings)
			}
			set("first")
			a.review(`resource "terraform_data" "web" { input = "${timestamp()}-${` + c.value + `}" }`)
			set("second")
			a.refused("a hidden value differs")
			set("first")
			a.driftbot(a.arguments()...)
		})
	}
}

func TestAnEditThatGitIsToldToOverlookIsNotApplied(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.publishModule(logged("db", 1, ""))
	a.publish("Start")
	a.tool(".", "git", "-c", "protocol.file.allow=always", "submodule", "add", "--quiet", filepath.Join(filepath.Dir(a.log), "module"), "vendored")
	a.tool(".", "git", "config", "--file", ".gitmodules", "submodule.vendored.ignore", "dirty")
	a.review(logged("web", 2, ""))
	a.write(map[string]string{"vendored/motd.txt": "edited"})
	a.refused("uncommitted changes, in vendored")
	a.tool("vendored", "git", "checkout", ".")
	a.tool(".", "git", "update-index", "--skip-worktree", "app/main.tf")
	a.write(map[string]string{"app/main.tf": logged("web", 2, "; echo more >>$APPLY_LOG")})
	a.refused("uncommitted changes, in app/main.tf")
}

func TestAnotherCloneOfTheReviewedCodeIsApplied(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	a.review(`resource "terraform_data" "web" { input = sensitive(abspath("${path.module}/site")) }`)
	clone := filepath.Join(t.TempDir(), "mine")
	lab.Run(t, ".", "cp", "-R", a.dir, clone)
	a.dir = clone
	t.Log("Git's own settings may hold the forge's token, which no child gets.")
	token := a.site.TokenOf(Writer)
	a.setenv("DRIFTBOT_TOKEN="+token, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=http.extraHeader", "GIT_CONFIG_VALUE_0=Authorization: token "+token)
	a.driftbot(a.arguments()...)
	contains(t, a.read("app/terraform.tfstate"), clone)
}

func TestNothingIsAppliedAgainUntilSomeoneHasSeenToALostState(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey, "ROOM=16")
	a.write(map[string]string{"app/wrapper": "#!/bin/sh\n[ \"$1\" != apply ] || ulimit -f $ROOM\nexec tofu \"$@\"\n"})
	a.configure("command: [./wrapper]")
	a.review(`resource "terraform_data" "web" { input = sensitive(format("%020000d", 1)) }`)
	a.say("ack") // it is answered only after the failure
	a.exits(1, a.arguments()...)
	contains(t, a.issue().Body, isBlocked)
	a.setenv("ROOM=unlimited")
	Must(t, os.Remove(a.path("app/terraform.tfstate")))
	a.driftbot("run", a.dir)
	a.refused("Put the state right")
	a.ask(1, "/driftbot ack terraform_data.web")
	a.refused("Put the state right")
	a.ask(1, "/driftbot ack")
	a.refused("could not store is newer")
	for _, file := range Try(filepath.Glob(a.path("app/errored*.tfstate"))).Must(t) {
		Must(t, os.Remove(file))
	}
	a.refused("The state is missing")
	a.driftbot(a.arguments("--forget-serial", "1")...)
}

func TestAScriptsOwnOutputShowsOnlyItsWords(t *testing.T) {
	t.Parallel()
	lab.Need(t, "tofu")
	const script = "#!/bin/sh\n%s\necho 'cannot open the vault' x7-CANARY api=CANARY >&2\nset -x\nword=canary\nexit 3\n"
	u := newUser(t, nil)
	u.write(map[string]string{
		".driftbot.yaml": "defaults: {engine: tofu}\ntargets: [{path: a, prepare: [[./script]]}, {path: b, command: [./script]}, {path: c, command: [./script]}, {path: d}]\n",
		"a/main.tf":      "", "a/script": strings.Replace(script, "%s", "", 1),
		"b/main.tf": "", "b/script": strings.Replace(script, "%s", "", 1),
		"c/main.tf": "", "c/script": strings.Replace(script, "%s", `[ "$1" != version ] || exec tofu "$@"`, 1),
		"d/main.tf": `module "m" { source = "git::file:///nowhere?ref=v1&sshkey=canary" }`,
	})
	for _, report := range parseReport(t, u.exits(1, "scan", u.dir, "--format", "json").stdout).Reports {
		lacks(t, strings.ToLower(report.Error+report.ErrorCause), "canary")
		if report.Target != "d" {
			contains(t, report.Error, "cannot open the vault")
		}
	}
}

func TestAStateThatPrepareDecryptsIsNotLeftInClear(t *testing.T) {
	t.Parallel()
	lab.Need(t, "git-crypt")
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	key := a.log + ".key"
	a.setenv(fingerprintKey)
	a.publish("Start")
	a.tool(".", "git-crypt", "init")
	a.tool(".", "git-crypt", "export-key", key)
	a.write(map[string]string{".gitignore": ".terraform*\n*.backup\n", ".gitattributes": "*.tfstate filter=git-crypt diff=git-crypt\n"})
	a.configure("prepare: [[git-crypt, unlock, " + key + "]]")
	a.change(logged("web", 1, ""))
	a.deploy("tofu")
	a.change(logged("web", 2, ""))
	a.tool(".", "git-crypt", "lock")
	a.driftbot("run", a.dir)
	a.tickAll()
	a.refused("Decrypt the checkout")
	a.tool(".", "git-crypt", "unlock", key)
	a.try(a.arguments()...) // the scan afterwards cannot unlock a checkout whose state has changed
	Equal(t, "applied", a.applied(), []string{"web", "web"})
}

func TestWhatIsReadOnlyDuringTheApplyIsLeftToAPerson(t *testing.T) {
	t.Parallel()
	lab.NeedProviders(t, "local")
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	a.write(map[string]string{".gitignore": a.read(".gitignore") + "build\n", "build/app.txt": "mine", "app/files/a.txt": ""})
	a.review(`resource "terraform_data" "web" {
  for_each = fileset(path.module, "files/*.txt")
  input    = "${timestamp()}${file("${path.module}/${each.key}")}"
}
data "local_file" "later" {
  filename   = "../build/app.txt"
  depends_on = [terraform_data.web]
}`)
	a.write(map[string]string{"app/notes.json": "{}"})
	a.refused("data.local_file.later")
	a.stdin = "yes\n"
	contains(t, a.driftbot(a.arguments("--yes=false")...), "Read only during the apply", "in no commit, and that may change a hidden value: app/notes.json and build/")
}

func TestACopyOfTheReviewedStateIsAnotherState(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	choose := func(name string) {
		a.write(map[string]string{"app/own.tfbackend": "path = \"" + a.log + name + "\"\n"})
	}
	a.write(map[string]string{".gitignore": a.read(".gitignore") + "*.tfbackend\n", "app/backend.tf": "terraform {\n  backend \"local\" {}\n}\n"})
	a.configure("backend_config: [own.tfbackend]")
	choose(".dev")
	a.change(logged("web", 1, ""))
	a.tool("app", "tofu", "init", "-backend-config=own.tfbackend")
	a.tool("app", "tofu", "apply", "-auto-approve")
	a.tool(".", "cp", a.log+".dev", a.log+".prod")
	a.review(logged("web", 2, ""))
	choose(".prod")
	a.refused("another state")
	contains(t, a.read("app/.terraform/terraform.tfstate"), ".dev")
	choose(".dev")
	a.driftbot(a.arguments()...)
}

func TestAnApplyWritesThroughThePersonsOwnLinksAfterPrepare(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	outside := t.TempDir()
	a.configure("prepare: [['true']]")
	a.write(map[string]string{"app/main.tf": ""})
	Must(t, os.Symlink(outside, a.path("app/out")))
	a.review(logged("web", 2, "; touch out/made"))
	a.driftbot(a.arguments()...)
	Try(os.Stat(filepath.Join(outside, "made"))).Must(t)
}
