package drift

import (
	"cmp"
	"slices"

	"github.com/elliotchance/pie/v2"
)

// groupFrom is the fewest instances that are folded into one row. Two read better by their own names.
const groupFrom = 3

// Group is one or more items that read the same: instances of one declaration with the same change.
type Group struct {
	Key   string
	Items []Item
}

// Address names the group: its only item, or the family of all of them.
func (g Group) Address() string {
	if len(g.Items) == 1 {
		return g.Items[0].Address
	}
	return g.Items[0].Family
}

// GroupKey is equal for items that may share a row.
func (i Item) GroupKey() string {
	parts := []string{cmp.Or(i.Family, i.Address), i.changeHash(), string(i.Cause), string(i.Risk), string(i.Detail), i.HostsHash()}
	for _, note := range i.Notes {
		parts = append(parts, note.Rule, string(note.Text))
	}
	return Hash(parts...)
}

// CauseKey is equal for updates of different things that have one cause: the same change, or one setting of the code. It may be "".
func (i Item) CauseKey() string {
	isComputed := func(c Change) bool { return c.Kind == Computed }
	origin := i.changeHash()
	switch {
	case i.Action != Update || len(i.Changes) == 0:
		return ""
	case i.Cause == Code && pie.All(i.Changes, isComputed): // it only follows other changes
		origin = string(Computed)
	case i.Cause == Code && i.Source.Setting != "":
		origin = i.Source.Setting
	case slices.ContainsFunc(i.Changes, Change.IsHidden): // they may only look the same
		return ""
	}
	return Hash(origin, string(i.Cause), string(i.Risk), i.HostsHash())
}

// Groups folds the items into rows, in the order in which each row first appears. A row may share its items with the argument.
func Groups(items []Item) []Group {
	var keys []string
	members := map[string][]int{}
	for at := range items {
		key := items[at].GroupKey()
		if members[key] == nil {
			keys = append(keys, key)
		}
		members[key] = append(members[key], at)
	}
	groups := make([]Group, 0, len(keys))
	for _, key := range keys {
		alike := itemsAt(items, members[key])
		if len(alike) >= groupFrom && alike[0].Family != "" {
			groups = append(groups, Group{Key: key, Items: alike})
			continue
		}
		for n, item := range alike {
			groups = append(groups, Group{Key: item.Fingerprint(), Items: alike[n : n+1]})
		}
	}
	return groups
}

// itemsAt copies nothing for neighbours, which the items of a row mostly are. Items are large.
func itemsAt(items []Item, places []int) []Item {
	first := places[0]
	end := places[len(places)-1] + 1
	if end-first == len(places) {
		return items[first:end:end]
	}
	return pie.Map(places, func(at int) Item { return items[at] })
}
