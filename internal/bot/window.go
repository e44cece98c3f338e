package bot

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/text/when"
)

// This file decides which comments a run reads. The times come from the forge and from the issues, so an
// outage or a wrong clock loses no command, and talk elsewhere in the repository adds no pages for good.

const (
	// lookBack is how long before the bot's last write a command can have been left waiting.
	lookBack = 7 * when.Day
	// widestWindow is the longest stretch of the whole repository's comments that is read.
	widestWindow = 2 * lookBack
	// editSlack keeps a comment in the window when it was edited afterwards, which does not move its issue's time.
	editSlack = when.Day
	// fewIssues are cheaper to read one by one.
	fewIssues = 5
)

// recentComments returns every comment on the bot's issues that may be a waiting command or its answer, oldest first.
func (s *sync) recentComments(ctx context.Context) ([]forge.Comment, error) {
	from := s.windowStart()
	var until time.Time
	var inside, beyond []int
	for number, e := range s.issues.byNumber {
		switch {
		case e.Comments == 0 || e.UpdatedAt.Before(from):
		case e.UpdatedAt.Sub(from) > widestWindow:
			beyond = append(beyond, number)
		default:
			inside = append(inside, number)
			until = later(until, e.UpdatedAt)
		}
	}

	var comments []forge.Comment
	if len(inside) > fewIssues {
		all, err := s.Reader.CommentsBetween(ctx, from, until.Add(editSlack))
		if err != nil {
			return nil, err
		}
		comments = all
		inside = nil
	}
	for _, number := range slices.Concat(inside, beyond) {
		thread, err := s.Reader.Comments(ctx, number)
		if err != nil && !errors.Is(err, forge.ErrGone) {
			return nil, err
		}
		comments = append(comments, slices.DeleteFunc(thread, func(c forge.Comment) bool { return c.CreatedAt.Before(from) })...)
	}
	slices.SortFunc(comments, func(a, b forge.Comment) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(comments, func(a, b forge.Comment) bool { return a.ID == b.ID }), nil
}

// windowStart is lookBack before the bot last wrote a scan down, or before the last activity if that came first.
func (s *sync) windowStart() time.Time {
	var active, written time.Time
	for _, e := range s.issues.byNumber {
		if e.Comments > 0 {
			active = later(active, e.UpdatedAt)
		}
		written = later(written, e.page.Record.Report.ScannedAt)
		if closed := e.page.Record.Closed; closed != nil {
			written = later(written, closed.At)
		}
	}
	if written.IsZero() || written.After(active) {
		return active.Add(-lookBack)
	}
	return written.Add(-lookBack)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
