package gitea

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// mostSearched is how many pull requests have their commits read, to find one commit.
const mostSearched = 5

// MergeOf has to search, since Gitea knows only the last commit that each merge made.
func (r *repository) MergeOf(ctx context.Context, commit string) (forge.Merge, error) {
	pull, _, err := r.api(ctx).GetCommitPullRequest(r.owner, r.name, commit)
	if rest.HasStatus(err, http.StatusNotFound) {
		pull, err = r.searchMerged(ctx, commit)
	}
	if err != nil || pull == nil || pull.Merged == nil {
		return forge.Merge{}, rest.Wrap(err, "look for the pull request that merged %s", commit)
	}
	return forge.Merge{Number: int(pull.Index), Author: author(pull.Poster, ""), At: pull.Merged.UTC()}, nil
}

func (r *repository) searchMerged(ctx context.Context, sha string) (*sdk.PullRequest, error) {
	commit, _, err := r.api(ctx).GetSingleCommit(r.owner, r.name, sha)
	if rest.HasStatus(err, http.StatusNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	closed, _, err := r.api(ctx).ListRepoPullRequests(r.owner, r.name, sdk.ListPullRequestsOptions{
		ListOptions: sdk.ListOptions{PageSize: pageSize}, State: sdk.StateClosed, Sort: "recentupdate",
	})
	if err != nil {
		return nil, err
	}
	for _, pull := range pie.Top(likeliestFirst(closed, commit), mostSearched) {
		commits, _, err := r.api(ctx).ListPullRequestCommits(r.owner, r.name, pull.Index,
			sdk.ListPullRequestCommitsOptions{ListOptions: sdk.ListOptions{PageSize: pageSize}})
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(commits, func(own *sdk.Commit) bool { return isSameWork(own, commit) }) {
			return pull, nil
		}
	}
	return nil, nil
}

// likeliestFirst keeps what was merged after the commit was made: its author's pull requests first, and then the earliest.
func likeliestFirst(pulls []*sdk.PullRequest, commit *sdk.Commit) []*sdk.PullRequest {
	made := pie.First(toCommits([]*sdk.Commit{commit})).At.Add(-time.Minute) // clocks differ
	pulls = pie.Filter(pulls, func(pull *sdk.PullRequest) bool { return pull.Merged != nil && pull.Merged.After(made) })
	rank := func(pull *sdk.PullRequest) int {
		if commit.Author != nil && author(pull.Poster, "") == commit.Author.UserName {
			return 0
		}
		return 1
	}
	slices.SortFunc(pulls, func(a, b *sdk.PullRequest) int {
		return cmp.Or(rank(a)-rank(b), a.Merged.Compare(*b.Merged), cmp.Compare(a.Index, b.Index))
	})
	return pulls
}

// isSameWork knows a commit also after a rebase, which keeps its author, its date and its message.
func isSameWork(a, b *sdk.Commit) bool {
	if a.RepoCommit == nil || b.RepoCommit == nil || a.RepoCommit.Author == nil || b.RepoCommit.Author == nil {
		return false
	}
	return *a.RepoCommit.Author == *b.RepoCommit.Author && a.RepoCommit.Message == b.RepoCommit.Message
}
