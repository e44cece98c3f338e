package gitea

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

func (r *repository) PullRequests(ctx context.Context, limit int) ([]forge.PullRequest, error) {
	var pulls []forge.PullRequest
	for page := 1; page != 0 && len(pulls) < limit; {
		batch, response, err := r.api(ctx).ListRepoPullRequests(r.owner, r.name, sdk.ListPullRequestsOptions{
			ListOptions: sdk.ListOptions{Page: page, PageSize: min(limit, pageSize)}, State: sdk.StateOpen, Sort: "recentupdate",
		})
		if rest.Withheld(err) && page == 1 && r.lacksPullRequests(ctx) {
			return nil, nil
		}
		if err != nil {
			return nil, rest.CodeWrite(err, "list the pull requests of "+r.info.Name, "the scope read:repository")
		}
		pulls = append(pulls, pie.Map(pie.Top(batch, limit-len(pulls)), toPullRequest)...)
		page = response.NextPage
	}
	return pulls, nil
}

// lacksPullRequests reports whether the repository is one for which Gitea answers 404 in place of an empty list.
func (r *repository) lacksPullRequests(ctx context.Context) bool {
	repo, _, err := r.api(ctx).GetRepo(r.owner, r.name)
	return err == nil && (repo.Empty || repo.Mirror || !repo.HasPullRequests)
}

func (r *repository) PullFiles(ctx context.Context, pull forge.PullRequest) ([]string, error) {
	files, err := readList(func(page sdk.ListOptions) ([]*sdk.ChangedFile, *sdk.Response, error) {
		return r.api(ctx).ListPullRequestFiles(r.owner, r.name, int64(pull.Number), sdk.ListPullRequestFilesOptions{ListOptions: page})
	}, func(file *sdk.ChangedFile) string { return file.Filename })
	var names []string
	for _, file := range files {
		if !strings.Contains(file.ContentsURL, pull.Head) { // after a push, the files follow from a queue
			err = forge.ErrChanged
		}
		names = append(names, file.Filename)
		if file.PreviousFilename != "" && file.PreviousFilename != file.Filename {
			names = append(names, file.PreviousFilename)
		}
	}
	return names, rest.Wrap(err, "list the files of pull request %d of %s", pull.Number, r.info.Name)
}

func (r *repository) PullComments(ctx context.Context, number int) ([]forge.Comment, error) {
	found, err := readList(func(page sdk.ListOptions) ([]*sdk.Comment, *sdk.Response, error) {
		return r.api(ctx).ListIssueComments(r.owner, r.name, int64(number), sdk.ListIssueCommentOptions{ListOptions: page})
	}, func(comment *sdk.Comment) int64 { return comment.ID })
	return rest.Chronological(pie.Map(found, toComment)), rest.Wrap(err, "list the comments on pull request %d of %s", number, r.info.Name)
}

func (r *repository) CommentOnPull(ctx context.Context, number int, id int64, body string) (_ forge.Comment, err error) {
	var comment *sdk.Comment
	if id == 0 {
		comment, _, err = r.api(ctx).CreateIssueComment(r.owner, r.name, int64(number), sdk.CreateIssueCommentOption{Body: body})
	} else {
		comment, _, err = r.api(ctx).EditIssueComment(r.owner, r.name, id, sdk.EditIssueCommentOption{Body: body})
	}
	if err != nil {
		return forge.Comment{}, rest.CodeWrite(err, "comment on a pull request", "the scope write:issue, and access to pull requests")
	}
	return toComment(comment), nil
}

func (r *repository) PullRequestFrom(ctx context.Context, branch, base string) (forge.PullRequest, error) {
	pull, _, err := r.api(ctx).GetPullRequestByBaseHead(r.owner, r.name, base, branch)
	if rest.HasStatus(err, http.StatusNotFound) {
		return forge.PullRequest{}, nil
	}
	if err != nil {
		return forge.PullRequest{}, rest.Wrap(err, "look for the pull request from %s", branch)
	}
	return toPullRequest(pull), nil
}

func (r *repository) CreatePullRequest(ctx context.Context, draft forge.PullDraft) (forge.PullRequest, error) {
	options := sdk.CreatePullRequestOption{Head: draft.Branch, Base: draft.Base, Title: rest.Title(draft.Title), Body: draft.Body}
	pull, _, err := r.api(ctx).CreatePullRequest(r.owner, r.name, options)
	if err != nil {
		return forge.PullRequest{}, rest.CodeWrite(err, "open a pull request from "+draft.Branch, writeScope)
	}
	return toPullRequest(pull), nil
}

func toPullRequest(pull *sdk.PullRequest) forge.PullRequest {
	return forge.PullRequest{
		Number: int(pull.Index), Author: author(pull.Poster, ""), Title: pull.Title, URL: pull.HTMLURL, Body: pull.Body, Closed: pull.State != sdk.StateOpen,
		Head: cmp.Or(pull.Head, &sdk.PRBranchInfo{}).Sha, Base: cmp.Or(pull.Base, &sdk.PRBranchInfo{}).Ref, UpdatedAt: *cmp.Or(pull.Updated, &time.Time{}),
	}
}
