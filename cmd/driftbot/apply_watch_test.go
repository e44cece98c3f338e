package main

import (
	"fmt"
	"path/filepath"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

func TestWhatNoCommitHasMustNotChangeBeforeTheAnswer(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	module, outside := t.TempDir(), t.TempDir()
	lab.WriteFiles(t, module, map[string]string{"run.sh": "echo reviewed >>$APPLY_LOG", "main.tf": `resource "terraform_data" "web" {
  provisioner "local-exec" { command = "sh ${path.module}/run.sh" }
}`})
	a.tool(".", "git", "init", "--quiet", module)
	lab.Commit(t, module, "Add the module")
	a.write(map[string]string{".gitignore": a.read(".gitignore") + "*.local\n"})
	a.setenv(fingerprintKey)
	a.review(fmt.Sprintf("module \"m\" { source = %q }\nlocals { late = try(file(%q), \"\") }\n",
		"git::file://"+module, filepath.Join(outside, "own.txt")))

	refused := a.answerAfter(func() {
		a.write(map[string]string{"app/own.local": "", "elsewhere/env.local": "", "app/.terraform/modules/m/run.sh": "echo other >>$APPLY_LOG"})
		lab.WriteFiles(t, outside, map[string]string{"own.txt": ""})
	})
	contains(t, refused.stderr, "changed after the plan", "app/own.local", "elsewhere/env.local", "modules/m/run.sh", "own.txt")
	Equal(t, "applied", a.applied(), []string{})

	a.answerAfter(func() { a.write(map[string]string{"app/apply.log": "", "elsewhere/.terraform/providers/new": ""}) })
	Equal(t, "applied", a.applied(), []string{"reviewed"})
}
