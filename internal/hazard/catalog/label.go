package catalog

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// This file tells the names and tags that only people read from those by which something is found, selected or granted.

// readLabel makes a name or a tag cosmetic where there is evidence for that, and leaves it unclear elsewhere.
func (t *Type) readLabel(leaf diff.Leaf, meaning Meaning) Reading {
	if meaning == Name && t.isTitle(leaf) || meaning == Tag && t.isPlainTag(leaf) {
		return Reading{Cosmetic, Sideways}
	}
	return Reading{meaning, Unclear}
}

// isTitle picks out the name of what only watches, and one with a space in it, which an identifier seldom may have.
// A group's name goes into tokens, however it is spelt.
func (t *Type) isTitle(leaf diff.Leaf) bool {
	if t.Class == Access && strings.HasSuffix(t.Name, "_group") {
		return false
	}
	return t.onlyWatches() || strings.Contains(diff.Text(leaf.Before), " ") || strings.Contains(diff.Text(leaf.After), " ")
}

func (t *Type) onlyWatches() bool { return t.Guards == Alerting || t.Guards == Logging }

func (t *Type) isPlainTag(leaf diff.Leaf) bool {
	if leaf.Kind == drift.Computed && len(leaf.Path) == 1 { // the provider fills in tags_all and its like from the others
		return leaf.Path.Name() != "tags" && leaf.Path.Name() != "labels"
	}
	if isElement(leaf) || len(leaf.Path) == 1 {
		return t.isPlainElement(leaf, leaf.Before) && t.isPlainElement(leaf, leaf.After)
	}
	key := leaf.Path.Name()
	if len(leaf.Path) > 2 && leaf.Path[len(leaf.Path)-2].IsIndex { // a block, as in tag { key = …, value = … }
		key = cmp.Or(leaf.Beside("key", "name", "label"), key)
	}
	return t.IsPlainKey(key, leaf)
}

// isPlainElement reads team:web as a key and its value. A bare word in a list often picks a firewall's rules, a runner's jobs or a right.
func (t *Type) isPlainElement(leaf diff.Leaf, element any) bool {
	key, value, isPair := strings.Cut(strings.Replace(diff.Text(element), "=", ":", 1), ":")
	if !isPair {
		return element == nil || t.onlyWatches()
	}
	leaf.Before = value
	leaf.After = value
	return t.IsPlainKey(key, leaf)
}

// IsPlainKey reports whether a tag with this key is one for people. A switch is there for a program to read.
func (t *Type) IsPlainKey(key string, leaf diff.Leaf) bool {
	switch useOf(key) {
	case forBookkeeping:
		return true
	case forPrograms:
		return false
	case forGrouping:
		if leaf.Kind == drift.Modified {
			return false
		}
	case forAnything:
	}
	return !t.Has(Selected) && !isSwitchWord(leaf.Before) && !isSwitchWord(leaf.After)
}

func isSwitchWord(value any) bool {
	return slices.Contains([]string{"true", "false", "yes", "no", "on", "off", "enabled", "disabled"}, strings.ToLower(diff.Text(value)))
}

// A use is what the words of a tag's key say that it is for.
type use int

const (
	forAnything use = iota
	forBookkeeping
	forGrouping
	forPrograms
)

var uses sync.Map // key → use

func useOf(key string) use {
	known, found := uses.Load(key)
	if found {
		return known.(use)
	}
	grammar := &common().Grammar
	name := wordsOf(key)
	read := forAnything
	switch {
	case name.has(grammar.ActingTags):
		read = forPrograms
	case name.has(grammar.BookkeepingTags):
		read = forBookkeeping
	case strings.Contains(key, "/"): // a controller's own prefix
		read = forPrograms
	case name.has(grammar.GroupingTags):
		read = forGrouping
	}
	uses.Store(key, read)
	return read
}
