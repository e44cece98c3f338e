package github

import (
	"context"
	"net/http"

	sdk "github.com/google/go-github/v93/github"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// mostComparedFiles is where GitHub cuts the list of a comparison's files, without saying so.
const mostComparedFiles = 300

func (r *repository) Compare(ctx context.Context, commit, branch string) (forge.Comparison, error) {
	found, _, err := r.api.Repositories.CompareCommits(ctx, r.owner, r.name, commit, branch, nil)
	if rest.HasStatus(err, http.StatusNotFound) {
		return forge.Comparison{}, nil
	}
	if err != nil {
		return forge.Comparison{}, rest.Wrap(err, "compare %s with the branch %s of %s", commit, branch, r.info.Name)
	}
	comparison := forge.Comparison{Commits: toCommits(found.Commits), MoreFiles: len(found.Files) >= mostComparedFiles}
	for _, file := range found.Files {
		comparison.Files = append(comparison.Files, file.GetFilename())
		if previous := file.GetPreviousFilename(); previous != "" {
			comparison.Files = append(comparison.Files, previous)
		}
	}
	return comparison, nil
}

func (r *repository) History(ctx context.Context, revision, folder string, limit int) ([]forge.Commit, error) {
	options := &sdk.CommitsListOptions{SHA: revision, Path: rest.PathFilter(folder), ListOptions: sdk.ListOptions{PerPage: limit}}
	found, _, err := r.api.Repositories.ListCommits(ctx, r.owner, r.name, options)
	if rest.HasStatus(err, http.StatusNotFound, http.StatusConflict) { // no such commit or branch, or no commit at all
		return nil, nil
	}
	return toCommits(found), rest.Wrap(err, "list the commits of %s", r.info.Name)
}

func toCommits(found []*sdk.RepositoryCommit) []forge.Commit {
	var commits []forge.Commit
	for _, one := range found {
		commit := forge.Commit{SHA: one.GetSHA(), At: one.GetCommit().GetCommitter().GetDate().Time}
		for _, parent := range one.Parents {
			commit.Parents = append(commit.Parents, parent.GetSHA())
		}
		commits = append(commits, commit)
	}
	return commits
}
