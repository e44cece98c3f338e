package triage_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/text/when"
)

// A story is one target's issues and a clock. Each step says what driftbot did, as in "update #1 and comment".
type story struct {
	*world
	t *testing.T
}

func item(address string, risk drift.Risk) drift.Item {
	return drift.Item{Address: address, Action: drift.Update, Cause: drift.Code, Risk: risk, Changes: []drift.Change{{Path: "size", After: "2"}}}
}

var web, db = item("web", drift.Low), item("db", drift.High)

func found(items ...drift.Item) drift.Report {
	report := drift.Report{Target: "net", Engine: "tofu", Commit: "4f2a9c1", Items: items}
	report.Settle()
	return report
}

func failed(cause string) drift.Report {
	return drift.Report{Target: "net", Engine: "tofu", Status: drift.Failed, Error: cause}
}

func (s story) scan(report drift.Report, want string) {
	s.t.Helper()
	s.expect(triage.Target{Report: &report}, want)
}

func (s story) expect(target triage.Target, want string) {
	s.t.Helper()
	s.pass(time.Minute)
	actions := s.decide(target)
	if got := describe(actions); got != want {
		s.t.Fatalf("got %q, want %q", got, want)
	}
	s.apply(s.t, actions)
}

func describe(actions []triage.Action) string {
	var parts []string
	for _, action := range actions {
		text := strings.TrimSuffix(fmt.Sprintf("%s #%d", action.Verb, action.Number), " #0")
		if action.Verb == triage.Close {
			text += " as " + string(action.Record.Closed.Outcome)
		}
		if action.Event != nil {
			text += " and comment"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "; ")
}

func (s story) pass(length time.Duration) { s.decider.Now = s.decider.Now.Add(length) }

func (s story) shows(number int, phrases ...string) {
	s.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(s.bodies[number-1], phrase) {
			s.t.Fatalf("%q is missing from\n%s", phrase, s.bodies[number-1])
		}
	}
}

const (
	nothing  = ""
	resolved = "close #1 as resolved and comment"
)

// life has one story for each row of "Life of an issue", under that row's first two cells.
var life = map[string]func(s story){
	"Drifted | None": func(s story) {
		s.scan(found(), nothing)
		s.scan(found(web), "open")
	},
	"The same findings, even at a new commit | Open": func(s story) {
		s.scan(found(web), "open")
		later := found(web)
		later.Commit = "91be07d"
		s.scan(later, nothing)
	},
	"Other findings | Open": func(s story) {
		s.scan(found(web), "open")
		s.scan(found(web, db), "update #1 and comment")
		s.scan(found(web), "update #1")
		s.scan(found(item("web", drift.Medium)), "update #1 and comment")
		s.scan(found(web), "update #1")
	},
	"Drifted | Closed by driftbot": func(s story) {
		s.scan(found(web), "open")
		s.scan(found(), resolved)
		s.pass(13 * when.Day)
		s.scan(found(web), "reopen #1 and comment")
		s.scan(found(), resolved)
		s.pass(15 * when.Day)
		s.scan(found(web), "open")
		s.shows(2, "- Earlier issue: #1")
	},
	"Drifted | Closed by a person": func(s story) {
		s.scan(found(web), "open")
		s.open[0] = false
		s.pass(90 * when.Day)
		s.scan(found(web), nothing)
		s.scan(found(web, db), "reopen #1 and comment")
	},
	"Clean, and health checks pass | Open": func(s story) {
		s.scan(found(web), "open")
		s.scan(found(), resolved)
		s.shows(1, "- [x] `tofu plan` shows no changes", "- [ ] `tofu apply` succeeds")
		s.scan(found(), nothing)
	},
	"Clean, but it did not look at a finding | Open": func(s story) {
		s.scan(found(web, db), "open")
		narrowed := found()
		narrowed.NotChecked = []drift.Gap{{What: "db", Why: "It is skipped."}}
		s.scan(narrowed, "update #1")
		s.shows(1, "did not look at** `db`,")
		s.scan(narrowed, nothing)
		s.scan(found(), resolved)
	},
	"Clean, and the drift has come back twice | Open": func(s story) {
		s.scan(found(web), "open")
		for range 2 {
			s.scan(found(), resolved)
			s.scan(found(web), "reopen #1 and comment")
		}
		s.scan(found(), "update #1")
		s.scan(found(web), "update #1")
		s.scan(found(), "update #1")
		s.pass(23 * time.Hour)
		s.scan(found(), nothing)
		s.pass(time.Hour)
		s.scan(found(), resolved)
	},
	"Clean, and made over 12 hours before the last sweep | Open": func(s story) {
		s.scan(found(web), "open")
		clean := found()
		clean.ScannedAt = s.decider.Now.Add(time.Hour)
		s.pass(14 * time.Hour)
		s.decider.LastSweep = s.decider.Now
		s.scan(clean, "wait #1")
		clean.ScannedAt = clean.ScannedAt.Add(2 * time.Hour)
		s.scan(clean, resolved)
	},
	"Clean, and a health check fails | Open": func(s story) {
		s.scan(found(web), "open")
		unhealthy := found()
		unhealthy.Health = []drift.Health{{Name: "answers", Detail: "status 503"}}
		s.scan(unhealthy, "update #1 and comment")
		s.shows(1, "stays open", "status 503")
		s.scan(unhealthy, nothing)
		s.scan(found(), resolved)
	},
	"Clean, or an item is gone | Closed by a person": func(s story) {
		s.scan(found(web, db), "open")
		s.open[0] = false
		s.scan(found(web), "update #1")
		s.scan(found(web, db), "reopen #1 and comment")
		s.open[0] = false
		s.scan(found(), "update #1")
		s.scan(found(web), "reopen #1 and comment")
	},
	"Failed or partial | Open": func(s story) {
		s.scan(found(web, db), "open")
		s.scan(failed("no credentials"), "update #1")
		s.shows(1, "cannot scan", "no credentials", "`web`", "`db`")
		partial := found(web)
		partial.Status, partial.Error = drift.Partial, "db1: unreachable"
		s.scan(partial, "update #1")
		s.shows(1, "Only part", "`web`", "`db`")
	},
	"Failed or partial | None, or resolved": func(s story) {
		s.scan(failed("no credentials"), "open")
		s.scan(found(web), "update #1 and comment")
		s.scan(found(), resolved)
		s.scan(failed("no credentials"), "open")
		s.shows(2, "cannot scan")
	},
	"Failed for a new reason | Closed by a person": func(s story) {
		s.scan(found(web), "open")
		s.scan(failed("no credentials"), "update #1")
		s.open[0] = false
		s.scan(failed("no credentials"), nothing)
		s.scan(failed("timed out"), "reopen #1 and comment")
		s.scan(found(web), "close #1 as dismissed")
		s.scan(found(web), nothing)
	},
	"Three or more fail for one reason | Any": func(s story) {
		reports := []drift.Report{failed("expired"), failed("expired"), failed("expired"), failed("expired")}
		for i := range reports {
			reports[i].Target = fmt.Sprint("stack", i)
		}
		share := func(count int, want string) {
			settled := func(string, bool) bool { return true }
			actions := s.decider.SharedFailure(triage.SharedFailure{Key: "r", Reason: "r", Reports: reports[:count], Issues: s.issues(), Settled: settled})
			if got := describe(actions); got != want {
				s.t.Fatalf("%d failures: got %q, want %q", count, got, want)
			}
			s.apply(s.t, actions)
		}
		share(2, nothing)
		s.expect(triage.Target{Report: &reports[0], SharesFailure: true}, nothing)
		share(3, "open")
		s.open[0] = false
		share(3, nothing)
		share(4, "reopen #1 and comment")
		share(0, resolved)
	},
	"The target is gone | Open": func(s story) {
		s.scan(found(web), "open")
		s.expect(triage.Target{}, nothing)
		s.expect(triage.Target{Removed: true}, "close #1 as retired and comment")
		s.expect(triage.Target{Removed: true}, nothing)
	},
	"Older than what the issue shows | Any": func(s story) {
		at := func(report drift.Report, scanned, committed time.Duration) drift.Report {
			report.ScannedAt, report.CommittedAt = s.decider.Now.Add(scanned), start.Add(committed)
			return report
		}
		s.scan(at(found(web), 0, 0), "open")
		s.scan(at(found(), -time.Hour, 0), "wait #1")
		s.scan(at(found(db), 0, -time.Hour), "wait #1")
		s.pass(25 * time.Hour)
		s.scan(at(found(), 0, -time.Hour), "wait #1")
		s.scan(at(found(db), 0, -time.Hour), "update #1 and comment")
	},
	"Made over an hour before a sweep of the whole repository | Any": func(s story) {
		madeNow := func(report drift.Report) drift.Report {
			report.Path = "net"
			report.ScannedAt = s.decider.Now
			return report
		}
		sweep := func() {
			s.pass(2 * time.Hour)
			s.decider.LastWholeSweep = s.decider.Now
		}
		s.scan(madeNow(found(web)), "open")
		clean := madeNow(found())
		sweep()
		s.scan(clean, "wait #1")
		s.scan(madeNow(found()), resolved)
		drifted := madeNow(found(web))
		sweep()
		s.scan(drifted, "wait #1")
		drifted.Path = "" // no sweep sees saved output
		s.scan(drifted, "reopen #1 and comment")
	},
	"Any | Several open": func(s story) {
		s.scan(found(web), "open")
		s.bodies = append(s.bodies, strings.Replace(s.bodies[0], "- [ ] **", "- [x] **", 1))
		s.open = append(s.open, true)
		s.scan(found(web), "update #1; close #2 as "+string(record.Duplicate)+" and comment")
		s.shows(1, "- [x] **`web` is reviewed")
	},
}

var start = time.Date(2026, 5, 18, 9, 0, 0, 0, time.UTC)

func TestLifeOfAnIssue(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/reference/issues.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(manual), "## Life of an issue")
	_, table, _ := strings.Cut(section, "|---|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := strings.Split(table, "\n")
	if len(rows) != len(life) {
		t.Errorf("the manual has %d rows, and there are %d stories", len(rows), len(life))
	}
	for _, row := range rows {
		cells := strings.Split(strings.TrimPrefix(row, "| "), " | ")
		name := cells[0] + " | " + cells[1]
		t.Run(name, func(t *testing.T) {
			if life[name] == nil {
				t.Fatal("this row of the manual has no story")
			}
			life[name](story{&world{decider: triage.Decider{Now: start}}, t})
		})
	}
}
