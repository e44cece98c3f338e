package migrate_test

import (
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/record/migrate"
)

func TestATickInAnEarlierLayoutCoversTheRowsOfItsBox(t *testing.T) {
	opened := func(address string) drift.Item {
		note := drift.Note{Rule: "open", When: drift.Now, Risk: drift.High, Checklist: "The opening of {address} is explained"}
		return drift.Item{Address: address, Action: drift.Update, Risk: drift.High, Notes: []drift.Note{note}}
	}
	r := record.Record{Identity: record.Identity{Kind: record.Target, Key: "net"}}
	r.Report.Items = []drift.Item{opened("a"), opened("b"), opened("c"), {Address: "d", Action: drift.Create}, {Address: "e", Action: drift.Update}}
	boxes := migrate.Boxes(r)
	if len(boxes) != 2 {
		t.Fatalf("%d boxes, want the one that three rows shared and the one for the others", len(boxes))
	}
	for at, want := range []string{"a b c", "d e"} {
		read := page.Read("", string(page.Box(true, "Its text", boxes[at].Key))+"\n"+r.Marker())
		var ticked []string
		for _, c := range slices.DeleteFunc(r.Criteria(), func(c record.Criterion) bool { return !read.ShowsTicked(c) }) {
			ticked = append(ticked, c.Rows[0].Address())
		}
		if got := strings.Join(ticked, " "); got != want {
			t.Errorf("the box %d ticks %q, want %q", at, got, want)
		}
	}
}
