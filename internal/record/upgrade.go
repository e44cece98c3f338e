package record

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/redact"
)

// Edition is that of the records which this build writes. In edition 0, the first release's:
//   - a hold names no hosts, and a snooze covers any change of its item;
//   - LeftOut.Known is made from fingerprints alone, and there is no LeftOut.Rest;
//   - a failure's Reason depends on the order of its words, and Announced is not kept.
const Edition = 1

// upgrade gives a record of edition 0 what can be told from the record alone. It keeps its Edition until a scan is taken in.
func (r Record) upgrade() Record {
	if r.Edition > 0 {
		return r
	}
	var holds []Hold
	for _, hold := range r.Holds {
		holds = append(holds, r.upgradeHold(hold)...)
	}
	r.Holds = holds
	if r.Announced == "" && r.State(false) != Over {
		r.Announced = cmp.Or(drift.HighestRisk(r.Report.Items), drift.High)
	}
	return r
}

// upgradeHold ties a hold to what the issue shows as held.
func (r Record) upgradeHold(hold Hold) []Hold {
	if len(hold.Hosts)+len(hold.HostsHash)+len(hold.Attributes) > 0 { // a command has stored it since
		return []Hold{hold}
	}
	var holds []Hold
	for _, item := range r.Report.Items {
		if hold.IsAbout(item) && item.Risk.Rank() <= hold.Risk.Rank() && (!hold.IsIgnore() || hold.Fingerprint == item.Fingerprint()) {
			tied := hold.For(item)
			tied.Risk = hold.Risk
			holds = append(holds, tied)
		}
	}
	if len(holds) == 0 {
		return []Hold{hold}
	}
	return holds
}

// NeedsUpgrade reports whether the next scan should be written even if it finds nothing new: the issue
// does not say all that applying destroys, or remembers too little of what it leaves out.
func (r Record) NeedsUpgrade() bool {
	destroys := func(item drift.Item) bool { return item.Action == drift.Delete || item.Action == drift.Replace }
	return r.Edition == 0 && (r.LeftOut.Unknown > 0 || slices.ContainsFunc(r.Held(), destroys))
}

// Rekeyed is for a record of edition 0, which may show values and paths that are hidden now. Such a
// finding is still the one that people saw, so it takes its new form, with its approvals and holds.
func (r Record) Rekeyed(findings []drift.Item, approved Approvals) (Record, Approvals) {
	if r.Edition > 0 || len(r.Report.Items) == 0 {
		return r, approved
	}
	byID := map[string][]drift.Item{}
	for _, item := range findings {
		byID[item.ID()] = append(byID[item.ID()], item)
	}
	r.Report.Items = slices.Clone(r.Report.Items)
	r.Holds = slices.Clone(r.Holds)
	approved = maps.Clone(approved)
	for i, old := range r.Report.Items {
		variants := byID[old.ID()]
		at := slices.IndexFunc(variants, func(item drift.Item) bool { return item.HostsHash() == old.HostsHash() && showsLess(item, old) })
		if at < 0 || slices.ContainsFunc(variants, old.SameChange) {
			continue
		}
		r.Report.Items[i] = variants[at]
		if approved[approval(old, reviewed)] {
			approved.Approve(variants[at : at+1])
		}
		for h, hold := range r.Holds {
			if hold.Fits(old) {
				r.Holds[h] = hold.For(variants[at])
			}
		}
	}
	return r, approved
}

// showsLess reports whether an item differs from an old one only in hiding more.
func showsLess(item, old drift.Item) bool {
	hidesMore := false
	for _, was := range old.Changes {
		same := slices.ContainsFunc(item.Changes, func(c drift.Change) bool {
			return c.Path == was.Path && c.Before == was.Before && c.After == was.After && (c.Diff == was.Diff || old.Abridged != nil)
		})
		hidden := slices.ContainsFunc(item.Changes, func(c drift.Change) bool {
			visiblePath, _, _ := strings.Cut(c.Path, redact.Hidden)
			return strings.HasPrefix(was.Path, visiblePath) && c.After+c.Diff == ""
		})
		if !same && !hidden {
			return false
		}
		hidesMore = hidesMore || !same
	}
	return hidesMore && len(item.Changes) <= old.ChangeCount()
}
