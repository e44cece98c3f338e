package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/render"
	"driftbot/internal/text/when"
)

// This file reminds people of serious drift that nobody has touched.
//
// An issue's own time moves with the bot's writes too, so it is taken for a person's only when the text is not as the bot left it.

// textHash sums up what a person can edit, less the marker, which holds the hash.
func textHash(title, body string) string {
	words := strings.Fields(title)
	for line := range strings.Lines(body) {
		if record.IsMarker(line) {
			_, line, _ = strings.Cut(line, "-->")
		}
		words = append(words, strings.Fields(line)...)
	}
	return drift.Hash(words...)
}

// idleSince returns when the issue was last edited or reminded of, as far as that is known with no look at its comments.
func (s *sync) idleSince(e *entry) time.Time {
	idle := e.page.Record.Idle
	switch {
	case idle.Since.After(s.decider.Now.Add(when.Day)): // a wrong clock must not silence it for good
		return e.textSince
	case idle.Text != e.text:
		return later(idle.Since, e.textSince)
	}
	return idle.Since
}

// withIdling notes in a text that is about to be written what the next reminder goes by, since the write hides people's edits.
func (s *sync) withIdling(written render.Written, action triage.Action, was *entry) render.Written {
	if !s.decider.Reminds() || action.Record.Kind != record.Target {
		return written
	}
	title := cmp.Or(written.Title, was.Title)
	next := page.Read(title, written.Body)
	idle := &next.Record.Idle
	switch {
	case triage.RestartsIdling(was.page.Record, action):
		idle.Since = s.decider.Now
	case idle.Since.Equal(was.page.Record.Idle.Since):
		idle.Since = s.idleSince(was)
	}
	idle.Text = textHash(title, written.Body)
	written.Body = next.Remarked()
	return written
}

// remind goes through this run's issues, after their own writes. recent are the comments that the run has read anyway.
func (s *sync) remind(ctx context.Context, recent []forge.Comment) error {
	if !s.decider.Reminds() {
		return nil
	}
	var problems []error
	for _, issue := range s.issues.current() {
		report := s.reports[issue.Record.Key]
		isClean := report != nil && report.Status == drift.Clean // and its close has failed
		since := s.idleAfter(s.issues.byNumber[issue.Number], recent)
		if isClean || s.decider.Reminder(issue, since) == "" || !s.answersFor(issue.Number) || s.Budget.Spent() {
			continue
		}
		err := s.remindOf(ctx, issue)
		if err != nil && !errors.Is(err, forge.ErrChanged) { // the next run finishes that
			problems = append(problems, fmt.Errorf("%s: cannot remind of it: %w", issue.Record.Key, err))
		}
		if isFatal(ctx, err) || len(problems) == mostFailures {
			break
		}
	}
	return errors.Join(problems...)
}

// idleAfter is idleSince, with people's comments.
func (s *sync) idleAfter(e *entry, comments []forge.Comment) time.Time {
	since := s.idleSince(e)
	for _, comment := range comments {
		if comment.Issue == e.Number && !comment.FromApp && !s.isOwn(comment) {
			since = later(since, later(comment.CreatedAt, comment.UpdatedAt))
		}
	}
	return since
}

// remindOf claims the reminder by its comment, which only one run can post. Only that run announces it.
func (s *sync) remindOf(ctx context.Context, listed triage.Issue) error {
	thread, err := s.Reader.Comments(ctx, listed.Number)
	if err != nil && !errors.Is(err, forge.ErrGone) {
		return err
	}
	issue, e, err := s.reread(ctx, listed)
	if e == nil || s.decider.Reminder(issue, s.idleSince(e)) == "" {
		return err
	}
	r := issue.Record
	idle := record.Idle{Since: s.idleAfter(e, thread), Reminders: r.Idle.Reminders}
	keyOf := func(reminder int) string { return fmt.Sprint("reminder:", r.FirstSeen.Unix(), ":", reminder) }
	for len(s.ownWithKey(thread, keyOf(idle.Reminders))) > 0 { // its run has died, or has yet to store that
		idle = record.Idle{Since: s.decider.Now, Reminders: idle.Reminders + 1}
	}
	done := e.done(triage.Update)
	risk := s.decider.Reminder(issue, idle.Since)
	if risk != "" {
		posted, err := s.comment(ctx, &done, e.Number, render.Reminder(s.site, r, idle.Since), keyOf(idle.Reminders))
		if posted == nil {
			return err
		}
		done.Alarm = risk
		done.Reminder = true
		idle = record.Idle{Since: s.decider.Now, Reminders: idle.Reminders + 1}
	}
	s.result.Done = append(s.result.Done, done)
	// With no reminder, this spares the next runs a look at the comments.
	return s.amend(ctx, e.Number, "", func(now record.Record) record.Record {
		now.Idle = idle
		if now.Closed == nil {
			now.Announced = drift.MaxRisk(now.Announced, risk)
		}
		return now
	})
}
