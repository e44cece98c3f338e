package assess

import (
	"cmp"
	"slices"

	"driftbot/internal/config"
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
		if !b.selects(rule.Target, rule.Address, rule.Actions, s.Item) {
			continue
		}
		checklist := prose.Text(rule.Checklist)
		for _, when := range b.whenHarms(rule, s) {
			notes = append(notes, drift.Note{
				Rule: rule.Name, Risk: cmp.Or(rule.Risk, drift.Medium), When: when, Own: true,
				Label: prose.Text(rule.Name), Checklist: checklist,
				Text: cmp.Or(prose.Text(rule.Note), "It matches the repository's rule "+prose.Quote(rule.Name)+"."),
			})
			checklist = "" // a rule asks once
		}
	}
	return notes
}

// whenHarms says whether the rule's harm comes with applying, is there now, both or neither.
func (b *Builder) whenHarms(rule config.Rule, s *hazard.Subject) []drift.When {
	isNamed := func(leaf diff.Leaf) bool { return isAbout(rule, leaf) }
	if !rule.From.Given && !rule.To.Given {
		switch {
		case len(rule.Attributes) > 0 && !s.Changes(isNamed), s.Observed && !rule.Observed:
			return nil
		case s.Observed:
			return []drift.When{drift.Now}
		}
		return []drift.When{drift.OnApply}
	}

	fires := func(matches func(config.Rule, diff.Leaf) bool) bool {
		return s.Changes(func(leaf diff.Leaf) bool { return b.mayJudge(rule, s, leaf) && matches(rule, leaf) })
	}
	if s.Observed { // its differences lead to what is live
		return timesIf(fires(goesTo), drift.Now)
	}
	exists := !s.Is(drift.Create) || s.Recreates()
	return append(timesIf(fires(goesTo), drift.OnApply), timesIf(exists && fires(comesBack), drift.Now)...)
}

func isAbout(rule config.Rule, leaf diff.Leaf) bool {
	return len(rule.Attributes) == 0 || slices.ContainsFunc(rule.Attributes, leaf.Path.CoveredBy)
}

// mayJudge keeps a rule from looking at a secret, since its firing would tell its readers the value.
func (b *Builder) mayJudge(rule config.Rule, s *hazard.Subject, leaf diff.Leaf) bool {
	isRespelled := leaf.Kind == drift.Reordered || leaf.Kind == drift.Reformatted
	return !isRespelled && isAbout(rule, leaf) && !b.names.redactor.IsSecret(leaf, s.HoldsSecrets)
}

// taught returns the test for the differences whose values one of the repository's rules knows.
func (b *Builder) taught(s *hazard.Subject) diff.Test {
	return func(leaf diff.Leaf) bool {
		return slices.ContainsFunc(b.policy.Rules, func(rule config.Rule) bool {
			knowsValues := (rule.From.Given || rule.To.Given) && (goesTo(rule, leaf) || comesBack(rule, leaf))
			return knowsValues && b.selects(rule.Target, rule.Address, rule.Actions, s.Item) && b.mayJudge(rule, s, leaf)
		})
	}
}

func timesIf(fires bool, when drift.When) []drift.When {
	if fires {
		return []drift.When{when}
	}
	return nil
}

// goesTo reports whether the difference leads from the rule's `from` to its `to`.
func goesTo(rule config.Rule, leaf diff.Leaf) bool {
	return leaf.Kind != drift.Computed && leads(rule, leaf.Before, leaf.After)
}

// comesBack reports whether the live value is the rule's `to`, and the code has its `from`.
func comesBack(rule config.Rule, leaf diff.Leaf) bool {
	return (leaf.Kind != drift.Computed || !rule.From.Given) && leads(rule, leaf.After, leaf.Before)
}

func leads(rule config.Rule, from, to any) bool {
	switch {
	case rule.From.Given && !rule.From.Matches(from):
		return false
	case rule.To.Given:
		return rule.To.Matches(to)
	}
	return !rule.From.Matches(to)
}
