package rules

import (
	"cmp"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/prose"
)

// orderRules say what moves in a list whose order decides, since a reordered list shows no values.
var orderRules = table{{
	Name: "order-changed", Risk: drift.Medium, When: "a list whose order may decide gets another, and its elements have names",
	Label:   "changes an order",
	Text:    "Applying **{detail}**, and the first that fits may win.",
	Applies: func(s *Resource) bool { return s.Edits() && !s.isOf(catalog.Inert) && s.Changes(s.movesNamed) },
	Detail: func(s *Resource) prose.Text {
		for _, leaf := range s.Leaves {
			if s.movesNamed(leaf) {
				return s.firstMove(leaf)
			}
		}
		return ""
	},
}}

func (s *Resource) movesNamed(leaf diff.Leaf) bool {
	return leaf.Kind == drift.Reordered && s.known().IsSequence(leaf) && !s.understands(leaf, false) && s.firstMove(leaf) != ""
}

// firstMove returns "" unless both elements have names that may be shown.
func (s *Resource) firstMove(leaf diff.Leaf) prose.Text {
	before, _ := leaf.Before.([]any)
	after, _ := leaf.After.([]any)
	nameOf := func(element any) prose.Text {
		return s.Quote(cmp.Or(diff.Text(element), diff.Text(diff.Get(element, "name"))))
	}
	for at := range min(len(before), len(after)) {
		if diff.Canonical(before[at]) == diff.Canonical(after[at]) {
			continue
		}
		earlier := nameOf(after[at])
		later := nameOf(before[at])
		if earlier == "" || later == "" || earlier == later {
			return ""
		}
		return "puts " + earlier + " before " + later
	}
	return ""
}
