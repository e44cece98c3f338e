package diff

import (
	"cmp"
	"slices"

	"driftbot/internal/drift"
)

// compareLists pairs equal elements first, so that one insertion is one change
// and not a change to everything after it. What is left is paired by likeness.
func (c *comparison) compareLists(at position) {
	before, _ := at.before.([]any)
	after, _ := at.after.([]any)
	if len(before) <= 1 && len(after) <= 1 {
		c.compareElements(at, 0, 0)
		return
	}

	same, removed, added := c.pairEqual(before, after, at.unknown)
	if len(added)+len(removed) == 0 && !slices.IsSortedFunc(same, func(a, b Pair) int { return a.Before - b.Before }) {
		c.add(at, drift.Reordered)
	}
	for _, pair := range pairUp(before, after, removed, added) {
		c.compareElements(at, pair.Before, pair.After)
	}
}

// missing is the index of an element that one side does not have.
const missing = -1

// A Pair is one element, by its index in each of two lists. An index is negative where that list lacks it.
type Pair struct{ Before, After int }

// Pairs lines up two lists as Compare does, in the order of the second. What only the first has comes last.
func Pairs(before, after []any) []Pair {
	if len(before) == 1 && len(after) == 1 {
		return []Pair{{}}
	}
	c := comparison{blocks: true}
	same, removed, added := c.pairEqual(before, after, nil)
	pairs := slices.Concat(same, pairUp(before, after, removed, added))
	inSecond := pairs[:len(after)]
	slices.SortFunc(inSecond, func(a, b Pair) int { return a.After - b.After })
	return pairs
}

// pairEqual pairs the elements that are equal and known, and lists those that are left on each side.
func (c *comparison) pairEqual(before, after []any, unknown any) (same []Pair, removed, added []int) {
	unpaired := map[string][]int{}
	for i, element := range before {
		key := c.canonical(element)
		unpaired[key] = append(unpaired[key], i)
	}
	for j, element := range after {
		key := c.canonical(element)
		if len(unpaired[key]) == 0 || Marked(Child(unknown, Index(j))) {
			added = append(added, j)
			continue
		}
		same = append(same, Pair{unpaired[key][0], j})
		unpaired[key] = unpaired[key][1:]
	}
	for _, indexes := range unpaired {
		removed = append(removed, indexes...)
	}
	slices.Sort(removed)
	return same, removed, added
}

// pairUp lists each added element with the removed one that it was, if any, and then
// the rest of the removed. Elements with different names are never a pair.
func pairUp(before, after []any, removed, added []int) []Pair {
	// Each is weighed against this many near its own place, which keeps a huge list from costing its square.
	const reach = 25
	type pair struct{ i, j, likeness int }
	var pairs []pair
	named := map[string]int{}
	for _, i := range slices.Backward(removed) {
		named[nameOf(before[i])] = i
	}
	for n, j := range added {
		name := nameOf(after[j])
		candidates := removed[min(max(0, n-reach), len(removed)):min(n+reach, len(removed))]
		if i, found := named[name]; found && name != "" {
			candidates = append(slices.Clip(candidates), i)
		}
		for _, i := range candidates {
			if other := nameOf(before[i]); other == name || other == "" || name == "" {
				pairs = append(pairs, pair{i, j, likeness(before[i], after[j])})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Or(b.likeness-a.likeness, a.j-b.j, a.i-b.i) })
	partners, taken := map[int]int{}, map[int]bool{}
	for _, p := range pairs {
		if _, paired := partners[p.j]; !paired && !taken[p.i] {
			partners[p.j], taken[p.i] = p.i, true
		}
	}
	var lined []Pair
	for _, j := range added {
		i, has := partners[j]
		if !has {
			i = missing
		}
		lined = append(lined, Pair{i, j})
	}
	for _, i := range removed {
		if !taken[i] {
			lined = append(lined, Pair{i, missing})
		}
	}
	return lined
}

// likeness counts the settings that two blocks share.
func likeness(a, b any) int {
	x, _ := a.(map[string]any)
	y, _ := b.(map[string]any)
	shared := 0
	for key, value := range x {
		if equal(value, y[key]) && !IsEmpty(value) {
			shared++
		}
	}
	return shared
}

func nameOf(element any) string {
	for _, key := range []string{"name", "key", "Sid"} {
		if name := Text(Get(element, key)); name != "" {
			return name
		}
	}
	return ""
}

func (c *comparison) compareElements(at position, i, j int) {
	from, to := Index(i), Index(j)
	shown := to
	if j == missing {
		shown = from
	}
	element := position{
		path: at.path.With(shown), before: Child(at.before, from), after: Child(at.after, to),
		sensitive: Union(Child(at.sensitive, from), Child(at.sensitive, to)), unknown: Child(at.unknown, to),
		around: at.around,
	}
	found := len(c.leaves)
	c.compare(element)
	switch {
	case !c.blocks || len(c.leaves) > found:
	case element.before == nil && isMap(element.after):
		c.add(element, drift.Added)
	case element.after == nil && isMap(element.before):
		c.add(element, drift.Removed)
	}
}
