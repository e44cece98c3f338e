package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

func TestTheNextRunRemovesOnlyAKilledRunsPlan(t *testing.T) {
	t.Parallel()
	lab.Need(t, "tofu")
	u, temporary, bin := newUser(t, nil), t.TempDir(), t.TempDir()
	u.write(map[string]string{"main.tf": `resource "terraform_data" "a" {}`, ".driftbot.yaml": "targets: [{allow_empty_state: true}]"})
	lab.WriteFiles(t, bin, map[string]string{"tofu": "#!/bin/sh\n[ \"$1\" = show ] && [ -n \"$HANG\" ] && exec sleep 600\nexec " + Try(exec.LookPath("tofu")).Must(t) + ` "$@"`})
	lab.WriteFiles(t, temporary, map[string]string{"driftbot-notes/mine.txt": ""})
	u.setenv("TMPDIR="+temporary, "PATH="+bin+":"+os.Getenv("PATH"))
	plans := func() []string { return Try(filepath.Glob(filepath.Join(temporary, "*", "*.plan"))).Must(t) }
	nextRun := func() { Must(t, u.process("scan", "--cache-dir", t.TempDir()).Run()) }

	hanging := u.process("scan")
	hanging.Env = append(hanging.Env, "HANG=1")
	Must(t, hanging.Start())
	t.Cleanup(func() { _ = hanging.Process.Kill() })
	eventually(t, "the plan file", func() bool { return len(plans()) == 1 })
	nextRun()
	Equal(t, "plans of the live run", len(plans()), 1)

	Must(t, hanging.Process.Kill())
	_ = hanging.Wait() // it was killed
	Equal(t, "plans after the kill", len(plans()), 1)
	nextRun()
	Equal(t, "plans after the next run", len(plans()), 0)
	Try(os.Stat(filepath.Join(temporary, "driftbot-notes", "mine.txt"))).Must(t)
}
