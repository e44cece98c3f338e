package record

import (
	"slices"

	"driftbot/internal/drift"
)

// Comparison is how a scan's findings differ from those of a record.
type Comparison struct {
	// Fresh are new, and Spread are known ones with only the hosts that are new to them.
	Fresh, Spread []drift.Item
	// Riskier have a higher risk, and Changed the same or a lower one with another change.
	Riskier, Changed []drift.Item
	// Unnamed counts further new ones, among so many that the record cannot say which they are.
	Unnamed int
	// Gone means that one of the record's findings is no longer among them.
	Gone bool
	// unseen has the fingerprints of all that the record cannot vouch for.
	unseen map[string]bool
}

// Saw reports whether the record had this change, on all of these hosts.
func (c Comparison) Saw(item drift.Item) bool { return !c.unseen[item.Fingerprint()] }

// SawAll reports whether Saw holds for every finding.
func (c Comparison) SawAll() bool { return len(c.unseen) == 0 }

// Compare compares findings with all those that the record remembers.
func (r Record) Compare(findings []drift.Item) Comparison {
	c := Comparison{unseen: map[string]bool{}}
	listed := map[string][]drift.Item{}
	ranks, entries := r.LeftOut.remembered()
	for _, item := range r.Report.Items {
		id := shortID(item)
		listed[id] = append(listed[id], item)
		ranks[id] = max(ranks[id], item.Risk.Rank())
	}

	var counted []drift.Item
	present := map[string]bool{}
	hidesOther := r.LeftOut.hiddenTest(findings)
	for _, item := range findings {
		id := shortID(item)
		rank, known := ranks[id]
		if !known && r.LeftOut.mayCount(item) {
			counted = append(counted, item)
			continue
		}
		if !known {
			c.Fresh = append(c.Fresh, item)
			c.unseen[item.Fingerprint()] = true
			continue
		}
		present[id] = true
		seen := wasShown(item, listed[id]) || entries[changeOf(r.LeftOut.knownEntry(item))] && !hidesOther(item)
		if !seen {
			c.unseen[item.Fingerprint()] = true
		}
		switch hosts := newHosts(item, listed[id]); {
		case item.Risk.Rank() > rank:
			c.Riskier = append(c.Riskier, item)
		case seen:
		case len(hosts) > 0:
			c.Spread = append(c.Spread, item.OnHosts(hosts))
		default:
			c.Changed = append(c.Changed, item)
		}
	}
	c.Gone = len(present) < len(ranks)

	// One checksum cannot say which of these has changed, so after any change none of them counts as seen.
	changed := len(counted) > 0 && !r.LeftOut.countedExactly(counted, findings)
	for _, item := range counted {
		if changed || hidesOther(item) {
			c.unseen[item.Fingerprint()] = true
		}
	}
	if changed && len(counted) >= r.LeftOut.Unknown { // when there are fewer, some may only have gone
		c.Unnamed = max(1, len(counted)-r.LeftOut.Unknown)
	}
	return c
}

// wasShown reports whether these variants of the item have its change on all its hosts.
func wasShown(item drift.Item, variants []drift.Item) bool {
	open := item.Places()
	for _, shown := range variants {
		switch {
		case !shown.SameChange(item):
		case shown.HostsHash() == item.HostsHash():
			return true
		case item.NamesAllHosts():
			open = drift.Without(open, shown.Places())
		}
	}
	return len(open) == 0
}

// newHosts lists those of the item's hosts that had no variant of it. Where names were cut, fewer hosts are taken for no new ones.
func newHosts(item drift.Item, variants []drift.Item) []string {
	if len(variants) == 0 {
		return nil
	}
	hosts := item.Hosts
	for _, shown := range variants {
		if !shown.NamesAllHosts() && (shown.HostsHash() == item.HostsHash() || shown.HostCount() > item.HostCount()) {
			return nil
		}
		hosts = drift.Without(hosts, shown.Hosts)
	}
	return hosts
}

// Unlisted picks out the findings that the record does not list as they are now.
func (r Record) Unlisted(findings []drift.Item) []drift.Item {
	listed := map[string][]drift.Item{}
	for _, item := range r.Report.Items {
		listed[item.Address] = append(listed[item.Address], item)
	}
	return slices.DeleteFunc(slices.Clone(findings), func(item drift.Item) bool { return wasShown(item, listed[item.Address]) })
}
