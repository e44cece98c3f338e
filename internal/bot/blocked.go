package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/resolve/apply"
)

// This file finds out which issues cannot be applied for what an earlier apply has left, by the rule that `driftbot apply` follows.

// noteApplies reads the comments of each open issue on which that may have changed, or on which somebody asks to apply.
func (s *sync) noteApplies(ctx context.Context, in inbox) error {
	recent := map[int][]forge.Comment{}
	for _, comment := range in.recent {
		if apply.IsRecord(comment) {
			recent[comment.Issue] = append(recent[comment.Issue], comment)
		}
	}
	asks := func(request triage.Request) bool { return slices.ContainsFunc(request.Calls, isApply) }
	var problems []error
	for number, e := range s.issues.byNumber {
		r := e.page.Record
		if !e.Open || r.Kind != record.Target || !s.answersFor(number) {
			continue
		}
		hasNews := r.Begun > r.UnsettledUpTo || apply.AnyUnsettled(recent[number])
		if hasNews || r.IsBlocked() || slices.ContainsFunc(in.requests[r.Identity], asks) {
			problems = append(problems, s.readApplies(ctx, e))
		}
	}
	return errors.Join(problems...)
}

func (s *sync) readApplies(ctx context.Context, e *entry) error {
	comments, err := s.Reader.Comments(ctx, e.Number)
	if errors.Is(err, forge.ErrGone) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot tell how the applies of %s ended: %w", e.page.Record.Key, err)
	}
	records := apply.Records(ctx, s.Reader, e.Author, comments)
	s.applies[e.Number] = new(apply.Standing(records, comments, e.page.Record, s.Now().Add(-lateBy)))
	return nil
}
