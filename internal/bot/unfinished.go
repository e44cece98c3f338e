package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/issue/triage"
	"driftbot/internal/render"
	"driftbot/internal/resolve/apply"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/when"
)

// This file says, once, that an apply never reported back, since a run that is killed cannot say so itself.

const (
	// lateBy allows for a slow forge, and for clocks that differ a little.
	lateBy = 20 * time.Second
	// longestWatch is how long a run waits to see whether a sign of life comes. A later one is left to the next run.
	longestWatch = 45 * time.Second
	// longestQueue is how long a workflow may wait for a runner or a reviewer before it is said not to have reported back.
	longestQueue = when.Day
)

func (s *sync) reportUnfinished(ctx context.Context, comments []forge.Comment) error {
	var problems []error
	say := func(about forge.Comment, text markdown.Text) {
		done := s.issues.byNumber[about.Issue].done(triage.Answer)
		_, err := s.comment(ctx, &done, about.Issue, text, unfinishedKey(about))
		problems = append(problems, err)
		if len(done.Comments) > 0 {
			s.result.Done = append(s.result.Done, done)
		}
	}
	isDue := func(about forge.Comment) bool {
		return s.answersFor(about.Issue) && len(s.ownWithKey(comments, unfinishedKey(about))) == 0 && !s.Budget.Spent()
	}
	for _, begun := range apply.Running(comments) {
		if isDue(begun.Comment) && s.mayApply(ctx, begun.Author) && s.hasDied(ctx, begun) {
			say(begun.Comment, render.Unfinished(begun.Author, begun.CreatedAt))
		}
	}
	for _, reply := range apply.Unanswered(comments, s.Reader.Login()) {
		if isDue(reply) && s.issues.byNumber[reply.Issue].Open && s.Now().Sub(reply.CreatedAt) > longestQueue {
			say(reply, render.Unheard(reply.CreatedAt))
		}
	}
	return errors.Join(problems...)
}

func unfinishedKey(about forge.Comment) string { return fmt.Sprint("unfinished:", about.ID) }

// mayApply keeps a stranger's copy of such a comment from getting an answer.
func (s *sync) mayApply(ctx context.Context, author string) bool {
	if strings.EqualFold(author, s.Reader.Login()) || strings.HasSuffix(author, "[bot]") {
		return true
	}
	writes, err := s.Reader.CanWrite(ctx, author)
	return writes || errors.Is(err, forge.ErrCannotTell)
}

// hasDied reports whether the apply's next sign of life has failed to come.
func (s *sync) hasDied(ctx context.Context, begun apply.Begun) bool {
	wait := begun.Due.Add(lateBy).Sub(s.Now())
	if wait > longestWatch {
		return false
	}
	select {
	case <-time.After(wait):
	case <-ctx.Done():
	}
	thread, err := s.Reader.Comments(ctx, begun.Issue)
	return err == nil && slices.ContainsFunc(thread, func(c forge.Comment) bool { return c.ID == begun.ID && c.Body == begun.Body })
}
