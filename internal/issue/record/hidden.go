package record

import (
	"encoding/hex"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
)

// This file is how a record knows the hidden values of its findings, also of those that it has no room to list.

const hiddenSize = 3

func hiddenEntry(item drift.Item) []byte {
	sum, _ := hex.DecodeString(drift.Hash(item.ID(), string(item.Keyed))) // it is hex
	return sum[:hiddenSize]
}

func (l *LeftOut) rememberHidden(item drift.Item) {
	if item.Keyed != "" && len(l.Hidden) < mostKnown*hiddenSize {
		l.Hidden = append(l.Hidden, hiddenEntry(item)...)
	}
}

// keyedSum sums up the hidden values of the checked findings. It is "" only if no finding has any, checked or not.
func keyedSum(findings []drift.Item) drift.Keyed {
	var key string
	var parts []string
	for _, item := range findings {
		if item.Keyed == "" {
			continue
		}
		if !item.Unchecked {
			parts = append(parts, string(item.Keyed))
		}
		if !item.Unchecked || key == "" {
			key = item.Keyed.Key()
		}
	}
	if key == "" {
		return ""
	}
	slices.Sort(parts)
	return drift.NewKeyed(key, drift.Hash(parts...))
}

// hiddenTest returns a test for whether a finding with no row may have other hidden values than it had.
func (l LeftOut) hiddenTest(findings []drift.Item) func(drift.Item) bool {
	if l.Keyed == "" || !l.Keyed.Contradicts(keyedSum(findings)) {
		return func(drift.Item) bool { return false }
	}
	known := map[string]bool{}
	for entry := range slices.Chunk(l.Hidden, hiddenSize) {
		known[string(entry)] = true
	}
	return func(item drift.Item) bool { return item.Keyed != "" && !known[string(hiddenEntry(item))] }
}

// HidingOtherValues picks out the findings whose hidden values the record does not have.
// One with no row goes by those values alone, since it can also differ by hosts that an earlier scan only carried over.
func (r Record) HidingOtherValues(findings []drift.Item) []drift.Item {
	compared := r.Compare(findings)
	hidesOther := r.LeftOut.hiddenTest(findings)
	listed := drift.HiddenIn(r.Report.Items)
	return pie.Filter(findings, func(item drift.Item) bool {
		_, isListed := listed[item.Fingerprint()]
		return item.Keyed != "" && !compared.Saw(item) && (isListed || r.LeftOut.Keyed == "" || hidesOther(item))
	})
}

// LostToHiddenValues names the reviewed findings that read the same and hide other values, so that the issue can say why their ticks went.
func (r Record) LostToHiddenValues(approved Approvals, compared Comparison) []string {
	const most = 20
	known := drift.HiddenIn(r.Report.Items)
	var addresses []string
	for _, item := range compared.Changed {
		if known[item.Fingerprint()].Item.Contradicts(item.Keyed) && approved.AnyReview([]drift.Item{item}) && len(addresses) < most {
			addresses = append(addresses, item.Address)
		}
	}
	return addresses
}
