package record

import (
	"encoding/binary"
	"encoding/hex"
	"maps"
	"slices"

	"driftbot/internal/drift"
)

// This file is how a record remembers the findings that it has no room to list.

const (
	knownID   = 4
	knownSize = knownID + 3
	// mostKnown costs 14 kB of a body.
	mostKnown = 1500
	// restBins is how many sums stand for those beyond that.
	restBins = 128
)

func shortID(item drift.Item) string {
	id, _ := hex.DecodeString(item.ID()) // it is hex
	return string(id[:knownID])
}

// knownEntry has four bytes of a finding's ID, one of its risk and two of its change.
func (r Record) knownEntry(item drift.Item) []byte {
	change := item.Seal()
	if r.Edition == 0 {
		change = item.Fingerprint()
	}
	sum, _ := hex.DecodeString(change) // it is hex
	return append([]byte(shortID(item)), byte(item.Risk.Rank()), sum[0], sum[1])
}

// changeOf is an entry without its risk.
func changeOf(entry []byte) string { return string(entry[:knownID]) + string(entry[knownID+1:]) }

// remembered returns the highest risk of each short ID in Known, and the set of its changes.
func (l LeftOut) remembered() (ranks map[string]int, changes map[string]bool) {
	ranks = map[string]int{}
	changes = map[string]bool{}
	for entry := range slices.Chunk(l.Known, knownSize) {
		if len(entry) == knownSize {
			id := string(entry[:knownID])
			ranks[id] = max(ranks[id], int(entry[knownID]))
			changes[changeOf(entry)] = true
		}
	}
	return ranks, changes
}

// Bin sums up some findings. The sum is an exclusive or, so a single one that comes or goes can be read from the difference.
type Bin struct {
	Count int    `json:"n,omitempty"`
	Sum   uint32 `json:"s,omitempty"`
}

func binOf(item drift.Item) (at int, sum uint32) {
	hash, _ := hex.DecodeString(item.Seal()) // it is hex
	return int(hash[4]) % restBins, binary.BigEndian.Uint32(hash)
}

// remember adds a finding that is being left out.
func (r Record) remember(out *LeftOut, item drift.Item) {
	if len(out.Known) < mostKnown*knownSize {
		out.Known = append(out.Known, r.knownEntry(item)...)
		return
	}
	out.Unknown++
	out.Risk = drift.MaxRisk(out.Risk, item.Risk)
	if r.Edition == 0 {
		return
	}
	if len(out.Rest) != restBins {
		out.Rest = make([]Bin, restBins)
	}
	at, sum := binOf(item)
	out.Rest[at].Count++
	out.Rest[at].Sum ^= sum
}

// compareStrangers sorts the findings whose IDs the record does not have into new ones, and those that only Rest stands for.
func (r Record) compareStrangers(c *Comparison, strangers []drift.Item) {
	out := r.LeftOut
	isFresh := func(item drift.Item) {
		c.Fresh = append(c.Fresh, item)
		c.unseen[item.Fingerprint()] = true
	}
	bins := make([][]drift.Item, restBins)
	for at, item := range strangers {
		switch {
		case item.Risk.Rank() > out.Risk.Rank(), len(out.Rest) != restBins && at >= out.Unknown:
			isFresh(item)
		case len(out.Rest) == restBins:
			bin, _ := binOf(item)
			bins[bin] = append(bins[bin], item)
		}
	}
	for at, was := range out.Rest[:min(len(out.Rest), restBins)] {
		difference := was.Sum
		for _, item := range bins[at] {
			_, sum := binOf(item)
			difference ^= sum
		}
		only := slices.IndexFunc(bins[at], func(item drift.Item) bool {
			_, sum := binOf(item)
			return sum == difference
		})
		switch {
		case difference == 0:
		case only >= 0:
			isFresh(bins[at][only])
		default: // with fewer than before, some have gone, and no more can be told
			if len(bins[at]) >= was.Count {
				c.Unnamed += max(1, len(bins[at])-was.Count)
			}
			for _, item := range bins[at] {
				c.unseen[item.Fingerprint()] = true
			}
		}
	}
}

func hostsOf(items []drift.Item, known []string) []string {
	const most = 300
	hosts := map[string]bool{}
	for _, item := range append(slices.Clone(items), drift.Item{Hosts: known}) {
		for _, host := range item.Hosts {
			hosts[host] = true
		}
	}
	names := slices.Sorted(maps.Keys(hosts))
	return names[:min(len(names), most)]
}

// UnlistedAddress names the item that stands in for findings which had no row, and which a scan then did not look at.
const UnlistedAddress = "findings that had no room in this issue"

// StandIns returns items for the left-out findings that a scan does not have as they were: one for each
// that one of its gaps names, and one for any others. Their changes are not known any more.
func (r Record) StandIns(findings []drift.Item, gaps []drift.Gap) []drift.Item {
	if len(r.LeftOut.Known) == 0 {
		return nil
	}
	present := map[string]bool{}
	for _, item := range findings {
		present[changeOf(r.knownEntry(item))] = true
	}
	missing := map[string]drift.Risk{}
	for entry := range slices.Chunk(r.LeftOut.Known, knownSize) {
		if len(entry) == knownSize && !present[changeOf(entry)] {
			rank := min(max(int(entry[knownID]), 1), len(drift.Risks))
			missing[string(entry[:knownID])] = drift.Risks[rank-1]
		}
	}
	var items []drift.Item
	for _, gap := range gaps {
		for _, action := range drift.Actions {
			item := drift.Item{Address: gap.What, Action: action, Cause: drift.Unknown, Hosts: gap.Hosts}
			if item.Risk = missing[shortID(item)]; item.Risk != "" {
				items = append(items, item)
			}
		}
	}
	if len(missing) == 0 && (r.LeftOut.Unknown == 0 || len(findings) >= r.Total()) {
		return items
	}
	others := drift.Item{Address: UnlistedAddress, Action: drift.Check, Cause: drift.Unknown, Risk: drift.Low, Hosts: r.LeftOut.Hosts, Detail: "some may still be there"}
	for _, risk := range missing {
		others.Risk = drift.MaxRisk(others.Risk, risk)
	}
	return append(items, others)
}
