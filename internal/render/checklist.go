package render

import (
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file words the acceptance criteria.

func (d *draft) criteria() {
	d.Line("### Acceptance criteria")
	var boxes []markdown.Text
	labels := d.labels()
	for _, c := range d.record.Criteria() {
		key := ""
		if d.onForge {
			key = c.Key
		}
		boxes = append(boxes, page.Box(d.approved.Ticks(c), labels[c.Key], key))
	}
	d.Paragraph(markdown.Join(boxes, "\n"))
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

// labels returns what each box says, by its key.
func (d *draft) labels() map[string]markdown.Text {
	labels := map[string]markdown.Text{}
	for at, c := range d.record.Criteria() {
		labels[c.Key] = markdown.Inline(d.label(c, at > 0))
	}
	return labels
}

const ownTick = " (driftbot ticks this)"

func (d *draft) label(c record.Criterion, followsOthers bool) prose.Text {
	switch c.Question {
	case record.AboutRisk:
		return d.riskLabel(c)
	case record.AboutOthers:
		return othersLabel(c.Count, followsOthers)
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
	const mostRows = 3
	rows := firstOf(pie.Map(c.Rows, func(row drift.Group) prose.Text { return RowName(d.record, row) }), mostRows)
	before, after, namesRows := strings.Cut(string(c.Checklist), record.Placeholder)
	if !namesRows {
		return prose.Text(strings.TrimSuffix(before, ".")) + " (" + rows + ")"
	}
	return prose.Text(before) + rows + prose.Text(after)
}

func othersLabel(count int, followsOthers bool) prose.Text {
	the := prose.Text("The ")
	if followsOthers {
		the = "The other "
	}
	if count == 1 {
		return the + "change is reviewed"
	}
	return the + prose.Number(count) + " changes are reviewed"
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
