package render

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file words the acceptance criteria.

// reviews says what became of earlier ticks, and what a tick also covers.
func (d *draft) reviews() {
	if again := d.record.ChangedAgain; len(again) > 0 && d.record.Clean == nil {
		d.Say("A hidden value of " + prose.Names(again, 5) + " has changed again since it was reviewed, so that tick was cleared.")
	}
	if withheld := Withheld(d.record.Active()); withheld != "" && d.record.Clean == nil {
		d.Say(withheld)
	}
	if acks := d.record.Acks; len(acks) > 0 {
		d.Say("Reviewed " + prose.Join(pie.Map(acks, ackWords), "; "))
	}
}

// Withheld says what else a decision on the items covers, because their tool keeps values back. It is "" if that keeps none.
func Withheld(items []drift.Item) prose.Text {
	var sentences []prose.Text
	say := func(which drift.Withheld, covered prose.Text) {
		named := drift.Addresses(pie.Filter(items, func(item drift.Item) bool { return item.Withheld == which }))
		if len(named) > 0 {
			sentences = append(sentences, "The tool withholds the values of "+prose.Names(drift.SortedSet(named), 5)+
				", so a tick or an `ignore` also covers "+covered)
		}
	}
	say(drift.WithheldAll, "any other value, on the host or in the code.")
	say(drift.WithheldLive, "any other value on the host, or that the agent or server looks up. Another value in the code ends it.")
	return prose.Join(sentences, " ")
}

func ackWords(ack record.Ack) prose.Text {
	day := prose.Text(markdown.Day(ack.At))
	return withReason("by "+prose.Quote(ack.By)+" on "+day+" ("+prose.Count(ack.Items, "item")+")", prose.Text(ack.Reason))
}

const ownTick = " (driftbot ticks this)"

func (d *draft) label(c record.Criterion) prose.Text {
	switch c.Question {
	case record.AboutRisk:
		return d.riskLabel(c)
	case record.AboutOthers:
		return d.othersLabel(c)
	case record.AboutApplying:
		return d.appliedLabel()
	case record.AboutScan:
		return d.scanLabel() + ownTick
	case record.AboutHealthCheck:
		name := prose.Text(c.Health.Name)
		if c.Health.OfWorkload {
			name = prose.Quote(c.Health.Name) + " is healthy afterwards"
		}
		if c.Health.Passed {
			return name + ownTick
		}
		return withReason(name+ownTick, c.Health.Detail)
	case record.AboutWorkloads:
		return prose.QuoteList(c.Workloads, 6) + verbFor(len(c.Workloads), " is", " are") + " healthy afterwards"
	}
	return ""
}

func (d *draft) riskLabel(c record.Criterion) prose.Text {
	subject := d.names.subjects(d.record, c.Rows...)
	if len(byCause(c.Rows)) > 1 { // they are listed beneath it
		subject = "each of these " + prose.Count(pie.Sum(pie.Map(c.Rows, d.record.Count)), d.words.Item)
	}
	isPlural := len(byCause(c.Rows)) == 1 && (len(c.Rows) > 1 || len(c.Rows[0].Items) > 1 && d.names.hasName(c.Rows[0].Items[0]))
	if isPlural && strings.Contains(string(c.Checklist), record.Placeholder) { // a checklist speaks of one
		subject = "each of " + subject
	}
	before, after, namesRows := strings.Cut(string(c.Checklist), record.Placeholder)
	if !namesRows {
		return prose.Text(strings.TrimSuffix(before, ".")) + " (" + subject + ")"
	}
	// "the secret {address}" would name the kind twice.
	if kind := strings.Fields(string(d.names.kindOf(c.Rows[0].Items[0]))); len(kind) > 0 && len(c.Rows) == 1 && !isPlural {
		before = strings.TrimSuffix(before, "the "+pie.Last(kind)+" ")
	}
	return prose.Text(before) + subject + prose.Fill(prose.Text(after), record.Placeholder, "it")
}

func (d *draft) othersLabel(c record.Criterion) prose.Text {
	isAmongOthers := func(other record.Criterion) bool {
		return other.Question == record.AboutRisk && (other.Section == c.Section || c.Section == record.Closing)
	}
	switch {
	case c.Section != record.Closing && c.Section != record.Incidental && len(byCause(c.Rows)) == 1:
		return d.names.subjects(d.record, c.Rows...) + verbFor(c.Count, " is", " are") + " reviewed"
	case c.Count == 1:
		return "The change is reviewed"
	case slices.ContainsFunc(d.record.Criteria(), isAmongOthers):
		return "The other " + prose.Number(c.Count) + " changes are reviewed"
	}
	return "The " + prose.Number(c.Count) + " changes are reviewed"
}

func (d *draft) scanLabel() prose.Text {
	switch {
	case len(ignoredByConfiguration(d.record)) > 0:
		return "A scan finds nothing but what is ignored"
	case d.record.NeedsApplying():
		return d.words.Clean
	case len(d.record.Report.Items) == 0:
		return "A whole scan succeeds and finds no drift"
	default:
		return "A scan finds nothing"
	}
}
