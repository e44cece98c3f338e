package terraform_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"driftbot/internal/lab"
)

// misbehaving returns a repository whose tool runs the script in place of one
// subcommand, and a function that reports whether the script has started. The
// test fails if a process that wrote its ID to $pids outlives the scan.
func misbehaving(t *testing.T, subcommand, script string) (r *repository, started func() bool) {
	r = newRepository(t, files{"main.tf": holding("1"), ".driftbot.yaml": "targets: [{allow_empty_state: true}]"})
	pids := filepath.Join(t.TempDir(), "pids")
	r.intercept("tofu", `pids="`+pids+`"; if [ "$1" = `+subcommand+` ]; then sleep 600 & echo $$ $! >>"$pids"; `+script+`; fi`)
	listed := func() []string {
		text, _ := os.ReadFile(pids)
		return strings.Fields(string(text))
	}
	t.Cleanup(func() {
		if len(listed()) == 0 {
			t.Error("the script never ran")
		}
		for _, pid := range listed() {
			// A killed process takes a moment to go, and stays a zombie where nothing reaps orphans.
			lab.Run(t, r.root, "sh", "-c", `for try in $(seq 100); do ps -o stat= -p `+pid+` | grep -qv Z || exit 0; sleep 0.1; done; exit 1`)
		}
	})
	return r, func() bool { return len(listed()) > 0 }
}

func TestATimeoutEndsAToolThatHangs(t *testing.T) {
	r, _ := misbehaving(t, "version", "exec sleep 600")
	r.options.Timeout = 3 * time.Second
	assertContains(t, r.expectRoot("failed").Error, "the scan timed out after 3s")
}

func TestCancellingEndsTheTool(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"that hangs":                  "exec sleep 600",
		"that ignores the interrupt":  "trap '' INT; exec sleep 600",
		"that exits as if it planned": "trap 'exit 2' INT; wait",
	} {
		t.Run(name, func(t *testing.T) {
			r, started := misbehaving(t, "plan", script)
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				for !started() && ctx.Err() == nil {
					time.Sleep(10 * time.Millisecond)
				}
				cancel()
			}()
			if _, err := r.scanWith(ctx); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want the cancellation", err)
			}
		})
	}
}

func TestAToolThatFloodsItsOutputIsStopped(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{"with lines": "exec yes", "without a newline": "exec cat /dev/zero", "on standard error": "exec cat /dev/zero >&2"} {
		t.Run(name, func(t *testing.T) {
			r, _ := misbehaving(t, "plan", script)
			assertEqual(t, r.expectRoot("failed").Error, "tofu plan failed:\ntofu printed more than the limit allows, and was stopped")
		})
	}
}

func TestAGrandchildThatHoldsThePipesIsNotWaitedFor(t *testing.T) {
	r, _ := misbehaving(t, "plan", ":")
	r.expectRoot("drifted; create terraform_data.a (code)")
}

func TestAToolThatSaysNothingIsNotClean(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ subcommand, script, want string }{
		"plan succeeds":    {"plan", "exit 0", "tofu show failed"},
		"plan is killed":   {"plan", "kill -KILL $$", "tofu plan failed:\nsignal: killed"},
		"show succeeds":    {"show", "exit 0", "tofu show printed something else than a plan: it is empty"},
		"version succeeds": {"version", "exit 0", "gave no version"},
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := misbehaving(t, tc.subcommand, tc.script)
			assertContains(t, r.expectRoot("failed").Error, tc.want)
		})
	}
}

// encrypted needs a variable at init, for its backend, and at show, to read the plan.
const encrypted = `variable "env" {}
variable "passphrase" {}
terraform {
  backend "local" { path = "${var.env}.tfstate" }
  encryption {
    key_provider "pbkdf2" "k" { passphrase = var.passphrase }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    plan { method = method.aes_gcm.m }
  }
}
`

func TestVariableFilesReachInitAndShow(t *testing.T) {
	r := newRepository(t, files{
		"main.tf":          encrypted + holding("1"),
		"it's here.tfvars": "env = \"prod\"\npassphrase = \"CANARY-sixteen-or-more\"\n",
		".driftbot.yaml":   `targets: [{engine: tofu, var_files: ["it's here.tfvars"], allow_empty_state: true}]`,
	})
	assertEqual(t, len(r.expectRoot("drifted; create terraform_data.a (code)").NotChecked), 0) // `workspace list` needs them too

	r.intercept("tofu", "unset TF_CLI_ARGS_show")
	assertContains(t, r.expectRoot("failed").Error, "tofu show failed:\nError: ")
}

func TestEveryVariableReachesTheToolAsItWas(t *testing.T) {
	eachPlanner(t, func(t *testing.T, tool string) {
		const odd = "it's \"$HOME\" `id` \\\n*"
		r := newRepository(t, pin(tool, files{
			"main.tf":        "variable \"db-size\" {}\nvariable \"plain\" {}\n" + holding("{ a = var.db-size, b = var.plain }"),
			"prod.tfvars":    "\n",
			".driftbot.yaml": "targets: [{var_files: [prod.tfvars]}]",
		}))
		variables := []string{"TF_VAR_db-size=" + odd, "TF_VAR_plain=" + odd + strings.Repeat("x", 100_000)}
		r.run(".", tool, "init")
		r.run(".", append(variables, tool, "apply", "-auto-approve")...)
		r.setenv(variables...)
		r.expectRoot("clean")
	})
}

func TestTheUsersOwnParallelismWins(t *testing.T) {
	r := newRepository(t, files{"main.tf": holding("1"), ".driftbot.yaml": "targets: [{allow_empty_state: true}]"})
	r.intercept("tofu", `if [ "$1" = plan ]; then case "$*" in *-parallelism=2\ *) ;; *) echo "$*" >&2; exit 1 ;; esac; fi`)
	r.setenv("TF_CLI_ARGS_plan=-lock-timeout=1m -parallelism=2")
	r.expectRoot("drifted; create terraform_data.a (code)")
}
