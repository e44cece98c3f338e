package gitea

import (
	"context"
	"net/http"
	"time"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// mostComparedPages bounds the cost of a checkout that is far behind.
const mostComparedPages = 5

// Compare lists commits, because Gitea's own comparison has no limit and came only with 1.22.
func (r *repository) Compare(ctx context.Context, commit, branch string) (forge.Comparison, error) {
	var comparison forge.Comparison
	// A commit that Gitea does not know would get 500 from the next request.
	if known, err := r.History(ctx, commit, ".", 1); err != nil || len(known) == 0 {
		return comparison, err
	}
	for page := 1; page != 0 && page <= mostComparedPages; {
		found, response, err := r.api(ctx).ListRepoCommits(r.owner, r.name,
			sdk.ListCommitOptions{ListOptions: sdk.ListOptions{Page: page, PageSize: pageSize}, SHA: branch, Not: commit, Files: true})
		if rest.HasStatus(err, http.StatusNotFound) {
			break
		}
		if err != nil {
			return comparison, rest.Wrap(err, "compare %s with the branch %s of %s", commit, branch, r.info.Name)
		}
		comparison.Commits = append(comparison.Commits, toCommits(found)...)
		for _, one := range found {
			for _, file := range one.Files {
				comparison.Files = append(comparison.Files, file.Filename)
			}
		}
		page = response.NextPage
		comparison.MoreFiles = page != 0
	}
	return comparison, nil
}

func (r *repository) History(ctx context.Context, revision, folder string, limit int) ([]forge.Commit, error) {
	found, _, err := r.api(ctx).ListRepoCommits(r.owner, r.name,
		sdk.ListCommitOptions{ListOptions: sdk.ListOptions{PageSize: limit}, SHA: revision, Path: rest.PathFilter(folder)})
	if rest.HasStatus(err, http.StatusNotFound, http.StatusConflict) { // no such commit or path, or no commit at all
		return nil, nil
	}
	return toCommits(found[:min(len(found), limit)]), rest.Wrap(err, "list the commits of %s", r.info.Name)
}

func toCommits(found []*sdk.Commit) []forge.Commit {
	var commits []forge.Commit
	for _, one := range found {
		if one.CommitMeta == nil || one.RepoCommit == nil || one.RepoCommit.Committer == nil {
			continue
		}
		commit := forge.Commit{SHA: one.SHA, Parents: pie.Map(one.Parents, func(parent *sdk.CommitMeta) string { return parent.SHA })}
		commit.At, _ = time.Parse(time.RFC3339, one.RepoCommit.Committer.Date) // unreadable counts as long ago
		commits = append(commits, commit)
	}
	return commits
}
