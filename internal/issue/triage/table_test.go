package triage

import (
	"slices"
	"testing"

	"driftbot/internal/issue/record"
)

func TestEveryScanAndStateHasExactlyOneRow(t *testing.T) {
	for _, scan := range []Scan{NotScanned, Outdated, Removed, Clean, Unhealthy, Drifted, Failed} {
		for _, state := range record.States {
			rows := 0
			for _, row := range life {
				if slices.Contains(row.scans, scan) && slices.Contains(row.states, state) {
					rows++
				}
			}
			if rows != 1 {
				t.Errorf("%d rows are for a scan that is %s and an issue that is %s", rows, scan, state)
			}
		}
	}
}
