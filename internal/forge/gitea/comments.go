package gitea

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// actionsUserID is the built-in account that workflows act as.
const actionsUserID = -2

func (r *repository) Comments(ctx context.Context, number int) ([]forge.Comment, error) {
	comments, err := readComments(func(page sdk.ListOptions) ([]*sdk.Comment, *sdk.Response, error) {
		return r.api(ctx).ListIssueComments(r.owner, r.name, int64(number), sdk.ListIssueCommentOptions{ListOptions: page})
	})
	return comments, r.explainThread(ctx, err, "list the comments on issue", number)
}

func (r *repository) CommentsBetween(ctx context.Context, from, until time.Time) ([]forge.Comment, error) {
	comments, err := readComments(func(page sdk.ListOptions) ([]*sdk.Comment, *sdk.Response, error) {
		return r.api(ctx).ListRepoIssueComments(r.owner, r.name, sdk.ListIssueCommentOptions{ListOptions: page, Since: from.UTC(), Before: until.UTC()})
	})
	return comments, rest.Wrap(err, "list the comments in %s", r.info.Name)
}

// LatestComments asks for no page, since Gitea then sends the whole list, and cannot send the newest first.
func (s *server) LatestComments(ctx context.Context, name string, since time.Time) ([]forge.Comment, bool, error) {
	owner, short, err := rest.SplitName(name)
	if err != nil {
		return nil, false, err
	}
	found, response, err := s.api(ctx).ListRepoIssueComments(owner, short, sdk.ListIssueCommentOptions{ListOptions: sdk.ListOptions{Page: -1}, Since: since.UTC()})
	if err != nil {
		return nil, false, rest.Wrap(err, "list the comments in %s", name)
	}
	if total, _ := strconv.Atoi(response.Header.Get("X-Total-Count")); total > len(found) {
		return nil, false, fmt.Errorf("only the oldest %d of %d comments in %s came", len(found), total, name)
	}
	return rest.Chronological(pie.Map(found, toComment)), false, nil
}

func (s *server) Stirred(ctx context.Context, name string, since time.Time) (bool, error) {
	owner, short, err := rest.SplitName(name)
	if err != nil {
		return false, err
	}
	options := sdk.ListIssueOption{ListOptions: sdk.ListOptions{PageSize: 1}, State: sdk.StateOpen, Type: sdk.IssueTypePull}
	found, _, err := s.api(ctx).ListRepoIssues(owner, short, options)
	if len(found) > 0 {
		options.Type = sdk.IssueTypeAll
		options.Since = since.UTC()
		found, _, err = s.api(ctx).ListRepoIssues(owner, short, options)
	}
	return len(found) > 0, rest.Wrap(err, "look for changes in %s", name)
}

func readComments(read pageReader[*sdk.Comment]) ([]forge.Comment, error) {
	found, err := readList(read, func(comment *sdk.Comment) int64 { return comment.ID })
	onIssues := pie.Filter(found, func(comment *sdk.Comment) bool { return comment.PRURL == "" })
	return rest.Chronological(pie.Map(onIssues, toComment)), err
}

func (r *repository) CreateComment(ctx context.Context, number int, body string) (forge.Comment, error) {
	comment, _, err := r.api(ctx).CreateIssueComment(r.owner, r.name, int64(number), sdk.CreateIssueCommentOption{Body: body})
	if err != nil {
		return forge.Comment{}, r.explainThread(ctx, err, "comment on issue", number)
	}
	return toComment(comment), nil
}

// explainThread is explain for an issue's comments, where Gitea answers 500 if the issue was deleted.
func (r *repository) explainThread(ctx context.Context, err error, doing string, number int) error {
	if rest.HasStatus(err, http.StatusInternalServerError) {
		if _, _, lookup := r.api(ctx).GetIssue(r.owner, r.name, int64(number)); rest.HasStatus(lookup, http.StatusNotFound) {
			err = lookup
		}
	}
	return r.explain(ctx, err, doing, int64(number))
}

func (r *repository) EditComment(ctx context.Context, id int64, body string) error {
	_, _, err := r.api(ctx).EditIssueComment(r.owner, r.name, id, sdk.EditIssueCommentOption{Body: body})
	return r.explain(ctx, err, "edit comment", id)
}

func (r *repository) DeleteComment(ctx context.Context, id int64) error {
	_, err := r.api(ctx).DeleteIssueComment(r.owner, r.name, id)
	if err = r.explain(ctx, err, "delete comment", id); errors.Is(err, forge.ErrGone) {
		return nil
	}
	return err
}

func (r *repository) React(ctx context.Context, id int64, reaction forge.Reaction) error {
	_, _, err := r.api(rest.Repeatable(ctx)).PostIssueCommentReaction(r.owner, r.name, id, string(reaction))
	return r.explain(ctx, err, "react to comment", id)
}

func (r *repository) HasReacted(ctx context.Context, id int64) (bool, error) {
	reactions, _, err := r.api(ctx).GetIssueCommentReactions(r.owner, r.name, id)
	own := slices.ContainsFunc(reactions, func(reaction *sdk.Reaction) bool {
		return reaction.User != nil && strings.EqualFold(reaction.User.UserName, r.login)
	})
	return own, r.explain(ctx, err, "list the reactions to comment", id)
}

func toComment(comment *sdk.Comment) forge.Comment {
	return forge.Comment{
		ID:        comment.ID,
		Issue:     rest.IssueNumber(comment.IssueURL),
		Author:    author(comment.Poster, comment.OriginalAuthor),
		FromApp:   comment.Poster != nil && comment.Poster.ID == actionsUserID,
		Body:      comment.Body,
		CreatedAt: comment.Created,
		UpdatedAt: comment.Updated,
	}
}
