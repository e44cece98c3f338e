package catalog

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// This file reads the small changes that no entry is about, where the name and the values together show them to be harmless.

func (t *Type) readSlight(leaf diff.Leaf, names []string) (Reading, bool) {
	switch {
	case len(names) == 0:
		return Reading{}, false
	case IsNear(leaf):
		return t.readNearAmount(leaf, names)
	case leaf.Kind == drift.Modified && isFlag(leaf.After):
		return Reading{Tuning, Sideways}, t.onlyInforms(leaf, names)
	}
	return Reading{Cosmetic, Sideways}, onlyRephrases(leaf, names)
}

// readNearAmount finds a sample, a cache's age, a preference and a capacity. The type's name may be all that says which it is.
func (t *Type) readNearAmount(leaf diff.Leaf, names []string) (Reading, bool) {
	grammar := &common().Grammar
	own := wordsOf(names[len(names)-1])
	path := wordsOf(strings.Join(names, " "))
	kind := wordsOf(t.Name)
	whole := slices.Concat(kind, path)
	if whole.has(List{"sampling", "sample"}) && own.has(List{"rate", "ratio", "percent*"}) {
		return Reading{Tuning, Sideways}, t.Guards != Audit && t.Guards != Detection && !whole.has(List{"audit*"})
	}
	rest := slices.DeleteFunc(slices.Clone(path), func(word string) bool { return slices.Contains(grammar.Ages, word) })
	if rest.has(grammar.GraveAmounts) || path.has(grammar.Deletions) || whole.has(grammar.Delicate) {
		return Reading{}, false
	}
	if own.has(grammar.Ages) {
		return Reading{Tuning, Sideways}, whole.has(grammar.Caches)
	}
	limitsOthers := t.IsAbout(Guard) || t.IsAbout(Access) // there a count or a time is what it lets through
	if _, isPreference := own.ending(grammar.Preferences); isPreference && !limitsOthers {
		return Reading{Tuning, Sideways}, true
	}
	if _, isSize := own.ending(grammar.Sizes); isSize && !limitsOthers && !path.has(grammar.Shapes) {
		return Reading{Capacity, rises(leaf, Capacity)}, true
	}
	_, isQuota := kind.ending(List{"quota", "quotas", "limit", "limits"})
	isHeadroom := own.has(grammar.Headroom) || isQuota && own.has(List{"value", "rate", "count"})
	return Reading{Capacity, rises(leaf, Capacity)}, isHeadroom
}

// onlyInforms picks out a switch for what a page shows, and one by which the code adds a notice. Somebody may rely on a notice that goes.
func (t *Type) onlyInforms(leaf diff.Leaf, names []string) bool {
	grammar := &common().Grammar
	own := wordsOf(names[len(names)-1])
	path := wordsOf(strings.Join(names, " "))
	if t.Has(Secret) || path.has(grammar.Delicate) || path.has(grammar.Caveats) || path.has(grammar.Deletions) {
		return false
	}
	comesOn := leaf.After == true && !own.has(grammar.Negations) && !diff.FromOutside(leaf)
	return own.has(grammar.Displays) || comesOn && own.has(grammar.Notices)
}
