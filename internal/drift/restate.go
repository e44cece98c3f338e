package drift

import (
	"regexp"
	"slices"
	"strings"
)

// Restates reports whether the item may be the old one's change, shown by a driftbot that hides more or fewer values.
// It must touch no other attribute, and contradict no value that was shown.
func (i Item) Restates(old Item) bool {
	if old.Keyed.Contradicts(i.Keyed) {
		return false
	}
	if i.Fingerprint() == old.Fingerprint() {
		return true
	}
	if i.kind() != old.kind() || i.PreviousAddress != old.PreviousAddress {
		return false
	}
	was := byAttribute(old.Changes)
	partial := old.Action == Create || old.ChangeCount() > len(old.Changes)
	for attribute, changes := range byAttribute(i.Changes) {
		if len(was[attribute]) == 0 && !partial || !agree(changes, was[attribute], partial) {
			return false
		}
	}
	return true
}

func byAttribute(changes []Change) map[string][]Change {
	groups := map[string][]Change{}
	for _, c := range changes {
		groups[c.Attribute()] = append(groups[c.Attribute()], c)
	}
	return groups
}

// agree compares the changes under one attribute: by path where both have it, and otherwise by the networks that they name.
func agree(changes, old []Change, partial bool) bool {
	if !partial && len(changes) > len(old) && !slices.ContainsFunc(old, Change.IsHidden) && !spellsOut(changes, old) {
		return false
	}
	var compared []Change
	for _, c := range changes {
		at := slices.IndexFunc(old, func(was Change) bool { return was.Path == c.Path && was.Kind == c.Kind })
		switch {
		case at < 0:
		case c.IsHidden() != old[at].IsHidden(): // one shows what the other does not
			continue
		case differ(c.Before, old[at].Before), differ(c.After, old[at].After), differ(c.Diff, old[at].Diff):
			return false
		case old[at].IsHidden():
			continue
		}
		compared = append(compared, c)
	}
	shown := networksIn(old)
	return partial || len(shown) == 0 || len(Without(networksIn(compared), shown)) == 0
}

// spellsOut reports whether the changes are only more settings of the new rules that the old ones showed a part of.
func spellsOut(changes, old []Change) bool {
	return !slices.ContainsFunc(changes, func(c Change) bool {
		isOfEntry := func(was Change) bool { return strings.HasPrefix(was.Path, c.Entry.Path+".") && was.Entry.Path == "" }
		return c.Entry.Kind != Added || !slices.ContainsFunc(old, isOfEntry)
	})
}

func differ(a, b string) bool { return a != "" && b != "" && a != b }

var network = regexp.MustCompile(`[0-9a-f.:]*[.:][0-9a-f.:]*/\d{1,3}`)

func networksIn(changes []Change) []string {
	var networks []string
	for _, c := range changes {
		networks = append(networks, network.FindAllString(c.Before+" "+c.After, -1)...)
	}
	return networks
}
