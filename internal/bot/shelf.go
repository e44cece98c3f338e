package bot

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"driftbot/internal/forge"
	"driftbot/internal/record"
	"driftbot/internal/render"
	"driftbot/internal/triage"
)

// shelf holds driftbot's issues as last read: those that the bot wrote and that carry its marker.
type shelf struct {
	reader     forge.Reader
	label      string
	log        *slog.Logger
	byNumber   map[int]*entry
	byIdentity map[record.Identity][]int
}

type entry struct {
	forge.Issue
	page    render.Page
	written bool // by this run
}

func newShelf(reader forge.Reader, label string, log *slog.Logger) *shelf {
	return &shelf{reader: reader, label: label, log: log, byNumber: map[int]*entry{}, byIdentity: map[record.Identity][]int{}}
}

// list reads every issue. What this run wrote stays as it is, since a list can lag a write.
func (s *shelf) list(ctx context.Context) error {
	issues, err := s.reader.Issues(ctx, s.label)
	for _, issue := range issues {
		if known := s.byNumber[issue.Number]; known != nil && known.written {
			continue
		}
		if s.put(issue); issue.Open && s.byNumber[issue.Number] != nil && errors.Is(s.byNumber[issue.Number].page.Problem, record.ErrDamaged) {
			s.log.Warn("an issue's marker is damaged; its ticks and notes stay, and its snoozes are lost", "issue", issue.URL)
		}
	}
	return err
}

func (s *shelf) put(issue forge.Issue) {
	s.drop(issue.Number)
	page := render.Read(issue.Title, issue.Body)
	if errors.Is(page.Problem, record.ErrNone) {
		return
	}
	issue.Body = "" // the page has it
	s.byNumber[issue.Number] = &entry{Issue: issue, page: page}
	s.byIdentity[page.Record.Identity] = append(s.byIdentity[page.Record.Identity], issue.Number)
}

func (s *shelf) drop(number int) {
	if e := s.byNumber[number]; e != nil {
		id := e.page.Record.Identity
		s.byIdentity[id] = slices.DeleteFunc(slices.Clone(s.byIdentity[id]), func(n int) bool { return n == number })
		delete(s.byNumber, number)
	}
}

// refresh reads again the issues that a decision about the identity rests on.
func (s *shelf) refresh(ctx context.Context, id record.Identity) error {
	issues := s.issues(id)
	current, _ := triage.Current(issues)
	for _, known := range slices.Backward(issues) { // the current one last, as near to its write as can be
		if !known.Open && known.Number != current.Number {
			continue
		}
		switch issue, err := s.reader.Issue(ctx, known.Number); {
		case errors.Is(err, forge.ErrGone):
			s.drop(known.Number)
		case err != nil:
			return err
		default:
			s.put(issue)
		}
	}
	return nil
}

func (s *shelf) issues(id record.Identity) []triage.Issue {
	var issues []triage.Issue
	for _, number := range slices.Sorted(slices.Values(s.byIdentity[id])) {
		e := s.byNumber[number]
		issues = append(issues, triage.Issue{
			Number: number, Open: e.Open, Record: e.page.Record, Approved: e.page.Approvals(),
			Newer: errors.Is(e.page.Problem, record.ErrNewer), Damaged: errors.Is(e.page.Problem, record.ErrDamaged),
		})
	}
	return issues
}

// current returns the current issue of everything but the dashboard.
func (s *shelf) current() []triage.Issue {
	var issues []triage.Issue
	for id := range s.byIdentity {
		if issue, exists := triage.Current(s.issues(id)); exists && id.Kind != record.Dashboard {
			issues = append(issues, issue)
		}
	}
	slices.SortFunc(issues, func(a, b triage.Issue) int { return a.Number - b.Number })
	return issues
}

// pathOf returns the folder that a target's issue names, or "".
func (s *shelf) pathOf(id record.Identity) string {
	current, _ := triage.Current(s.issues(id))
	return current.Record.Report.Path
}
