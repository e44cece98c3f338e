package github

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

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
	comments, err := r.readComments(rest.NoRedirect(ctx), number, sdk.IssueListCommentsOptions{})
	return comments, r.explainIssue(ctx, err, "list the comments on issue", number)
}

func (r *repository) CommentsSince(ctx context.Context, since time.Time) ([]forge.Comment, error) {
	options := sdk.IssueListCommentsOptions{Sort: new("created"), Direction: new("asc")}
	if !since.IsZero() {
		options.Since = new(since.UTC())
	}
	comments, err := r.readComments(ctx, wholeRepository, options)
	return comments, rest.Wrap(err, "list the comments in %s", r.info.Name)
}

func (r *repository) readComments(ctx context.Context, number int, options sdk.IssueListCommentsOptions) ([]forge.Comment, error) {
	options.PerPage = pageSize
	found, err := collect(r.api.Issues.ListCommentsIter(ctx, r.owner, r.name, number, &options))
	var comments []forge.Comment
	for _, comment := range found {
		// Only its web address shows that a comment is on a pull request.
		if path.Base(path.Dir(comment.GetHTMLURL())) != "pull" {
			comments = append(comments, toComment(comment))
		}
	}
	return rest.Chronological(comments), err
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
	return forge.Comment{
		ID:        comment.GetID(),
		Issue:     rest.IssueNumber(comment.GetIssueURL()),
		Author:    comment.GetUser().GetLogin(),
		FromApp:   comment.GetUser().GetType() == "Bot",
		Body:      comment.GetBody(),
		CreatedAt: comment.GetCreatedAt().Time,
		Edited:    comment.GetUpdatedAt().After(comment.GetCreatedAt().Time),
	}
}
