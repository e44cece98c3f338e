package terraform_test

import (
	"os"
	"strings"
	"testing"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/lab"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
)

// paste runs a report's lines at the repository's root, and returns what they print.
func (r *repository) paste(report drift.Report) string {
	r.t.Helper()
	shell := []string{"env", "REGION=eu", "TF_DISABLE_PLUGIN_TLS=1", "sh", "-e", "-c", strings.Join(report.Reproduce, "\n")}
	return lab.Run(r.t, r.root, shell...)
}

func (r *repository) reportOn(name string) drift.Report {
	r.t.Helper()
	project, err := scan.Open(r.root, builtin.Engines(), r.options.Env)
	r.must(err)
	saved := engine.File{Path: r.path(name), Read: func() ([]byte, error) { return os.ReadFile(r.path(name)) }}
	return project.ReadSaved("", []engine.File{saved}, r.options).Reports[0]
}

func TestTheLinesForASavedPlanCanBePasted(t *testing.T) {
	r := newRepository(t, files{
		"my app/main.tf":       "variable \"size\" {}\n" + holding("var.size"),
		"my app/vars/a.tfvars": "size = 1", "my app/vars/b.tfvars": "size = 2",
	})
	r.run("my app", "sh", "-ec", `tofu init; tofu apply -auto-approve -var-file=vars/a.tfvars
		tofu plan -var-file=vars/b.tfvars -out=saved; tofu show -json saved | tee plan.json >../elsewhere.json`)
	assertContains(t, r.paste(r.reportOn("my app/plan.json")), "1 to change")
	elsewhere := strings.Join(r.reportOn("elsewhere.json").Reproduce, "\n")
	assertContains(t, elsewhere, "# Replace FILL_IN with the folder", "cd FILL_IN", "-var-file")
}

func TestTheLinesForAUnitCanBePasted(t *testing.T) {
	lab.Need(t, "terragrunt", "terraform")
	backend := "terraform {\n  required_version = \">= 1.12\"\n  backend \"local\" {}\n}\n"
	r := newRepository(t, pin("terraform", files{
		"modules/app/main.tf":     backend + "variable \"size\" {}\n" + holding("var.size"),
		"live/app/terragrunt.hcl": "terraform {\n  source = \"../../modules/app\"\n}\n",
		"live/sizes.tfvars":       "size = 2\n",
		"live/backend.hcl":        "path = \"" + t.TempDir() + "/state\"\n",
		".driftbot.yaml":          "targets: [{path: live/app, var_files: [../sizes.tfvars], backend_config: [../backend.hcl]}]\n",
	}))
	r.run("modules/app", "sh", "-ec", "terraform init -backend-config=../../live/backend.hcl; terraform apply -auto-approve -var=size=1")
	r.remove("modules/app/.terraform")
	assertContains(t, r.paste(r.expect(map[string]string{"live/app": aUpdated})["live/app"]), "1 to change", "Terraform will perform")
}
