package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/system/paths"
)

// twoSteps makes web, which waits for a file, and then db. The wait also ends once a failed test has removed its folders.
var twoSteps = logged("web", 2, "; until [ -e $APPLY_LOG.go ] || [ ! -e $APPLY_LOG ]; do sleep 0.1; done") +
	strings.Replace(logged("db", 1, ""), "{\n", "{\n  depends_on = [terraform_data.web]\n", 1)

func (a *applier) configure(settings string) {
	a.write(map[string]string{".driftbot.yaml": strings.Replace(a.read(".driftbot.yaml"), "path: app", "path: app, "+settings, 1)})
}

func (a *applier) review(code string) {
	a.change(code)
	a.driftbot("run", a.dir)
	a.tickAll()
}

func (a *applier) letGo() { Must(a.t, os.WriteFile(a.log+".go", nil, 0o600)) }

func TestAnInterruptReachesTheToolBehindAnyWrapper(t *testing.T) {
	for name, c := range map[string]struct{ engine, wrapper string }{
		"Terragrunt": {engine: "terragrunt"},
		"a shell":    {"tofu", "#!/bin/sh\n(tofu \"$@\"; true) | cat\n"},
		// As Python's subprocess.run does.
		"one that kills its child": {"tofu", "#!/bin/sh\ntofu \"$@\" &\ntrap 'kill -9 $!' INT\nwait $!\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), c.engine)
			t.Cleanup(a.letGo)
			state := a.log + ".tfstate"
			if c.wrapper != "" {
				a.write(map[string]string{"app/wrapper": c.wrapper})
				a.configure("command: [./wrapper]")
				state = a.path("app/terraform.tfstate")
			}
			a.review(twoSteps)
			process := a.process(a.arguments()...)
			Must(t, process.Start())
			t.Cleanup(func() { _ = process.Process.Kill() })
			eventually(t, "the provisioner", func() bool { return len(a.applied()) == 1 })
			Must(t, process.Process.Signal(syscall.SIGINT))
			_ = process.Wait() // its code is checked
			Equal(t, "exit code", process.ProcessState.ExitCode(), 1)
			Equal(t, "applied", a.applied(), []string{"web"})
			contains(t, string(Try(os.ReadFile(state)).Must(t)), `"tainted"`)
			Equal(t, "locks", Try(filepath.Glob(filepath.Join(filepath.Dir(state), ".*.lock.info"))).Must(t), nil)
			contains(t, a.lastWord(1), "**interrupted**", "Its state was saved.")
		})
	}
}

func TestAKilledApplyLeavesTheToolToFinishAndIsSaidToBeUnfinished(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	t.Cleanup(a.letGo)
	a.review(twoSteps)
	process := a.process(a.arguments()...)
	Must(t, process.Start())
	eventually(t, "the provisioner", func() bool { return len(a.applied()) == 1 })
	Must(t, process.Process.Kill())
	_ = process.Wait() // it was killed
	a.ahead = time.Minute
	a.driftbot("run", a.dir)
	contains(t, a.lastWord(1), "**never finished**", "force-unlock")
	contains(t, a.issue().Body, isBlocked)
	a.driftbot("run", a.dir)
	Equal(t, "times that it is said", strings.Count(strings.Join(a.botComments(1), ""), "**never finished**"), 1)
	a.refused("Put the state right")

	a.letGo()
	eventually(t, "the lock to go", func() bool { return !paths.Exists(a.path("app/.terraform.tfstate.lock.info")) })
	Equal(t, "applied", a.applied(), []string{"web", "db"})
	contains(t, a.read("app/terraform.tfstate"), `"db"`)
}

func TestAStateIsNotSaidToBeSavedWhenTheToolWasKilled(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.write(map[string]string{"app/errored.tfstate": `{"version": 4, "serial": 1}`, "app/wrapper": "#!/bin/sh\nexport TOOL=$$\nexec tofu \"$@\"\n"})
	a.configure("command: [./wrapper]")
	a.review(logged("web", 2, "; kill -9 $TOOL"))
	failed := a.exits(1, a.arguments()...)
	contains(t, a.botComments(1)[0], "**failed**", "not known whether its state was saved")
	lacks(t, failed.stderr+a.botComments(1)[0], "state push")
}

func TestTheLastDumpOfAStateReachesTheUser(t *testing.T) {
	for _, engine := range []string{"tofu", "terraform"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), engine)
			a.setenv(fingerprintKey)
			// As on a full disk, no file of the tool's can grow.
			a.write(map[string]string{"app/wrapper": "#!/bin/sh\n[ \"$1\" != apply ] || ulimit -f 16\nexec " + engine + " \"$@\"\n"})
			a.configure("command: [./wrapper]")
			a.review(`resource "terraform_data" "web" { input = sensitive(format("CANARY-%020000d", 1)) }`)
			failed := a.exits(1, a.arguments()...)
			contains(t, failed.stderr, "state push")
			_, advice, _ := strings.Cut(failed.stderr, "state push")
			kept := regexp.MustCompile(`/\S+\.tfstate`).FindString(advice)
			contains(t, string(Try(os.ReadFile(kept)).Must(t)), "CANARY-0", `"lineage"`)
			contains(t, a.botComments(1)[0], "could not store its state")
			lacks(t, strings.Join(a.botComments(1), "")+failed.stderr+failed.stdout, "CANARY")
		})
	}
}

func TestAnApplyUsesTheCheckoutsOwnDataFolder(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	source := a.publishModule(`variable "replicas" {}
resource "terraform_data" "web" { input = { replicas = var.replicas, file = "${path.module}/motd.txt" } }`)
	call := "module \"m\" {\n  source = \"" + source + "\"\n  replicas = 1\n}\n"
	a.change(call)
	a.deploy("tofu")
	a.tool("app", "tofu", "workspace", "new", "mine")
	a.write(map[string]string{"app/.terraform/modules/m/built.zip": ""})
	a.review(strings.Replace(call, "= 1", "= 2", 1))
	a.driftbot(a.arguments()...)
	contains(t, a.read("app/terraform.tfstate"), `".terraform/modules/m/motd.txt"`, `"replicas":2`)
	Equal(t, "the selected workspace", a.read("app/.terraform/environment"), "mine")
	Equal(t, "what was built", paths.Exists(a.path("app/.terraform/modules/m/built.zip")), true)
	Equal(t, "open", a.issue().Open, false)
}

func TestWhatAnApplyWritesStaysAndWhatPrepareDecryptedGoes(t *testing.T) {
	t.Parallel()
	lab.NeedProviders(t, "local")
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	a.write(map[string]string{"app/sealed": `hfref = ["PNANEL_nyvpr"]`, "app/motd.txt": "sealed"})
	a.configure("prepare: [[sh, -c, 'tr a-zA-Z n-za-mN-ZA-M <sealed >users.auto.tfvars; echo open >motd.txt; mkdir keys; ln -s ../sealed keys/link']]")
	a.review(`variable "users" {}
resource "local_file" "f" {
  for_each = toset(var.users)
  filename = "out.txt"
  content  = "x"
  provisioner "local-exec" { command = "echo made >>made.txt" }
}`)
	done := a.exits(0, a.arguments("--digest", a.dispatch())...)
	Equal(t, "written", a.read("app/out.txt")+a.read("app/made.txt"), "xmade\n")
	Equal(t, "decrypted", paths.Exists(a.path("app/users.auto.tfvars")), false)
	Equal(t, "decrypted in place", a.read("app/motd.txt"), "sealed")
	Equal(t, "open", a.issue().Open, false)
	lacks(t, strings.Join(a.botComments(1), "")+done.stdout+done.stderr, "CANARY")
}

func TestAVariableThatDiffersAtTheApplyDoesNotStopIt(t *testing.T) {
	const code = `variable "replicas" { type = number }
variable "stamp" { default = "" }
variable "unset" { default = null }
variable "once" {
  ephemeral = true
}
resource "terraform_data" "web" {
  input = { replicas = var.replicas, stamp = var.stamp }
  provisioner "local-exec" { command = "echo ${var.once} >>$APPLY_LOG" }
}`
	for engine, files := range map[string]map[string]string{
		"terragrunt": {"app/terragrunt.hcl": `inputs = { replicas = 2, stamp = "${timestamp()}-${uuid()}", once = "given" }`},
		"tofu":       {"app/terraform.tfvars": "replicas = 1"},
		"terraform":  {"app/terraform.tfvars": "replicas = 1"},
	} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), engine)
			a.setenv(fingerprintKey)
			a.write(files)
			if engine != "terragrunt" {
				a.configure("env: {TF_CLI_ARGS_plan: '-var=replicas=2 -var once=given'}")
			}
			a.review(code)
			a.driftbot(a.arguments()...)
			Equal(t, "applied", a.applied(), []string{"given"})
		})
	}
}

func TestAnAppliesFreeTextStaysInTheLog(t *testing.T) {
	t.Parallel()
	lab.NeedProviders(t, "local")
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	a.review(`resource "local_file" "f" {
  filename = "/dev/null/orchard"
  content  = "x"
}`)
	contains(t, a.exits(1, a.arguments()...).stderr, "not a directory")
	contains(t, a.botComments(1)[0], "**failed**", "Failed: `local_file.f`")
	lacks(t, a.botComments(1)[0], "not a directory")

	t.Log("So does that of its plan.")
	a.ask(1, "/driftbot ack")
	digest := a.dispatch()
	a.write(map[string]string{"app/terraform.tfstate": "orchard"})
	contains(t, a.exits(1, a.arguments("--digest", digest)...).stderr, "JSON")
	contains(t, a.lastWord(1), "**did not start**")
	lacks(t, a.lastWord(1), "JSON")
}

func TestAnApplyWaitsForItsHealthChecks(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	// It passes the third time that it is asked after the apply.
	a.configure("health: [{name: answers, run: [sh, -c, '[ -e $APPLY_LOG ] && echo >>$APPLY_LOG.asked && [ $(wc -l <$APPLY_LOG.asked) -ge 3 ]']}]")
	a.review(logged("web", 2, ""))
	a.driftbot(a.arguments()...)
	Equal(t, "open", a.issue().Open, false)
}
