package triage_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/triage"
	"driftbot/internal/render"
)

// world is one target's issues, kept as a forge keeps them: as text.
type world struct {
	decider triage.Decider
	bodies  []string
	open    []bool
}

func (w *world) issues() []triage.Issue {
	var issues []triage.Issue
	for i, body := range w.bodies {
		read := page.Read("", body)
		issues = append(issues, triage.Issue{Number: i + 1, Open: w.open[i], Record: read.Record, Approved: read.Approvals()})
	}
	return issues
}

func (w *world) decide(target triage.Target) []triage.Action {
	target.Name, target.Issues = "net", w.issues()
	return w.decider.Target(target)
}

func (w *world) apply(t testing.TB, actions []triage.Action) {
	for _, action := range actions {
		if action.Verb == triage.Open {
			w.bodies, w.open = append(w.bodies, ""), append(w.open, true)
			action.Number = len(w.bodies)
		}
		if !action.Writes() {
			continue
		}
		at := action.Number - 1
		written := render.Issue(render.Site{Engines: builtin.Engines().Wording()}, action, page.Read("", w.bodies[at]))
		w.bodies[at], w.open[at] = written.Body, action.Verb == triage.Reopen || w.open[at] && action.Verb != triage.Close
		if diff := cmp.Diff(written.Record, page.Read("", written.Body).Record, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("the marker did not round-trip:\n%s", diff)
		}
	}
}

func TestTheOrderOfItemsAndIssuesDoesNotMatter(t *testing.T) {
	s := story{&world{decider: triage.Decider{Now: start}}, t}
	s.scan(found(web), "open")
	s.bodies = append(s.bodies, s.bodies[0], s.bodies[0])
	s.open = []bool{false, true, true}
	report := found(web, db, item("api", drift.Low))
	forwards := s.decide(triage.Target{Report: &report})

	issues := s.issues()
	slices.Reverse(issues)
	slices.Reverse(report.Items)
	if diff := cmp.Diff(forwards, s.decider.Target(triage.Target{Name: "net", Report: &report, Issues: issues})); diff != "" {
		t.Error(diff)
	}
}
