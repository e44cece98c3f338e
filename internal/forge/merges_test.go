package forge_test

import (
	"strings"
	"testing"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

func TestEachCommitLeadsToThePullRequestThatMergedIt(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		work := t.TempDir()
		pushed := lab.Commit(t, work, "Start")
		s.Push(work)
		want := map[string]forge.Merge{pushed: {}, strings.Repeat("1", 40): {}}
		for style, author := range map[string]string{"merge": Writer, "squash": Member, "rebase": Writer} {
			lab.Run(t, work, "git", "checkout", "--quiet", "-b", style)
			for _, name := range []string{style + "1", style + "2"} {
				lab.WriteFiles(t, work, map[string]string{name: name})
				lab.Commit(t, work, "Add "+name)
			}
			s.Git(work, "push", "--quiet", "forge", style)
			lab.Run(t, work, "git", "checkout", "--quiet", "main")
			lab.Commit(t, work, "Go on beside "+style) // so that a rebase makes other commits
			s.Push(work)
			number := s.ProposeBranch(author, style)
			unmerged := strings.TrimSpace(lab.Run(t, work, "git", "rev-parse", style))
			Equal(t, "while it is open", Try(s.Repository.MergeOf(t.Context(), unmerged)).Must(t), forge.Merge{})

			s.MergeAs(number, style)
			s.Git(work, "pull", "--quiet", "--ff-only", "forge", "main")
			for _, commit := range strings.Fields(lab.Run(t, work, "git", "rev-list", "ORIG_HEAD..HEAD")) {
				want[commit] = forge.Merge{Number: number, Author: author}
			}
		}
		Equal(t, "commits", len(want), 2+3+1+2)
		for commit, merge := range want {
			got := Try(s.Repository.MergeOf(t.Context(), commit)).Must(t)
			Equal(t, "merged just now", time.Since(got.At).Abs() < time.Hour, merge.Number != 0)
			got.At = time.Time{}
			Equal(t, commit, got, merge)
		}
	})
}
