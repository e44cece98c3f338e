package terraform_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/scan"
)

// settings outlines how each target would be planned, and names those that are not checked.
func (r *repository) settings() string {
	project, err := scan.Open(r.root, builtin.Engines(), r.options.Env)
	r.must(err)
	var lines []string
	for _, target := range project.Targets {
		words := slices.Concat([]string{target.Name}, target.Config.VarFiles, target.Config.BackendConfig)
		if !strings.HasSuffix(target.Name, target.Workspace) && target.Name != target.Path {
			words = append(words, "in", target.Workspace)
		}
		for _, name := range slices.Sorted(maps.Keys(target.Config.Env)) {
			words = append(words, name+"="+strings.TrimSpace(target.Config.Env[name]))
		}
		lines = append(lines, strings.Join(words, " "))
	}
	for _, out := range project.LeftOut {
		if out.Unchecked {
			lines = append(lines, "not "+out.Path)
		}
	}
	return strings.Join(lines, "; ")
}

func TestOnlyHarmlessAtlantisStepsPass(t *testing.T) {
	r := newRepository(t, files{"app/main.tf": holding("1"), "app/vars/prod.tfvars": "size = 1"})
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
		r.write(files{"atlantis.yaml": "projects: [{dir: app, workspace: prod, workflow: own}]\nworkflows: {own: {plan: {steps: [" + steps + "]}}}"})
		if got := r.settings(); got != want {
			t.Errorf("%s: got %q, want %q", steps, got, want)
		}
	}
}

func TestAnAtlantisProjectIsNeverPlannedOnAGuess(t *testing.T) {
	r := newRepository(t, files{"app/main.tf": holding("1"), "app/env/default.tfvars": "", "unit/terragrunt.hcl": "", ".driftbot.yaml": "targets: [{path: app, timeout: 1m}]"})
	const units = `{env: {name: TERRAGRUNT_TFPATH, command: 'echo "terraform${ATLANTIS_TERRAFORM_VERSION}"'}}, %s
  {run: {output: hide, command: "terragrunt plan -input=false $(printf '%%s' $COMMENT_ARGS | sed 's/,/ /g' | tr -d '\\\\') -out $PLANFILE"}}`
	for file, want := range map[string]string{
		"projects: [{dir: app}]\nworkflows: {default: {plan: {steps: [{plan: {extra_args: [-var-file=a]}}]}}}":                             "app env/default.tfvars; unit",
		"projects: [{dir: app, workflow: on-the-server}, {dir: unit, workflow: terragrunt}]":                                               "unit; not app",
		"projects: [{dir: app, branch: /release/}, {dir: unit, branch: /release/}]":                                                        "not app; not unit",
		"projects: [{dir: app, branch: /^main$/}]":                                                                                         "app env/default.tfvars; unit",
		"projects: [{dir: app, workflow: ":                                                                                                 "unit; not app",
		"projects: [{dir: unit, workspace: a, workflow: w}]\nworkflows: {w: {plan: {steps: [" + fmt.Sprintf(units, "") + "]}}}":            "app; unit",
		"projects: [{dir: unit, workflow: w}]\nworkflows: {w: {plan: {steps: [" + fmt.Sprintf(units, "{multienv: ./account.sh},") + "]}}}": "app; not unit",
	} {
		r.write(files{"atlantis.yaml": file})
		if got := r.settings(); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}
