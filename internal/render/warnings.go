package render

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file writes the two alerts at the top of an issue: what is wrong now, and what applying would do.

// mostWarnings fill about two screens of a phone.
const mostWarnings = 12

// A warning is what some rows' notes say.
type warning struct {
	row  drift.Group
	text prose.Text
	risk drift.Risk
}

// warnings writes both alerts, and returns the text that they have for each row, by its key.
func (d *draft) warnings(groups []drift.Group) (warned map[string]prose.Text) {
	warned = map[string]prose.Text{}
	title := markdown.Text("**Wrong now**")
	if d.record.Clean != nil {
		title = "**What was wrong**"
	}
	wrong := warningsOf(groups, drift.Now)
	d.alert(wrongKind(wrong), title, wrong, warned)

	applying := warningsOf(slices.Concat(groups, drift.Groups(d.record.Held())), drift.OnApply)
	if drift.HighestRisk(d.record.Report.Items).Rank() >= drift.High.Rank() {
		applying = slices.DeleteFunc(applying, func(w warning) bool { return !w.standsOut() })
	}
	d.alert(applyingKind(applying), "**Read before applying**", applying, warned)
	return warned
}

// warningsOf has the rows with a serious note of that kind, the riskiest first.
func warningsOf(groups []drift.Group, when drift.When) []warning {
	var warnings []warning
	for _, group := range groups {
		w := warning{row: group}
		for _, note := range seriousNotes(group.Items[0], when) {
			w.text = prose.Join([]prose.Text{w.text, note.Text}, " ")
			w.risk = drift.MaxRisk(w.risk, note.Risk)
		}
		if w.text != "" {
			warnings = append(warnings, w)
		}
	}
	slices.SortStableFunc(warnings, func(a, b warning) int { return b.urgency() - a.urgency() })
	return warnings
}

// urgency puts what applying leaves before its equals, since that waits for a person.
func (w warning) urgency() int {
	if w.row.Items[0].OpensIssue {
		return 2*w.risk.Rank() + 1
	}
	return 2 * w.risk.Rank()
}

func seriousNotes(item drift.Item, when drift.When) []drift.Note {
	return pie.Filter(item.Notes, func(note drift.Note) bool {
		isNow := note.When == drift.Now || item.OpensIssue
		return !note.Implied && note.Risk.Rank() >= drift.Medium.Rank() && isNow == (when == drift.Now)
	})
}

// standsOut reports whether a warning about applying is worth reading beside high risks: it is one, or it asks a question of its own.
func (w warning) standsOut() bool {
	asks := func(note drift.Note) bool { return note.Checklist != "" && note.Checklist != hazard.RevertChecklist }
	return w.risk.Rank() >= drift.High.Rank() || slices.ContainsFunc(seriousNotes(w.row.Items[0], drift.OnApply), asks)
}

func wrongKind(warnings []warning) markdown.Text {
	if len(warnings) > 0 && warnings[0].risk.Rank() >= drift.High.Rank() {
		return "CAUTION"
	}
	return "WARNING"
}

func applyingKind(warnings []warning) markdown.Text {
	switch {
	case len(warnings) == 0, warnings[0].risk == drift.Medium:
		return "NOTE"
	case warnings[0].risk == drift.High:
		return "WARNING"
	}
	return "CAUTION"
}

// alert gives each text once, with the names of all its rows.
func (d *draft) alert(kind, title markdown.Text, warnings []warning, warned map[string]prose.Text) {
	var texts []prose.Text
	names := map[prose.Text][]prose.Text{}
	more := 0
	for _, w := range warnings {
		switch {
		case names[w.text] != nil:
		case len(texts) == mostWarnings:
			more += d.record.Count(w.row)
			continue
		default:
			texts = append(texts, w.text)
		}
		names[w.text] = append(names[w.text], RowName(d.record, w.row)+d.heldMark(w.row.Items[0]))
		warned[w.row.Key] += w.text
	}
	lines := pie.Map(texts, func(text prose.Text) prose.Text { return warningWords(names[text], text) })
	if more > 0 {
		lines = append(lines, "and "+prose.Number(more)+" more, marked in the lists below")
	}
	if len(texts) > 0 {
		d.Alert(kind, slices.Insert(markdown.List(lines), 0, title)...)
	}
}

func (d *draft) heldMark(item drift.Item) prose.Text {
	if hold := d.record.HoldOn(item); hold != nil {
		return " (" + heldAs(hold.Until) + ")"
	}
	return ""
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
