package terraform_test

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
)

// quoting is a check that fails, and quotes the expression beside words that must stay.
func quoting(expression string) string {
	return "check \"c\" {\n  assert {\n    condition = length(" + expression + ") == 0\n    error_message = \"Refused ${" + expression + "} today.\"\n  }\n}\n"
}

func assertNoCanary(t *testing.T, text string) {
	t.Helper()
	if strings.Contains(strings.ToUpper(text), "CANARY") {
		t.Errorf("a secret is in:\n%s", text)
	}
}

func TestASuccessfulScanHidesSecretsByTheirNames(t *testing.T) {
	const code = `locals {
  admin_password = "canarylocal"
  settings       = yamldecode(file("${path.module}/settings/${terraform.workspace}.yaml"))
}
variable "database" {}
resource "terraform_data" "keyed" {
  for_each = toset([local.settings.db.password, local.settings.db.host])
}
module "remote" {
  source = "git::file://%s"
}
`
	remote := gitModule(t, "locals {\n  api_token = \"canarymodule\"\n}\n"+holding("local.api_token"))
	r := newRepository(t, files{
		"main.tf":               fmt.Sprintf(code, remote) + quoting("local.admin_password") + holding("{ note = var.database.password, user = var.database.user }"),
		"settings/default.yaml": "db:\n  host: db.example.test\n  password: canaryfile\n",
		"terraform.tfvars":      `database = { user = "reporting", password = "canaryvariable" }`,
		".driftbot.yaml":        "targets: [{allow_empty_state: true}]",
	})
	for _, r.options.Values = range []redact.Mode{redact.None, redact.All} {
		text := asJSON(t, r.scan())
		assertNoCanary(t, text)
		assertContains(t, text, `"drifted"`, `keyed[\"[hidden]\"]`, `keyed[\"db.example.test\"]`, "module.remote.terraform_data.a")
		if r.options.Values == redact.All {
			assertContains(t, text, "Refused [hidden] today.", "reporting")
		}
	}
}

func TestASavedPlanHidesSecretsByTheirNames(t *testing.T) {
	r := newRepository(t, files{
		"main.tf": "locals {\n  admin_password = \"canarylocal\"\n}\n" + quoting("local.admin_password"),
		"alone/main.tf": "variable \"db\" {\n  default = { password = \"canaryvariable\" }\n}\n" +
			"module \"m\" {\n  source = \"./m\"\n  api_token = \"canaryargument\"\n}\n" +
			"data \"terraform_remote_state\" \"s\" {\n  backend = \"local\"\n  config = { path = \"../other/terraform.tfstate\" }\n}\n" +
			holding("[var.db.password, data.terraform_remote_state.s.outputs.root_password]"),
		"alone/m/main.tf": "variable \"api_token\" {}\nvariable \"old_password\" {\n  default = \"canarydefault\"\n}\n" + holding("[var.api_token, var.old_password]"),
		"other/main.tf":   "output \"root_password\" {\n  value = \"canaryoutput\"\n}\n",
	})
	r.apply("tofu", "other")
	r.options.Values = redact.All
	show := func(dir string) string {
		r.run(dir, "sh", "-c", "tofu init && tofu plan -out=saved")
		return lab.Run(t, r.path(dir), "tofu", "show", "-json", "saved")
	}
	assertEqual(t, r.report(r.path("plan.json"), show(".")).Items[0].Detail, "fails: `Refused [hidden] today.`")

	withoutItsCode := r.report("-", show("alone"))
	assertEqual(t, len(withoutItsCode.Items), 2)
	assertNoCanary(t, fmt.Sprint(withoutItsCode))
}

func TestTerragruntsSecretsAreHiddenWhereverTheyComeFrom(t *testing.T) {
	lab.Need(t, "terragrunt")
	const source = "terraform {\n  source = \"${get_repo_root()}/%s\"\n}\n"
	const validated = "variable \"db_password\" {\n  validation {\n    condition = var.db_password == \"\"\n    error_message = \"Refused ${var.db_password} today.\"\n  }\n}\n"
	r := newRepository(t, files{
		"root.hcl":                `inputs = { db_password = "canaryinclude" }`,
		"included/terragrunt.hcl": includeRoot + fmt.Sprintf(source, "validates"),
		"validates/main.tf":       validated + holding("1"),

		"command/terragrunt.hcl": fmt.Sprintf(source, "fails-early") + `inputs = { db_password = run_cmd("--terragrunt-quiet", "sh", "-c", "echo pnanelpbzznaq | tr a-z n-za-m") }`,
		"fails-early/main.tf":    "variable \"db_password\" {}\nmodule \"m\" {\n  source = file(var.db_password)\n}\n",

		"fetched/terragrunt.hcl": fmt.Sprintf(source, "has-local"),
		"has-local/main.tf":      "locals {\n  admin_password = \"canarymodule\"\n}\n" + holding("file(local.admin_password)"),
	})
	r.options.Values = redact.None
	reports := r.expect(map[string]string{"included": "failed", "command": "failed", "fetched": "failed"})
	assertNoCanary(t, asJSON(t, reports))
	assertContains(t, reports["included"].Error, "Refused [hidden] today.")
	assertContains(t, reports["command"].Error, "init failed", `"[hidden]"`)
	assertContains(t, reports["fetched"].Error, `no file exists at "[hidden]"`)
}
