package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/record"
	"driftbot/internal/render"
	"driftbot/internal/triage"
)

func (s *sync) carryOut(ctx context.Context, t task) error {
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
		if err := s.shelf.list(ctx); err != nil {
			return err
		}
	}
	t.decide(ctx, true) // whatever else a decision has to read is read before the issue is
	if err := s.shelf.refresh(ctx, t.id); err != nil {
		return err
	}
	for _, action := range t.decide(ctx, true) {
		done := Done{Action: action}
		err := s.write(ctx, t, &done)
		if err == nil {
			err = s.reply(ctx, &done)
		}
		if e := s.shelf.byNumber[done.Number]; e != nil {
			done.URL, done.Title = e.URL, e.Title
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
	// When there is a reply, the news goes into it, so that a command gets one comment.
	announce := done.Event != nil && len(done.Replies) == 0
	if announce {
		if err := s.comment(ctx, done, done.Number, render.Event(s.site, done.Action), done.Event.Key); err != nil {
			return err
		}
	}
	if err := s.relabel(ctx, done.Action); err != nil {
		return err
	}
	if announce || len(done.AddLabels)+len(done.RemoveLabels) > 0 { // time has passed, and someone may have ticked
		if err := s.shelf.refresh(ctx, t.id); err != nil {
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
	return s.edit(ctx, done)
}

func (s *sync) create(ctx context.Context, done *Done) error {
	written := render.Issue(s.site, done.Action, render.Page{})
	issue, err := s.writer.CreateIssue(ctx, forge.Draft{Title: written.Title, Body: written.Body, Labels: labels(done.AddLabels), Assignees: done.Assignees})
	if err != nil {
		return err
	}
	s.wrote(ctx, done, issue, written)
	return nil
}

func (s *sync) edit(ctx context.Context, done *Done) error {
	was := s.shelf.byNumber[done.Number]
	written := render.Issue(s.site, done.Action, was.page)
	edit := forge.Edit{Body: written.Body}
	if written.Title != was.Title {
		edit.Title = written.Title
	}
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
	s.wrote(ctx, done, issue, written)
	return nil
}

func (s *sync) wrote(ctx context.Context, done *Done, issue forge.Issue, written render.Written) {
	s.shelf.put(issue)
	if e := s.shelf.byNumber[issue.Number]; e != nil {
		e.written = true
	}
	done.Number, done.Body = issue.Number, written.Body
	report := s.reports[done.Record.Key]
	if !s.site.Attaches || written.Record.LeftOut.Total() == 0 || report == nil || !report.HasFindings() {
		return
	}
	text := render.Text(drift.Document{Reports: []drift.Report{*report}}, false)
	if err := s.writer.Attach(ctx, issue.Number, render.FullReportName, []byte(text)); err != nil {
		s.Log.Warn("cannot attach the full report", "issue", issue.URL, "error", err)
	}
}

func (s *sync) relabel(ctx context.Context, action triage.Action) error {
	carries := func(name string) bool {
		return slices.ContainsFunc(s.shelf.byNumber[action.Number].Labels, func(label string) bool { return strings.EqualFold(label, name) })
	}
	var problems []error
	for _, name := range action.RemoveLabels {
		if carries(name) {
			problems = append(problems, s.writer.RemoveLabel(ctx, action.Number, name))
		}
	}
	if missing := slices.DeleteFunc(slices.Clone(action.AddLabels), carries); len(missing) > 0 {
		problems = append(problems, s.writer.AddLabels(ctx, action.Number, labels(missing)))
	}
	return errors.Join(problems...)
}

var ownLabels = map[string]forge.Label{
	triage.DefaultLabel:           {Color: "5319e7", Description: "Infrastructure differs from its code"},
	triage.FailureLabel:           {Color: "24292f", Description: "driftbot cannot scan this, or not all of it"},
	triage.DashboardLabel:         {Color: "1d76db", Description: "All drift in this repository"},
	triage.RiskLabel + "low":      {Color: "c2e0c6", Description: "Applying should be harmless"},
	triage.RiskLabel + "medium":   {Color: "fbca04", Description: "Applying needs a look"},
	triage.RiskLabel + "high":     {Color: "d93f0b", Description: "Applying can break something"},
	triage.RiskLabel + "critical": {Color: "b60205", Description: "Applying can lose data"},
}

func labels(names []string) []forge.Label {
	list := make([]forge.Label, len(names))
	for i, name := range names {
		list[i] = forge.Label{Name: name, Color: cmp.Or(ownLabels[name].Color, "ededed"), Description: ownLabels[name].Description}
	}
	return list
}

// comment posts a comment unless one with its key is there. When two runs post at once, the later one withdraws.
func (s *sync) comment(ctx context.Context, done *Done, number int, markdown, key string) error {
	posted := func() ([]forge.Comment, error) {
		comments, err := s.reader.Comments(ctx, number)
		return slices.DeleteFunc(comments, func(c forge.Comment) bool { return !s.isOwn(c) || render.KeyOf(c.Body) != key }), err
	}
	if earlier, err := posted(); err != nil || len(earlier) > 0 {
		return err
	}
	mine, err := s.writer.CreateComment(ctx, number, render.Keyed(markdown, key))
	if err != nil {
		return fmt.Errorf("cannot comment: %w", err)
	}
	all, err := posted()
	if err == nil && slices.ContainsFunc(all, func(c forge.Comment) bool { return c.ID < mine.ID }) {
		return s.writer.DeleteComment(ctx, mine.ID)
	}
	done.Comments = append(done.Comments, markdown)
	return err
}

func (s *sync) isOwn(comment forge.Comment) bool {
	return strings.EqualFold(comment.Author, s.reader.Login())
}
