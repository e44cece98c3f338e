package drift

import (
	"slices"

	"github.com/elliotchance/pie/v2"
)

// This file is about what becomes of an outside change. A clean plan does not say whether it was undone or adopted.

// Followed is an outside change that an issue shows, and that a scan is to look for.
type Followed struct {
	// Finding is the item's fingerprint.
	Finding string `json:"finding"`
	Address string `json:"address"`
	// Deleted means that the resource was, and Abridged that the issue has only some of the Changes.
	Deleted  bool     `json:"deleted,omitempty"`
	Abridged bool     `json:"abridged,omitempty"`
	Changes  []Change `json:"changes,omitempty"`
}

// A Fate says whether what a finding showed of one attribute is still live. Where a scan cannot tell, it gives none.
type Fate struct {
	Finding string `json:"finding"`
	// Attribute is "" for a resource that was deleted.
	Attribute string `json:"attribute,omitempty"`
	Live      bool   `json:"live"`
}

// ToFollow picks out the outside changes that applying would undo, and that are on no host.
func ToFollow(items []Item) []Followed {
	var all []Followed
	for _, item := range items {
		if !item.Cause.FromOutside() || !item.IsApplied() || len(item.Hosts) > 0 {
			continue
		}
		all = append(all, Followed{
			Finding: item.Fingerprint(), Address: item.Address, Changes: item.ChangesNotFromCode(),
			Deleted: item.Action == Create, Abridged: item.ChangeCount() > len(item.Changes),
		})
	}
	return all
}

// ChangesNotFromCode lists the changes whose live value somebody has, or may have, set outside.
func (i Item) ChangesNotFromCode() []Change {
	if i.Action == Create { // its changes are the code's settings
		return nil
	}
	return pie.Filter(i.Changes, func(c Change) bool {
		if c.Cause.FromOutside() {
			return true
		}
		follows := c.Cause == "" && c.Kind != Computed || c.Cause == i.Cause
		return follows && (i.Cause == Outside || i.Cause == Unknown)
	})
}

// AttributesOf lists the attributes of the changes, each once.
func AttributesOf(changes []Change) []string { return SortedSet(pie.Map(changes, Change.Attribute)) }

// Steps splits the path into its keys and indexes.
func (c Change) Steps() []string { return pathStep.FindAllString(c.Path, -1) }

// FateOf returns what the scan says of a finding's attribute.
func (r Report) FateOf(finding, attribute string) (fate Fate, isKnown bool) {
	at := slices.IndexFunc(r.Fates, func(f Fate) bool { return f.Finding == finding && f.Attribute == attribute })
	if at < 0 {
		return Fate{}, false
	}
	return r.Fates[at], true
}
