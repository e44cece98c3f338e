package diff

import (
	"slices"

	"driftbot/internal/drift"
)

// compareLists pairs equal elements first, so that one insertion is one change
// and not a change to everything after it. What is left is paired in order.
func (c *comparison) compareLists(at position) {
	before, _ := at.before.([]any)
	after, _ := at.after.([]any)
	if len(before) <= 1 && len(after) <= 1 {
		c.compareElements(at, 0, 0)
		return
	}

	unpaired := map[string][]int{}
	for i, element := range before {
		key := Canonical(element)
		unpaired[key] = append(unpaired[key], i)
	}
	var added, removed, paired []int
	for j, element := range after {
		key := Canonical(element)
		if len(unpaired[key]) == 0 || Marked(Child(at.unknown, Index(j))) {
			added = append(added, j)
			continue
		}
		paired = append(paired, unpaired[key][0])
		unpaired[key] = unpaired[key][1:]
	}
	for _, indexes := range unpaired {
		removed = append(removed, indexes...)
	}
	slices.Sort(removed)

	if len(added)+len(removed) == 0 && !slices.IsSorted(paired) {
		c.add(at, drift.Reordered)
	}
	for _, j := range added {
		i := missing
		if n := partner(before, removed, after[j]); n != missing {
			i = removed[n]
			removed = slices.Delete(removed, n, n+1)
		}
		c.compareElements(at, i, j)
	}
	for _, i := range removed {
		c.compareElements(at, i, missing)
	}
}

const missing = -1

// partner picks which of the removed elements became this one: the one with its
// name where elements are named, and otherwise the first.
func partner(before []any, removed []int, element any) int {
	// Past this many, searching for names would make a huge list quadratic.
	const searchLimit = 200
	name := nameOf(element)
	return slices.IndexFunc(removed[:min(len(removed), searchLimit)], func(i int) bool {
		other := nameOf(before[i])
		return other == name || other == "" || name == ""
	})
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
	c.compare(position{
		path: at.path.With(shown), before: Child(at.before, from), after: Child(at.after, to),
		sensitive: Union(Child(at.sensitive, from), Child(at.sensitive, to)), unknown: Child(at.unknown, to),
		within: at.within,
	})
}
