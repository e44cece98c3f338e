// Package migrate turns what an earlier release stored into the current format, at the moment it is read.
//
// No other package knows of old formats. Where an old record lacks a fact, the result says that the
// fact is unknown, in a field that is stored, so it stays true whatever writes the issue next.
// Migrating loses no tick, snooze or ignore. The package does no I/O and reads no clock.
package migrate

import (
	"cmp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

// Marker returns the record that a marker of any edition holds.
// One of b86b373 needs no change: in place of LeftOut.Sum it has 128 checksums, which are not read, so Sum is unknown.
func Marker(stored record.Stored) record.Record {
	if stored.Edition == 0 {
		return fromFirstRelease(stored.Record)
	}
	return stored.Record
}

// fromFirstRelease reads a record of 520a03e.
func fromFirstRelease(r record.Record) record.Record {
	r.BranchUnknown = r.Kind == record.Target
	r.LeftOut.FingerprintsOnly = len(r.LeftOut.Known) > 0
	if r.Failure != nil {
		r.Failure.Reason = "" // it was hashed in another way
	}
	if r.Announced == "" && r.State(false) != record.Over { // it was not kept, so take the issue for announced
		r.Announced = cmp.Or(drift.HighestRisk(r.Report.Items), drift.High)
	}
	var holds []record.Hold
	for _, hold := range r.Holds {
		holds = append(holds, tieToItems(hold, r.Report.Items)...)
	}
	r.Holds = holds
	return r
}

// tieToItems returns a hold for each item that the issue shows as held.
// The first release's holds named no hosts, and its snoozes covered any change of their item.
func tieToItems(hold record.Hold, items []drift.Item) []record.Hold {
	if len(hold.Hosts)+len(hold.HostsHash)+len(hold.Attributes) > 0 { // b86b373 added it, and left the edition as it was
		return []record.Hold{hold}
	}
	var holds []record.Hold
	for _, item := range items {
		coversChange := !hold.IsIgnore() || hold.Fingerprint == item.Fingerprint()
		if hold.IsAbout(item) && item.Risk.Rank() <= hold.Risk.Rank() && coversChange {
			tied := hold.For(item)
			tied.Risk = hold.Risk
			holds = append(holds, tied)
		}
	}
	if len(holds) == 0 {
		return []record.Hold{hold}
	}
	return holds
}

// insideReasons start the reasons of the gaps that 520a03e wrote without Inside.
var insideReasons = []string{
	"A plan does not see the objects inside",
	"Its provisioner has **no triggers**",
	"No plan sees whether the work",
}

// Reports brings reports that were read from a file to the current format, in place.
func Reports(reports []drift.Report) {
	for i := range reports {
		report := &reports[i]
		// Up to b86b373, a search for objects in no code left no gap that says where it looked.
		report.SearchAssumed = report.Judgement < 2
		for at, gap := range report.NotChecked {
			if slices.ContainsFunc(insideReasons, func(start string) bool { return strings.HasPrefix(string(gap.Why), start) }) {
				report.NotChecked[at].Inside = true
			}
		}
	}
}
