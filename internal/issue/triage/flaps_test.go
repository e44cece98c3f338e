package triage_test

import (
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/triage"
	"driftbot/internal/text/when"
)

const flapBanner = "**This flaps**"

// flapping has an item go and come back twice, beside the steady ones.
func flapping(t *testing.T, item drift.Item, steady ...drift.Item) story {
	s := story{&world{decider: triage.Decider{Now: start}}, t}
	for round := range 5 {
		report := found(steady...)
		if round%2 == 0 {
			report = found(append(report.Items, item)...)
		}
		s.pass(when.Day / 24)
		s.apply(t, s.decide(triage.Target{Report: &report}))
	}
	s.shows(1, flapBanner)
	return s
}

func ignoring(item drift.Item, report drift.Report, hosts ...string) drift.Report {
	report.Ignored = []drift.Ignored{{Address: item.Address, Action: item.Action, Risk: item.Risk, Hosts: hosts}}
	return report
}

func (s story) flaps(want bool) {
	s.t.Helper()
	if got := strings.Contains(s.bodies[0], flapBanner); got != want {
		s.t.Fatalf("the banner shows: %v, want %v", got, want)
	}
}

func TestWhatTheConfigurationIgnoresNoLongerFlaps(t *testing.T) {
	t.Run("alone", func(t *testing.T) {
		flapping(t, web).scan(ignoring(web, found()), resolved)
	})
	t.Run("beside steady drift", func(t *testing.T) {
		s := flapping(t, web, db)
		s.scan(ignoring(web, found(db)), "update #1")
		s.flaps(false)
		s.scan(ignoring(web, found(db)), nothing)
		s.scan(ignoring(web, found()), resolved)
	})
	t.Run("ignored while it is away", func(t *testing.T) {
		s := flapping(t, web)
		s.scan(found(), "update #1")
		s.scan(ignoring(web, found()), resolved)
	})
	t.Run("another item is ignored", func(t *testing.T) {
		s := flapping(t, web)
		s.scan(ignoring(db, found()), "update #1")
		s.flaps(true)
	})
	t.Run("host by host", func(t *testing.T) {
		s := flapping(t, web.OnHosts([]string{"prod1", "test1"}), db)
		report := found(db)
		report.Hosts = []string{"prod1", "test1"}
		s.scan(ignoring(web, report, "test*"), "update #1")
		s.flaps(true)
		s.scan(ignoring(web, report), "update #1")
		s.flaps(false)
	})
}

func TestTheBannerGoesOnceNothingHasFlappedForDays(t *testing.T) {
	s := flapping(t, web, db)
	s.scan(found(db), "update #1")
	s.pass(2 * when.Day)
	s.scan(found(db), nothing)
	s.pass(2 * when.Day)
	s.scan(found(db), "update #1")
	s.flaps(false)
	s.scan(found(db), nothing)
}
