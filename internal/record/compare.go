package record

import (
	"encoding/hex"
	"slices"

	"driftbot/internal/drift"
)

// knownEntry is all that a record remembers of a finding that it has no room for.
func knownEntry(item drift.Item) []byte {
	id, _ := hex.DecodeString(item.ID()) // both are hex
	fingerprint, _ := hex.DecodeString(item.Fingerprint())
	return append(id[:knownID], byte(item.Risk.Rank()), fingerprint[0], fingerprint[1])
}

// Comparison is how a scan's findings differ from those of a record.
type Comparison struct {
	Fresh, Riskier []drift.Item
	// Different means that a finding is new, or its change is another one, or the record cannot tell.
	Different bool
	// Gone means that one of the record's findings is no longer among them.
	Gone bool
}

// Compare compares findings with all those that the record remembers.
func (r Record) Compare(findings []drift.Item) Comparison {
	ranks, entries := map[string]int{}, map[string]bool{}
	learn := func(entry []byte) {
		id := string(entry[:knownID])
		ranks[id] = max(ranks[id], int(entry[knownID]))
		entries[string(entry)] = true
	}
	for entry := range slices.Chunk(r.LeftOut.Known, knownSize) {
		if len(entry) == knownSize {
			learn(entry)
		}
	}
	for _, item := range r.Report.Items {
		learn(knownEntry(item))
	}

	var c Comparison
	seen := map[string]bool{}
	// Those that there was no room to remember can be told from new ones only by their number and risk.
	unremembered := r.LeftOut.Unknown
	for _, item := range findings {
		entry := knownEntry(item)
		id := string(entry[:knownID])
		c.Different = c.Different || !entries[string(entry)]
		switch rank, known := ranks[id]; {
		case known:
			seen[id] = true
			if item.Risk.Rank() > rank {
				c.Riskier = append(c.Riskier, item)
			}
		case unremembered > 0 && item.Risk.Rank() <= r.LeftOut.Risk.Rank():
			unremembered--
		default:
			c.Fresh = append(c.Fresh, item)
		}
	}
	c.Gone = len(seen) < len(ranks)
	return c
}
