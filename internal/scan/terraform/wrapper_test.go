package terraform

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"driftbot/internal/lab"
	"driftbot/internal/proc"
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
