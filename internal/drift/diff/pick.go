package diff

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
)

// A Test picks out some differences.
type Test func(Leaf) bool

// Named picks out the attributes with one of these names.
func Named(names ...string) Test {
	return func(leaf Leaf) bool { return slices.Contains(names, leaf.Path.Name()) }
}

// Under picks out what has one of these names anywhere in its path.
func Under(names ...string) Test {
	return func(leaf Leaf) bool { return leaf.Path.Has(names...) }
}

// FromOutside picks out what someone changed on the real thing.
func FromOutside(leaf Leaf) bool { return leaf.Cause.FromOutside() }

// A Side is one end of a difference, and indexes a leaf's Within.
type Side int

// The sides.
const (
	Was Side = iota
	WillBe
)

// Of returns the value for this side.
func (s Side) Of(before, after any) any {
	if s == Was {
		return before
	}
	return after
}

// Scalars lists every scalar in a value, as text.
func Scalars(value any) []string {
	var texts []string
	Walk(value, func(_ Path, scalar any) { texts = append(texts, Text(scalar)) })
	return texts
}

// Texts lists the scalars in the values that are not empty.
func Texts(values ...any) []string {
	return slices.DeleteFunc(Scalars(values), func(text string) bool { return text == "" })
}

// TextsAt is Texts for what a map holds under these keys.
func TextsAt(fields map[string]any, keys ...string) []string {
	return Texts(pie.Map(keys, func(key string) any { return fields[key] })...)
}

// Maps lists the maps in a list, or the one map that stands in place of a list.
func Maps(value any) []map[string]any {
	elements, isList := value.([]any)
	if !isList {
		elements = []any{value}
	}
	var found []map[string]any
	for _, element := range elements {
		if fields, isMap := element.(map[string]any); isMap {
			found = append(found, fields)
		}
	}
	return found
}

// Beside returns the first text that the block around the difference has under one of the keys, as it will be or else as it was.
func (l Leaf) Beside(keys ...string) string {
	for _, block := range slices.Backward(l.Within[:]) {
		for _, key := range keys {
			if text := Text(block[key]); text != "" {
				return text
			}
		}
	}
	return ""
}

// ComesWithItsBlock finds a false or a 0 in a block that is added or removed, which nobody chose.
func (l Leaf) ComesWithItsBlock() bool {
	isWhole := l.Within[Was] == nil || l.Within[WillBe] == nil
	if !isWhole || l.Kind == drift.Computed || !IsZero(l.Before) || !IsZero(l.After) {
		return false
	}
	for _, block := range l.Within {
		for _, value := range block {
			if !IsZero(value) {
				return true
			}
		}
	}
	return false
}
