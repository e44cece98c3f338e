package hazard

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/prose"
)

// A Finding is one thing that differs, with whatever its engine knows about it.
// An engine embeds Subject in a type of its own, and gives that type its rules.
type Finding interface {
	Core() *Subject
	// Notes returns what the engine's rules say. tool is the engine's name.
	Notes(tool prose.Text) []drift.Note
}

// Subject is an item together with the raw evidence behind it. By itself it is a Finding with no rules.
type Subject struct {
	// Item.Changes is filled in before the rules run: Changes[i] is what may be shown of Leaves[i].
	Item   drift.Item
	Leaves []diff.Leaf
	// Observed means that the tool will not act on the change. Leaves then lead from what was recorded to what is there now.
	Observed bool

	// Type is what the engine's rules know this kind of thing by. One type stands for all its spellings:
	// kubernetes_secret also for kubernetes_secret_v1, and for a manifest of that kind.
	Type string
	// KnownAs, if set, is a better name than that of Item.Object. It replaces that one last, so no note or fingerprint has it.
	KnownAs string
	// Clues lead to the commit that caused the change, if they all lead to one.
	Clues []*drift.Clue
	// Logged, if it has a name, is how a cloud's log may be asked who changed it.
	Logged drift.Logged
	// Before and After are the whole thing, as it is and as it would be.
	Before, After any
	// Sensitive is the mask of what is marked in them.
	Sensitive any
	// MayShow is filled in before the rules run. It reports whether a raw value of Before or After may be shown.
	MayShow func(value string) bool
	// MayShowIn is filled in with it, and makes the same test for the values of something else, with their mask.
	MayShowIn func(values, sensitive any) func(value string) bool
	// Taught is filled in with it. It picks out the differences whose values a rule of the repository knows.
	Taught diff.Test
	// Covers is what a decision about it is also about, beyond its differences: what it acts on, and what it sets off.
	Covers []string
	// Unseen are raw values that decide what applying does, and are in no leaf. Identity tells the real thing from another at its address.
	Unseen   []string
	Identity string
	// Withheld has the paths of the leaves for which the tool gave no values. Each leads to what stands for its wanted value, or to "".
	Withheld map[string]string
	// FromClock, if set, reports whether a leaf's new value is another at every run.
	FromClock func(diff.Leaf) bool
	// HoldsSecrets means that it exists to store or make a secret.
	HoldsSecrets bool
	// ListsDefaults means that a new one comes with every default spelled out, so only a few telling settings are kept.
	ListsDefaults bool
	// Telling, if set, picks out the switches that are kept among those.
	Telling diff.Test
	// FoldFrom, if set, is the fewest items of its Family that may share a row.
	FoldFrom int
}

// Core implements Finding.
func (s *Subject) Core() *Subject { return s }

// Notes implements Finding.
func (s *Subject) Notes(prose.Text) []drift.Note { return nil }

// Is reports whether applying would do one of these.
func (s *Subject) Is(actions ...drift.Action) bool { return slices.Contains(actions, s.Item.Action) }

// Edits reports whether it exists before and after applying.
func (s *Subject) Edits() bool { return s.Is(drift.Update, drift.Replace) }

// Recreates reports whether applying brings back what was deleted outside.
func (s *Subject) Recreates() bool { return s.Is(drift.Create) && s.Item.Cause == drift.Outside }

// Changes reports whether any difference passes the test.
func (s *Subject) Changes(test diff.Test) bool { return slices.ContainsFunc(s.Leaves, test) }

// Shown returns what may be shown of the differences that pass the test. The value of a {name, value} pair goes by that name.
func (s *Subject) Shown(test diff.Test) []drift.Change {
	var changes []drift.Change
	for i, leaf := range s.Leaves {
		if test(leaf) {
			change := s.Item.Changes[i]
			if catalog.IsPairsValue(leaf) && s.MayShow != nil && s.MayShow(catalog.NameBeside(leaf)) {
				change.Path = catalog.NameBeside(leaf)
			}
			changes = append(changes, change)
		}
	}
	return changes
}

// Paths names the attributes whose differences pass the test.
func (s *Subject) Paths(test diff.Test) prose.Text {
	const mostCounted, mostNamed = 100, 3
	var names []string
	for _, change := range s.Shown(test) {
		if name := change.ShortPath(); !slices.Contains(names, name) && len(names) < mostCounted {
			names = append(names, name)
		}
	}
	return prose.QuoteList(names, mostNamed)
}

// Quote lists those of the raw values that may be shown, and counts the rest. It returns "" when none may.
func (s *Subject) Quote(values ...string) prose.Text {
	const mostNamed, mostTried = 3, 20
	var shown []string
	for _, value := range values[:min(len(values), mostTried)] {
		if value != "" && len(shown) < mostNamed && s.MayShow(value) {
			shown = append(shown, prose.ClipName(value))
		}
	}
	if len(shown) == 0 {
		return ""
	}
	return prose.QuoteSome(shown, mostNamed, len(values))
}
