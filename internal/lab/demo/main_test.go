package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftbot/internal/lab"
)

// shows runs the demo, which must succeed and print each phrase in turn.
func shows(t *testing.T, program string, phrases ...string) {
	t.Helper()
	screen, err := os.Create(filepath.Join(t.TempDir(), "screen"))
	if err != nil {
		t.Fatal(err)
	}
	stdout := os.Stdout
	os.Stdout = screen
	err = show(t.Context(), program, false)
	os.Stdout = stdout
	_ = screen.Close()
	printed, _ := os.ReadFile(screen.Name())
	if err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	rest := string(printed)
	for _, phrase := range phrases {
		_, after, found := strings.Cut(rest, phrase)
		if !found {
			t.Fatalf("%q is missing or out of turn in\n%s", phrase, printed)
		}
		rest = after
	}
}

func TestWithNoToolsTheDemoShowsASavedPlanAndSaysWhatIsMissing(t *testing.T) {
	dir := t.TempDir()
	lab.WriteFiles(t, dir, map[string]string{"driftbot": "#!/bin/sh\n[ -f \"$2\" ] && echo \"ran $1\"\n"})
	t.Setenv("PATH", dir)
	shows(t, filepath.Join(dir, "driftbot"), "ran report", "put tofu and gitea and git on PATH")
}

func TestTheDemoOpensAdoptsAppliesAndCloses(t *testing.T) {
	lab.UseTools()
	lab.Need(t, "tofu", "gitea", "git")
	lab.NeedProviders(t, "local")
	program := filepath.Join(t.TempDir(), "driftbot")
	lab.Run(t, lab.Root(), "go", "build", "-buildvcs=false", "-ldflags=-w", "-o", program, "./cmd/driftbot")
	shows(t, program, "Issue #1: Drift in stacks/app", "nothing to write", "I opened #3", "**succeeded**", "finds no drift")
}
