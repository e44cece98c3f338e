package catalog

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"driftbot/internal/drift/diff"
)

// A Type is all that is known of one resource type.
type Type struct {
	Name  string
	Class Class
	// Guards is the protection that a type of the class Guard gives.
	Guards Meaning

	traits []Trait
	// hasEntries means that its provider has a folder.
	hasEntries bool
	// about has the class of each word in its name. A bucket's policy is about data too.
	about []Class
	// settings come in tiers, the narrowest first: for this type, for its provider, and for any.
	settings [][]*Setting
	// byKey has the entries for keys of free-form maps.
	byKey    map[string][]match
	variants []*TypeEntry
	starts   []*Start
	matches  sync.Map // dotted path → []match
}

var types sync.Map // name → *Type

// TypeOf returns what is known of a type, whose provider is its first word. It is never nil.
func TypeOf(name string) *Type {
	known, found := types.Load(name)
	if !found {
		known, _ = types.LoadOrStore(name, newType(name))
	}
	return known.(*Type)
}

// NameFor returns the name under which a resource of this type with these values is known.
func (t *Type) NameFor(values ...any) string {
	for _, variant := range t.variants {
		if slices.ContainsFunc(values, func(side any) bool { return variant.Is.matches(diff.Text(diff.Get(side, variant.When))) }) {
			return variant.As
		}
	}
	return t.Name
}

// Has reports whether the type has the trait.
func (t *Type) Has(trait Trait) bool { return slices.Contains(t.traits, trait) }

// IsAbout reports whether the type is of the class, or is a part or a setting of something that is.
func (t *Type) IsAbout(class Class) bool { return t.Class == class || slices.Contains(t.about, class) }

// Governs reports whether a change to it may matter to identity, policy, protection, traffic or data. One of no class may.
func (t *Type) Governs() bool {
	if t.Class == Configures {
		return slices.ContainsFunc([]Class{HoldsData, CarriesTraffic, Guard, Access}, t.IsAbout)
	}
	return t.Class != Presents && t.Class != Inert
}

func newType(name string) *Type {
	provider, rest, _ := strings.Cut(name, "_")
	t := &Type{Name: name, byKey: map[string][]match{}, hasEntries: providers[provider] != nil}
	var byName, byPattern, byWords []*TypeEntry
	for _, source := range sources(provider) {
		for i := range source.Types {
			switch entry := &source.Types[i]; {
			case len(entry.Words) > 0:
				byWords = append(byWords, entry)
			case entry.As != "":
				if entry.Type.matches(name) {
					t.variants = append(t.variants, entry)
				}
			case slices.Contains(entry.Type, name):
				byName = append(byName, entry)
			case entry.Type.matches(name) && (source != common() || len(byName) == 0 || entry.Class == ""): // a provider knows its own types best
				byPattern = append(byPattern, entry)
			}
		}
		t.addSettings(source.Settings)
		for i := range source.Starts {
			if start := &source.Starts[i]; len(start.Type) == 0 || start.Type.matches(name) {
				t.starts = append(t.starts, start)
			}
		}
	}
	for _, entry := range slices.Concat(byName, byPattern) {
		t.take(entry)
	}
	t.readWords(wordsOf(rest), byWords)
	if t.Class == Guard {
		t.Guards = cmp.Or(t.Guards, Restriction)
	}
	return t
}

func (t *Type) addSettings(settings []Setting) {
	var forType, forAll []*Setting
	for i := range settings {
		switch setting := &settings[i]; {
		case len(setting.Type) == 0:
			forAll = append(forAll, setting)
		case setting.Type.matches(t.Name):
			forType = append(forType, setting)
		}
	}
	t.settings = append(t.settings, forType, forAll)
	for _, setting := range slices.Concat(forType, forAll) {
		for _, key := range setting.Key {
			t.byKey[key] = append(t.byKey[key], match{Setting: setting})
		}
	}
}

// take adds an entry's traits. The first entry with a class decides that.
func (t *Type) take(entry *TypeEntry) {
	t.traits = append(t.traits, entry.Traits...)
	if t.Class == "" {
		t.Class = entry.Class
		t.Guards = entry.Guards
	}
}

// readWords goes through the name from its end, where English puts the thing itself.
func (t *Type) readWords(name words, entries []*TypeEntry) {
	if last := len(name) - 1; last > 0 && name[last][0] == 'v' && strings.IndexAny(name[last], "123456789") == 1 {
		name = name[:last]
	}
	var found []*TypeEntry
	endsInOne := false
	for end := len(name); end > 0; {
		entry, start := longestEnding(name[:end], entries)
		if entry != nil {
			endsInOne = endsInOne || end == len(name)
			found = append(found, entry)
			t.about = append(t.about, entry.Class)
		}
		end = min(start, end-1)
	}
	if t.Class != "" || len(found) == 0 {
		return
	}
	head := found[0]
	switch {
	case head.Class == Configures && len(found) > 1 && (found[1].Class == Guard || found[1].Class == Access): // a logging configuration is the guard
		t.take(found[1])
	case endsInOne, head.Guards == Alerting, head.Guards == Logging, head.Class == Access && t.Has(StartsEmpty):
		t.take(head)
	case head.Class == Guard, head.Class == Access: // an unknown part of one, such as a group's owner, may give a right or make an exception
		t.take(head)
		t.traits = append(t.traits, Overrides)
	case head.Class == CarriesTraffic: // an unknown part of a gateway or a network, which may change what goes through that
		t.Class = head.Class
		t.traits = append(t.traits, Overrides)
	}
	for _, entry := range found { // an exclusion from logging is about logging
		if t.Class == Guard {
			t.Guards = cmp.Or(t.Guards, entry.Guards)
		}
	}
}

func longestEnding(name words, entries []*TypeEntry) (longest *TypeEntry, start int) {
	start = len(name)
	for _, entry := range entries {
		if at, found := name.ending(entry.Words); found && at.start < start {
			longest = entry
			start = at.start
		}
	}
	return longest, start
}
