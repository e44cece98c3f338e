package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/text/when"
)

// This file hands the news of what is resolved or undone from an apply, which seldom has the channels, to the bot, which does.

// longestUnannounced keeps a channel that is added later from getting old news.
const longestUnannounced = 14 * when.Day

func (s *sync) announces(done Done) bool { return s.Announces != nil && s.Announces(done) }

// leaveToBot notes in the record that an apply is about to store that its own run tells nobody of the news.
func (s *sync) leaveToBot(done *Done) {
	if !s.isApply {
		return
	}
	onlyUndone := *done
	onlyUndone.Alarm = ""
	if done.Undone != nil && !s.announces(onlyUndone) {
		done.Record.Undone = done.Record.Undone.Each(func(change *record.Undoing) {
			change.Unannounced = change.Unannounced || slices.ContainsFunc(done.Undone.Changes, change.Replaces)
		})
	}
	closed := done.Record.Closed
	if done.Alarm != "" && closed != nil && closed.Outcome == record.Resolved && !s.announces(*done) {
		done.Record.Closed = &record.Closure{Outcome: closed.Outcome, At: closed.At, Unannounced: done.Alarm}
	}
}

// announceApplied takes up what applies have left. It comes before the scans are written, since drift may be back already.
func (s *sync) announceApplied(ctx context.Context) error {
	var problems []error
	for _, issue := range s.issues.current() {
		if !s.owesAnnouncement(issue) || s.Budget.Spent() {
			continue
		}
		err := s.takeAnnouncement(ctx, issue)
		if err != nil && !errors.Is(err, forge.ErrChanged) { // another run may have taken it
			problems = append(problems, fmt.Errorf("%s: cannot announce what an apply has left: %w", issue.Record.Key, err))
		}
		if isFatal(ctx, err) || len(problems) == mostFailures {
			break
		}
	}
	return errors.Join(problems...)
}

func (s *sync) owesAnnouncement(issue triage.Issue) bool {
	done := s.announcement(issue)
	return (done.Alarm != "" || done.Undone != nil) && s.answersFor(issue.Number) && s.announces(done)
}

// announcement has what an apply has left, and the record without the note of that.
func (s *sync) announcement(issue triage.Issue) Done {
	isRecent := func(at time.Time) bool { return s.decider.Now.Sub(at) <= longestUnannounced }
	done := s.issues.byNumber[issue.Number].done(triage.Update)
	if closed := issue.Record.Closed; !issue.Open && closed != nil && closed.Unannounced != "" && isRecent(closed.At) {
		done.Alarm = closed.Unannounced
		done.Record.Closed = &record.Closure{Outcome: record.Resolved, At: closed.At}
	}
	if changes := issue.Record.Undone.Unannounced(); len(changes) > 0 && isRecent(changes[len(changes)-1].At) {
		done.Undone = &triage.Undone{Changes: changes}
		done.Record.Undone = issue.Record.Undone.Each(func(change *record.Undoing) { change.Unannounced = false })
	}
	return done
}

// takeAnnouncement clears the note before anything is sent, so that no later run repeats it.
func (s *sync) takeAnnouncement(ctx context.Context, listed triage.Issue) error {
	issue, e, err := s.reread(ctx, listed)
	if e == nil || !s.owesAnnouncement(issue) {
		return err
	}
	done := s.announcement(issue)
	if err := s.rewrite(ctx, e, done.Record, ""); err != nil {
		return err
	}
	s.result.Done = append(s.result.Done, done)
	return nil
}
