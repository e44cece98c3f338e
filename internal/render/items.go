package render

import (
	"cmp"
	"slices"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/triage"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/prose"
)

// This file words a report's entries, once, for Markdown and the terminal alike.

const observedTitle = "Changed outside, and applying leaves it"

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
	item.OpensIssue = true // it has happened, and applying leaves it
	changes, _ := briefChanges(item)
	return prose.Name(item.Address) + ": " + cmp.Or(changes, "deleted")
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
