package record_test

import (
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

func TestAnUncheckedFindingWithNoRowKeepsItsHiddenValue(t *testing.T) {
	hiding := func(value string) drift.Item {
		return drift.Item{Address: "a", Action: drift.Update, Risk: drift.Low, HidesValues: true, Keyed: drift.NewKeyed("abcdef", value)}
	}
	unchecked := hiding("first")
	unchecked.Unchecked = true
	crowded := record.Record{Report: drift.Report{Items: []drift.Item{unchecked}}}.Trim(record.Room{})
	for value, want := range map[string]bool{"first": true, "second": false} {
		if got := crowded.Compare([]drift.Item{hiding(value)}).SawAll(); got != want {
			t.Errorf("it saw the %s value: %v, want %v", value, got, want)
		}
	}
}
