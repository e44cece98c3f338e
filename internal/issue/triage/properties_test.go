package triage_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/elliotchance/pie/v2"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/lab/userlab"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a flag on the command line still wins
	userlab.Main(m)
}

func TestAnyHistoryKeepsThePromises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := newHistory(t)
		h.alter()
		h.alter()
		h.sweep(whole)
		for range rapid.IntRange(3, 10).Draw(t, "steps") {
			h.now = h.now.Add(pick(h, "pause", time.Hour, time.Hour, 48*time.Hour, 400*time.Hour))
			h.step()
		}
		if pick(h, "flaps", false, false, false, true) {
			h.flap()
			h.step()
		}
	})
}

func (h *history) step() {
	anyScan := func() string {
		return pick(h, "scan", whole, whole, whole, whole, unhealthy, skipsA, withoutProd, partial, fails)
	}
	step := "drift"
	if len(h.forge.issues) > 0 {
		step = pick(h, "step", "drift", "drift", "tick", "command", "late command", "failed write", "close", "crowd", "fix")
	}
	switch step {
	case "tick":
		h.tick()
	case "command":
		h.drawCommand()()
		h.run()
	case "late command":
		h.forge.beforeEdit = h.drawCommand()
	case "failed write":
		h.drawCommand()()
		h.forge.failAt = h.forge.writes + pick(h, "failing write", 1, 2, 3, 4)
		h.forge.lands = pick(h, "it lands", false, true)
	case "close":
		h.closeOrReopen()
	case "crowd":
		h.crowd()
		h.tick()
	case "fix":
		clear(h.live)
		h.sweep(anyScan())
		return
	}
	h.alter()
	h.sweep(anyScan())
}

// current returns the target's issue, and its page.
func (h *history) current() (forge.Issue, page.Page) {
	var issues []triage.Issue
	pages := []page.Page{{}}
	for _, issue := range h.forge.issues {
		pages = append(pages, page.Read(issue.Title, issue.Body))
		issues = append(issues, triage.Issue{Number: issue.Number, Open: issue.Open, Record: pages[issue.Number].Record})
	}
	current, exists := triage.Current(issues)
	if !exists {
		return forge.Issue{}, page.Page{}
	}
	return h.forge.issues[current.Number-1], pages[current.Number]
}

// sweep scans, runs the bot until it has nothing left to do, and checks the promises.
func (h *history) sweep(kind string) {
	h.report = h.scan(kind)
	was, before := h.current()
	shown := h.shown[was.Number]
	comments := len(h.forge.comments)
	troubled := h.forge.beforeEdit != nil
	if !h.run(h.report) || troubled {
		h.run(h.report)
	}
	issue, after := h.current()
	h.closedMeansFixed(kind, before.Record, shown, issue, after.Record)
	h.undoneIsNotResolved(kind, before.Record, issue, h.forge.comments[comments:])
	h.decisionsCoverWhatWasSeen(issue, after)
	if kind == whole && issue.Open {
		h.applyingIsStated(issue, after.Record)
	}
	h.staysQuiet()
}

func (h *history) closedMeansFixed(kind string, before record.Record, shown changes, issue forge.Issue, after record.Record) {
	kept := changesOf(after.Report.Items)
	standsIn := after.LeftOut.Digest != "" || slices.ContainsFunc(after.Report.Items, func(item drift.Item) bool { return item.Unchecked && len(item.Changes) == 0 })
	for known := range shown {
		if known.address == record.UnlistedAddress || before.Clean != nil || looksAt(kind, known) {
			continue
		}
		if after.Clean != nil || !kept[known] && !standsIn {
			h.t.Fatalf("%v ended, though the scan (%s) did not look at it", known, kind)
		}
	}
	over := issue.Number == 0 || after.State(issue.Open) == record.Over
	if over && (h.report.HasFindings() || !h.report.Status.Complete()) {
		h.t.Fatalf("a %s scan has no issue, or a resolved one", h.report.Status)
	}
	if kind == whole && len(h.live) == 0 && issue.Open && !after.Flaps.Any() {
		h.t.Fatal("a clean scan left the issue open")
	}
}

// undoneIsNotResolved follows "a", which is the one outside change, and protective when its risk is high.
func (h *history) undoneIsNotResolved(kind string, before record.Record, issue forge.Issue, comments []forge.Comment) {
	var went []change
	isProtected := false
	for _, item := range before.Report.Items {
		for known := range changesOf([]drift.Item{item}) {
			isLive := slices.Contains(h.live["a"].Hosts, known.host)
			if known.address == "a" && before.Clean == nil && looksAt(kind, known) && !isLive {
				went = append(went, known)
				isProtected = isProtected || item.HasRule("lifts-block") && item.Risk == drift.High && !h.reviewed[known]
			}
		}
	}
	said := pie.Filter(comments, func(c forge.Comment) bool { return strings.Contains(c.Body, "ndone.**") })
	if len(said) > min(len(went), 1) {
		h.t.Fatalf("%v went in a scan (%s), and %d comments say so: %s", went, kind, len(said), said[0].Body)
	}
	if isProtected && (!strings.Contains(issue.Body, "ndone** by") || strings.Contains(issue.Body, "**Resolved**")) {
		h.t.Fatalf("%v went unreviewed, and the issue says\n%.5000s", went, page.Visible(issue.Body))
	}
}

func (h *history) decisionsCoverWhatWasSeen(issue forge.Issue, read page.Page) {
	r := read.Record
	covers := func(decision string, seen changes, items []drift.Item) {
		// A stand-in has no change of its own. It is the finding at its address that had no room.
		items = slices.DeleteFunc(slices.Clone(items), func(item drift.Item) bool {
			wasSeen := slices.ContainsFunc(slices.Collect(maps.Keys(seen)), func(c change) bool { return c.address == item.Address })
			return item.Unchecked && len(item.Changes) == 0 && wasSeen
		})
		for c := range changesOf(items) {
			if !seen[c] {
				h.t.Fatalf("%s covers %v, which its author never saw, in\n%.5000s", decision, c, strings.ReplaceAll(page.Visible(issue.Body), "~", ""))
			}
		}
	}
	covers("a hold", h.silenced, r.Held())
	if !issue.Open || r.Snooze != nil {
		covers("a close or a snooze", h.silenced, h.report.Items)
	}
	if !issue.Open {
		return
	}
	approved := read.Approvals()
	asked := map[string]bool{}
	for _, c := range r.Criteria() {
		for _, row := range c.Rows {
			asked[row.Address()] = true
			if !approved.Ticks(c) {
				continue
			}
			covers("a tick", h.reviewed, row.Items)
			if r.Count(row) > len(row.Items) {
				covers("a row's tick", h.reviewed, slices.DeleteFunc(slices.Clone(h.report.Items), func(item drift.Item) bool { return item.GroupKey() != row.Key }))
			}
		}
		if c.Question == record.AboutOthers && approved.Ticks(c) {
			hasBox := func(item drift.Item) bool { return asked[item.Address] || asked[item.Family] || r.IsHeld(item) }
			covers("the tick for all others", h.reviewed, slices.DeleteFunc(slices.Clone(h.report.Items), hasBox))
		}
	}
}

func (h *history) applyingIsStated(issue forge.Issue, r record.Record) {
	count := map[drift.Action]int{}
	for _, item := range h.live {
		count[item.Action]++
	}
	totals := fmt.Sprintf("%d to add, %d to change, %[1]d to destroy", count[drift.Replace], count[drift.Update])
	warns := strings.Contains(issue.Body, "Applying also destroys")
	holdsBack := slices.ContainsFunc(r.Held(), func(item drift.Item) bool { return item.Action == drift.Replace })
	if len(h.live) > 0 && (!strings.Contains(issue.Body, totals) || warns != holdsBack) {
		h.t.Fatalf("the plan is %s, and the issue says\n%.5000s", totals, page.Visible(issue.Body))
	}
}

func (h *history) staysQuiet() {
	writes := h.forge.writes
	_, before := h.current()
	later := h.report
	later.ScannedAt = later.ScannedAt.Add(time.Second)
	if h.run(later); h.forge.writes != writes {
		_, after := h.current()
		h.t.Fatalf("a second run made %d writes:\n%s", h.forge.writes-writes, cmp.Diff(before.Record, after.Record))
	}
	if open := slices.DeleteFunc(slices.Clone(h.forge.issues), func(issue forge.Issue) bool { return !issue.Open }); len(open) > 1 {
		h.t.Fatalf("%d issues are open", len(open))
	}
}

// flap has all the drift go and come back until that should no longer be announced, and then once more.
func (h *history) flap() {
	live := h.live
	comments := 0
	for round := range 4 {
		if round == 3 {
			comments = len(h.forge.comments)
		}
		for _, h.live = range []map[string]drift.Item{{}, live} {
			h.now = h.now.Add(time.Hour)
			h.report = h.scan(whole)
			h.run(h.report)
		}
	}
	if len(h.forge.comments) > comments {
		h.t.Fatalf("drift that flaps was announced a fourth time: %s", h.forge.comments[comments].Body)
	}
	h.sweep(whole)
}
