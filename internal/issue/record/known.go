package record

import (
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
)

// This file is how a record remembers the findings that it has no room to list.

const (
	knownID   = 4
	knownSize = knownID + 3
	// mostKnown costs 14 kB of a body.
	mostKnown = 1500
)

func shortID(item drift.Item) string {
	id, _ := hex.DecodeString(item.ID()) // it is hex
	return string(id[:knownID])
}

// knownEntry has four bytes of a finding's ID, one of its risk and two of its change.
func (l LeftOut) knownEntry(item drift.Item) []byte {
	change := item.Seal()
	if l.FingerprintsOnly {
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

// checksum is a finding's part of LeftOut.Sum. The parts are joined by exclusive or, so their order does not matter.
func checksum(item drift.Item) uint32 {
	seal, _ := hex.DecodeString(item.Seal()) // it is hex
	return binary.BigEndian.Uint32(seal)
}

// remember adds a finding that is being left out.
func (l *LeftOut) remember(item drift.Item) {
	switch {
	case len(l.Known) < mostKnown*knownSize:
		l.Known = append(l.Known, l.knownEntry(item)...)
	case item.Address != UnlistedAddress:
		if l.Unknown == 0 || l.Sum != 0 { // a sum that is not known stays so
			l.Sum ^= checksum(item)
		}
		l.Unknown++
		l.Risk = drift.MaxRisk(l.Risk, item.Risk)
	}
}

// mayCount reports whether a finding whose ID the record lacks can be one of those that it only counts.
func (l LeftOut) mayCount(item drift.Item) bool {
	return l.Unknown > 0 && item.Risk.Rank() <= l.Risk.Rank() && item.Address != UnlistedAddress
}

// countedExactly reports whether these, of all a scan's findings, are the very ones that the record only counts.
func (l LeftOut) countedExactly(counted, findings []drift.Item) bool {
	if l.Sum == 0 {
		return fingerprints(findings) == l.Digest
	}
	var sum uint32
	for _, item := range counted {
		sum ^= checksum(item)
	}
	return len(counted) == l.Unknown && sum == l.Sum
}

func hostsOf(items []drift.Item, known []string) []string {
	const most = 300
	hosts := slices.Clone(known)
	for _, item := range items {
		hosts = append(hosts, item.Hosts...)
	}
	return pie.Top(drift.SortedSet(pie.Unique(hosts)), most)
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
		present[changeOf(r.LeftOut.knownEntry(item))] = true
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
			item.Risk = missing[shortID(item)]
			if item.Risk != "" {
				items = append(items, item)
			}
		}
	}
	if len(missing) == 0 && (r.LeftOut.Unknown == 0 || len(findings) >= r.Total()) {
		return items
	}
	others := drift.Item{
		Address: UnlistedAddress, Action: drift.Check, Cause: drift.Unknown, Risk: drift.Low,
		Hosts: r.LeftOut.Hosts, Detail: "some may still be there",
	}
	for _, risk := range missing {
		others.Risk = drift.MaxRisk(others.Risk, risk)
	}
	return append(items, others)
}
