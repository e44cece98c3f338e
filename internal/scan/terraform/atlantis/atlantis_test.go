package atlantis_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/lab"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/atlantis"
)

type files = map[string]string

const resource = `resource "terraform_data" "a" {}`

// appHints reads atlantis.yaml in a repository that has the stack app, and returns that stack's targets.
func appHints(t *testing.T, content files) []engine.Hint {
	t.Helper()
	root := t.TempDir()
	lab.WriteFiles(t, root, files{"app/main.tf": resource, "app/vars/prod.tfvars": "size = 1"})
	lab.WriteFiles(t, root, content)
	app := filepath.Join(root, "app")
	byDir, _, err := atlantis.Read(engine.Search{Root: root, Dir: root}, []string{app})
	if err != nil {
		t.Fatal(err)
	}
	return byDir[app]
}

// withSteps has one project, which the steps plan in the workspace prod.
func withSteps(steps string) files {
	const project = "projects: [{dir: app, workspace: prod, workflow: own}]\n"
	return files{"atlantis.yaml": project + "workflows: {own: {plan: {steps: [" + steps + "]}}}"}
}

// outline says how a target of app would be planned, or that it is not.
func outline(hint engine.Hint) string {
	settings := hint.Settings
	workspace := settings.WorkspaceList()[0]
	name := settings.NameIn("app", workspace)
	if hint.Doubt != "" {
		return "not " + name
	}
	words := slices.Concat([]string{name}, settings.VarFiles, settings.BackendConfig)
	if !strings.HasSuffix(name, workspace) && name != "app" {
		words = append(words, "in", workspace)
	}
	for _, variable := range slices.Sorted(maps.Keys(settings.Env)) {
		words = append(words, variable+"="+strings.TrimSpace(settings.Env[variable]))
	}
	return strings.Join(words, " ")
}

func TestOnlyHarmlessStepsPass(t *testing.T) {
	const not = "not app:prod"
	for steps, want := range map[string]string{
		`init, plan`: "app:prod",
		`{run: 'cp vars/$WORKSPACE.tfvars env.auto.tfvars'}, init, plan`:                        "app:prod vars/prod.tfvars",
		`{run: 'cp ../shared/*.tf .'}, init, plan`:                                              not,
		`{run: 'cat vars/prod.tfvars > terraform.tfvars'}, plan`:                                not,
		`{run: ./prepare.sh}, init, plan`:                                                       not,
		`{run: 'sed -i s/a/b/ main.tf'}, plan`:                                                  not,
		`{run: 'echo $(./prepare.sh)'}, plan`:                                                   not,
		`{run: 'git checkout release'}, plan`:                                                   not,
		`{future_step: {}}, plan`:                                                               not,
		`{run: 'echo "in $DIR for $USER_NAME"; rm -rf .terraform; tflint || true'}, plan`:       "app:prod",
		`init, plan, show, {run: './cost.sh $SHOWFILE > cost.txt'}`:                             "app:prod",
		`plan, {run: 'terraform plan -var size=2 -out $PLANFILE'}`:                              not,
		`{env: {name: ARM_SUBSCRIPTION_ID, value: s}}, plan`:                                    "app:prod ARM_SUBSCRIPTION_ID=s",
		`{env: {name: GOOGLE_PROJECT, command: 'echo "shop-$WORKSPACE"'}}, plan`:                "app:prod GOOGLE_PROJECT=shop-prod",
		`{env: {name: GOOGLE_PROJECT, command: ./project.sh}}, plan`:                            not,
		`{env: {name: ARM_TENANT_ID, command: 'echo $PROD_TENANT'}}, plan`:                      not,
		`{env: {name: PATH, value: /opt/bin}}, plan`:                                            not,
		`{env: {name: TF_WORKSPACE, value: eu}}, {run: terraform plan}`:                         "app:eu",
		`{multienv: ./credentials.sh}, plan`:                                                    not,
		`{run: 'AWS_PROFILE=$WORKSPACE terraform plan -no-color -out $PLANFILE | tail -n9'}`:    "app:prod AWS_PROFILE=prod",
		`{run: 'export TF_VAR_size=2'}, plan`:                                                   "app:prod",
		`{run: 'export TF_VAR_size=2 && terraform plan'}`:                                       "app:prod TF_VAR_size=2",
		`{run: 'if [ -f a ]; then terraform plan -var-file=a; else terraform plan; fi'}`:        "app:prod",
		`{run: 'if [ -n "$STAGE" ]; then terraform plan -var-file=a; else terraform plan; fi'}`: not,
		`{run: 'cd ../other && terraform plan'}`:                                                not,
		`{run: 'terraform -chdir=../other plan'}`:                                               not,
		`{run: 'terraform workspace select eu && terraform plan'}`:                              "app:eu",
		`{run: 'terraform init -backend-config=key=$WORKSPACE && terraform plan'}`:              "app:prod key=prod in default",
		`{plan: {extra_args: [-lock=false, -var-file vars/prod.tfvars]}}`:                       "app:prod vars/prod.tfvars",
		`{plan: {extra_args: [-target=a.b]}}`:                                                   not,
		`{plan: {extra_args: [-destroy]}}`:                                                      not,
		`{plan: {extra_args: ["-var-file=${STAGE:-dev}.tfvars"]}}`:                              not,
	} {
		if got := outline(appHints(t, withSteps(steps))[0]); got != want {
			t.Errorf("%s: got %q, want %q", steps, got, want)
		}
	}
}

func TestVariablesComeInTheOrderThatTheToolGivesThem(t *testing.T) {
	const not = "not app:prod"
	const copying = `{run: cp vars/prod.tfvars b.auto.tfvars}, plan`
	for _, c := range []struct{ file, steps, want string }{
		{"env/prod.tfvars", `{plan: {extra_args: [-var-file=a]}}`, "app:prod a env/prod.tfvars"},
		{"env/prod.tfvars", `{run: terraform plan}`, "app:prod"}, // only the built-in step adds that file
		{"a", `{env: {name: TF_CLI_ARGS_plan, value: -var-file=a}}, {plan: {extra_args: [-var-file=b]}}`, "app:prod a b"},
		{"a.tfvars", `{plan: {extra_args: [-var-file=a.tfvars, -var, size=2]}}`, not},
		{"a.auto.tfvars", copying, "app:prod vars/prod.tfvars"},
		{"c.auto.tfvars", copying, not},
	} {
		content := withSteps(c.steps)
		content["app/"+c.file] = "size = 3"
		if got := outline(appHints(t, content)[0]); got != c.want {
			t.Errorf("%s beside %s: got %q, want %q", c.steps, c.file, got, c.want)
		}
	}
}

func TestADoubtNamesItsCauseAndNoValue(t *testing.T) {
	for steps, want := range map[string]string{
		`{run: ./prepare.sh CANARY}, plan`:                                                  "./prepare.sh",
		`{plan: {extra_args: [-token=CANARY]}}`:                                             "-token",
		`{plan: {extra_args: [CANARY]}}`:                                                    "no flag",
		`{run: terraform -chdir=CANARY plan}`:                                               "-chdir",
		`{env: {name: REGION, value: CANARY}}, init, {env: {name: REGION, value: b}}, plan`: "REGION",
		`init`: "no step that plans",
	} {
		if doubt := appHints(t, withSteps(steps))[0].Doubt; !strings.Contains(doubt, want) || strings.Contains(doubt, "CANARY") {
			t.Errorf("%s: got %q, want %q and no value", steps, doubt, want)
		}
	}
}

func TestEachProjectOfAFolderIsATarget(t *testing.T) {
	const workflows = "\nworkflows: {a: {plan: {steps: [{init: {extra_args: [-backend-config=a]}}, plan]}}}"
	for projects, want := range map[string]string{
		`{dir: ./app/}`: "app",
		`{dir: "a*"}`:   "app",
		// The default workspace stays a target for as long as it has a state.
		`{dir: app, workspace: eu}, {dir: app, workspace: us}`:       "app:eu; app:us; app:{default}",
		`{dir: app, name: one, workflow: a}, {dir: app, name: two}`:  "app:one a in default; app:two in default",
		`{dir: app, workspace: eu}, {dir: app, workflow: elsewhere}`: "app:eu; not app",
	} {
		var got []string
		for _, hint := range appHints(t, files{"atlantis.yaml": "projects: [" + projects + "]" + workflows}) {
			got = append(got, outline(hint))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", projects, got, want)
		}
	}
}

func TestAProjectNamesItsToolAndVersion(t *testing.T) {
	for settings, want := range map[string]engine.Origin{
		"terraform_version: v1.5.7":        {Source: "atlantis.yaml", Prefers: "terraform", Version: "1.5.7"},
		"terraform_distribution: opentofu": {Source: "atlantis.yaml", Prefers: "tofu"},
	} {
		if got := appHints(t, files{"atlantis.yaml": "projects: [{dir: app, " + settings + "}]"})[0].Origin; got != want {
			t.Errorf("%s: got %+v, want %+v", settings, got, want)
		}
	}
}
