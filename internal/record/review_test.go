package record_test

import (
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/record"
)

func TestAWriteOnlyValueIsHiddenThoughItsCounterShows(t *testing.T) {
	for path, want := range map[string]bool{"data_wo_revision": true, "password_wo_version": true, "version": false} {
		item := drift.Item{Address: "a.b", Action: drift.Update, Changes: []drift.Change{{Path: path, Before: "1", After: "2"}}}
		r := record.Record{Report: drift.Report{Items: []drift.Item{item}}}
		if got := r.HidesValues(); got != want {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
}
