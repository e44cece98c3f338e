package record

import (
	"cmp"
	"slices"

	"driftbot/internal/drift"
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
