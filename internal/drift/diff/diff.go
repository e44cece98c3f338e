// Package diff compares two JSON-shaped values structurally.
//
// Values are what encoding/json produces with UseNumber, so numbers stay
// exact. Null, "" and empty collections are equal. Strings that hold JSON or
// YAML are compared as documents. The comparison stops at a sensitive value,
// because the keys inside it are secret too, and never reports an unknown
// value as removed.
//
// A Leaf holds raw values. It must pass through package redact before anything shows it.
package diff

import (
	"slices"

	"driftbot/internal/drift"
)

// Input is two values and their masks. A mask mirrors a value's shape, with true where it applies.
type Input struct {
	Before, After any
	Sensitive     any // what is marked on either side
	Unknown       any // what After does not know yet
	// ExactText compares strings as text even when they hold a document.
	ExactText bool
	// Blocks counts an empty map in a list, which is how a plan writes `allow {}`.
	Blocks bool
}

// Leaf is one difference, as deep as the values allow.
type Leaf struct {
	Path          Path
	Kind          drift.ChangeKind
	Before, After any
	Sensitive     bool
	// Within holds the nearest map around the value on each side. Its other keys
	// can make the value a secret, as in {name: PASSWORD, value: ...}.
	Within   [2]map[string]any
	around   *enclosure
	reversed bool
	hunks    string
	// document has both texts of the outermost string that the value lies in.
	document [2]string

	// The engine fills these in.
	Cause             drift.Cause
	ForcesReplacement bool
	// By names the clients that made an outside change, where that is known.
	By []string
}

// Compare lists the differences in the order of their paths.
func Compare(in Input) []Leaf {
	c := comparison{exactText: in.ExactText, blocks: in.Blocks}
	c.compare(position{before: in.Before, after: in.After, sensitive: in.Sensitive, unknown: in.Unknown})
	return c.leaves
}

type comparison struct {
	exactText, blocks bool
	leaves            []Leaf
}

// position is one place in both values and both masks.
type position struct {
	path               Path
	before, after      any
	sensitive, unknown any
	around             *enclosure
}

func (c *comparison) add(at position, kind drift.ChangeKind) {
	leaf := Leaf{Path: at.path, Kind: kind, Before: at.before, After: at.after, Sensitive: Marked(at.sensitive), around: at.around}
	if at.around != nil {
		leaf.Within = at.around.Sides
	}
	c.leaves = append(c.leaves, leaf)
}

func (c *comparison) compare(at position) {
	pending := Marked(at.unknown)
	switch {
	case !pending && equal(at.before, at.after):
	case at.unknown == true, at.sensitive == true && pending:
		c.add(at, drift.Computed)
	case !pending && isEmpty(at.before, c.blocks) && isEmpty(at.after, c.blocks):
	case at.sensitive == true:
		if c.canonical(at.before) != c.canonical(at.after) {
			c.add(at, kindOf(at))
		}
	case both[map[string]any](at):
		c.compareMaps(at)
	case both[[]any](at):
		c.compareLists(at)
	case !c.compareDocuments(at):
		c.add(at, kindOf(at))
	}
}

func (c *comparison) canonical(value any) string {
	return string(appendCanonical(nil, value, c.blocks))
}

// both reports whether each side is a T or is missing.
func both[T any](at position) bool {
	_, before := at.before.(T)
	_, after := at.after.(T)
	return (before || at.before == nil) && (after || at.after == nil)
}

func kindOf(at position) drift.ChangeKind {
	switch {
	case IsEmpty(at.before):
		return drift.Added
	case IsEmpty(at.after):
		return drift.Removed
	}
	return drift.Modified
}

func (c *comparison) compareMaps(at position) {
	before, _ := at.before.(map[string]any)
	after, _ := at.after.(map[string]any)
	unknown, _ := at.unknown.(map[string]any)
	var keys []string
	for _, side := range []map[string]any{before, after, unknown} {
		for key := range side {
			if Marked(unknown[key]) || !equal(before[key], after[key]) {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	around := &enclosure{Block: Block{Path: at.path, Sides: [2]map[string]any{before, after}, sensitive: at.sensitive}, outer: at.around}
	for _, key := range slices.Compact(keys) {
		c.compare(position{
			path: at.path.With(Key(key)), before: before[key], after: after[key],
			sensitive: Child(at.sensitive, Key(key)), unknown: unknown[key], around: around,
		})
	}
}

// compareDocuments reports whether both sides were documents, or one was and the other is missing.
func (c *comparison) compareDocuments(at position) bool {
	if c.exactText || !both[string](at) || Marked(at.sensitive) {
		return false
	}
	inner := position{path: at.path, around: at.around}
	var beforeOK, afterOK bool
	inner.before, beforeOK = Document(Text(at.before))
	inner.after, afterOK = Document(Text(at.after))
	if !beforeOK && !IsEmpty(at.before) || !afterOK && !IsEmpty(at.after) {
		return false
	}
	found := len(c.leaves)
	c.compare(inner)
	for i := range c.leaves[found:] {
		c.leaves[found+i].document = [2]string{Text(at.before), Text(at.after)}
	}
	if len(c.leaves) > found {
		return true
	}
	if !equal(inner.before, inner.after) {
		return false // an empty value came or went, which in a document can matter
	}
	c.add(at, drift.Reformatted)
	return true
}
