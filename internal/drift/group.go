package drift

import "cmp"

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

// Groups folds the items into rows, in the order in which each row first appears.
func Groups(items []Item) []Group {
	var alike []Group
	members := map[string][]int{}
	for at := range items {
		key := items[at].GroupKey()
		if members[key] == nil {
			alike = append(alike, Group{Key: key})
		}
		members[key] = append(members[key], at)
	}
	for i := range alike { // items are large, so each is copied once
		alike[i].Items = make([]Item, len(members[alike[i].Key]))
		for n, at := range members[alike[i].Key] {
			alike[i].Items[n] = items[at]
		}
	}

	groups := make([]Group, 0, len(alike))
	for _, group := range alike {
		if len(group.Items) >= groupFrom && group.Items[0].Family != "" {
			groups = append(groups, group)
			continue
		}
		for n, item := range group.Items {
			groups = append(groups, Group{Key: item.Fingerprint(), Items: group.Items[n : n+1]})
		}
	}
	return groups
}
