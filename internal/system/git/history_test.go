package git_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"driftbot/internal/lab"
	"driftbot/internal/system/git"
)

func TestHistoryAnswersAsGitDoes(t *testing.T) {
	lab.Need(t, "git")
	dir := t.TempDir()
	commit := func(file, subject string) {
		lab.WriteFiles(t, dir, map[string]string{file: subject})
		lab.Commit(t, dir, subject)
	}
	for _, subject := range []string{"One", "Two", "Three", "Four"} {
		commit("a/deep/main.tf", subject)
	}
	commit("é b/main.tf", "Add an odd name")
	lab.Commit(t, dir, "Change nothing")
	lab.Run(t, dir, "git", "checkout", "-q", "-b", "side")
	commit("c/main.tf", "Work on a branch")
	lab.Run(t, dir, "git", "checkout", "-q", "main")
	lab.Run(t, dir, "git", "-c", "user.name=t", "-c", "user.email=t@example.test", "merge", "--no-ff", "--no-commit", "side")
	commit("ab/main.tf", "Merge, and change more")
	shallow := filepath.Join(t.TempDir(), "clone")
	lab.Run(t, dir, "git", "clone", "-q", "--depth=4", "file://"+dir, shallow)

	for _, dir := range []string{dir, shallow} {
		repository := git.Repository{Dir: dir, Env: os.Environ()}
		history := &git.History{Repository: repository, Limit: 3}
		for round := range 3 {
			if round == 2 { // by now it has read all that it needs
				history.Repository.Env = nil
			}
			for _, folders := range [][]string{{"a"}, {"a/deep", "é b"}, {"ab"}, {"c"}, {"absent"}} {
				want, _ := repository.Touching(t.Context(), folders, 3)
				got, err := history.Touching(t.Context(), folders)
				if difference := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || difference != "" {
					t.Errorf("%q: %v\n%s", folders, err, difference)
				}
			}
		}
	}
}
