package assess

import (
	"cmp"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/text/glob"
	"driftbot/internal/text/prose"
)

// selects reports whether an ignore or a rule is about this item. An empty list means all.
func (b *Builder) selects(targets, addresses []string, actions []drift.Action, item drift.Item) bool {
	return drift.Share{Filters: targets}.Selects(b.report.Target) &&
		(len(actions) == 0 || slices.Contains(actions, item.Action)) &&
		(len(addresses) == 0 || slices.ContainsFunc(addresses, func(pattern string) bool { return glob.MatchAddress(pattern, item.Address) }))
}

// ownNotes runs the repository's own rules.
func (b *Builder) ownNotes(s *hazard.Subject) []drift.Note {
	var notes []drift.Note
	for _, rule := range b.policy.Rules {
		touched := len(rule.Attributes) == 0 || slices.ContainsFunc(s.Leaves, func(leaf diff.Leaf) bool {
			return slices.ContainsFunc(rule.Attributes, leaf.Path.CoveredBy)
		})
		if touched && (rule.Observed || !s.Observed) && b.selects(rule.Target, rule.Address, rule.Actions, s.Item) {
			when := drift.OnApply
			if s.Observed {
				when = drift.Now
			}
			notes = append(notes, drift.Note{
				Rule: rule.Name, Risk: cmp.Or(rule.Risk, drift.Medium), When: when, Own: true, Label: prose.Text(rule.Name), Checklist: prose.Text(rule.Checklist),
				Text: cmp.Or(prose.Text(rule.Note), "It matches the repository's rule "+prose.Quote(rule.Name)+"."),
			})
		}
	}
	return notes
}
