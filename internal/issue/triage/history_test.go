package triage_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"driftbot/internal/bot"
	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
)

// This file draws what can happen to one target: drift, scans, people and a forge that fails.

// A change is one thing that a person can have seen.
type change struct{ address, host, value string }

type changes map[change]bool

func changesOf(items []drift.Item) changes {
	set := changes{}
	for _, item := range items {
		for _, host := range item.Places() {
			set[change{item.Address, host, item.Fingerprint() + string(item.Keyed)}] = true
		}
	}
	return set
}

type history struct {
	t     *rapid.T
	forge *memory
	now   time.Time
	// live is the drift that there is, and report what the latest scan made of it.
	live   map[string]drift.Item
	report drift.Report
	// shown is what each issue stands for, listed or not.
	shown map[int]changes
	// kind is that of the latest scan.
	kind string
	// reviewed and silenced are all that was shown when a person ticked or acked, and snoozed, ignored or closed.
	reviewed, silenced changes
}

func newHistory(t *rapid.T) *history {
	h := &history{t: t, now: start, live: map[string]drift.Item{}, shown: map[int]changes{}, reviewed: changes{}, silenced: changes{}}
	h.forge = &memory{reacted: map[int64]bool{}, now: func() time.Time { return h.now }, stored: h.noteShown}
	return h
}

func (h *history) noteShown(issue forge.Issue) {
	r := page.Read(issue.Title, issue.Body).Record
	shown := changesOf(r.Report.Items)
	switch {
	case r.LeftOut.Digest == "":
	case r.Report.ScannedAt.Equal(h.report.ScannedAt) && h.report.HasFindings():
		maps.Copy(shown, changesOf(h.report.Items))
		for known := range h.shown[issue.Number] { // what the scan missed is still among those that the issue counts
			if !looksAt(h.kind, known) {
				shown[known] = true
			}
		}
	default:
		maps.Copy(shown, h.shown[issue.Number])
	}
	h.shown[issue.Number] = shown
}

func pick[T any](h *history, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(h.t, label)
}

const keyName = "abcdef"

var allHosts = []string{"prod1", "test1"}

// alter changes the drift of one resource, or of a family of them.
func (h *history) alter() {
	name := pick(h, "resource", "a", "b", "c", "d")
	maps.DeleteFunc(h.live, func(address string, _ drift.Item) bool { return strings.HasPrefix(address, name) })
	if pick(h, "fixed", false, false, true) {
		return
	}
	item := drift.Item{
		Address: name, Action: drift.Update, Cause: drift.Code, Risk: pick(h, "risk", drift.Low, drift.High),
		Changes: []drift.Change{{Path: "size", After: pick(h, "value", "1", "1", "2")}},
	}
	if secret := pick(h, "hidden value", "", "", "first", "second"); secret != "" {
		item.HidesValues = true
		item.Keyed = drift.NewKeyed(keyName, secret)
		item.Changes[0] = drift.Change{Path: "size", Keyed: item.Keyed}
	}
	if name == "a" || name == "b" {
		item.Hosts = pick(h, "hosts", allHosts[1:], allHosts, allHosts[:1])
	}
	if name == "a" {
		item.Cause = drift.Outside
		item.Notes = []drift.Note{{Rule: "lifts-block", Risk: item.Risk, Text: "Applying lifts a block.", Checklist: "{address} may go"}}
	}
	if name == "b" || name == "d" {
		item.Action = drift.Replace
		item.Notes = []drift.Note{{Rule: "data-loss", Risk: item.Risk, Text: "It loses its data.", Checklist: "{address} is backed up"}}
	}
	if name == "c" { // enough to share a box
		item.Notes = []drift.Note{{Rule: "open", When: drift.Now, Risk: item.Risk, Text: "It is open.", Checklist: "{address} is explained"}}
		for _, sibling := range []string{"c2", "c3", "c4"}[:pick(h, "siblings", 0, 0, 2, 3)] {
			item.Address = sibling
			h.live[sibling] = item
		}
		item.Address = name
	}
	if name != "d" {
		h.live[name] = item
		return
	}
	first := pick(h, "first member", 0, 1, 30)
	for member := range pick(h, "members", 3, 26) {
		item.Address = fmt.Sprintf("d[%d]", min(member, 24)+member/25*(1+first))
		item.Family = "d[*]"
		h.live[item.Address] = item
	}
}

// The ways in which a scan can go.
const (
	whole       = "whole"
	unhealthy   = "unhealthy"
	skipsA      = "skips a"
	withoutProd = "without prod1"
	partial     = "cannot reach prod1"
	fails       = "fails"
)

func looksAt(kind string, c change) bool {
	switch kind {
	case skipsA:
		return c.address != "a"
	case withoutProd, partial:
		return c.host != "prod1"
	}
	return kind != fails
}

func (h *history) scan(kind string) drift.Report {
	h.kind = kind
	report := drift.Report{Target: "net", Engine: "tofu", Hosts: allHosts, Context: drift.Context{ScannedAt: h.now}}
	for _, item := range h.live {
		places := slices.DeleteFunc(slices.Clone(item.Places()), func(host string) bool { return !looksAt(kind, change{item.Address, host, ""}) })
		if len(item.Hosts) > 0 {
			item.Hosts = places
		}
		if len(places) > 0 {
			report.Items = append(report.Items, item)
		}
	}
	switch kind {
	case unhealthy:
		report.Health = []drift.Health{{Name: "answers"}}
	case skipsA:
		report.NotChecked = []drift.Gap{{What: "a", Why: "It is skipped."}}
	case withoutProd:
		report.Hosts = allHosts[1:]
	case partial:
		report.Hosts = allHosts[1:]
		report.Status = drift.Partial
		report.Error = "prod1: unreachable"
	case fails:
		report.Hosts = nil
		report.Fail(pick(h, "error", "no credentials", "timed out"))
	}
	if report.HasFindings() {
		report.Key = keyName
		report.ScannedTwice = pick(h, "scanned twice", true, false)
	}
	report.Settle()
	return report
}

// run runs the bot once, and reports whether it got through.
func (h *history) run(reports ...drift.Report) bool {
	b := bot.Bot{
		Reader: h.forge, Writer: h.forge, Engines: engines, Commands: builtin.Commands(), Budget: &bot.Budget{Writes: 1000},
		Now: h.forge.now, Log: slog.New(slog.DiscardHandler),
	}
	_, err := b.Sync(context.Background(), drift.Document{Reports: reports, Policy: &drift.Policy{NoDashboard: true}})
	if err != nil && !errors.Is(err, errInjected) {
		h.t.Fatal(err)
	}
	h.forge.failAt = 0
	h.forge.beforeEdit = nil
	return err == nil
}

var engines = builtin.Engines().Wording()

func (h *history) anIssue() *forge.Issue {
	return &h.forge.issues[max(0, len(h.forge.issues)-pick(h, "issue", 1, 1, 1, 2))]
}

// drawCommand returns what posts a command, at once or later.
func (h *history) drawCommand() func() {
	number := h.anIssue().Number
	command := pick(h, "command", "ack", "ack", "ack a", "snooze 30d", "snooze 3d *", "ignore *", "ignore a on test1", "ignore c attributes size", "resume", "help")
	return func() {
		h.forge.post("alice", number, "/driftbot "+command)
		switch verb, _, _ := strings.Cut(command, " "); verb {
		case "ack":
			maps.Copy(h.reviewed, h.shown[number])
		case "snooze", "ignore":
			maps.Copy(h.silenced, h.shown[number])
		}
	}
}

func (h *history) tick() {
	issue := h.anIssue()
	issue.Body = strings.Replace(issue.Body, "- [ ] ", "- [x] ", pick(h, "boxes", 1, -1))
	maps.Copy(h.reviewed, h.shown[issue.Number])
}

func (h *history) closeOrReopen() {
	issue := h.anIssue()
	issue.Open = !issue.Open
	maps.Copy(h.silenced, h.shown[issue.Number])
}

// crowd adds a note so long that the issue has to leave findings out.
func (h *history) crowd() {
	if issue := h.anIssue(); len(issue.Body) < page.Room/2 {
		issue.Body += "\n\n" + strings.Repeat("~", page.Room-pick(h, "room", 2600, 3100, 3600))
	}
}
