package github

import (
	"context"
	"net/http"

	"github.com/elliotchance/pie/v2"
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
	moreFiles := len(found.Files) >= mostComparedFiles
	return forge.Comparison{Commits: pie.Map(found.Commits, toCommit), Files: namesOf(found.Files), MoreFiles: moreFiles}, nil
}

// namesOf gives a renamed file both its names.
func namesOf(files []*sdk.CommitFile) []string {
	var names []string
	for _, file := range files {
		names = append(names, file.GetFilename())
		if previous := file.GetPreviousFilename(); previous != "" {
			names = append(names, previous)
		}
	}
	return names
}

func (r *repository) History(ctx context.Context, revision, folder string, limit int) ([]forge.Commit, error) {
	options := &sdk.CommitsListOptions{SHA: revision, Path: rest.PathFilter(folder), ListOptions: sdk.ListOptions{PerPage: limit}}
	found, _, err := r.api.Repositories.ListCommits(ctx, r.owner, r.name, options)
	if rest.HasStatus(err, http.StatusNotFound, http.StatusConflict) { // no such commit or branch, or no commit at all
		return nil, nil
	}
	return pie.Map(found, toCommit), rest.Wrap(err, "list the commits of %s", r.info.Name)
}

func toCommit(found *sdk.RepositoryCommit) forge.Commit {
	at := found.GetCommit().GetCommitter().GetDate().Time
	return forge.Commit{SHA: found.GetSHA(), Parents: pie.Map(found.Parents, (*sdk.Commit).GetSHA), At: at}
}
