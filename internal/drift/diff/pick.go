package diff

import "slices"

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
