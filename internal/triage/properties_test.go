package triage_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"driftbot/internal/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/page"
	"driftbot/internal/record"
	"driftbot/internal/render"
	"driftbot/internal/triage"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a flag on the command line still wins
	os.Exit(m.Run())
}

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

func (w *world) apply(t rapid.TB, actions []triage.Action) {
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

func drawReport(t *rapid.T, now time.Time) drift.Report {
	report := drift.Report{Target: "net", Engine: "tofu", Commit: fmt.Sprint(now.Unix()), Context: drift.Context{ScannedAt: now}}
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 3, rapid.ID).Draw(t, "items") {
		report.Items = append(report.Items, drift.Item{
			Address: name, Action: drift.Update, Cause: drift.Code, Risk: rapid.SampledFrom(drift.Risks[:2]).Draw(t, "risk"),
			Changes: []drift.Change{{Path: "size", After: rapid.SampledFrom([]string{"1", "2"}).Draw(t, "value")}},
		})
	}
	if report.Status = rapid.SampledFrom([]drift.Status{"", "", "", drift.Failed, drift.Partial}).Draw(t, "status"); report.Status != "" {
		report.Error = rapid.SampledFrom([]string{"no credentials", "timed out"}).Draw(t, "error")
	}
	if rapid.IntRange(0, 4).Draw(t, "health") == 0 {
		report.Health = []drift.Health{{Name: "answers", Passed: rapid.Bool().Draw(t, "passed")}}
	}
	report.Settle()
	return report
}

func (w *world) scan(t *rapid.T) {
	report := drawReport(t, w.decider.Now)
	target := triage.Target{Report: &report, SharesFailure: report.Status == drift.Failed && len(report.Items) == 0 && rapid.Bool().Draw(t, "shared")}
	before, _ := triage.Current(w.issues())
	actions := w.decide(target)

	backwards := report
	backwards.Items = slices.Clone(report.Items)
	slices.Reverse(backwards.Items)
	issues := w.issues()
	slices.Reverse(issues)
	reordered := w.decider.Target(triage.Target{Name: "net", Report: &backwards, Issues: issues, SharesFailure: target.SharesFailure})
	if diff := cmp.Diff(actions, reordered, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("the order of the input mattered:\n%s", diff)
	}

	w.apply(t, actions)
	after, _ := triage.Current(w.issues())
	if before.Open && !after.Open && (!report.Status.Complete() || after.Record.Closed.Outcome == record.Resolved && (len(report.Items) > 0 || !report.Healthy())) {
		t.Fatalf("a %s scan closed the issue", report.Status)
	}
	if report.Status == drift.Clean && report.Healthy() && after.Open {
		t.Fatal("a clean scan left the issue open")
	}
	if len(w.bodies) == 0 && len(report.Items) > 0 {
		t.Fatal("drift got no issue")
	}
	if open := len(slices.DeleteFunc(slices.Clone(w.open), func(open bool) bool { return !open })); open > 1 {
		t.Fatalf("%d issues are open", open)
	}
	report.Commit, report.ScannedAt = "later", report.ScannedAt.Add(time.Second)
	if again := w.decide(target); len(again) > 0 {
		t.Fatalf("a second run would %s #%d", again[0].Verb, again[0].Number)
	}
}

func (w *world) command(t *rapid.T, comment int64) {
	text := rapid.SampledFrom([]string{"ack", "ack a", "snooze 3d", "snooze 3d a", "ignore a", "ignore *", "resume", "resume b"}).Draw(t, "command")
	target := triage.Target{Requests: []triage.Request{{Comment: comment, Calls: builtin.Commands().Parse("/driftbot " + text)}}}
	w.apply(t, w.decide(target))
	// A run that died before its reply leaves the comment to be read again.
	if again := w.decide(target); len(again) != 1 || again[0].Writes() || len(again[0].Replies) != 1 {
		t.Fatalf("%q took effect twice, or got no reply: %+v", text, again)
	}
}

func TestAnyHistoryKeepsThePromises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &world{decider: triage.Decider{Now: time.Date(2026, 5, 18, 9, 0, 0, 0, time.UTC)}}
		for step := range rapid.IntRange(1, 12).Draw(t, "steps") {
			w.decider.Now = w.decider.Now.Add(rapid.SampledFrom([]time.Duration{time.Hour, 48 * time.Hour, 400 * time.Hour}).Draw(t, "pause"))
			switch kind := rapid.IntRange(0, 5).Draw(t, "kind"); {
			case kind == 4 && len(w.bodies) > 0:
				at := rapid.IntRange(0, len(w.bodies)-1).Draw(t, "a person closes or reopens")
				w.open[at] = !w.open[at]
			case kind == 5 && len(w.bodies) > 0:
				w.command(t, int64(step+1))
			default:
				w.scan(t)
			}
		}
	})
}

func TestFailuresWithOneCauseHaveOneReason(t *testing.T) {
	reason := func(target, text string) string {
		return triage.Reason(drift.Report{Target: target, Status: drift.Failed, Error: text})
	}
	const expired = "Error: status 403 for %s\n  on main.tf line %d\nRequestID: %s, dial 10.0.0.1:%d at %s"
	one := reason("stacks/a", fmt.Sprintf(expired, "stacks/a", 3, "8c1f02e0-77aa-4bbc-aaaa-0123456789ab", 40001, "12:00:01"))
	if other := reason("stacks/b", fmt.Sprintf(expired, "stacks/b", 41, "deadbeef-abcd-4def-9012-ffffffffffff", 51234, "09:30:59")); one != other {
		t.Error("names, lines, IDs, ports and times told two failures apart")
	}
	partial := func(host, message string) string {
		return triage.Reason(drift.Report{Status: drift.Partial, Error: host + ": unreachable\n  " + message, ErrorVaries: []string{message}})
	}
	if partial("web1", "Connection refused") != partial("web1", "Broken pipe") || partial("web1", "refused") == partial("web2", "refused") {
		t.Error("what counts in a partial scan is the host, and not the tool's wording")
	}
	if reason("a", "status 403") == reason("a", "status 500") || reason("a", "no state") == reason("a", "timed out") {
		t.Error("two causes share a reason")
	}
}
