package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

func hook(kind, command string) string {
	return fmt.Sprintf("terraform {\n  %s \"h\" {\n    commands = [\"plan\", \"apply\"]\n    execute = [\"sh\", \"-c\", %q]\n  }\n}\n", kind, command)
}

func newUnitApplier(t *testing.T, unit, code string) *applier {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "terragrunt")
	a.write(map[string]string{"app/terragrunt.hcl": unit, "empty.hcl": "", ".gitignore": a.read(".gitignore") + "mine.*\n"})
	a.review(code)
	return a
}

func TestAHookInAFileThatGitIgnoresDoesNotRun(t *testing.T) {
	a := newUnitApplier(t, `include "mine" { path = fileexists("mine.hcl") ? "mine.hcl" : "../empty.hcl" }`, logged("web", 2, ""))
	a.write(map[string]string{"app/mine.hcl": hook("before_hook", "echo unreviewed >>$APPLY_LOG")})
	a.refused("app/mine.hcl")
}

func TestAHookThatAFileInNoCommitCanChangeDoesNotRun(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside.yaml")
	unit := fmt.Sprintf("locals {\n  a = try(yamldecode(file(%q)), {})\n  b = try(yamldecode(file(\"mine.yaml\")), {})\n}\n", outside)
	a := newUnitApplier(t, unit+hook("after_hook", "true"), logged("web", 2, ""))
	for _, file := range []string{outside, a.path("app/mine.yaml")} {
		Must(t, os.WriteFile(file, []byte("a: 1"), 0o600))
		a.refused(filepath.Base(file))
		Must(t, os.Remove(file))
	}
}

func TestTerragruntDoesNotTryAnApplyAgain(t *testing.T) {
	const retries = "errors {\n  retry \"any\" {\n    retryable_errors = [\".*\"]\n    max_attempts = 3\n    sleep_interval_sec = 1\n  }\n}\n"
	// With its state taken back, as when the backend refuses it, the tool would accept the same plan again.
	a := newUnitApplier(t, retries, logged("web", 2, "; rm -f $APPLY_LOG.tfstate; kill -9 $PPID"))
	a.exits(1, a.arguments()...)
	Equal(t, "applied", a.applied(), []string{"web"})
}

func TestAHookThatFailsBeforeTheApplyBlocksNoOther(t *testing.T) {
	a := newUnitApplier(t, hook("before_hook", `[ "$TG_CTX_COMMAND" != apply ] || [ -n "$VPN" ]`), logged("web", 2, ""))
	a.exits(1, a.arguments()...)
	contains(t, a.botComments(1)[0], "The tool did not start")
	a.setenv("VPN=up")
	a.driftbot(a.arguments()...)
}

func TestADependencysLockFileIsPutBack(t *testing.T) {
	lab.NeedProviders(t, "null")
	a := newUnitApplier(t, "", logged("web", 2, ""))
	backend := strings.Replace(a.read("app/backend.tf"), ".tfstate", "-net.tfstate", 1)
	a.write(map[string]string{"net/terragrunt.hcl": "", "net/main.tf": backend + `output "id" { value = 1 }`})
	a.tool("net", "terragrunt", "run", "--non-interactive", "--", "apply", "-auto-approve")
	Must(t, os.RemoveAll(a.path("net/.terragrunt-cache")))
	a.write(map[string]string{
		"net/more.tf": `resource "null_resource" "n" {}`, "net/.terraform.lock.hcl": "# nothing yet\n",
		"app/terragrunt.hcl": `dependency "net" { config_path = "../net" }` + "\ninputs = { id = dependency.net.outputs.id }\n",
		".driftbot.yaml":     a.read(".driftbot.yaml") + "discover: {enabled: false}\n",
	})
	a.review(logged("web", 3, ""))
	a.ask(1, "/driftbot ack")
	a.driftbot(a.arguments()...)
	Equal(t, "its lock file", a.read("net/.terraform.lock.hcl"), "# nothing yet\n")
}
