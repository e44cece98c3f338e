package render

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file names the worst of what is wrong now, and of what applying does.

// Worst names the worst of the findings, as in "bucket `uploads` was opened to the whole internet, and 3 more".
func Worst(items []drift.Item, words wording.Engine) prose.Text {
	if len(items) == 0 {
		return ""
	}
	r := record.Record{Report: drift.Report{Items: items}}
	return worstOf(drift.Worst(items), len(items)-r.Incidental(), newNamer(items), words)
}

func worstOf(worst []drift.Item, total int, names namer, words wording.Engine) prose.Text {
	clauses := pie.Map(worst, func(item drift.Item) prose.Text { return clause(names.subject(item), item, words) })
	return prose.Join(clauses, "; ") + andMore(total-len(worst))
}

func andMore(count int) prose.Text {
	if count <= 0 {
		return ""
	}
	return ", and " + prose.Number(count) + " more"
}

// A warning is what the riskiest note of one kind says about a finding.
type warning struct {
	row  drift.Group
	note drift.Note
}

// warningsOf has the rows with a telling note about now, or about applying, the riskiest first.
func warningsOf(rows []drift.Group, when drift.When) []warning {
	var warnings []warning
	for _, row := range rows {
		item := row.Items[0]
		notes := telling(item)
		at := slices.IndexFunc(notes, func(note drift.Note) bool { return item.IsWrongNow(note) == (when == drift.Now) })
		if at >= 0 {
			warnings = append(warnings, warning{row, notes[at]})
		}
	}
	slices.SortStableFunc(warnings, func(a, b warning) int { return b.urgency() - a.urgency() })
	return warnings
}

// urgency puts what applying leaves before its equals, since that waits for a person. Only what is critical comes before an apply that fails.
func (w warning) urgency() int {
	switch {
	case w.note.Fails && w.note.Risk != drift.Critical:
		return 2*drift.High.Rank() + 1
	case w.row.Items[0].OpensIssue:
		return 2*w.note.Risk.Rank() + 1
	}
	return 2 * w.note.Risk.Rank()
}

// mostWarned is how many findings each line of the lead names, so that both are on a phone's first screen.
const mostWarned = 2

// leadLines returns a line for what is wrong now and one for applying, each if there is any, and the highest risk in them.
func (d *draft) leadLines(rows []drift.Group) (lines []prose.Text, risk drift.Risk) {
	say := func(start prose.Text, warnings []warning, word func(prose.Text, warning) prose.Text) {
		if len(warnings) == 0 {
			return
		}
		for _, w := range warnings {
			risk = drift.MaxRisk(risk, w.note.Risk)
		}
		var clauses []prose.Text
		var more prose.Text
		for _, w := range warnings[:min(len(warnings), mostWarned)] {
			subject := d.names.subject(w.row.Items[0])
			said := word(subject, w)
			verb := sharedVerb(word("", warnings[0]), word("", w))
			if verb != "" && len(clauses) > 0 {
				said = "so " + verb + " " + subject
			}
			clauses = append(clauses, said)
		}
		count := pie.Sum(pie.Map(warnings, func(w warning) int { return d.record.Count(w.row) }))
		if count > len(clauses) {
			more = " " + prose.Number(count-len(clauses)) + " more below."
		}
		lines = append(lines, start+prose.Join(clauses, ", and ")+"."+more)
	}
	now := prose.Text("**Wrong now:** ")
	if d.record.Clean != nil {
		now = "**What was wrong:** "
	}
	say(now, warningsOf(rows, drift.Now), func(subject prose.Text, w warning) prose.Text { return wrongNow(subject, w.note) })
	say("**Applying** ", warningsOf(rows, drift.OnApply), func(subject prose.Text, w warning) prose.Text {
		return onApply(subject, w.row.Items[0].Action, w.note)
	})
	return lines, risk
}

// sharedVerb lets "a was opened, and b was opened" become "a was opened, and so was b". Both clauses lack their subjects.
func sharedVerb(first, second prose.Text) prose.Text {
	for _, verb := range []prose.Text{"was", "is"} {
		if first == second && strings.HasPrefix(string(first), " "+string(verb)+" ") {
			return verb
		}
	}
	return ""
}

func (d *draft) lead(rows []drift.Group) {
	lines, risk := d.leadLines(rows)
	var paragraphs []markdown.Text
	for _, line := range lines {
		paragraphs = append(paragraphs, markdown.Inline(line))
	}
	if len(lines) > 0 {
		d.Alert(alertFor(risk), markdown.Join(paragraphs, "\n>\n> "))
	}
}

func alertFor(risk drift.Risk) markdown.Text {
	if risk.Rank() >= drift.High.Rank() {
		return "CAUTION"
	}
	return "WARNING"
}
