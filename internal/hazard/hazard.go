// Package hazard runs the rules that give items their notes, risk and checklist lines.
//
// A rule is a row of data, and each engine keeps its own beside its scanner. A rule
// may look at raw values to decide, but its words come only from the row and from
// values that may be shown, so a note cannot leak. Low needs evidence, so each engine
// gives the note NotJudged to a change that nothing understands. The package does no I/O and reads no clock.
package hazard

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// Rule is one thing that can go wrong. Rows that share a name are variants of
// one rule, and the first that applies wins.
type Rule[F Finding] struct {
	Name string
	Risk drift.Risk
	// When says, for the manual, what Applies tests. A row that only words the one before it in another way has none.
	When prose.Text
	// Label, Text and Checklist become the note. In them {tool} is the engine's
	// name and {detail} is what Detail returns. In Checklist, {address} is the finding's.
	Label, Text, Checklist prose.Text
	// Implies names the rules whose notes this one makes redundant.
	Implies []string
	// Now means that the harm exists already, and is not caused by applying. An Observed rule need not set it.
	Now bool
	// Fails means that applying will fail.
	Fails bool
	// Observed rules look only at changes that the tool will not act on, and make them open an issue.
	Observed bool

	// Applies reports whether the rule fires. Subject has the usual tests, such as Is, In and Changes.
	Applies func(F) bool
	// Detail gives the words for {detail}, and Snippet code to show under the note. Both may be nil.
	Detail  func(F) prose.Text
	Snippet func(F) string
}

// RevertChecklist is the question that every engine asks before applying undoes an outside change.
const RevertChecklist = "The outside change to {address} is reverted on purpose, or adopted in code"

// NotJudged names the note of a change that nothing understands. It claims nothing, and so opens no issue by itself.
const NotJudged = "not-judged"

// Rules is an engine's table.
type Rules[F Finding] []Rule[F]

// Notes returns what the rules say about the finding.
func (rules Rules[F]) Notes(finding F, tool prose.Text) []drift.Note {
	var notes []drift.Note
	var implied []string
	observed := finding.Core().Observed
	for i := range rules {
		rule := &rules[i]
		if rule.Observed != observed {
			continue
		}
		fired := slices.ContainsFunc(notes, func(n drift.Note) bool { return n.Rule == rule.Name })
		if !fired && rule.Applies(finding) {
			notes = append(notes, rule.note(finding, tool))
			implied = append(implied, rule.Implies...)
		}
	}
	for i := range notes {
		notes[i].Implied = slices.Contains(implied, notes[i].Rule)
	}
	return notes
}

func (r *Rule[F]) note(finding F, tool prose.Text) drift.Note {
	var detail prose.Text
	if r.Detail != nil {
		detail = r.Detail(finding)
	}
	fill := func(text prose.Text) prose.Text {
		return prose.Fill(prose.Fill(text, "{tool}", tool), "{detail}", detail)
	}
	note := drift.Note{Rule: r.Name, Risk: r.Risk, When: drift.OnApply, Label: r.Label, Text: fill(r.Text), Checklist: fill(r.Checklist)}
	note.Fails = r.Fails
	if r.Now || r.Observed {
		note.When = drift.Now
	}
	if r.Snippet != nil {
		note.Snippet = r.Snippet(finding)
	}
	return note
}

// Entry is what the manual says of a rule.
type Entry struct {
	Name     string
	Risk     drift.Risk
	When     prose.Text
	Observed bool
}

// Manual lists the rules for the manual.
func (rules Rules[F]) Manual() []Entry {
	listed := pie.Filter(rules, func(r Rule[F]) bool { return r.When != "" })
	return pie.Map(listed, func(r Rule[F]) Entry { return Entry{r.Name, r.Risk, r.When, r.Observed} })
}
