package hosted_test

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"driftbot/internal/lab"
	"driftbot/internal/scan/terraform/hosted"
)

func TestVariablesComeInTheirOrderOfPrecedence(t *testing.T) {
	const own, ofProject = `"workspaces": {"data": [{"id": "ws-1"}]}`, `"parent": {"data": {"type": "projects"}}`
	set := func(name, flags string, relationships ...string) string {
		return fmt.Sprintf(`{"id": %q, "attributes": {"name": %[1]q %s}, "relationships": {%s}}`, name, flags, strings.Join(relationships, ","))
	}
	pages := map[string]string{
		"1": `{"meta": {"pagination": {"next-page": 2}}, "data": [` + set("global", `, "global": true`) + "," + set("b-project", "") + "," + set("a-project", "") + "," +
			set("priority-own", `, "priority": true`, own) + "]}",
		"2": `{"data": [` + set("own", "", own) + "," + set("projects-own", "", own, ofProject) + "," + set("projects", "", ofProject) + "," +
			set("priority-global", `, "priority": true, "global": true`) + "]}",
	}
	var wasAsked atomic.Bool
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := fmt.Sprintf(`{"data": [{"attributes": {"key": "a", "category": "terraform", "value": %q}}]}`, strings.Split(r.URL.Path+"/", "/")[2])
		switch r.URL.Path {
		case "/.well-known/terraform.json":
			answer = `{"tfe.v2": "/"}`
		case "/organizations/acme/workspaces/app-prod":
			answer = `{"data": {"id": "ws-1"}}`
		case "/workspaces/ws-1/varsets":
			answer = pages[r.URL.Query().Get("page[number]")]
		}
		if !wasAsked.Swap(true) {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		_, _ = fmt.Fprint(w, answer)
	}))
	defer server.Close()
	backend, home := hosted.Backend{Kind: "remote"}, t.TempDir()
	backend.Settings.Hostname, backend.Settings.Organization, backend.Settings.Workspaces.Prefix = server.Listener.Addr().String(), "acme", "app-"
	lab.WriteFiles(t, home, map[string]string{
		"ca.pem":                             string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
		".terraform.d/credentials.tfrc.json": fmt.Sprintf(`{"credentials": {%q: {"token": "t"}}}`, backend.Settings.Hostname),
	})
	env := []string{"HOME=" + home, "SSL_CERT_FILE=" + filepath.Join(home, "ca.pem")}
	workspace, err := hosted.Open(t.Context(), backend.Address("prod", env), env)
	if err != nil {
		t.Fatal(err)
	}
	variables, err := workspace.Variables(t.Context())
	var got []string
	for _, variable := range variables {
		if variable.Key == "a" {
			got = append(got, variable.Value)
		}
	}
	if want := "[priority-global priority-own ws-1 projects-own projects own a-project b-project global]"; err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v and %v, want %s", got, err, want)
	}
}

func TestARunGetsWhatTheWorkspaceWouldGiveIt(t *testing.T) {
	type variables = []hosted.Variable
	plain := hosted.Variable{Key: "a", Value: "${5}", Category: "terraform"}
	priority := hosted.Variable{Key: "a", Value: "6", Category: "terraform", Priority: true}
	env := func(name, value string) hosted.Variable {
		return hosted.Variable{Key: name, Value: value, Category: "env", Sensitive: value == ""}
	}
	for name, tc := range map[string]struct {
		variables variables
		own       hosted.Own
		want      string
	}{
		"text stays text":              {variables{plain}, hosted.Own{}, `{"a":"${5}"} [] map[]`},
		"HCL":                          {variables{{Key: "a", Value: `{ b = [1] }`, Category: "terraform", HCL: true}}, hosted.Own{}, `{"a":{"b":[1]}} [] map[]`},
		"the target's file wins":       {variables{plain}, hosted.Own{InFiles: []string{"a"}}, `{} [] map[]`},
		"but not over a priority":      {variables{priority, plain}, hosted.Own{InFiles: []string{"a"}}, `{"a":"6"} [] map[]`},
		"the target's env wins":        {variables{plain}, hosted.Own{Env: []string{"TF_VAR_a=1"}, Chosen: []string{"TF_VAR_a"}}, `{} [a=1] map[]`},
		"an inherited one does not":    {variables{plain, env("AWS_REGION", "eu")}, hosted.Own{Env: []string{"TF_VAR_a=1", "AWS_REGION=us"}}, `{"a":"${5}"} [] map[AWS_REGION:eu]`},
		"from the environment":         {variables{env("TF_VAR_a", "7")}, hosted.Own{}, `{} [] map[TF_VAR_a:7]`},
		"not declared, or credentials": {variables{{Key: "b", Category: "terraform", Sensitive: true}, env("AWS_SECRET_ACCESS_KEY", ""), env("TFC_AWS_RUN_ROLE_ARN", "r")}, hosted.Own{}, `{} [] map[]`},
		"what cannot be told": {
			variables{env("TF_VAR_a", ""), env("ARM_SUBSCRIPTION_ID", ""), env("TF_CLI_ARGS_plan", "-var-file=x"), env("HTTPS_PROXY", "p")}, hosted.Own{},
			"ARM_SUBSCRIPTION_ID, HTTPS_PROXY, TF_CLI_ARGS_plan, TF_VAR_a.",
		},
	} {
		tc.own.Declared = []string{"a"}
		run, err := hosted.Resolve(tc.variables, tc.own)
		if got := fmt.Sprintf("%s %v %v %v", run.File, run.Assignments, run.Env, err); !strings.Contains(got, tc.want) || (err == nil) != (tc.want[0] == '{') {
			t.Errorf("%s: got %s, want %s", name, got, tc.want)
		}
	}
}
