package render

import (
	"cmp"
	"slices"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/prose"
)

// This file words a report's entries, once, for Markdown and the terminal alike.

// RowName is a row's address, with its count if it stands for several.
func RowName(r record.Record, group drift.Group) prose.Text {
	name := prose.Name(group.Address())
	if count := r.Count(group); count > 1 {
		return prose.Number(count) + " × " + name
	}
	return name
}

var causes = map[drift.Cause]prose.Text{
	drift.Outside: "changed outside", drift.Both: "outside and code", drift.Perpetual: "differs on every run",
}

// Cause says in a word or two why an item differs.
func Cause(item drift.Item, words wording.Engine) prose.Text {
	if item.Cause == drift.Outside && (item.Action == drift.Create || item.Action == drift.Delete && item.OpensIssue) {
		return "deleted outside"
	}
	if at := slices.IndexFunc(words.StateRules, item.HasRule); item.Cause == drift.State && at >= 0 {
		return prose.Text(words.StateRules[at])
	}
	return cmp.Or(causes[item.Cause], prose.Text(item.Cause))
}

// itemWords says in one line what applying does to an item.
func itemWords(item drift.Item, words wording.Engine) prose.Text {
	var parts []prose.Text
	switch {
	case item.Action == drift.Replace && item.CreatesFirst:
		parts = append(parts, "create, then destroy")
	case item.Action == drift.Replace && words.Replaced != "":
		parts = append(parts, words.Replaced)
	case item.Imported:
		parts = append(parts, "imported")
	}
	if item.PreviousAddress != "" {
		parts = append(parts, "moved from "+prose.Name(item.PreviousAddress))
	}
	if item.Action != drift.Create {
		parts = append(parts, briefChanges(item, wordingFor(item)))
	}
	parts = append(parts, item.Detail)
	for _, note := range item.Notes {
		switch {
		case note.Implied, note.Label == "":
		case note.Risk.Rank() >= drift.High.Rank():
			parts = append(parts, "**"+note.Label+"**")
		default:
			parts = append(parts, note.Label)
		}
	}
	plain := map[drift.Action]prose.Text{
		drift.Create: "new", drift.Delete: words.Deleted, drift.Import: "adopted as it is",
		drift.Check: "fails", drift.Forget: "no longer managed",
	}
	return cmp.Or(prose.Join(parts, "; "), plain[item.Action], "changed")
}

func hostWords(hosts []string, total int, words wording.Engine) prose.Text {
	if total <= 2 {
		return prose.QuoteList(hosts, 2)
	}
	return prose.Count(total, words.Host)
}

func ignoredWords(ignored drift.Ignored) prose.Text {
	text := prose.Name(ignored.Address)
	if len(ignored.Attributes) > 0 {
		text += " (" + prose.QuoteList(ignored.Attributes, 3) + ")"
	}
	if len(ignored.Hosts) > 0 {
		text += " on " + prose.Names(ignored.Hosts, 3)
	}
	if ignored.Until != "" {
		text += " until " + prose.Text(ignored.Until)
	}
	return withReason(text, prose.Text(prose.Clip(ignored.Reason, 200)))
}

// gapsByReason puts blind spots with the same reason on one line.
func gapsByReason(gaps []drift.Gap, mostNames int) []prose.Text {
	var reasons []prose.Text
	names := map[prose.Text][]string{}
	for _, gap := range gaps {
		reasons = append(reasons, gap.Why)
		names[gap.Why] = append(names[gap.Why], gap.What)
	}
	return pie.Map(pie.UniqueStable(reasons), func(why prose.Text) prose.Text { return prose.Names(names[why], mostNames) + ": " + why })
}

func observedWords(item drift.Item) prose.Text {
	return prose.Name(item.Address) + ": " + cmp.Or(briefChanges(item, factWords), "deleted")
}

func refreshWords(refresh drift.Refresh, words wording.Engine) prose.Text {
	verbs := map[drift.Effect]prose.Text{drift.Restart: words.Restarts, drift.Start: "starts", drift.Run: "runs"}
	text := prose.Name(refresh.Address) + " " + verbs[refresh.Effect]
	if len(refresh.Hosts) > 0 {
		text += " on " + hostWords(refresh.Hosts, len(refresh.Hosts)+refresh.MoreHosts, words)
	}
	if len(refresh.Because) > 0 {
		text += " because of " + prose.QuoteSome(refresh.Because, 2, len(refresh.Because)+refresh.MoreBecause)
	}
	return text
}

func healthWords(health drift.Health) prose.Text {
	if health.OfWorkload && !health.Passed {
		return health.Detail
	}
	if health.Passed {
		return prose.Quote(health.Name) + " passes"
	}
	return withReason(prose.Quote(health.Name)+" fails", health.Detail)
}

func withReason(text, reason prose.Text) prose.Text {
	return prose.Join([]prose.Text{text, reason}, ": ")
}

// A person's reason may use the two marks of prose, and can do nothing else.
func holdWords(until time.Time, by, reason string) prose.Text {
	text := "by " + prose.Quote(by)
	if !until.IsZero() {
		text = "until " + prose.Date(until) + " " + text
	}
	return withReason(text, prose.Text(reason))
}

func heldWords(row triage.HeldRow) prose.Text {
	what := cmp.Or(prose.Names(row.Addresses, 5), "the whole issue")
	return what + ", " + heldAs(row.Until) + " " + holdWords(row.Until, row.By, row.Reason)
}

func heldAs(until time.Time) prose.Text {
	if until.IsZero() {
		return "ignored"
	}
	return "snoozed"
}

// firstOf joins the first few names, and counts the rest.
func firstOf(names []prose.Text, most int) prose.Text {
	if len(names) > most {
		names = append(slices.Clone(names[:most]), prose.Number(len(names)-most)+" more")
	}
	return prose.JoinAnd(names)
}
