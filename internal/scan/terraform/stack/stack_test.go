package stack_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/system/paths"
)

type files = map[string]string

const resource = "resource \"terraform_data\" \"a\" {}\n"

// newTarget returns the folder app of a repository with these files.
func newTarget(t *testing.T, content files) engine.Target {
	t.Helper()
	root := paths.Resolved(t.TempDir())
	lab.WriteFiles(t, root, content)
	return engine.Target{Name: "app", Engine: "tofu", Root: root, Path: "app"}
}

func load(t *testing.T, target engine.Target) *stack.Stack {
	t.Helper()
	s, err := stack.Load(target)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAStackThatCannotBePlannedIsStillDescribed(t *testing.T) {
	for want, content := range map[string]files{
		"app has no .tf": {"app/README.md": ""}, "prod.tfvars does not exist": {"app/main.tf": resource},
	} {
		target := newTarget(t, content)
		target.Workspace = "prod"
		target.Config.VarFiles = []string{"${workspace}.tfvars"}
		s, err := stack.Load(target)
		var report drift.Context
		s.Describe(&report)
		if !strings.Contains(fmt.Sprint(err), want) || report.Workspace != "prod" {
			t.Errorf("got %v and %+v, want %q and the workspace", err, report, want)
		}
	}
}

func TestHowAPersonWouldPlanIt(t *testing.T) {
	const expected = "; " + stack.Expected
	for want, settings := range map[string]engine.Target{
		"tofu -chdir=app init; tofu -chdir=app plan" + expected: {Engine: "tofu"},

		"terragrunt run --working-dir app -- init; terragrunt run --working-dir app -- plan" + expected: {Engine: "terragrunt"},

		"# Replace FILL_IN with the value of token under backend_config in .driftbot.yaml.; " +
			"TF_WORKSPACE=prod tofu -chdir=app init -reconfigure -backend-config=token=FILL_IN; " +
			"TF_WORKSPACE=prod tofu -chdir=app plan -var-file=prod.tfvars" + expected: {
			Engine: "tofu", Workspace: "prod",
			Config: config.Target{BackendConfig: []string{"token=CANARY"}, VarFiles: []string{"${workspace}.tfvars"}},
		},
		"# First export CI_KEY, as for the scan.; # Replace FILL_IN with the value of DB under env in .driftbot.yaml.; " +
			`AWS_PROFILE=prod DB=FILL_IN KEY="${CI_KEY}" tofu -chdir=app init; ` +
			`AWS_PROFILE=prod DB=FILL_IN KEY="${CI_KEY}" tofu -chdir=app plan` + expected: {
			Engine: "tofu", Config: config.Target{Env: map[string]string{"AWS_PROFILE": "prod", "DB": "CANARY", "KEY": "${CI_KEY}"}},
		},
		"driftbot scan --target app": {Engine: "tofu", Config: config.Target{Command: []string{"./tf"}}},
	} {
		target := newTarget(t, files{"app/main.tf": resource, "app/prod.tfvars": ""})
		target.Engine = settings.Engine
		target.Workspace = settings.Workspace
		target.Config = settings.Config
		report := assess.Report(assess.Heading{}, assess.Policy{}, reproducing{target})
		if got := strings.Join(report.Reproduce, "; "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

type reproducing struct{ target engine.Target }

func (reproducing) Secrets(*redact.Secrets) {}

func (r reproducing) Describe(out *assess.Builder) error {
	out.Context.Reproduce = stack.Reproduce(r.target, "", out)
	return nil
}

func TestTheStampChangesWithWhatInitReads(t *testing.T) {
	target := newTarget(t, files{"app/main.tf": "module \"m\" {\n source = \"../m\"\n}\n", "m/main.tf": resource, "backend.hcl": ""})
	target.Config.BackendConfig = []string{"../backend.hcl"}
	for file, changes := range map[string]bool{
		"m/main.tf": true, "app/.terraform.lock.hcl": true, "backend.hcl": true,
		"app/a.auto.tfvars": true, "app/README.md": false, "other/main.tf": false,
	} {
		before := load(t, target).Stamp("1.0")
		lab.WriteFiles(t, target.Root, files{file: "# edited\n"})
		if got := load(t, target).Stamp("1.0") != before; got != changes {
			t.Errorf("after an edit of %s, it changes: %t", file, got)
		}
	}
	if s := load(t, target); s.Stamp("1.0") == s.Stamp("1.1") {
		t.Error("another version of the tool has the same stamp")
	}
}

func TestAStackWithNoStateIsToldWhatToDo(t *testing.T) {
	for want, content := range map[string]files{
		"Move the state to a remote backend": {"app/main.tf": resource},
		"Check the backend's settings":       {"app/main.tf": "terraform {\n backend \"s3\" {}\n}\n"},
		"has the workspaces prod":            {"app/main.tf": resource, "app/terraform.tfstate.d/prod/terraform.tfstate": "{}"},
	} {
		if err := load(t, newTarget(t, content)).NoState(); !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSecretsAreKnownBeforeAnyToolRuns(t *testing.T) {
	target := newTarget(t, files{
		"app/main.tf":  "variable \"db_password\" {}\nvariable \"region\" {}\n",
		"app/a.tfvars": "db_password = \"canary-file\"\nregion = \"eu-west-1\"\n",
	})
	target.Config = config.Target{VarFiles: []string{"a.tfvars"}, BackendConfig: []string{"secret_key=canary-backend"}}
	var secrets redact.Secrets
	load(t, target).LearnNamed(&secrets)
	if got := secrets.Mask("canary-file canary-backend eu-west-1"); got != "[hidden] [hidden] eu-west-1" {
		t.Errorf("got %q", got)
	}
}

func TestTerragruntWritesToEachDependency(t *testing.T) {
	dependsOn := func(path string) string { return "dependency \"d\" {\n config_path = " + path + "\n}\n" }
	for path, want := range map[string][]string{`"../app"`: {"app", "db", "net"}, `run_cmd("./which")`: nil} {
		target := newTarget(t, files{
			"app/terragrunt.hcl": dependsOn(`"../db"`), "db/terragrunt.hcl": dependsOn(`"../net"`), "net/terragrunt.hcl": dependsOn(path),
		})
		target.Engine = "terragrunt"
		units, isKnown := load(t, target).WrittenUnits()
		var got []string
		for _, unit := range units {
			got = append(got, paths.Relative(unit, target.Root))
		}
		if !slices.Equal(got, want) || isKnown != (want != nil) {
			t.Errorf("when the last depends on %s: got %q, known %t, want %q", path, got, isKnown, want)
		}
	}
}
