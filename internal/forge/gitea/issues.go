package gitea

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

func (r *repository) Issues(ctx context.Context, label string) ([]forge.Issue, error) {
	return r.IssuesBy(ctx, r.login, label)
}

// IssuesBy has no use for the label: the author filter is dependable, and Gitea answers a label
// that it does not know with every issue.
func (r *repository) IssuesBy(ctx context.Context, author, _ string) ([]forge.Issue, error) {
	if !r.info.HasIssues {
		return nil, r.info.Usable() // Gitea would answer with an empty list
	}
	issues, err := r.listIssues(ctx, sdk.StateAll, author)
	return rest.Own(issues, author), err
}

func (r *repository) OpenIssues(ctx context.Context) ([]forge.Issue, error) {
	return r.listIssues(ctx, sdk.StateOpen, "")
}

func (r *repository) listIssues(ctx context.Context, state sdk.StateType, author string) ([]forge.Issue, error) {
	found, err := readList(func(page sdk.ListOptions) ([]*sdk.Issue, *sdk.Response, error) {
		return r.api(ctx).ListRepoIssues(r.owner, r.name,
			sdk.ListIssueOption{ListOptions: page, State: state, Type: sdk.IssueTypeIssue, CreatedBy: author})
	}, func(issue *sdk.Issue) int64 { return issue.Index })
	found = pie.Filter(found, func(issue *sdk.Issue) bool { return issue.PullRequest == nil })
	return pie.Map(found, toIssue), rest.Wrap(err, "list the issues of %s", r.info.Name)
}

func (r *repository) Issue(ctx context.Context, number int) (forge.Issue, error) {
	issue, _, err := r.api(ctx).GetIssue(r.owner, r.name, int64(number))
	if err != nil {
		return forge.Issue{}, r.explain(ctx, err, "read issue", int64(number))
	}
	return toIssue(issue), nil
}

func (r *repository) CreateIssue(ctx context.Context, draft forge.Draft) (forge.Issue, error) {
	labels, err := r.labelIDs(ctx, draft.Labels)
	if err != nil {
		return forge.Issue{}, err
	}
	options := sdk.CreateIssueOption{
		Title: rest.Title(draft.Title), Body: draft.Body, Labels: labels, Assignees: r.keepAssignable(ctx, draft.Assignees),
	}
	created, _, err := r.api(ctx).CreateIssue(r.owner, r.name, options)
	if rest.HasStatus(err, http.StatusUnprocessableEntity) && len(options.Assignees) > 0 {
		// Someone lost access since the list was read, and Gitea made no issue.
		r.assignable.Forget()
		options.Assignees = nil
		created, _, err = r.api(ctx).CreateIssue(r.owner, r.name, options)
	}
	if rest.HasStatus(err, http.StatusNotFound) {
		// It is also the answer when issues were turned off, or access was lost.
		now, lookup := r.describe(ctx)
		err = cmp.Or(lookup, now.Usable(), err)
	}
	if err != nil {
		return forge.Issue{}, rest.Wrap(err, "open an issue in %s", r.info.Name)
	}
	if !carriesAll(created.Labels, draft.Labels) {
		// The issue exists, so no failure here may hide it. Its Labels tell the caller what it got.
		r.labels.Forget()
		if labels, err := r.addLabels(ctx, created.Index, draft.Labels); err == nil {
			created.Labels = labels
		}
	}
	return toIssue(created), nil
}

// keepAssignable keeps those whom Gitea itself offers as assignees. Trying the others is unsafe:
// an organization's name gets a 500, which does not say whether the issue was made.
func (r *repository) keepAssignable(ctx context.Context, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	offered, err := r.assignable.Get(func() ([]*sdk.User, error) {
		users, _, err := r.api(ctx).GetAssignees(r.owner, r.name)
		return users, err
	})
	if err != nil {
		return names
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !includes(offered, name) })
}

func (r *repository) EditIssue(ctx context.Context, number int, edit forge.Edit) (forge.Issue, error) {
	if edit == (forge.Edit{}) {
		return r.Issue(ctx, number) // even an empty PATCH fires a webhook
	}
	// Gitea stores the text even when a dependency then blocks the close, which would leave an open issue that says it is closed.
	if closing := (forge.Edit{State: edit.State}); edit != closing && (edit.State == forge.Completed || edit.State == forge.NotPlanned) {
		if _, err := r.EditIssue(ctx, number, closing); err != nil {
			return forge.Issue{}, err
		}
		edit.State = ""
	}
	options := sdk.EditIssueOption{Title: rest.Title(edit.Title)}
	if edit.Body != "" {
		options.Body = &edit.Body
	}
	switch edit.State {
	case forge.Reopened:
		options.State = new(sdk.StateOpen)
	case forge.Completed, forge.NotPlanned:
		options.State = new(sdk.StateClosed)
	}
	edited, _, err := r.api(ctx).EditIssue(r.owner, r.name, int64(number), options)
	if err == nil {
		err = rest.Confirm(edit, toIssue(edited))
	}
	if err != nil {
		return forge.Issue{}, r.explain(ctx, err, "edit issue", int64(number))
	}
	return toIssue(edited), nil
}

func toIssue(issue *sdk.Issue) forge.Issue {
	return forge.Issue{
		Number:    int(issue.Index),
		URL:       issue.HTMLURL,
		Author:    author(issue.Poster, issue.OriginalAuthor),
		Title:     issue.Title,
		Body:      issue.Body,
		Open:      issue.State == sdk.StateOpen,
		Comments:  issue.Comments,
		UpdatedAt: issue.Updated,
		Labels:    pie.Map(issue.Labels, func(label *sdk.Label) string { return label.Name }),
		Assignees: pie.Map(issue.Assignees, func(user *sdk.User) string { return user.UserName }),
	}
}

// author returns the account that wrote something. What was migrated from another forge has
// none, whatever account it is filed under.
func author(poster *sdk.User, originalAuthor string) string {
	if poster == nil || originalAuthor != "" {
		return ""
	}
	return poster.UserName
}
