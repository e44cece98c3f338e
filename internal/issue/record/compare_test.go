package record_test

import (
	"fmt"
	"slices"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

func TestAnyChangeAmongTheFindingsThatAreOnlyCountedClearsTheirTick(t *testing.T) {
	var all []drift.Item
	for i := range 1600 {
		all = append(all, plain(fmt.Sprintf("r%04d", i), "1"))
	}
	room := record.Room{Rows: 3, PerRow: 3, ChangeBytes: 100}
	known := issueOf(all...).Trim(room)
	with := func(items []drift.Item, more ...drift.Item) []drift.Item { return slices.Concat(items, more) }
	standIn := drift.Item{Address: record.UnlistedAddress, Action: drift.Check, Risk: drift.Low}
	riskier := plain("s", "1")
	riskier.Risk = drift.High

	for name, c := range map[string]struct {
		findings       []drift.Item
		seen           bool
		fresh, unnamed int
	}{
		"nothing changes":     {all, true, 0, 0},
		"a listed one goes":   {all[1:], true, 0, 0},
		"a riskier one comes": {with(all, riskier), true, 1, 0},
		"a stand-in comes":    {with(all, standIn), true, 1, 0},
		"one goes":            {all[:1599], false, 0, 0},
		"one has a new value": {with(all[:1599], plain("r1599", "2")), false, 0, 1},
		"two come":            {with(all, plain("s", "1"), plain("t", "1")), false, 0, 2},
	} {
		compared := known.Compare(c.findings)
		approved := tick(known, 0).After(known, c.findings, compared)
		if got := approved.AnyReview(all[1590:1591]); got != c.seen {
			t.Errorf("%s: the tick stays: %v", name, got)
		}
		if len(compared.Fresh) != c.fresh || compared.Unnamed != c.unnamed {
			t.Errorf("%s: %d named and %d unnamed are new, want %d and %d", name, len(compared.Fresh), compared.Unnamed, c.fresh, c.unnamed)
		}
	}
}
