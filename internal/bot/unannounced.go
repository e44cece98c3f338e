package bot

import (
	"context"
	"errors"
	"fmt"

	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/text/when"
)

// This file hands the news that an issue is resolved from an apply, which seldom has the channels, to the bot, which does.

// longestUnannounced keeps a channel that is added later from getting old news.
const longestUnannounced = 14 * when.Day

func (s *sync) announces(done Done) bool { return s.Announces != nil && s.Announces(done) }

// leaveToBot notes in the record that an apply is about to store that its own run tells nobody of the close.
func (s *sync) leaveToBot(done *Done) {
	closed := done.Record.Closed
	if !s.isApply || done.Alarm == "" || closed == nil || closed.Outcome != record.Resolved || s.announces(*done) {
		return
	}
	done.Record.Closed = &record.Closure{Outcome: closed.Outcome, At: closed.At, Unannounced: done.Alarm}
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
			problems = append(problems, fmt.Errorf("%s: cannot announce that it is resolved: %w", issue.Record.Key, err))
		}
		if isFatal(ctx, err) || len(problems) == mostFailures {
			break
		}
	}
	return errors.Join(problems...)
}

func (s *sync) owesAnnouncement(issue triage.Issue) bool {
	closed := issue.Record.Closed
	if issue.Open || closed == nil || closed.Unannounced == "" || s.decider.Now.Sub(closed.At) > longestUnannounced {
		return false
	}
	return s.answersFor(issue.Number) && s.announces(s.issues.byNumber[issue.Number].announcement())
}

func (e *entry) announcement() Done {
	done := e.done(triage.Update)
	done.Alarm = e.page.Record.Closed.Unannounced
	return done
}

// takeAnnouncement clears the note before anything is sent, so that no later run repeats it.
func (s *sync) takeAnnouncement(ctx context.Context, listed triage.Issue) error {
	issue, e, err := s.reread(ctx, listed)
	if e == nil || !s.owesAnnouncement(issue) {
		return err
	}
	done := e.announcement()
	done.Record.Closed = &record.Closure{Outcome: record.Resolved, At: issue.Record.Closed.At}
	if err := s.rewrite(ctx, e, done.Record, ""); err != nil {
		return err
	}
	s.result.Done = append(s.result.Done, done)
	return nil
}
