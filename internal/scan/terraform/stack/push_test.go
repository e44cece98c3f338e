package stack_test

import (
	"strings"
	"testing"

	"driftbot/internal/config"
	"driftbot/internal/scan/terraform/stack"
)

func TestHowAPersonWouldStoreAState(t *testing.T) {
	const tofu = "TF_WORKSPACE=prod tofu -chdir=app "
	for name, c := range map[string]struct {
		settings config.Target
		state    stack.Unstored
		want     []string
	}{
		"its workspace, backend and variables": {
			config.Target{BackendConfig: []string{"key=app", "token=CANARY"}, VarFiles: []string{"prod.tfvars"}},
			stack.Unstored{Workspace: "prod", File: "/a b"},
			[]string{
				tofu + "init -reconfigure -backend-config=key=app -backend-config=token=FILL_IN ",
				"&& " + tofu + "state push -var-file=prod.tfvars '/a b'",
			},
		},
		"a wrapper": {
			config.Target{Command: []string{"./tf", "CANARY"}},
			stack.Unstored{Workspace: "prod", File: "/a", IsSteered: true},
			[]string{"leave out TF_WORKSPACE", "(cd app && TF_WORKSPACE=prod FILL_IN init -reconfigure && TF_WORKSPACE=prod FILL_IN state push /a)"},
		},
		"an unknown workspace": {config.Target{}, stack.Unstored{File: "/a"}, []string{"TF_WORKSPACE=FILL_IN tofu -chdir=app state push /a"}},
		"encrypted": {
			config.Target{},
			stack.Unstored{Workspace: "prod", File: "/a", IsEncrypted: true},
			[]string{"a decrypted copy", tofu + "state push FILL_IN"},
		},
	} {
		target := newTarget(t, files{"app/main.tf": resource, "app/prod.tfvars": ""})
		target.Config = c.settings
		got := strings.Join(stack.Push(target, "OpenTofu 1.11.0", c.state), "\n")
		for _, want := range c.want {
			if !strings.Contains(got, want) || strings.Contains(got, "CANARY") {
				t.Errorf("%s: got %s\nwant %s, and no secret", name, got, want)
			}
		}
	}
}
