package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

const codeChanged = "The code has changed since the review"

func TestAnyCommitNeedsANewReviewWhenTheApplyRunsACommand(t *testing.T) {
	const replaced = `resource "terraform_data" "web" { triggers_replace = { replicas = 2 } }`
	for name, c := range map[string]struct{ engine, settings, code, unit string }{
		"a provisioner": {engine: "tofu", code: logged("web", 2, "; sh ../other/x.sh")},
		"prepare":       {engine: "tofu", code: replaced, settings: ", prepare: [[sh, -c, 'sh ../o*/x.sh']]"},
		"a wrapper":     {engine: "tofu", code: replaced, settings: ", command: [sh, -c, 'exec tofu \"$@\"', tofu]"},
		"a hook": {engine: "terragrunt", code: replaced, unit: `terraform {
  before_hook "x" {
    commands = ["apply"]
    execute  = ["true"]
  }
}`},
		"an action": {engine: "terraform", code: `action "local_command" "x" {
  config { command = "true" }
}
resource "terraform_data" "web" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.x]
    }
  }
}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			lab.NeedProviders(t, "local")
			a := newUnscannedApplier(t, GitHub(t), c.engine)
			a.write(map[string]string{
				".driftbot.yaml": strings.Replace(a.read(".driftbot.yaml"), "path: app", "path: app"+c.settings, 1),
				"other/main.tf":  `resource "terraform_data" "other" {}`, "other/x.sh": "true",
			})
			if c.unit != "" {
				a.write(map[string]string{"app/terragrunt.hcl": c.unit})
			}
			a.change(c.code)
			a.driftbot("run", a.dir, "--target", "app")
			a.tickAll()
			a.write(map[string]string{"other/x.sh": "echo unreviewed >>$APPLY_LOG"})
			a.publish("Edit the script")
			a.refused(codeChanged)
		})
	}
}

func TestOnlyAFileThatIsShownNotToMatterKeepsAReview(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	a.write(map[string]string{"other/main.tf": `resource "terraform_data" "other" {}`, "other/read.txt": "", "other/conf/a.txt": "", "app/NOTES.md": ""})
	a.change(`locals { other = "${path.module}/../other" }
resource "terraform_data" "web" {
  input = "${timestamp()}${file("${local.other}/read.txt")}${file("NOTES.md")}${join("", fileset("../other/conf", "*"))}"
}`)
	a.driftbot("run", a.dir, "--target", "app")
	a.tickAll()
	reviewed := strings.TrimSpace(a.tool(".", "git", "rev-parse", "HEAD"))
	for _, file := range []string{".driftbot.yaml", "atlantis.yaml", ".tool-versions", "scripts/x.sh", "app/data.txt", "app/NOTES.md", "other/read.txt", "other/conf/new.txt"} {
		text, _ := os.ReadFile(a.path(file)) // some are new
		a.write(map[string]string{file: string(text) + "# more\n"})
		a.publish("Edit " + file)
		a.refused("in " + file)
		a.tool(".", "git", "rm", "--quiet", file)
		a.tool(".", "git", "checkout", reviewed, "--", ".")
		a.publish("Revert")
	}
}

func TestACommitInAnotherStackOrInTheDocsKeepsAReview(t *testing.T) {
	for _, engine := range []string{"tofu", "terragrunt"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), engine)
			a.write(map[string]string{"other/main.tf": `resource "terraform_data" "other" {}`, "other/terragrunt.hcl": "", "modules/m/main.tf": ""})
			a.change(`resource "terraform_data" "web" { triggers_replace = { replicas = 2 } }` + "\n" + `module "m" { source = "../modules/m" }`)
			if engine == "terragrunt" { // which copies only the unit's own folder
				a.change(`resource "terraform_data" "web" { triggers_replace = { replicas = 2 } }`)
			}
			a.driftbot("run", a.dir, "--target", "app")
			a.tickAll()
			a.write(map[string]string{"other/prod.tfvars": "", "app/README.md": "", "modules/m/README.md": "", "docs/guide.md": ""})
			a.publish("Work elsewhere")
			a.driftbot(a.arguments()...)
		})
	}
}

// publishModule puts a module into a repository of its own, and returns the call of its branch.
func (a *applier) publishModule(code string) string {
	dir := filepath.Join(filepath.Dir(a.log), "module")
	lab.WriteFiles(a.t, dir, map[string]string{"main.tf": code, "motd.txt": "hello"})
	lab.Commit(a.t, dir, "Edit the module")
	return "git::file://" + dir + "?ref=main"
}

func TestAModuleThatInitOnlyLinksIsReviewedByItsContent(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	shared := t.TempDir()
	a.change(logged("base", 1, ""))
	a.deploy("tofu")
	lab.WriteFiles(t, shared, map[string]string{"main.tf": logged("web", 1, "")})
	a.review(logged("base", 1, "") + `module "m" { source = "` + shared + "\" }\n")
	lab.WriteFiles(t, shared, map[string]string{"main.tf": logged("web", 1, "; echo more >>$APPLY_LOG")})
	a.refused("A downloaded module has changed")
}

func TestADownloadedModuleIsReviewedByItsContent(t *testing.T) {
	for _, engine := range []string{"tofu", "terragrunt"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), engine)
			source := `source = "` + a.publishModule(logged("web", 1, "")) + `"`
			if engine == "terragrunt" {
				a.write(map[string]string{"app/terragrunt.hcl": "terraform { " + source + " }\n"})
			} else {
				a.write(map[string]string{"app/main.tf": `module "m" { ` + source + " }\n"})
			}
			a.publish("Call the module")
			a.deploy(engine)
			a.publish("Lock")
			a.publishModule(logged("web", 2, ""))
			a.driftbot("run", a.dir)
			a.tickAll()
			a.publishModule(logged("web", 2, "; echo more >>$APPLY_LOG"))
			a.refused("A downloaded module has changed")
			a.ask(1, "/driftbot rescan")
			a.refused("A downloaded module has changed")
			a.ask(1, "/driftbot ack")
			a.driftbot(a.arguments()...)
			Equal(t, "applied", a.applied(), []string{"web", "web", "more"})
			lacks(t, a.tool(".", "git", "ls-files", "--others", "--exclude-per-directory=.gitignore", "--exclude=!.terraform", "app"), "replaced-")
		})
	}
}

func TestWhatAnotherBranchLeftInTerragruntsCacheDoesNotRun(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "terragrunt")
	const unit = "terraform { source = \"../module\" }\n"
	a.write(map[string]string{"app/terragrunt.hcl": unit, "module/main.tf": logged("web", 1, "; sh run.sh"), "module/run.sh": "echo reviewed >>$APPLY_LOG"})
	a.publish("Call the module")
	a.driftbot("run", a.dir)
	a.tickAll()
	a.write(map[string]string{"app/terragrunt.hcl": unit + `generate "script" {
  path      = "run.sh"
  if_exists = "overwrite"
  contents  = "echo unreviewed >>$APPLY_LOG"
}`})
	a.tool("app", "terragrunt", "init")
	a.tool(".", "git", "checkout", "app/terragrunt.hcl")
	a.tool(".", "git", "clean", "-fq")
	a.driftbot(a.arguments()...)
	Equal(t, "applied", a.applied(), []string{"web", "reviewed"})
}

func TestATickWhoseMarkerWasLostCoversNoCode(t *testing.T) {
	t.Parallel()
	a := newApplier(t, GitHub(t), "tofu")
	a.tickAll()
	a.site.EditBody(Writer, 1, strings.Replace(a.issue().Body, " state=", " state=x", 1))
	a.change(logged("web", 2, "; echo more >>$APPLY_LOG"))
	a.driftbot("run", a.dir)
	contains(t, a.issue().Body, "- [x] ")
	a.refused("/driftbot ack")
}

func TestAPlanOfAnotherStateIsNotApplied(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.change(logged("web", 1, ""))
	a.deploy("tofu")
	a.review(logged("web", 1, "") + logged("db", 1, ""))
	state := a.read("app/terraform.tfstate")
	a.write(map[string]string{"app/terraform.tfstate": regexp.MustCompile(`("lineage": ?")\w{8}`).ReplaceAllString(state, "${1}00000000")})
	a.refused("another state")
}

func TestACopyOfTheStateAtAnotherAddressIsNotApplied(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	server := newStateServer(t)
	const lineage = "0f0e0d0c-0b0a-0908-0706-050403020100"
	for _, path := range []string{"/old", "/new"} {
		server.states.Store(path, []byte(`{"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "`+lineage+`", "resources": []}`))
	}
	a.write(map[string]string{"app/backend.tf": "terraform {\n  backend \"http\" {}\n}\n"})
	a.setenv("TF_HTTP_ADDRESS=" + server.url + "/new")
	a.review(logged("web", 1, ""))
	a.setenv("TF_HTTP_ADDRESS=" + server.url + "/old")
	a.refused("another state")
}

func TestAWorkflowThatNeverReportsBackIsSaidToBeUnfinished(t *testing.T) {
	t.Parallel()
	a := newApplier(t, GitHub(t), "tofu")
	a.tickAll()
	a.dispatch()
	a.quietly("run", a.dir)
	a.ahead = 25 * time.Hour
	a.driftbot("run", a.dir)
	contains(t, a.lastWord(1), "**unfinished**", "has applied nothing")
	a.quietly("run", a.dir)
}

// No apply closes the port, so the box that says it is closed cannot be a condition.
func TestAnApplyNeedsNoTickAboutWhatItLeavesAlone(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.configure("checks: [{name: ssh, run: [sh, -c, 'exit 1']}]")
	a.write(map[string]string{".driftbot.yaml": a.read(".driftbot.yaml") + "rules: [{name: open, address: ['*ssh*'], checklist: SSH is closed again}]\n"})
	a.change(logged("web", 2, ""))
	a.driftbot("run", a.dir)
	contains(t, a.issue().Body, "- [ ] **SSH is closed again")
	a.refused("These review boxes are not ticked")

	a.tickAll()
	a.site.EditBody(Writer, 1, strings.Replace(a.issue().Body, "- [x] **SSH is closed again", "- [ ] **SSH is closed again", 1))
	a.driftbot(a.arguments()...)
	Equal(t, "applied", a.applied(), []string{"web"})
	Equal(t, "open", a.issue().Open, true)
	contains(t, a.issue().Body, "- [ ] **SSH is closed again")
}

func TestNothingVouchesForWhatACommandReadsBesideAModuleOutsideTheRepository(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	sibling := filepath.Join(filepath.Dir(a.log), "sibling")
	lab.WriteFiles(t, sibling, map[string]string{"web/main.tf": logged("web", 1, "; sh ${path.module}/../run.sh"), "run.sh": "true"})
	a.review(fmt.Sprintf("module \"web\" { source = %q }", Try(filepath.Rel(a.path("app"), sibling+"/web")).Must(t)))
	a.refused("outside the repository")
}
