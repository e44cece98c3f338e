package record

import (
	"cmp"
	"slices"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
)

// Hold is a snooze, which ends at Until, or an ignore. Either covers one change, on the hosts that had it.
type Hold struct {
	Address string `json:"address,omitempty"`
	ID      string `json:"id,omitempty"`
	// Fingerprint, Digest and Keyed are the item's. They are empty while it has changes besides Attributes.
	Fingerprint string      `json:"fingerprint,omitempty"`
	Digest      string      `json:"digest,omitempty"`
	Keyed       drift.Keyed `json:"keyed,omitempty"`
	Risk        drift.Risk  `json:"risk,omitempty"`
	// Attributes, if set, are the only changes that it covers.
	Attributes []Attribute `json:"attributes,omitempty"`
	// HostsHash stands for Hosts when they are many.
	Hosts     []string `json:"hosts,omitempty"`
	HostsHash string   `json:"hosts_hash,omitempty"`

	Until  time.Time `json:"until,omitzero"`
	By     string    `json:"by"`
	Reason string    `json:"reason,omitempty"`
}

// Attribute is one change of an item.
type Attribute struct {
	Path  string      `json:"path"`
	Seal  string      `json:"seal"`
	Keyed drift.Keyed `json:"keyed,omitempty"`
}

// AttributeOf returns what a hold remembers of a change.
func AttributeOf(change drift.Change) Attribute {
	return Attribute{Path: change.Path, Seal: change.Seal(), Keyed: change.Keyed}
}

func (a Attribute) covers(change drift.Change) bool {
	return a.Path == change.Path && a.Seal == change.Seal() && !a.Keyed.Contradicts(change.Keyed)
}

// mostHeldHosts is how many hosts a hold names, unless its author did.
const mostHeldHosts = 20

// IsIgnore tells an ignore from a snooze.
func (h Hold) IsIgnore() bool { return h.Until.IsZero() }

// For returns the hold as it covers the item on all its hosts.
func (h Hold) For(item drift.Item) Hold {
	h.Address = item.Address
	h.ID = item.ID()
	h.Risk = item.Risk
	h.Hosts = item.Hosts
	h.HostsHash = ""
	if item.HostCount() > mostHeldHosts || !item.NamesAllHosts() {
		h.Hosts = nil
		h.HostsHash = item.HostsHash()
	}
	return h.Pinned(item)
}

// Pinned returns the hold with the item's fingerprint, or with none if the item has a change besides the hold's attributes.
func (h Hold) Pinned(item drift.Item) Hold {
	h.Fingerprint = item.Fingerprint()
	h.Digest = item.Digest
	h.Keyed = cmp.Or(item.Keyed, h.Keyed) // a scan with no key takes nothing away
	h.Attributes = slices.Clone(h.Attributes)
	for at, attribute := range h.Attributes {
		if found := slices.IndexFunc(item.Changes, attribute.covers); found >= 0 {
			h.Attributes[at].Keyed = attribute.Keyed.Renewed(item.Changes[found].Keyed)
		}
	}
	uncovered := item.ChangeCount() > len(item.Changes) || !pie.All(item.Changes, h.Has)
	if len(h.Attributes) > 0 && uncovered {
		h.Fingerprint = ""
		h.Digest = ""
		h.Keyed = ""
	}
	return h
}

// Has reports whether the change is among the hold's attributes.
func (h Hold) Has(change drift.Change) bool {
	return slices.ContainsFunc(h.Attributes, func(attribute Attribute) bool { return attribute.covers(change) })
}

// IsAbout reports whether the hold was given for this item, whatever its change is now.
func (h Hold) IsAbout(item drift.Item) bool { return h.Address == item.Address && h.ID == item.ID() }

// Fits reports whether the item's whole change is the one that is held, on whichever hosts.
func (h Hold) Fits(item drift.Item) bool {
	if !h.IsAbout(item) || item.Risk.Rank() > h.Risk.Rank() {
		return false
	}
	return h.Fingerprint == item.Fingerprint() && drift.SameDigest(h.Digest, item.Digest) && !h.Keyed.Contradicts(item.Keyed)
}

// Touches reports whether the hold covers the item, or a part of it.
func (h Hold) Touches(item drift.Item) bool {
	if !h.IsAbout(item) || !h.Fits(item) && !slices.ContainsFunc(item.Changes, h.Has) {
		return false
	}
	return len(h.leaves(item, item.Places())) < len(item.Places())
}

// leaves returns those of the item's places that are not the hold's.
func (h Hold) leaves(item drift.Item, places []string) []string {
	switch {
	case len(h.Hosts) > 0 && item.NamesAllHosts():
		return drift.Without(places, h.Hosts)
	case len(h.Hosts) == 0 && h.HostsHash == item.HostsHash():
		return nil
	}
	return places
}

// HoldOn returns a hold, if holds cover the whole item on all its hosts. A snooze goes before an ignore.
func (r Record) HoldOn(item drift.Item) *Hold {
	var found *Hold
	open := item.Places()
	for at := range r.Holds {
		hold := &r.Holds[at]
		if hold.Address != item.Address || !hold.Fits(item) || !hold.Touches(item) {
			continue
		}
		open = hold.leaves(item, open)
		if found == nil || !hold.IsIgnore() {
			found = hold
		}
	}
	if len(open) > 0 {
		return nil
	}
	return found
}

// IsHeld reports whether the whole item is snoozed or ignored.
func (r Record) IsHeld(item drift.Item) bool { return r.HoldOn(item) != nil }

// Active lists the findings that are neither snoozed nor ignored as a whole.
func (r Record) Active() []drift.Item {
	if len(r.Holds) == 0 {
		return r.Report.Items
	}
	return slices.DeleteFunc(slices.Clone(r.Report.Items), r.IsHeld)
}

// Held lists the other findings.
func (r Record) Held() []drift.Item { return pie.Filter(r.Report.Items, r.IsHeld) }

// HoldsInForce lists the holds that cover one of the findings, or a part of one.
func (r Record) HoldsInForce() []Hold {
	var holds []Hold
	listed := map[int]bool{}
	for _, item := range r.Report.Items {
		for at := range r.Holds {
			if hold := &r.Holds[at]; hold.Address == item.Address && !listed[at] && hold.Touches(item) {
				listed[at] = true
				holds = append(holds, *hold)
			}
		}
	}
	return holds
}
