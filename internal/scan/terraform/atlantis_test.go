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

func TestAnAtlantisProjectIsNeverPlannedOnAGuess(t *testing.T) {
	r := newRepository(t, files{"app/main.tf": holding("1"), "app/env/default.tfvars": "", "unit/terragrunt.hcl": "", ".driftbot.yaml": "targets: [{path: app, timeout: 1m}]"})
	const ownBackend = `projects: [{dir: app, workspace: prod, workflow: w}]
workflows: {w: {plan: {steps: [{run: 'terraform init -backend-config=key=$WORKSPACE && AWS_PROFILE=a terraform plan'}]}}}`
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

		"projects: [{dir: app, workspace: prod}]": "app:prod; unit",

		ownBackend: "app:prod key=prod in default AWS_PROFILE=a; unit",
	} {
		r.write(files{"atlantis.yaml": file})
		if got := r.settings(); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}
