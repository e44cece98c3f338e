package assess

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"driftbot/internal/config"
	"driftbot/internal/coverage"
	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/glob"
	"driftbot/internal/prose"
	"driftbot/internal/safety"
	"driftbot/internal/when"
)

// selects reports whether an ignore or a rule is about this item. An empty list means all.
func (b *Builder) selects(targets, addresses []string, actions []drift.Action, item drift.Item) bool {
	return coverage.Share{Filters: targets}.Selects(b.report.Target) &&
		(len(actions) == 0 || slices.Contains(actions, item.Action)) &&
		(len(addresses) == 0 || slices.ContainsFunc(addresses, func(pattern string) bool { return glob.MatchAddress(pattern, item.Address) }))
}

// applyIgnores drops ignored attributes, and reports whether anything is left.
func (b *Builder) applyIgnores(s *safety.Subject) bool {
	for i, ignore := range b.policy.Ignore {
		actions := ignore.Actions
		if len(actions) == 0 && len(ignore.Attributes) > 0 {
			// Accepting a changed attribute is not accepting that the resource is destroyed for it.
			actions = []drift.Action{drift.Update}
		}
		if !b.selects(ignore.Target, ignore.Address, actions, s.Item) {
			continue
		}
		var kept []diff.Leaf
		var dropped []string
		if len(ignore.Attributes) > 0 {
			for _, leaf := range s.Leaves {
				if slices.ContainsFunc(ignore.Attributes, leaf.Path.CoveredBy) {
					dropped = append(dropped, b.names.redactor.Path(leaf.Path))
				} else {
					kept = append(kept, leaf)
				}
			}
			if len(dropped) == 0 {
				continue
			}
		}

		first := !b.matched[i]
		b.matched[i] = true
		if expired(ignore, b.policy.Now) {
			if first {
				b.report.Warnings = append(b.report.Warnings, expiryWarning(ignore))
			}
			continue
		}
		entry := drift.Ignored{Address: s.Item.Address, Reason: ignore.Reason}
		if !ignore.Until.IsZero() {
			entry.Until = when.Format(ignore.Until.Time)
		}
		if len(kept) > 0 {
			entry.Attributes = dropped
		}
		b.report.Ignored = append(b.report.Ignored, entry)
		s.Leaves = kept
		if len(kept) == 0 {
			return false
		}
	}
	return true
}

// IgnoreWarnings names the ignores that matched nothing. Only a run that saw
// every target can call one unused; any run can see that it has expired.
func IgnoreWarnings(policy Policy, matched map[int]bool, sawEverything bool) []prose.Text {
	var warnings []prose.Text
	for i, ignore := range policy.Ignore {
		switch {
		case matched[i]:
		case expired(ignore, policy.Now):
			warnings = append(warnings, expiryWarning(ignore))
		case sawEverything:
			warnings = append(warnings, describe(ignore)+" matches nothing. Correct it, or remove it if the drift is gone for good.")
		}
	}
	return warnings
}

func expired(ignore config.Ignore, now time.Time) bool {
	return !ignore.Until.IsZero() && !now.Before(ignore.Until.Time)
}

func expiryWarning(ignore config.Ignore) prose.Text {
	return describe(ignore) + " expired on " + prose.Date(ignore.Until.Time) + ". Extend it or remove it."
}

func describe(ignore config.Ignore) prose.Text {
	what := slices.Concat(ignore.Address, ignore.Attributes)
	for _, action := range ignore.Actions {
		what = append(what, string(action))
	}
	return "The ignore for " + prose.Quote(strings.Join(what, " "))
}

// ownNotes runs the repository's own rules.
func (b *Builder) ownNotes(s *safety.Subject) []drift.Note {
	var notes []drift.Note
	for _, rule := range b.policy.Rules {
		touched := len(rule.Attributes) == 0 || slices.ContainsFunc(s.Leaves, func(leaf diff.Leaf) bool {
			return slices.ContainsFunc(rule.Attributes, leaf.Path.CoveredBy)
		})
		if touched && (rule.Observed || !s.Observed) && b.selects(rule.Target, rule.Address, rule.Actions, s.Item) {
			notes = append(notes, drift.Note{
				Rule: rule.Name, Risk: cmp.Or(rule.Risk, drift.Medium), Label: prose.Text(rule.Name), Checklist: prose.Text(rule.Checklist),
				Text: cmp.Or(prose.Text(rule.Note), "It matches the repository's rule "+prose.Quote(rule.Name)+"."),
			})
		}
	}
	return notes
}
