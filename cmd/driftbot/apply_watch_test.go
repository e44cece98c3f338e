package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// scriptModule returns the call of a module that is downloaded, and that runs a script of its own.
func (a *applier) scriptModule() string {
	module := a.t.TempDir()
	lab.WriteFiles(a.t, module, map[string]string{"run.sh": "echo reviewed >>$APPLY_LOG", "main.tf": `resource "terraform_data" "web" {
  provisioner "local-exec" { command = "sh ${path.module}/run.sh" }
}`})
	a.tool(".", "git", "init", "--quiet", module)
	lab.Commit(a.t, module, "Add the module")
	return fmt.Sprintf("module \"m\" { source = %q }\n", "git::file://"+module)
}

func TestWhatNoCommitHasMustNotChangeBeforeTheAnswer(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	outside := t.TempDir()
	a.write(map[string]string{".gitignore": a.read(".gitignore") + "*.local\n"})
	a.setenv(fingerprintKey)
	a.review(a.scriptModule() + fmt.Sprintf(`locals { late = try(file(%q), "") }`, filepath.Join(outside, "own.txt")))

	refused := a.answerAfter(func() {
		a.write(map[string]string{"app/own.local": "", "elsewhere/env.local": ""})
		a.write(map[string]string{"app/.terraform/modules/m/run.sh": "echo other >>$APPLY_LOG"})
		lab.WriteFiles(t, outside, map[string]string{"own.txt": ""})
	})
	contains(t, refused.stderr, "changed after the plan", "app/own.local", "elsewhere/env.local", "modules/m/run.sh", "own.txt")
	Equal(t, "applied", a.applied(), []string{})

	a.answerAfter(func() { a.write(map[string]string{"app/apply.log": "", "elsewhere/.terraform/providers/new": ""}) })
	Equal(t, "applied", a.applied(), []string{"reviewed"})
}

func TestADownloadedModuleMustNotChangeDuringThePlan(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.setenv(fingerprintKey)
	script := a.path("app/.terraform/modules/m/run.sh")
	backend := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == "LOCK" { // as the apply's plan begins
			_ = os.WriteFile(script, []byte("echo other >>$APPLY_LOG"), 0o600) // or else nothing is refused
		}
	}))
	t.Cleanup(backend.Close)
	const settings = "terraform {\n  backend \"http\" {\n address = %[1]q\n lock_address = %[1]q\n unlock_address = %[1]q\n  }\n}\n"
	a.review(a.scriptModule() + fmt.Sprintf(settings, backend.URL))
	a.refused("A downloaded module changed")
}
