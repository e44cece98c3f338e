package bot

import (
	"context"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/text/lazy"
)

// This file names the pull requests that brought a report's changes into the code.

// mostMerges is how many of a report's commits the forge is asked about.
const mostMerges = 5

var commitHash = lazy.Match(`^[0-9a-f]{40,64}$`)

// merges holds what the forge has said of each commit. After one refusal it is not asked again.
type merges struct {
	byCommit  map[string]forge.Merge
	isRefused bool
}

// withMerges returns the report with its changes' pull requests. A change with none keeps its commit's author.
func (s *sync) withMerges(ctx context.Context, report drift.Report) *drift.Report {
	var commits []string
	for _, item := range report.Items {
		commit := item.Source.Commit
		if len(commits) < mostMerges && commitHash(commit) && !slices.Contains(commits, commit) {
			commits = append(commits, commit)
			s.askAboutMerge(ctx, commit)
		}
	}
	if len(commits) == 0 {
		return &report
	}
	report.Items = slices.Clone(report.Items)
	for i := range report.Items {
		source := &report.Items[i].Source
		if merge := s.merges.byCommit[source.Commit]; merge.Number != 0 {
			source.Pull = merge.Number
			source.Author = merge.Author
			source.At = merge.At
		}
	}
	return &report
}

func (s *sync) askAboutMerge(ctx context.Context, commit string) {
	if _, isKnown := s.merges.byCommit[commit]; isKnown || s.merges.isRefused {
		return
	}
	merge, err := s.Reader.MergeOf(ctx, commit)
	if err != nil {
		s.Log.Warn("cannot find the pull request of a commit, so the issues will name only commits", "error", err)
		s.merges.isRefused = true
		return
	}
	if s.merges.byCommit == nil {
		s.merges.byCommit = map[string]forge.Merge{}
	}
	s.merges.byCommit[commit] = merge
}
