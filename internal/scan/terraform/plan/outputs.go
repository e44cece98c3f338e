package plan

import (
	"maps"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
)

func (r *reader) addOutputs() {
	// With no resource to follow, and nothing changed outside, only the code can have changed an output.
	cause := drift.Unknown
	if !r.beyondCode {
		cause = r.codeUnlessBlind()
	}
	for _, name := range slices.Sorted(maps.Keys(r.plan.Outputs)) {
		output := r.plan.Outputs[name]
		if slices.Equal(output.Actions, []string{"no-op"}) {
			continue
		}
		named := func(v any) any { return map[string]any{name: v} }
		item := drift.Item{Address: "output." + name, Action: drift.Output, Cause: cause}
		switch {
		case slices.Contains(output.Actions, "create"):
			item.Cause, item.Detail = drift.Code, "new"
		case slices.Contains(output.Actions, "delete"):
			item.Cause, item.Detail = drift.Code, "removed"
		}
		r.locate(&item, item.Address)
		leaves := diff.Compare(diff.Input{
			Before: named(value(output.Before)), After: named(value(output.After)), Unknown: named(mask(output.AfterUnknown)),
			Sensitive: named(diff.Union(mask(output.BeforeSensitive), mask(output.AfterSensitive))),
		})
		fromClock := func(leaf diff.Leaf) bool {
			inValue := append([]string{"value"}, leaf.Path.Names()[1:]...)
			return r.source.Whole.ReadsClock(nil, item.Address, inValue)
		}
		subject := &hazard.Subject{Item: item, Leaves: leaves, FromClock: fromClock, Covers: r.alongside}
		for i, leaf := range leaves {
			r.withoutTime(&leaves[i], func() bool { return fromClock(leaf) })
			if leaf.Kind == drift.Computed || fromClock(leaf) {
				subject.Unseen = r.inputsOf(item.Address, []string{"value"})
			}
		}
		r.out.Add(subject)
	}
}
