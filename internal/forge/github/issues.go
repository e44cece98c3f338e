package github

import (
	"context"
	"net/http"
	"slices"

	"github.com/elliotchance/pie/v2"
	sdk "github.com/google/go-github/v93/github"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// maxAssignees is GitHub's limit for one issue.
const maxAssignees = 10

func (r *repository) Issues(ctx context.Context, label string) ([]forge.Issue, error) {
	return r.IssuesBy(ctx, r.login, label)
}

// IssuesBy joins two lists: a person can take the label off, and the author filter has been
// reported to find nothing for Apps.
func (r *repository) IssuesBy(ctx context.Context, author, label string) ([]forge.Issue, error) {
	if !r.info.HasIssues {
		return nil, r.info.Usable()
	}
	filters := []sdk.IssueListByRepoOptions{{Creator: author}}
	if label != "" {
		filters = append(filters, sdk.IssueListByRepoOptions{Labels: []string{label}})
	}
	var issues []forge.Issue
	for _, filter := range filters {
		filter.State = "all"
		found, err := r.listIssues(ctx, filter)
		if err != nil {
			return nil, err
		}
		issues = append(issues, found...)
	}
	lagging, err := r.createdButUnlisted(ctx, issues)
	if err != nil {
		return nil, err
	}
	return rest.Own(append(issues, lagging...), author), nil
}

func (r *repository) OpenIssues(ctx context.Context) ([]forge.Issue, error) {
	return r.listIssues(ctx, sdk.IssueListByRepoOptions{State: "open"})
}

func (r *repository) listIssues(ctx context.Context, filter sdk.IssueListByRepoOptions) ([]forge.Issue, error) {
	// Oldest first, so that a new issue does not shift the pages.
	filter.Sort = "created"
	filter.Direction = "asc"
	filter.ListOptions.PerPage = pageSize
	found, err := collect(r.api.Issues.ListByRepoIter(ctx, r.owner, r.name, &filter))
	return pie.Map(pie.FilterNot(found, (*sdk.Issue).IsPullRequest), toIssue), rest.Wrap(err, "list the issues of %s", r.info.Name)
}

func (r *repository) Issue(ctx context.Context, number int) (forge.Issue, error) {
	issue, _, err := r.api.Issues.Get(rest.NoRedirect(ctx), r.owner, r.name, number)
	if err != nil {
		return forge.Issue{}, r.explainIssue(ctx, err, "read issue", number)
	}
	return toIssue(issue), nil
}

func (r *repository) CreateIssue(ctx context.Context, draft forge.Draft) (forge.Issue, error) {
	if err := r.created.checkAuthor(r.login); err != nil {
		return forge.Issue{}, err
	}
	labels, err := r.ensureLabels(ctx, draft.Labels)
	if err != nil {
		return forge.Issue{}, err
	}
	request := sdk.CreateIssueRequest{Title: rest.Title(draft.Title), Body: &draft.Body, Labels: labels}
	create := func(assignees []string) (*sdk.Issue, error) {
		request.Assignees = assignees[:min(len(assignees), maxAssignees)]
		created, _, err := r.api.Issues.Create(ctx, r.owner, r.name, request)
		return created, err
	}
	// A 422 made no issue, and one assignee that GitHub refuses is enough to cause it.
	refused := func(err error) bool {
		return rest.HasStatus(err, http.StatusUnprocessableEntity) && len(request.Assignees) > 0
	}
	created, err := create(draft.Assignees)
	if refused(err) {
		created, err = create(r.keepAssignable(ctx, draft.Assignees))
	}
	if refused(err) {
		created, err = create(nil)
	}
	if err != nil {
		return forge.Issue{}, rest.Wrap(err, "open an issue in %s", r.info.Name)
	}
	issue := toIssue(created)
	r.created.add(issue)
	return issue, r.created.checkAuthor(r.login)
}

func (r *repository) keepAssignable(ctx context.Context, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		if !isLogin(name) {
			return true
		}
		assignable, _, err := r.api.Issues.IsAssignee(ctx, r.owner, r.name, name)
		return err != nil || !assignable
	})
}

func (r *repository) EditIssue(ctx context.Context, number int, edit forge.Edit) (forge.Issue, error) {
	if edit == (forge.Edit{}) {
		return r.Issue(ctx, number)
	}
	request := sdk.UpdateIssueRequest{Title: optional(rest.Title(edit.Title)), Body: optional(edit.Body), StateReason: optional(string(edit.State))}
	switch edit.State {
	case forge.Reopened:
		request.State = new("open")
	case forge.Completed, forge.NotPlanned:
		request.State = new("closed")
	}
	edited, _, err := r.api.Issues.Update(ctx, r.owner, r.name, number, request)
	if err == nil {
		err = rest.Confirm(edit, toIssue(edited))
	}
	if err != nil {
		return forge.Issue{}, r.explainIssue(ctx, err, "edit issue", number)
	}
	return toIssue(edited), nil
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func toIssue(issue *sdk.Issue) forge.Issue {
	return forge.Issue{
		Number:    issue.GetNumber(),
		URL:       issue.GetHTMLURL(),
		Author:    issue.GetUser().GetLogin(),
		Title:     issue.GetTitle(),
		Body:      issue.GetBody(),
		Open:      issue.GetState() == "open",
		Comments:  issue.GetComments(),
		UpdatedAt: issue.GetUpdatedAt().Time,
		Labels:    pie.Map(issue.Labels, (*sdk.Label).GetName),
		Assignees: pie.Map(issue.Assignees, (*sdk.User).GetLogin),
	}
}
