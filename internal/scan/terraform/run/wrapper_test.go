package run

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"driftbot/internal/lab"
	"driftbot/internal/system/proc"
)

// macOS is such a system, and its sh is Bash.
func TestWhereTheLibraryMakesNoProcessGroupTheScriptDoes(t *testing.T) {
	lab.Need(t, "bash")
	w := wrapper{command: []string{"sh", "-c", "sleep 600 & echo $!; exit 3"}, child: proc.Redirected{Dir: t.TempDir()}}
	script, _ := w.script()
	printed, err := w.child.Supervise(t.Context(), 100, func(ctx context.Context) error {
		return exec.CommandContext(ctx, "bash", "--posix", "-c", script).Run()
	})
	if err == nil || err.Error() != "exit status 3" {
		t.Errorf("got %v, want the program's exit status", err)
	}
	orphan := strings.TrimSpace(string(printed.Stdout))
	lab.Run(t, ".", "sh", "-c", `[ -n "$0" ] && for try in $(seq 100); do ps -o stat= -p "$0" | grep -qv Z || exit 0; sleep 0.1; done; exit 1`, orphan)
}

func TestTheScriptRunsAToolWhereverItIsAndWhateverItOpens(t *testing.T) {
	tool := filepath.Join(t.TempDir(), "v=1", "tofu")
	err := errors.Join(os.Mkdir(filepath.Dir(tool), 0o700), proc.WriteProgram(tool, []byte("#!/bin/sh\necho wrapper >/dev/stdout\necho tool\n"), 0o700))
	if err != nil {
		t.Fatal(err)
	}
	w := wrapper{command: []string{tool}, env: map[string]string{"TF_VAR_db-size": "2"}, child: proc.Redirected{Dir: t.TempDir()}, ownGroup: true}
	script, _ := w.script()
	printed, err := w.child.Supervise(t.Context(), 1000, func(ctx context.Context) error {
		cmd := exec.CommandContext(ctx, "sh", "-c", script)
		cmd.Env = []string{"PATH=/usr/bin:/bin"}
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		return cmd.Run()
	})
	if string(printed.Stdout) != "wrapper\ntool\n" || err != nil {
		t.Errorf("got %q, %v", printed.Stdout, err)
	}
}
