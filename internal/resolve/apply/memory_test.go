package apply

import (
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

func TestWhichSerialAnApplyHoldsTo(t *testing.T) {
	left := func(target, place string, serial int, comment int64) Memory {
		r := record.Record{Left: drift.StateVersion{Lineage: "one", Serial: serial}, LeftAt: place, LeftBy: comment}
		r.Key = target
		r.Report.Items = []drift.Item{{Address: "x.web"}}
		return Memory{Record: r, IsListed: target != "gone", IsGone: target == "gone"}
	}
	stored := Start{StateVersion: drift.StateVersion{Lineage: "one", Serial: 5}, Target: "app", Place: "here"}
	another := Start{StateVersion: drift.StateVersion{Lineage: "two", Serial: 1}, Target: "app", Place: "here"}
	missing := Start{Target: "app", Place: "here", Planned: []string{"x.web"}}
	for name, c := range map[string]struct {
		start     Start
		memories  []Memory
		isRefused bool
	}{
		"a renamed workspace":         {stored, []Memory{left("app", "here", 5, 1), left("gone", "there", 6, 2)}, true},
		"two targets on one state":    {stored, []Memory{left("app", "here", 5, 1), left("twin", "here", 6, 2)}, true},
		"gone back on purpose":        {stored, []Memory{left("gone", "here", 9, 1), left("app", "here", 5, 2)}, false},
		"a copy's first apply":        {stored, []Memory{left("original", "there", 9, 1)}, true},
		"a copy's next apply":         {stored, []Memory{left("app", "here", 5, 1), left("original", "there", 9, 2)}, false},
		"a new state in an old place": {another, []Memory{left("gone", "here", 9, 1)}, false},
		"a move that lost its state":  {missing, []Memory{left("gone", "there", 9, 1)}, true},
		"a new stack like another":    {missing, []Memory{left("other", "there", 9, 1)}, false},
		"a new stack of unknown place": {
			Start{Target: "app", Planned: []string{"x.db"}}, []Memory{left("gone", "", 9, 1)}, false,
		},
	} {
		if why := WhyBehind(c.start, c.memories, 0); (why != "") != c.isRefused {
			t.Errorf("%s: the refusal is %q", name, why)
		}
	}
}
