package terraform_test

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/lab"
)

// terragruntRepository applies two units, of which app reads the output of network.
func terragruntRepository(t *testing.T, content files) *repository {
	lab.Need(t, "terragrunt")
	lab.NeedProviders(t, "null")
	states := t.TempDir()
	// With no remote_state block, Terragrunt runs init in a dependency's folder to read its outputs.
	content["root.hcl"] = `generate "backend" {
  path      = "backend.tf"
  if_exists = "overwrite"
  contents  = "terraform {\n backend \"local\" {\n path = \"` + states + `/${path_relative_to_include()}/state\"\n}\n}"
}`
	content["modules/network/main.tf"] = nullResource + "output \"name\" {\n  value = \"main\"\n}\n"
	content["modules/app/main.tf"] = "variable \"network\" {}\nvariable \"size\" {}\n" + holding("[var.network, var.size]") + calling("tags", "../tags")
	content["modules/tags/main.tf"] = holding("path.module")
	content["live/network/terragrunt.hcl"] = includeRoot + "terraform {\n  source = \"../../modules/network\"\n}\n"
	r := newRepository(t, content)
	for _, unit := range []string{"live/network", "live/app"} {
		r.run(unit, "terragrunt", "run", "--non-interactive", "--", "apply", "-auto-approve")
	}
	r.remove("live/network/.terragrunt-cache", "live/network/.terraform.lock.hcl", "live/app/.terragrunt-cache")
	r.setenv("TF_DISABLE_PLUGIN_TLS=1")
	return r
}

const (
	includeRoot = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n"
	appInputs   = "inputs = {\n  network = dependency.network.outputs.name\n  size    = 1\n}\n"
)

func TestTerragruntUnits(t *testing.T) {
	app := includeRoot + "terraform {\n  source = \"../../modules//app\"\n}\ndependency \"network\" {\n  config_path = \"../network\"\n}\n" + appInputs
	r := terragruntRepository(t, files{"live/app/terragrunt.hcl": app})
	r.write(files{
		"live/app/terragrunt.hcl":    strings.Replace(app, "= 1", "= get_terragrunt_dir()", 1),
		"live/wrong/terragrunt.hcl":  "locals {\n  text = upper(\"canary\")\n}\ninputs = {\n  sum = local.text + 1\n}\n",
		"live/broken/terragrunt.hcl": "inputs = {\n  password = \"CANARY-unit\" oops\n}\n",
	})
	reports := r.expect(map[string]string{"live/network": "clean", "live/app": aUpdated, "live/broken": "failed", "live/wrong": "failed"})
	assertEqual(t, reports["live/app"].Items[0].File, "modules/app/main.tf")
	assertContains(t, fmt.Sprint(reports["live/app"].Warnings), "An input holds an absolute path")
	assertEqual(t, reports["live/app"].Reproduce[0], "terragrunt run --working-dir live/app -- init")
	assertContains(t, reports["live/broken"].Error, "Missing attribute separator")
	assertEqual(t, strings.Contains(asJSON(t, reports), "CANARY"), false)
	assertContains(t, reports["live/wrong"].Error, "Invalid operand")
}

func TestTerragruntSettingsThatOnlyItCanEvaluate(t *testing.T) {
	const common = "terraform {\n  source = \"${get_repo_root()}/modules//app\"\n}\n" +
		"dependency \"network\" {\n  config_path = \"${get_terragrunt_dir()}/../network\"\n}\n" + appInputs
	r := terragruntRepository(t, files{
		"live/app/terragrunt.hcl": includeRoot + "include \"app\" {\n  path = \"${get_repo_root()}/common/app.hcl\"\n}\n",
		"common/app.hcl":          common,
	})
	r.options.Only = []string{"live/app"}
	r.expect(map[string]string{"live/app": "clean"})

	r.write(files{"common/app.hcl": strings.Replace(common, `"${get_terragrunt_dir()}/../network"`, `run_cmd("--terragrunt-quiet", "echo", "../network")`, 1)})
	r.expect(map[string]string{"live/app": "clean"})
}
