package bot

import (
	"context"

	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
)

// This file keeps a command or a close from covering findings that were written into the issue after it.

// lastWaiting returns the latest of an issue's comments that has a command and no reply, or 0.
func (s *sync) lastWaiting(ctx context.Context, number int) (int64, error) {
	if s.issues.byNumber[number].Comments == 0 {
		return 0, nil
	}
	comments, err := s.Reader.Comments(ctx, number)
	waiting, _ := sortOut(comments, s.Reader.Login())
	if len(waiting) == 0 {
		return 0, err
	}
	return waiting[len(waiting)-1].ID, err
}

// catchUp writes once more if someone gave a command or closed the issue while it was being written.
func (s *sync) catchUp(ctx context.Context, done *Done, noted int64, wasOpen bool) error {
	if !done.Unseen.Any() || s.issues.byNumber[done.Number] == nil {
		return nil
	}
	closedMeanwhile := wasOpen && len(done.Unseen.Findings) > 0 && done.Verb == triage.Update && !s.issues.byNumber[done.Number].Open
	waiting, err := s.lastWaiting(ctx, done.Number)
	if err != nil || waiting <= noted && !closedMeanwhile {
		return err
	}
	var state forge.State
	if closedMeanwhile {
		state = forge.Reopened
	}
	return s.amend(ctx, done.Number, state, func(r record.Record) record.Record { return r.ShownAfter(waiting, done.Unseen) })
}
