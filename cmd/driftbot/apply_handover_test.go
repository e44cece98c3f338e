package main

import (
	"os/exec"
	"strings"
	"testing"

	. "driftbot/internal/lab/forgelab"
)

// newSnoozedApplier has reviewed a new web, and snoozed the delete of db. $TOOL is the tool's whole path.
func newSnoozedApplier(t *testing.T, wrapper string) *applier {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey, "TOOL="+Try(exec.LookPath("tofu")).Must(t))
	a.write(map[string]string{"app/main.tf": logged("db", 1, "")})
	a.deploy("tofu")
	a.wrap(wrapper)
	a.review(logged("web", 1, ""))
	a.ask(1, "/driftbot snooze 7d terraform_data.db")
	return a
}

func TestAWrapperCanApplyOnlyTheSavedPlan(t *testing.T) {
	a := newSnoozedApplier(t, `for plan; do :; done
case $1-$HOW in
apply-drop) exec tofu -chdir=. apply -auto-approve;;
apply-replace) TF_CLI_ARGS_plan= tofu plan -out="$plan" >/dev/null;;
*-path) exec "$TOOL" "$@";;
esac`)
	for how, why := range map[string]string{"drop": "did not hand the saved plan", "replace": "did not hand the saved plan", "path": "Nothing shows that the wrapper"} {
		a.setenv("HOW=" + how)
		a.refused(why)
	}
	lacks(t, strings.Join(a.botComments(1), "\n"), "**succeeded**", "eft out")
	a.setenv("HOW=")
	a.driftbot(a.arguments()...)
	Equal(t, "applied", a.applied(), []string{"db", "web"})
	contains(t, a.read("app/terraform.tfstate"), `"db"`)
}

func TestAnApplyThatMayHaveLeftItsPlanEndsNothing(t *testing.T) {
	for flag, says := range map[string]string{"-json": "that the plan lacked", "-no-color": "not known whether"} {
		t.Run(flag, func(t *testing.T) {
			a := newSnoozedApplier(t, `[ $1 != apply ] || exec "$TOOL" apply -auto-approve `+flag)
			a.exits(1, a.arguments()...)
			comments := strings.Join(a.botComments(1), "\n")
			contains(t, comments, says)
			lacks(t, comments, "**succeeded**", "eft out")
			Equal(t, "open", a.issue().Open, true)
			contains(t, a.issue().Body, isBlocked)
		})
	}
}

func TestOnlyHarmlessTerragruntVariablesOfTheCallerReachAnApply(t *testing.T) {
	a := newUnitApplier(t, "", logged("web", 2, ""))
	a.write(map[string]string{"app/mine.hcl": hook("before_hook", "echo unreviewed >>$APPLY_LOG")})
	a.setenv("TG_CONFIG=mine.hcl", "TERRAGRUNT_OF_TOMORROW=1", "TG_LOG_LEVEL=warn")
	a.refused("sets TERRAGRUNT_OF_TOMORROW and TG_CONFIG,")

	a.configure("env: {TERRAGRUNT_OF_TOMORROW: '1', TG_CONFIG: terragrunt.hcl, TG_SOURCE: ''}")
	a.setenv("TG_SOURCE=" + a.path("missing"))
	a.review(logged("web", 3, ""))
	a.ask(1, "/driftbot ack")
	a.driftbot(a.arguments()...)
	Equal(t, "applied", a.applied(), []string{"web"})
}

func TestNoInitCopiesAnOldLocalStateToTheBackend(t *testing.T) {
	const (
		old    = `{"version": 4, "serial": 9, "lineage": "old", "outputs": {"old": {"value": 1, "type": "number"}}, "resources": []}`
		forces = "terraform {\n  extra_arguments \"i\" {\n    commands = [\"init\"]\n    arguments = [\"-force-copy\"]\n  }\n}\n"
	)
	for name, c := range map[string]struct {
		engine, file string
		setUp        func(a *applier, backend string)
		// isHidden means that no code shows the backend before init.
		isHidden bool
	}{
		"a variable": {engine: "terraform", file: "terraform.tfstate", setUp: func(a *applier, _ string) {
			a.configure("env: {TF_CLI_ARGS_init: -force-copy}")
		}},
		"a wrapper, and a workspace's": {engine: "tofu", file: "terraform.tfstate.d/dev/terraform.tfstate", setUp: func(a *applier, _ string) {
			a.wrap(`[ $1 != init ] || set -- "$@" -force-copy`)
		}},
		"a wrapper's own backend": {engine: "tofu", file: "terraform.tfstate", isHidden: true, setUp: func(a *applier, backend string) {
			a.write(map[string]string{"app/backend.tf": "", "app/backend.in": backend, ".gitignore": a.read(".gitignore") + "made.tf\n"})
			a.wrap(`[ $1 != init ] || { cp backend.in made.tf; set -- "$@" -force-copy; }`)
		}},
		"a generated backend": {engine: "terragrunt", file: "terraform.tfstate", setUp: func(a *applier, backend string) {
			generates := "generate \"b\" {\n  path = \"made.tf\"\n  if_exists = \"overwrite\"\n  contents = <<E\n" + backend + "E\n}\n"
			a.write(map[string]string{"app/backend.tf": "", "app/terragrunt.hcl": forces + generates})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), c.engine)
			server := newStateServer(t)
			a.write(map[string]string{"app/backend.tf": server.backend("/app")})
			c.setUp(a, server.backend("/app"))
			a.review(logged("web", 1, ""))
			a.write(map[string]string{"app/" + c.file: old})
			if c.isHidden {
				contains(t, a.exits(1, "scan", a.dir).stdout, "driftbot never")
			} else {
				contains(t, a.driftbot("scan", a.dir), "terraform_data.web")
			}
			log := a.exits(1, a.arguments()...).stderr
			contains(t, log, "driftbot never")
			lacks(t, log, "force-copy")
			_, isStored := server.states.Load("/app")
			Equal(t, "a state in the backend", isStored, false)
			Equal(t, "the old state", a.read("app/"+c.file), old)
		})
	}
}
