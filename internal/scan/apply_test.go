package scan_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/lab"
	"driftbot/internal/scan"
)

func TestWaitingForHealthLeavesNoCopyOfTheRepository(t *testing.T) {
	root, temporary, asked := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "asked")
	options := scan.Options{Env: os.Environ(), CacheDir: t.TempDir(), Now: time.Now, Log: slog.New(slog.DiscardHandler)}
	t.Setenv("TMPDIR", temporary)
	lab.WriteFiles(t, root, map[string]string{
		".driftbot.yaml": "targets: [{name: app, path: ., engine: ansible, ansible: {playbook: site.yml},\n" +
			"  health: [{name: up, run: [touch, " + asked + "]}]}]",
	})
	project, err := scan.Open(root, builtin.Engines(), options.Env)
	if err != nil {
		t.Fatal(err)
	}
	project.AwaitHealth(t.Context(), options, "app")
	if _, err := os.Stat(asked); err != nil {
		t.Errorf("the check did not run: %v", err)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
