package applier

import (
	"context"
	"errors"
	"fmt"

	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/resolve/apply"
	"driftbot/internal/scan/engine"
)

// This file has the issue's marker remember an apply, since its comment may be edited or deleted.

// rememberBegun comes after the checks, so every earlier apply is settled.
func (a *application) rememberBegun(ctx context.Context, claim int64) error {
	return a.remember(ctx, func(r *record.Record) {
		r.Begun = claim
		r.UnsettledUpTo = 0
		r.Left = a.start.StateVersion
		r.LeftAt = a.start.Place
		r.LeftBy = claim
		r.Made = a.made
	})
}

// rememberEnded leaves an apply open that is not known to have saved its state, which blocks the next.
func (a *application) rememberEnded(ctx context.Context, done engine.Outcome) error {
	return a.remember(ctx, func(r *record.Record) {
		if done.Left.Serial > 0 {
			r.Left = done.Left
		}
		r.Made = apply.WithMade(a.made, a.start, done.Made)
		if r.Begun == a.claim.ID && done.State.IsWhole() {
			r.Begun = 0
			r.UnsettledUpTo = 0 // the bot may have taken this run for dead
		}
	})
}

// remember changes the marker, and nothing that a reader sees.
func (a *application) remember(ctx context.Context, change func(*record.Record)) error {
	const mostAttempts = 3
	for attempt := 1; ; attempt++ {
		issue, err := a.bot.Reader.Issue(ctx, a.issue.Number)
		if err != nil {
			return err
		}
		now := page.Read(issue.Title, issue.Body)
		if now.Problem != nil {
			return fmt.Errorf("the issue cannot be read any more: %w", now.Problem)
		}
		change(&now.Record)
		issue, err = a.bot.Writer.EditIssue(ctx, issue.Number, forge.Edit{Body: now.Remarked()})
		if err == nil {
			a.issue = issue
		}
		if !errors.Is(err, forge.ErrChanged) || attempt == mostAttempts {
			return err
		}
	}
}
