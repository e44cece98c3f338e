package diff

import (
	"slices"

	"driftbot/internal/drift"
)

// A Block is a map that lies around a difference, on each side.
type Block struct {
	Path      Path
	Sides     [2]map[string]any
	sensitive any
}

// An enclosure is a block, and the blocks around that.
type enclosure struct {
	Block
	outer *enclosure
}

// Enclosing returns the nearest block around the value that passes the test.
func (l Leaf) Enclosing(test func(Block) bool) (Block, bool) {
	for e := l.around; e != nil; e = e.outer {
		block := e.Block
		if l.reversed {
			slices.Reverse(block.Sides[:])
		}
		if test(block) {
			return block, true
		}
	}
	return Block{}, false
}

// Nearest returns both sides of the nearest map around the value that has the key on either side.
func (l Leaf) Nearest(key string) (sides [2]map[string]any, found bool) {
	block, found := l.Enclosing(func(b Block) bool { return b.Sides[Was][key] != nil || b.Sides[WillBe][key] != nil })
	return block.Sides, found
}

// Kind says whether the block as a whole comes, goes or stays.
func (b Block) Kind() drift.ChangeKind {
	switch {
	case b.Sides[Was] == nil:
		return drift.Added
	case b.Sides[WillBe] == nil:
		return drift.Removed
	}
	return drift.Modified
}

// Settings lists each value on one side, with its whole path and its marks.
func (b Block) Settings(side Side) []Leaf {
	c := comparison{}
	c.compare(position{path: b.Path, after: b.Sides[side], sensitive: b.sensitive})
	return c.leaves
}

// Setting returns one value of the block as it will be, with its whole path and its mark.
func (b Block) Setting(key string) Leaf {
	isMarked := b.sensitive == true || Marked(Child(b.sensitive, Key(key)))
	return Leaf{Path: b.Path.With(Key(key)), Kind: drift.Added, After: b.Sides[WillBe][key], Sensitive: isMarked, Within: b.Sides}
}

// Reversed returns the difference that would undo this one.
func (l Leaf) Reversed() Leaf {
	l.Before, l.After = l.After, l.Before
	slices.Reverse(l.Within[:])
	l.reversed = !l.reversed
	switch l.Kind {
	case drift.Added:
		l.Kind = drift.Removed
	case drift.Removed:
		l.Kind = drift.Added
	default:
	}
	return l
}
