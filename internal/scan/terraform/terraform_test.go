package terraform_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/system/proc"
)

func TestCleanDriftedAndBrokenStacksSideBySide(t *testing.T) {
	eachPlanner(t, func(t *testing.T, tool string) {
		lab.NeedProviders(t, "local")
		r := newRepository(t, pin(tool, files{
			"clean/main.tf": holding("1"), "drifted/main.tf": localFile, "stateless/main.tf": holding("1"),
			"broken/main.tf": "resource \"terraform_data\" \"a\" {\n",
		}))
		r.apply(tool, "clean")
		r.apply(tool, "drifted")
		r.remove("drifted/motd.txt", "drifted/.terraform.lock.hcl")

		reports := r.expect(map[string]string{"clean": "clean", "drifted": "drifted; create local_file.motd (outside)", "stateless": "failed", "broken": "failed"})
		assertContains(t, reports["broken"].Error, tool+" init failed", "Unclosed configuration block", "main.tf line 1")
		assertContains(t, reports["stateless"].Error, "the stack has no state", "allow_empty_state")
		drifted := reports["drifted"]
		assertEqual(t, drifted.Engine, drift.Engine(tool))
		assertEqual(t, drifted.Reproduce, []string{tool + " -chdir=drifted init", tool + " -chdir=drifted plan", stack.Expected})
		assertEqual(t, drifted.Commits[0].Subject, "Add the stacks")
	})
}

func TestAllowEmptyState(t *testing.T) {
	r := newRepository(t, files{"main.tf": holding("1"), ".driftbot.yaml": "targets: [{allow_empty_state: true}]"})
	r.expectRoot("drifted; create terraform_data.a (code)")
}

func TestCodeAddsWhatThePlanLeavesOut(t *testing.T) {
	const code = `locals {
  common = { team = "a", built = timestamp() }
}
resource "terraform_data" "stamped" {
  input = merge(local.common, { name = "x" })
}
module "node" {
  source = "../modules/node"
  size   = SIZE
}
check "quota" {
  assert {
    condition     = terraform_data.fixed.output == SIZE
    error_message = "The quota is used up."
  }
}
resource "terraform_data" "fixed" {
  input = 1
}`
	eachPlanner(t, func(t *testing.T, tool string) {
		r := newRepository(t, pin(tool, files{"app/main.tf": strings.ReplaceAll(code, "SIZE", "1"), "modules/node/main.tf": `variable "size" {}
resource "terraform_data" "vm" {
  triggers_replace = var.size
  provisioner "local-exec" {
    when    = destroy
    command = "true"
  }
}`}))
		r.apply(tool, "app")
		r.write(files{"app/main.tf": strings.ReplaceAll(code, "SIZE", "2")})

		report := r.expect(map[string]string{
			"app": "drifted; replace module.node.terraform_data.vm (code); check check.quota (unknown); update terraform_data.stamped (perpetual)",
		})["app"]
		vm := report.Items[0]
		assertEqual(t, vm.File, "modules/node/main.tf")
		assertEqual(t, vm.Line, 2)
		assertEqual(t, vm.Notes[1].Text, "Applying **runs its destroy-time `local-exec` provisioner**.")
		assertEqual(t, report.Items[1].Detail, "fails: `The quota is used up.`")
		assertEqual(t, report.Folders, []string{"app", "modules/node"})
	})
}

func TestPreventDestroyFailsTheScanAndKeepsTheItem(t *testing.T) {
	const code = "resource \"terraform_data\" \"db\" {\n  triggers_replace = 1\n  lifecycle {\n    prevent_destroy = true\n  }\n}\n"
	eachPlanner(t, func(t *testing.T, tool string) {
		r := newRepository(t, pin(tool, files{"main.tf": code}))
		r.apply(tool, ".")
		r.write(files{"main.tf": strings.Replace(code, "1", "2", 1)})
		report := r.expectRoot("failed; replace terraform_data.db (code)")
		assertEqual(t, report.Items[0].Notes[0].Rule, "prevent-destroy")
		assertContains(t, report.Error, "cannot be destroyed", "terraform_data.db", "prevent_destroy")
	})
}

func TestACleanStackStillListsWhatNoPlanSees(t *testing.T) {
	r := newRepository(t, files{"main.tf": "resource \"terraform_data\" \"a\" {\n  provisioner \"local-exec\" {\n    command = \"true\"\n  }\n}\n"})
	r.apply("tofu", ".")
	gaps := r.expectRoot("clean").NotChecked
	assertEqual(t, len(gaps), 1)
	assertContains(t, gaps[0].What+string(gaps[0].Why), "terraform_data.a", "no triggers")
}

func TestWorkspacesVariablesAndBackendSettings(t *testing.T) {
	eachPlanner(t, func(t *testing.T, tool string) {
		r := newRepository(t, pin(tool, files{
			"app/main.tf":     "terraform {\n  backend \"local\" {}\n}\nvariable \"size\" {}\nvariable \"zone\" {}\n" + holding("[var.size, var.zone]"),
			"app/backend.hcl": `workspace_dir = "../states"`, "vars/prod.tfvars": "size = 3", "vars/staging.tfvars": "size = 1", "vars/gone.tfvars": "size = 1",
			".driftbot.yaml": `targets:
  - path: app
    workspaces: [prod, staging, gone, unlisted]
    var_files: ["../vars/${workspace}.tfvars"]
    backend_config: [backend.hcl, path=default.tfstate]
    env: {TF_VAR_zone: "${REGION}-${workspace}"}`,
		}))
		r.run("app", tool, "init", "-backend-config=backend.hcl")
		for _, workspace := range []string{"prod", "staging"} {
			r.run("app", tool, "workspace", "new", workspace)
			r.run("app", tool, "apply", "-auto-approve", "-var-file=../vars/prod.tfvars", "-var=zone=eu-"+workspace)
		}
		r.setenv("REGION=eu")

		reports := r.expect(map[string]string{"app:prod": "clean", "app:staging": aUpdated, "app:gone": "failed", "app:unlisted": "failed"})
		assertContains(t, reports["app:gone"].Error, `"gone" does not exist`)
		assertContains(t, reports["app:unlisted"].Error, "the file ../vars/unlisted.tfvars does not exist")
		assertContains(t, reports["app:prod"].Reproduce[0], "# First export REGION")
		assertContains(t, r.paste(reports["app:prod"]), "No changes")
		assertContains(t, r.paste(reports["app:staging"]), "1 to change")
	})
}

func TestInheritedWorkspace(t *testing.T) {
	r := newRepository(t, files{"main.tf": holding("terraform.workspace")})
	r.run(".", "tofu", "workspace", "new", "prod")
	r.apply("tofu", ".")
	r.setenv("TF_WORKSPACE=prod")
	assertEqual(t, r.expectRoot("clean").Workspace, "prod")

	r.setenv("TF_WORKSPACE=gone")
	assertContains(t, r.expectRoot("failed").Error, "no state", "workspace gone")
}

func TestInheritedArgumentsHaveNoEffect(t *testing.T) {
	r := newRepository(t, files{"main.tf": holding("1")})
	r.apply("tofu", ".")
	r.setenv("TF_CLI_ARGS_plan=-destroy", "TF_CLI_ARGS=-no-such-flag", "TF_LOG=trace", "TF_LOG_PATH="+r.path("trace.log"), "TF_DATA_DIR="+r.path("data"))
	r.expectRoot("clean")

	r.write(files{".driftbot.yaml": "targets: [{env: {TF_CLI_ARGS_plan: -replace=terraform_data.a}}]"})
	r.expectRoot("drifted; replace terraform_data.a (unknown)")
}

func TestAHeldStateLockStopsNothing(t *testing.T) {
	eachPlanner(t, func(t *testing.T, tool string) {
		r := newRepository(t, pin(tool, files{"main.tf": holding("1")}))
		r.apply(tool, ".")
		// A mirror would copy a state that lies in the working copy, and lock only the copy.
		state := filepath.Join(t.TempDir(), "state")
		r.must(os.Rename(r.path("terraform.tfstate"), state))
		r.write(files{"backend.tf": "terraform {\n  backend \"local\" {\n    path = \"" + state + "\"\n  }\n}\n"})
		held, err := os.OpenFile(state, os.O_RDWR, 0)
		r.must(err)
		defer func() { r.must(held.Close()) }()
		r.must(syscall.FcntlFlock(held.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK}))

		r.expectRoot("clean")
		assertContains(t, lab.Run(t, r.root, "sh", "-c", tool+" init && ! "+tool+" plan"), "Error acquiring the state lock")
	})
}

func TestTheTokenReachesNoChild(t *testing.T) {
	const token = "forge-CANARY-0123456789"
	r := newRepository(t, files{"main.tf": holding("1")})
	r.apply("tofu", ".")
	seen := filepath.Join(t.TempDir(), "environment")
	r.intercept("tofu", `env >>"`+seen+`"`)
	r.setenv("DRIFTBOT_TOKEN="+token, "GITHUB_TOKEN="+token, "TF_VAR_kept=yes")
	r.options.Credentials = []string{token}
	r.options.Env = proc.WithoutCredentials(r.options.Env, r.options.Credentials)

	r.expectRoot("clean")
	environment, err := os.ReadFile(seen)
	r.must(err)
	assertEqual(t, strings.Count(string(environment), "TF_VAR_kept=yes\n"), 4) // version, init, plan and show
	assertEqual(t, strings.Contains(string(environment), token), false)
	assertEqual(t, strings.Contains(string(environment), "DRIFTBOT_"), false)
}

func TestErrorsLeakNothingAndStayUseful(t *testing.T) {
	eachPlanner(t, func(t *testing.T, tool string) {
		r := newRepository(t, pin(tool, files{
			"syntax/main.tf":          holding(`"CANARY-in-line" "oops"`),
			"literal/main.tf":         holding(`tonumber("CANARY-literal")`),
			"tfvars/main.tf":          "variable \"db_password\" {}\n" + holding("tonumber(var.db_password)"),
			"tfvars/terraform.tfvars": `db_password = "canary"`,
			"environment/main.tf":     "variable \"conn\" {}\n" + holding("tonumber(var.conn)"),
			"file/main.tf":            holding(`tonumber(trimspace(file("key.txt")))`),
			"file/key.txt":            "CANARY-in-a-file\n",
			"backend/main.tf":         "terraform {\n  backend \"local\" {\n    secret = \"CANARY-backend\"\n  }\n}\n",
			"missing/main.tf":         holding(`file("config/App.yaml")`),
		}))
		r.setenv("TF_VAR_conn=CANARY-from-env")
		r.options.Values = redact.All

		reports := r.scan()
		if text := asJSON(t, reports); strings.Contains(strings.ToUpper(text), "CANARY") || strings.Contains(text, r.options.CacheDir) {
			t.Errorf("a secret or the cache's path is in:\n%s", text)
		}
		assertContains(t, reports["syntax"].Error, "Missing newline after argument", "main.tf line 2")
		assertContains(t, reports["literal"].Error, "Invalid function argument", "main.tf line 2", "to number")
		assertContains(t, reports["backend"].Error, `An argument named "secret" is not expected here`)
		assertContains(t, reports["missing"].Error, `exists at "config/App.yaml"`)
	})
}

func TestAMissingProgram(t *testing.T) {
	r := newRepository(t, files{"a/main.tf": holding("1"), "a/terraform.tfvars": "", "b/terragrunt.hcl": ""})
	r.setenv("PATH=" + t.TempDir())
	reports := r.expect(map[string]string{"a": "failed", "b": "failed"})
	assertEqual(t, reports["a"].Error, "tofu is not installed, or not on PATH; install OpenTofu, or set `engine` for this target in .driftbot.yaml")
	assertContains(t, reports["b"].Error, "install Terragrunt")
}

func TestTargetsThatCannotBePlanned(t *testing.T) {
	r := newRepository(t, files{"empty/README": "", "unset/main.tf": holding("1"), ".driftbot.yaml": `targets:
  - path: empty
  - path: absent
  - {path: unset, env: {TF_VAR_x: "${NOT_SET_ANYWHERE}"}}`})
	reports := r.expect(map[string]string{"empty": "failed", "absent": "failed", "unset": "failed"})
	assertContains(t, reports["empty"].Error, "empty has no .tf")
	assertContains(t, reports["absent"].Error, "the folder absent does not exist")
	assertContains(t, reports["unset"].Error, "${NOT_SET_ANYWHERE}", "is not set")
}

func TestAProvisionersBlindSpotPointsToChecks(t *testing.T) {
	r := newRepository(t, files{"main.tf": "resource \"terraform_data\" \"a\" {\n  provisioner \"local-exec\" { command = \"true\" }\n}\n"})
	r.apply("tofu", ".")
	points := func() bool { return strings.Contains(string(r.expectRoot("clean").NotChecked[0].Why), "`checks`") }
	assertEqual(t, points(), true)
	r.write(files{".driftbot.yaml": `targets: [{checks: {name: A, run: "true"}}]`})
	assertEqual(t, points(), false)
}
