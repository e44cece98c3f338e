package github

import (
	"context"
	"net/http"

	"github.com/elliotchance/pie/v2"
	sdk "github.com/google/go-github/v93/github"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

func (r *repository) PullRequests(ctx context.Context, limit int) ([]forge.PullRequest, error) {
	if limit <= 0 {
		return nil, nil
	}
	options := &sdk.PullRequestListOptions{
		State: "open", Sort: "updated", Direction: "desc", ListOptions: sdk.ListOptions{PerPage: min(limit, pageSize)},
	}
	var pulls []forge.PullRequest
	for found, err := range r.api.PullRequests.ListIter(ctx, r.owner, r.name, options) {
		if err != nil {
			return nil, rest.CodeWrite(err, "list the pull requests of "+r.info.Name, writePulls)
		}
		pulls = append(pulls, toPullRequest(found))
		if len(pulls) == limit {
			break
		}
	}
	return pulls, nil
}

func (r *repository) PullFiles(ctx context.Context, pull forge.PullRequest) ([]string, error) {
	const mostListed = 3000
	files, err := collect(r.api.PullRequests.ListFilesIter(ctx, r.owner, r.name, pull.Number, &sdk.ListOptions{PerPage: pageSize}))
	if len(files) >= mostListed {
		return []string{"."}, nil
	}
	return namesOf(files), rest.Wrap(err, "list the files of pull request %d of %s", pull.Number, r.info.Name)
}

func (r *repository) PullComments(ctx context.Context, number int) ([]forge.Comment, error) {
	options := &sdk.IssueListCommentsOptions{ListOptions: sdk.ListOptions{PerPage: pageSize}}
	found, err := collect(r.api.Issues.ListCommentsIter(ctx, r.owner, r.name, number, options))
	return rest.Chronological(pie.Map(found, toComment)), rest.Wrap(err, "list the comments on pull request %d of %s", number, r.info.Name)
}

func (r *repository) CommentOnPull(ctx context.Context, number int, id int64, body string) (_ forge.Comment, err error) {
	var comment *sdk.IssueComment
	if id == 0 {
		comment, _, err = r.api.Issues.CreateComment(ctx, r.owner, r.name, number, sdk.IssueCommentRequest{Body: body})
	} else {
		comment, _, err = r.api.Issues.UpdateComment(ctx, r.owner, r.name, id, sdk.IssueCommentRequest{Body: body})
	}
	return toComment(comment), rest.CodeWrite(err, "comment on a pull request", writePulls)
}

const writePulls = "the permission Pull requests (write)"

func (r *repository) PullRequestFrom(ctx context.Context, branch, base string) (forge.PullRequest, error) {
	found, _, err := r.api.PullRequests.List(ctx, r.owner, r.name, &sdk.PullRequestListOptions{State: "all", Head: r.owner + ":" + branch, Base: base})
	if err != nil || len(found) == 0 {
		return forge.PullRequest{}, rest.Wrap(err, "look for the pull request from %s", branch)
	}
	return toPullRequest(found[0]), nil
}

// MergeOf takes the earliest, since a commit goes from one long-lived branch to the next in further pull requests.
func (r *repository) MergeOf(ctx context.Context, commit string) (forge.Merge, error) {
	pulls, _, err := r.api.PullRequests.ListPullRequestsWithCommit(ctx, r.owner, r.name, commit, &sdk.ListOptions{PerPage: pageSize})
	if rest.HasStatus(err, http.StatusNotFound, http.StatusConflict, http.StatusUnprocessableEntity) { // no such commit, or none at all
		return forge.Merge{}, nil
	}
	var first forge.Merge
	for _, pull := range pulls {
		at := pull.GetMergedAt().UTC()
		if pull.MergedAt != nil && (first.Number == 0 || at.Before(first.At)) {
			first = forge.Merge{Number: pull.GetNumber(), Author: pull.GetUser().GetLogin(), At: at}
		}
	}
	return first, rest.Wrap(err, "look for the pull request that merged %s", commit)
}

func (r *repository) CreatePullRequest(ctx context.Context, draft forge.PullDraft) (forge.PullRequest, error) {
	request := sdk.CreatePullRequest{Head: draft.Branch, Base: draft.Base, Title: new(rest.Title(draft.Title)), Body: &draft.Body}
	pull, _, err := r.api.PullRequests.Create(ctx, r.owner, r.name, request)
	return toPullRequest(pull), rest.CodeWrite(err, "open a pull request from "+draft.Branch, writePulls)
}

func toPullRequest(pull *sdk.PullRequest) forge.PullRequest {
	return forge.PullRequest{
		Number: pull.GetNumber(), Author: pull.GetUser().GetLogin(), Title: pull.GetTitle(), URL: pull.GetHTMLURL(), Body: pull.GetBody(),
		Closed: pull.GetState() == "closed", Head: pull.GetHead().GetSHA(), Base: pull.GetBase().GetRef(), UpdatedAt: pull.GetUpdatedAt().Time,
	}
}
