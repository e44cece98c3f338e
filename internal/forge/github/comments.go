package github

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"
	sdk "github.com/google/go-github/v93/github"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// wholeRepository is the issue number that makes the SDK list every issue's comments.
const wholeRepository = 0

func (r *repository) Comments(ctx context.Context, number int) ([]forge.Comment, error) {
	if number == wholeRepository {
		return nil, rest.Wrap(forge.ErrGone, "list the comments on issue 0 of %s", r.info.Name)
	}
	comments, err := r.readComments(rest.NoRedirect(ctx), number, sdk.IssueListCommentsOptions{}, time.Time{})
	return comments, r.explainIssue(ctx, err, "list the comments on issue", number)
}

func (r *repository) CommentsBetween(ctx context.Context, from, until time.Time) ([]forge.Comment, error) {
	options := sdk.IssueListCommentsOptions{Sort: new("created"), Direction: new("asc")}
	if !from.IsZero() {
		options.Since = new(from.UTC())
	}
	comments, err := r.readComments(ctx, wholeRepository, options, until)
	return comments, rest.Wrap(err, "list the comments in %s", r.info.Name)
}

// readComments reads up to the first comment that was written after until, or with no such time to the end.
func (r *repository) readComments(ctx context.Context, number int, options sdk.IssueListCommentsOptions, until time.Time) ([]forge.Comment, error) {
	options.PerPage = pageSize
	var comments []forge.Comment
	for found, err := range r.api.Issues.ListCommentsIter(ctx, r.owner, r.name, number, &options) {
		if err != nil {
			return nil, err
		}
		comment := toComment(found)
		if !until.IsZero() && comment.CreatedAt.After(until) {
			break
		}
		if comment.Issue != 0 {
			comments = append(comments, comment)
		}
	}
	return rest.Chronological(comments), nil
}

// LatestComments puts no time in its request, so that the request stays the same and can be conditional.
func (s *server) LatestComments(ctx context.Context, name string, since time.Time) ([]forge.Comment, bool, error) {
	api, owner, short, err := s.glance(ctx, name)
	if err != nil {
		return nil, false, err
	}
	options := &sdk.IssueListCommentsOptions{Sort: new("created"), Direction: new("desc"), ListOptions: sdk.ListOptions{PerPage: pageSize}}
	found, _, err := api.Issues.ListComments(rest.Conditional(ctx), owner, short, wholeRepository, options)
	comments := rest.Chronological(pie.Map(found, toComment))
	more := len(found) == pageSize && !comments[0].CreatedAt.Before(since)
	return comments, more, rest.Wrap(err, "list the comments in %s", name)
}

// Stirred asks for the latest changes, for the same reason.
func (s *server) Stirred(ctx context.Context, name string, since time.Time) (bool, error) {
	api, owner, short, err := s.glance(ctx, name)
	if err != nil {
		return false, err
	}
	const most = 20 // an issue's body can be large
	options := &sdk.IssueListByRepoOptions{State: "open", Sort: "updated", Direction: "desc", ListOptions: sdk.ListOptions{PerPage: most}}
	latest, _, err := api.Issues.ListByRepo(rest.Conditional(ctx), owner, short, options)
	mayHavePulls := len(latest) == most || slices.ContainsFunc(latest, (*sdk.Issue).IsPullRequest)
	return mayHavePulls && !latest[0].GetUpdatedAt().Before(since), rest.Wrap(err, "look for changes in %s", name)
}

// glance returns a client for a repository that is not opened.
func (s *server) glance(ctx context.Context, name string) (api *sdk.Client, owner, short string, err error) {
	if owner, short, err = rest.SplitName(name); err != nil {
		return nil, "", "", err
	}
	entered, err := s.account.reenter(ctx, cmp.Or(s.identity.Peek().root, s.address.roots[0]), owner, short)
	return entered.api, owner, short, err
}

func (r *repository) CreateComment(ctx context.Context, number int, body string) (forge.Comment, error) {
	comment, _, err := r.api.Issues.CreateComment(ctx, r.owner, r.name, number, sdk.IssueCommentRequest{Body: body})
	if err != nil {
		return forge.Comment{}, r.explainIssue(ctx, err, "comment on issue", number)
	}
	return toComment(comment), nil
}

func (r *repository) EditComment(ctx context.Context, id int64, body string) error {
	_, _, err := r.api.Issues.UpdateComment(ctx, r.owner, r.name, id, sdk.IssueCommentRequest{Body: body})
	return r.explain(ctx, err, "edit comment", id)
}

func (r *repository) DeleteComment(ctx context.Context, id int64) error {
	_, err := r.api.Issues.DeleteComment(ctx, r.owner, r.name, id)
	if err = r.explain(ctx, err, "delete comment", id); errors.Is(err, forge.ErrGone) {
		return nil
	}
	return err
}

func (r *repository) React(ctx context.Context, id int64, reaction forge.Reaction) error {
	_, _, err := r.api.Reactions.CreateIssueCommentReaction(rest.Repeatable(ctx), r.owner, r.name, id, string(reaction))
	return r.explain(ctx, err, "react to comment", id)
}

func (r *repository) HasReacted(ctx context.Context, id int64) (bool, error) {
	options := &sdk.ListReactionOptions{ListOptions: sdk.ListOptions{PerPage: pageSize}}
	reactions, err := collect(r.api.Reactions.ListIssueCommentReactionsIter(rest.NoRedirect(ctx), r.owner, r.name, id, options))
	own := slices.ContainsFunc(reactions, func(reaction *sdk.Reaction) bool {
		return strings.EqualFold(reaction.GetUser().GetLogin(), r.login)
	})
	return own, r.explain(ctx, err, "list the reactions to comment", id)
}

func toComment(comment *sdk.IssueComment) forge.Comment {
	issue := rest.IssueNumber(comment.GetIssueURL())
	// Only its web address shows that a comment is on a pull request.
	if path.Base(path.Dir(comment.GetHTMLURL())) == "pull" {
		issue = 0
	}
	return forge.Comment{
		ID:        comment.GetID(),
		Issue:     issue,
		Author:    comment.GetUser().GetLogin(),
		FromApp:   comment.GetUser().GetType() == "Bot",
		Body:      comment.GetBody(),
		CreatedAt: comment.GetCreatedAt().Time,
		UpdatedAt: comment.GetUpdatedAt().Time,
		Node:      comment.GetNodeID(),
	}
}
