package terraform_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/lab"
)

// refusingServer returns the URL of a server that asks every client for credentials.
func refusingServer(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAMissingCredentialIsOneCauseAtInitAndAtPlan(t *testing.T) {
	refusing := refusingServer(t)
	eachPlanner(t, func(t *testing.T, tool string) {
		content := files{}
		for backend, settings := range map[string]string{
			"http": "address = \"" + refusing + "/state\"\n",
			"s3":   "bucket = \"b\"\nkey = \"k\"\nregion = \"eu-west-1\"\n",
		} {
			content[backend+"-init/main.tf"] = "terraform {\n  backend \"" + backend + "\" {\n" + settings + "}\n}\n"
			content[backend+"-plan/main.tf"] = holding("1") + "data \"terraform_remote_state\" \"s\" {\n  backend = \"" + backend + "\"\n  config = {\n" + settings + "}\n}\n"
		}
		r := newRepository(t, pin(tool, content))
		// No credential of this machine is within reach, and every request goes to the test's server.
		r.options.Env = slices.DeleteFunc(r.options.Env, func(entry string) bool { return strings.HasPrefix(entry, "AWS_") })
		r.setenv("HOME="+t.TempDir(), "AWS_EC2_METADATA_DISABLED=true", "AWS_EC2_METADATA_SERVICE_ENDPOINT="+refusing, "AWS_ENDPOINT_URL="+refusing)

		reports := r.scan()
		for backend, cause := range map[string]string{"http": "HTTP remote state endpoint requires auth", "s3": "AWS finds no credentials"} {
			for _, step := range []string{"init", "plan"} {
				assertContains(t, reports[backend+"-"+step].Error, tool+" "+step+" failed")
				assertEqual(t, reports[backend+"-"+step].ErrorCause, cause)
			}
		}
	})
}

func TestAMissingVariableIsOneCauseAtInitAndAtPlan(t *testing.T) {
	const variable = "variable \"place\" {}\n"
	r := newRepository(t, files{
		"init/main.tf": variable + "terraform {\n  backend \"local\" {\n    path = var.place\n  }\n}\n", "plan/main.tf": variable + holding("var.place"),
	})
	for step, report := range r.scan() {
		assertContains(t, report.Error, "tofu "+step+" failed")
		assertEqual(t, report.ErrorCause, "the variable place is not set")
	}
}

func TestAUnitFailsForItsDependencysCause(t *testing.T) {
	lab.Need(t, "terragrunt")
	r := newRepository(t, files{
		"net/terragrunt.hcl": "", "net/main.tf": "terraform {\n  backend \"http\" {\n    address = \"" + refusingServer(t) + "\"\n  }\n}\n",
		"app/terragrunt.hcl": "dependency \"net\" {\n  config_path = \"../net\"\n}\ninputs = { a = dependency.net.outputs.a }\n", "app/main.tf": `variable "a" {}`,
	})
	for _, report := range r.expect(map[string]string{"net": "failed", "app": "failed"}) {
		assertEqual(t, report.ErrorCause, "HTTP remote state endpoint requires auth")
		assertEqual(t, strings.Count(report.Error, "requires auth"), 1)
		assertEqual(t, strings.Contains(report.Error, "driftbot-"), false) // the temporary folder, which is another at every run
	}
}
