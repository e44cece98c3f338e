package terraform_test

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/lab"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
)

// hcp is a mock of HCP Terraform's API. Its one workspace, acme/app, has a state in which terraform_data.a holds "5".
type hcp struct {
	host string
	sync.Mutex
	mode, branch string
	// own and shared are the variables of the workspace and of a global set, as JSON attributes.
	own, shared []string
	hidesSets   bool
}

const hostedState = `{"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "l", "resources": [{"mode": "managed", "type": "terraform_data",
"name": "a", "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"schema_version": 0, "attributes": {"id": "i",
"input": {"value": "5", "type": "string"}, "output": {"value": "5", "type": "string"}, "triggers_replace": null}}]}]}`

const replicas = "variable \"replicas\" {\n default = \"1\"\n}\n"

// startHCP fails the test if anything is written.
func startHCP(r *repository) *hcp {
	h := &hcp{mode: "remote"}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		h.Lock()
		defer h.Unlock()
		if request.Method != http.MethodGet {
			r.t.Errorf("the scan sent %s %s", request.Method, request.URL)
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("TFP-API-Version", "2.6")
		answer, exists := h.answers()[request.URL.Path]
		switch {
		case strings.HasPrefix(request.URL.Path, "/api/") && request.Header.Get("Authorization") != "Bearer CANARY-token":
			w.WriteHeader(http.StatusUnauthorized)
		case !exists:
			w.WriteHeader(http.StatusNotFound)
		default:
			_, _ = fmt.Fprint(w, answer)
		}
	}))
	r.t.Cleanup(server.Close)
	h.host = server.Listener.Addr().String()
	dir := r.t.TempDir()
	lab.WriteFiles(r.t, dir, files{
		"ca.pem":   string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
		"cli.tfrc": fmt.Sprintf("credentials %q {\n token = \"CANARY-token\"\n}\n", h.host),
	})
	r.setenv("SSL_CERT_FILE="+filepath.Join(dir, "ca.pem"), "TF_CLI_CONFIG_FILE="+filepath.Join(dir, "cli.tfrc"))
	return h
}

func (h *hcp) answers() map[string]string {
	list := func(variables []string) string {
		var entries []string
		for _, attributes := range variables {
			entries = append(entries, `{"id": "var-1", "type": "vars", "attributes": {`+attributes+`}}`)
		}
		return `{"data": [` + strings.Join(entries, ",") + `]}`
	}
	workspace := fmt.Sprintf(`{"id": "ws-1", "type": "workspaces", "attributes": {"name": "app", "execution-mode": %q, "operations": %t, "terraform-version": "latest",
"vcs-repo": {"branch": %q}}}`, h.mode, h.mode != "local", h.branch)
	answers := map[string]string{
		"/.well-known/terraform.json":                   `{"tfe.v2": "/api/v2/", "tfe.v2.1": "/api/v2/", "state.v2": "/api/v2/"}`,
		"/api/v2/ping":                                  "",
		"/api/v2/organizations/acme/entitlement-set":    `{"data": {"id": "org-1", "type": "entitlement-sets", "attributes": {"operations": true}}}`,
		"/api/v2/organizations/acme/workspaces":         `{"data": [` + workspace + `], "meta": {"pagination": {"current-page": 1, "total-pages": 1}}}`,
		"/api/v2/organizations/acme/workspaces/app":     `{"data": ` + workspace + `}`,
		"/api/v2/workspaces/ws-1/current-state-version": `{"data": {"id": "sv-1", "type": "state-versions", "attributes": {"hosted-state-download-url": "https://` + h.host + `/state"}}}`,
		"/state":                       hostedState,
		"/api/v2/workspaces/ws-1/vars": list(h.own),
		"/api/v2/varsets/varset-1/relationships/vars": list(h.shared),
	}
	if !h.hidesSets {
		answers["/api/v2/workspaces/ws-1/varsets"] = `{"data": [{"id": "varset-1", "type": "varsets", "attributes": {"name": "all", "global": true}}]}`
	}
	return answers
}

func (h *hcp) change(edit func()) {
	h.Lock()
	defer h.Unlock()
	edit()
}

func (h *hcp) block(kind, workspace string) string {
	return fmt.Sprintf("terraform {\n %s {\n hostname = %q\n organization = \"acme\"\n workspaces { name = %q }\n }\n}\n", kind, h.host, workspace)
}

func hostedVariable(name, value string) string {
	text, _ := json.Marshal(value)
	return fmt.Sprintf(`"key": %q, "value": %s, "category": "terraform"`, name, text)
}

func TestAHostedStackIsPlannedOnlyWithItsRealVariables(t *testing.T) {
	eachPlanner(t, func(t *testing.T, tool string) {
		r := newRepository(t, pin(tool, files{"main.tf": replicas + holding("var.replicas"), "a.auto.tfvars": `replicas = "2"`}))
		h := startHCP(r)
		r.write(files{"cloud.tf": h.block("cloud", "app")})
		h.change(func() {
			h.own, h.shared = []string{hostedVariable("replicas", "5")}, []string{hostedVariable("replicas", "3")}
		})
		r.expectRoot("clean")

		h.change(func() {
			h.own, h.shared = nil, []string{`"key": "replicas", "value": null, "sensitive": true, "category": "terraform"`}
		})
		assertContains(t, r.expectRoot("failed").Error, "acme/app", "TF_VAR_replicas")
		r.setenv("TF_VAR_replicas=5")
		r.expectRoot("clean")

		h.change(func() { h.hidesSets = true })
		assertContains(t, r.expectRoot("failed").Error, "variable sets", "404")

		h.change(func() { h.mode = "local" })
		r.expectRoot(aUpdated)
	})
}

func TestAHostedBackendIsKnownHoweverItIsWritten(t *testing.T) {
	lab.Need(t, "terragrunt")
	stack := replicas + holding("var.replicas")
	r := newRepository(t, files{
		"partial/main.tf": stack + "terraform {\n backend \"remote\" {}\n}\n", "unit/main.tf": stack, "missing/main.tf": stack,
		".driftbot.yaml": "targets: [{path: partial, backend_config: [backend.hcl]}]",
	})
	h := startHCP(r)
	h.change(func() { h.shared = []string{hostedVariable("replicas", "5")} })
	r.write(files{
		"partial/backend.hcl": fmt.Sprintf("hostname = %q\norganization = \"acme\"\nworkspaces { name = \"app\" }\n", h.host),
		"missing/cloud.tf":    h.block("cloud", "misspelt"),
		"unit/terragrunt.hcl": fmt.Sprintf("generate \"b\" {\n path = \"b.tf\"\n if_exists = \"overwrite\"\n contents = %q\n}\n", h.block(`backend "remote"`, "app")),
	})
	reports := r.expect(map[string]string{"partial": "clean", "unit": "clean", "missing": "failed"})
	assertContains(t, reports["missing"].Error, "acme/misspelt")
}

func TestAHostedStackIsNotAppliedOrPlannedFromAnotherBranch(t *testing.T) {
	r := newRepository(t, files{"main.tf": replicas + holding("var.replicas")})
	h := startHCP(r)
	r.write(files{"cloud.tf": h.block("cloud", "app")})
	project, err := scan.Open(r.root, builtin.Engines(), r.options.Env)
	r.must(err)
	_, err = project.Apply(t.Context(), r.options, ".", approving{})
	assertContains(t, fmt.Sprint(err), "its runs belong to the HCP Terraform workspace acme/app")

	h.change(func() { h.branch = "release" })
	assertContains(t, r.expectRoot("failed").Error, "runs the branch release")
}

// approving lets every plan be applied.
type approving struct{}

func (approving) FollowsFolder() bool { return false }

func (approving) Admit(context.Context, engine.Commands) error { return nil }

func (approving) Review(context.Context, drift.Report, engine.Reach) (engine.Verdict, error) {
	return engine.Verdict{Apply: true}, nil
}
