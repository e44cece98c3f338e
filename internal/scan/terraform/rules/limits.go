package rules

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/prose"
)

// limitRules are about restrictions that only their names give away. In code such a change is not judged.
var limitRules = slices.Concat(
	byHand("a condition, a filter or a whole allow-list of any type goes outside", "lost a limit",
		"It **lost some or all of a condition, filter or allow-list** outside {tool}{detail}, so it may apply to more.", losesLimit),
	byHand("a switch in a free-form map that is named like a guard is weakened outside", "guard switched off",
		"It had **a switch weakened that is named like a guard** outside {tool}{detail}.",
		func(s *Resource, leaf diff.Leaf) bool {
			return !s.isOf(catalog.Inert) && s.known().LosesGuardByKey(leaf)
		}),
)

// byHand returns the rows for an outside change, without the one for applying.
func byHand(when, label, text prose.Text, pick func(*Resource, diff.Leaf) bool) table {
	rows := eitherSide(picking(rule{Name: "restriction-lifted", Risk: drift.High}, pick), aftermath{
		Label: label, Text: text,
		Explained: "Turning off the protection of {address} is explained",
		Undone:    "{address} has a restriction again, or does not need it",
	})[1:]
	rows[0].When = when
	return rows
}

// losesLimit leaves out a guard, which covers more without its filter, and what another rule has understood.
func losesLimit(s *Resource, leaf diff.Leaf) bool {
	if s.isOf(catalog.Guard) || s.isOf(catalog.Presents) || s.isOf(catalog.Inert) || !s.known().LosesLimit(leaf) {
		return false
	}
	isUnderstood := func(reading catalog.Reading) bool {
		hasNoRule := reading.Meaning == catalog.Scope && !s.isOf(catalog.Access)
		return reading.Direction != catalog.Unclear && !hasNoRule
	}
	return !slices.ContainsFunc(s.read(leaf), isUnderstood) && !s.isReadWhole(leaf) && !s.hasOwnRule(leaf) && !s.hasOnlyMoved(leaf)
}
