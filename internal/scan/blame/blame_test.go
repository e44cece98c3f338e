package blame_test

import (
	"os"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	"driftbot/internal/scan/blame"
	"driftbot/internal/system/git"
)

func TestLinesThatTheRepositoryLacksNameNoCommit(t *testing.T) {
	dir := t.TempDir()
	for _, text := range []string{"purge => false\n", "purge => true\n"} {
		lab.WriteFiles(t, dir, map[string]string{"here.pp": text})
		lab.Commit(t, dir, "Set purge")
	}
	blame.Run(t.Context(), git.Repository{Dir: dir, Env: os.Environ()}, func(find func([]*drift.Clue) drift.Source) {
		for file, isNamed := range map[string]bool{"here.pp": true, "elsewhere.pp": false} {
			clue := drift.Clue{Lines: []drift.Span{{File: file, From: 1, To: 1}}, Adds: [][]string{{"purge", "true"}}}
			if source := find([]*drift.Clue{&clue}); (source.Commit != "") != isNamed {
				t.Errorf("%s leads to the commit %q", file, source.Commit)
			}
		}
	})
}
