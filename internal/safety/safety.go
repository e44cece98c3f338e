// Package safety holds the rules that give items their notes, risk and checklist lines.
//
// A rule is a row of data. It may look at raw values to decide, but its words
// come only from the row and from what the item already shows, so a note cannot
// leak. An item that no rule matches is low risk and gets no note.
//
// The package does no I/O and reads no clock.
package safety

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
)

// Rule is one thing that can go wrong. Rows that share a name are variants of
// one rule, and the first that applies wins.
type Rule struct {
	Name string
	Risk drift.Risk
	// When says, for the manual, what Applies tests.
	When string
	// Label, Text and Checklist become the note. In them {tool} is the engine's
	// name and {detail} is what Detail returns.
	Label, Text, Checklist string
	// Implies names the rules whose notes this one makes redundant.
	Implies []string
	// Observed rules look only at changes that the tool will not act on, and make them open an issue.
	Observed bool

	Applies func(*Subject) bool
	Detail  func(*Subject) string
	Snippet func(*Subject) string
}

// Set is the rules of one family of engines.
type Set struct {
	Title   string
	Engines []drift.Engine
	Rules   []Rule
}

// Sets lists every built-in rule.
var Sets = []Set{
	{"OpenTofu, Terraform and Terragrunt", []drift.Engine{drift.Tofu, drift.Terraform, drift.Terragrunt},
		slices.Concat(lifecycleRules, secretRules, accessRules, serviceRules)},
	{"Puppet", []drift.Engine{drift.Puppet}, puppetRules},
	{"Ansible", []drift.Engine{drift.Ansible}, ansibleRules},
}

// Notes returns what the built-in rules say about the subject.
func Notes(s *Subject) []drift.Note {
	var notes []drift.Note
	var implied []string
	for _, set := range Sets {
		if !slices.Contains(set.Engines, s.Engine) {
			continue
		}
		for i := range set.Rules {
			rule := &set.Rules[i]
			fired := slices.ContainsFunc(notes, func(n drift.Note) bool { return n.Rule == rule.Name })
			if !fired && rule.Observed == s.Observed && rule.Applies(s) {
				notes, implied = append(notes, rule.note(s)), append(implied, rule.Implies...)
			}
		}
	}
	for i := range notes {
		notes[i].Implied = slices.Contains(implied, notes[i].Rule)
	}
	return notes
}

func (r *Rule) note(s *Subject) drift.Note {
	var detail string
	if r.Detail != nil {
		detail = r.Detail(s)
	}
	fill := func(text string) string {
		return strings.ReplaceAll(strings.ReplaceAll(text, "{tool}", s.Engine.Name()), "{detail}", detail)
	}
	note := drift.Note{Rule: r.Name, Risk: r.Risk, Label: r.Label, Text: fill(r.Text), Checklist: fill(r.Checklist)}
	if r.Snippet != nil {
		note.Snippet = r.Snippet(s)
	}
	return note
}
