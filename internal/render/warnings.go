package render

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/markdown"
	"driftbot/internal/prose"
)

// mostWarnings is what fits on a phone's screen, twice.
const mostWarnings = 10

// warnings writes what to read before applying, and returns the keys of the rows that it covered.
func (d *draft) warnings(groups []drift.Group) (warned map[string]bool) {
	least, kind := warningLevel(drift.HighestRisk(d.record.Report.Items))
	warned = map[string]bool{}
	var texts []prose.Text
	names := map[prose.Text][]prose.Text{}
	more := 0
	held := drift.Groups(slices.DeleteFunc(d.record.Held(), func(item drift.Item) bool { return item.OpensIssue }))
	groups = slices.Concat(groups, held)
	slices.SortStableFunc(groups, func(a, b drift.Group) int { return b.Items[0].Risk.Rank() - a.Items[0].Risk.Rank() })
	for _, group := range groups {
		text := seriousNotes(group.Items[0])
		switch {
		case group.Items[0].Risk.Rank() < least.Rank() || text == "":
			continue
		case names[text] != nil:
		case len(texts) == mostWarnings:
			more += d.record.Count(group)
			continue
		default:
			texts = append(texts, text)
		}
		names[text] = append(names[text], RowName(d.record, group)+d.heldMark(group.Items[0]))
		warned[group.Key] = true
	}
	lines := mapTo(texts, func(text prose.Text) prose.Text { return warningWords(names[text], text) })
	if more > 0 {
		lines = append(lines, "and "+prose.Number(more)+" more, marked in the tables")
	}
	if len(texts) > 0 {
		d.Alert(kind, slices.Insert(markdown.List(lines), 0, "**Read before applying**")...)
	}
	return warned
}

func (d *draft) heldMark(item drift.Item) prose.Text {
	switch hold := d.record.HoldOn(item); {
	case hold == nil:
		return ""
	case hold.IsIgnore():
		return " (ignored)"
	default:
		return " (snoozed)"
	}
}

// warningLevel returns the least risk that is worth a warning beside the highest, and the kind of alert.
func warningLevel(highest drift.Risk) (drift.Risk, markdown.Text) {
	switch highest {
	case drift.Critical:
		return drift.High, "CAUTION"
	case drift.High:
		return drift.High, "WARNING"
	default:
		return drift.Medium, "NOTE"
	}
}

func seriousNotes(item drift.Item) prose.Text {
	var sentences []prose.Text
	for _, note := range item.Notes {
		if !note.Implied && note.Risk.Rank() >= drift.Medium.Rank() {
			sentences = append(sentences, note.Text)
		}
	}
	return prose.Join(sentences, " ")
}

// warningWords puts names in front of a note, which speaks of "it".
func warningWords(names []prose.Text, text prose.Text) prose.Text {
	const mostNames = 4
	subject := firstOf(names, mostNames)
	if len(names) > 1 || subject[0] != '`' {
		return "For each of " + subject + ": " + text
	}
	if strings.HasPrefix(string(text), "It ") {
		return subject + text[len("It"):]
	}
	return subject + ": " + text
}
