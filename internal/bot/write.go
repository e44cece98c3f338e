package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/chatops"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/render"
)

// mostAttempts allows for several shards that reach the dashboard together.
const mostAttempts = 5

// carryOut reads, decides and writes, and starts again when someone else wrote in the same instant.
func (s *sync) carryOut(ctx context.Context, t task) error {
	for attempt := 1; ; attempt++ {
		if err := s.attempt(ctx, t); !errors.Is(err, forge.ErrChanged) || attempt == mostAttempts {
			return err
		}
	}
}

func (s *sync) attempt(ctx context.Context, t task) error {
	if t.expected == nil {
		t.expected = t.decide(ctx, false)
	}
	if len(t.expected) == 0 {
		return nil
	}
	// The dashboard is one write, and is where people see how things stand.
	if s.Budget.Spent() && t.id != triage.DashboardID {
		s.result.Deferred = append(s.result.Deferred, describe(t.id))
		return nil
	}
	// Other shards write to these too, and have been at work since the listing.
	if scope := s.document.Scope; t.id.Kind != record.Target && scope != nil && scope.Shard.Count > 1 {
		if err := s.issues.list(ctx); err != nil {
			return err
		}
	}
	t.decide(ctx, true) // fetches the pull requests now, so that the issue is the last thing read before the write
	if err := s.issues.refresh(ctx, t.id); err != nil {
		return err
	}
	for _, action := range t.decide(ctx, true) {
		done := Done{Action: action}
		err := s.write(ctx, t, &done)
		if err == nil {
			err = s.reply(ctx, &done)
		} else if errors.Is(err, forge.ErrBlocked) && len(done.Replies) > 0 {
			err = errors.Join(err, s.replyWithoutClosing(ctx, &done))
		}
		if e := s.issues.byNumber[done.Number]; e != nil {
			done.URL = e.URL
			done.Title = e.Title
		}
		if err == nil || done.Body != "" {
			s.result.Done = append(s.result.Done, done)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// write changes the issue itself. The body goes last, because once it holds the
// new record, no later run sees a reason to do the other steps.
func (s *sync) write(ctx context.Context, t task, done *Done) error {
	if !done.Writes() {
		return nil
	}
	if done.Verb == triage.Open {
		return s.create(ctx, done)
	}
	if done.Undone != nil {
		if _, err := s.comment(ctx, done, done.Number, render.Undone(s.site, done.Action), done.Undone.Key); err != nil {
			return err
		}
	}
	announce := done.Event != nil && !repliesWithEvent(done.Action)
	if announce {
		if _, err := s.comment(ctx, done, done.Number, render.Event(s.site, done.Action), done.Event.Key); err != nil {
			return err
		}
	}
	if err := s.relabel(ctx, done.Action); err != nil {
		return err
	}
	var waiting int64
	if done.Unseen.Any() {
		var err error
		waiting, err = s.lastWaiting(ctx, done.Number)
		if err != nil {
			return err
		}
	}
	if announce || done.Undone != nil || len(done.AddLabels)+len(done.RemoveLabels) > 0 || done.Unseen.Any() { // time has passed, and someone may have ticked
		if err := s.issues.refresh(ctx, t.id); err != nil {
			return err
		}
		actions := t.decide(ctx, true)
		at := slices.IndexFunc(actions, func(a triage.Action) bool { return a.Number == done.Number && a.Writes() })
		if at < 0 { // another run has done it
			done.Verb = triage.Answer
			return nil
		}
		done.Action = actions[at]
	}
	done.Record = done.Record.ShownAfter(waiting, done.Unseen)
	wasOpen := s.issues.byNumber[done.Number].Open
	if err := s.edit(ctx, done); err != nil {
		return err
	}
	return s.catchUp(ctx, done, waiting, wasOpen)
}

// repliesWithEvent reports whether what became of the issue is said in the reply to the command that
// caused it, so that a command gets one comment. News never waits for a reply, which could fail.
func repliesWithEvent(action triage.Action) bool {
	if action.Event == nil || action.Event.IsNews() || len(action.Replies) == 0 {
		return false
	}
	last := action.Replies[len(action.Replies)-1]
	return slices.ContainsFunc(last.Results, func(result chatops.CallResult) bool { return result.Outcome.Edited || result.Scan != nil })
}

// replyWithoutClosing stores and answers the commands on an issue that cannot be closed yet.
func (s *sync) replyWithoutClosing(ctx context.Context, done *Done) error {
	done.Verb = triage.Update
	done.Record.Closed = nil
	done.Record.Announced = s.issues.byNumber[done.Number].page.Record.Announced
	done.Event = nil
	done.Alarm = ""
	if err := s.edit(ctx, done); err != nil {
		return err
	}
	return s.reply(ctx, done)
}

func (s *sync) create(ctx context.Context, done *Done) error {
	written := s.withIdling(render.Issue(s.site, done.Action, page.Page{}), done.Action, &entry{})
	draft := forge.Draft{Title: written.Title, Body: written.Body, Labels: pie.Map(done.AddLabels, labelNamed), Assignees: done.Assignees}
	issue, err := s.writer.CreateIssue(ctx, draft)
	if err != nil {
		return err
	}
	s.wrote(ctx, done, issue, record.Record{}, written)
	return nil
}

func (s *sync) edit(ctx context.Context, done *Done) error {
	was := s.issues.byNumber[done.Number]
	done.Record.Attachment = was.page.Record.Attachment
	done.WereMembers = was.page.Record.Members
	s.leaveToBot(done)
	written, edit := s.redraw(was, done.Action)
	switch {
	case done.Verb == triage.Reopen:
		edit.State = forge.Reopened
	case done.Verb == triage.Close && done.Record.Closed.Outcome == record.Resolved:
		edit.State = forge.Completed
	case done.Verb == triage.Close:
		edit.State = forge.NotPlanned
	}
	issue, err := s.writer.EditIssue(ctx, done.Number, edit)
	if err != nil {
		return err
	}
	s.wrote(ctx, done, issue, was.page.Record, written)
	return nil
}

// redraw returns the issue as the action leaves it, and the edit that makes it so.
func (s *sync) redraw(was *entry, action triage.Action) (render.Written, forge.Edit) {
	written := s.withIdling(render.Issue(s.site, action, was.page), action, was)
	edit := forge.Edit{Body: written.Body}
	if written.Title != was.Title {
		edit.Title = written.Title
	}
	return written, edit
}

func (s *sync) wrote(ctx context.Context, done *Done, issue forge.Issue, was record.Record, written render.Written) {
	s.issues.put(issue, true)
	done.Number = issue.Number
	done.Body = written.Body
	s.attach(ctx, issue, was, written.Record)
}

// amend changes the record of an issue as it stands now, and keeps what people have done to it.
func (s *sync) amend(ctx context.Context, number int, state forge.State, change func(record.Record) record.Record) error {
	issue, err := s.Reader.Issue(ctx, number)
	if err != nil {
		return err
	}
	if problem := page.Read(issue.Title, issue.Body).Problem; problem != nil {
		return fmt.Errorf("it changed while it was being written: %w", problem)
	}
	s.issues.put(issue, true)
	now := s.issues.byNumber[number]
	return s.rewrite(ctx, now, change(now.page.Record), state)
}

// rewrite stores another record in an issue that has just been read.
func (s *sync) rewrite(ctx context.Context, was *entry, r record.Record, state forge.State) error {
	_, edit := s.redraw(was, triage.Action{Record: r, Approved: was.page.Approvals()})
	edit.State = state
	issue, err := s.writer.EditIssue(ctx, was.Number, edit)
	if err == nil {
		s.issues.put(issue, true)
	}
	return err
}

// reread returns a listed issue as it stands now. It has no entry if it is gone, or another has taken its place.
func (s *sync) reread(ctx context.Context, listed triage.Issue) (triage.Issue, *entry, error) {
	err := s.issues.refresh(ctx, listed.Record.Identity)
	current, _ := triage.Current(s.issues.of(listed.Record.Identity))
	if err != nil || current.Number != listed.Number {
		return triage.Issue{}, nil, err
	}
	return current, s.issues.byNumber[current.Number], nil
}
