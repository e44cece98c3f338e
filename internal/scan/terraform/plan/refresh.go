package plan

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/scan/terraform/rules"
)

// addRefreshed makes an item of what a refresh-only plan saw change. The item leads from what
// is there now back to the state, as that of a whole plan does while the code is unchanged.
func (r *reader) addRefreshed(recorded *resourceChange) {
	stored, live := value(recorded.Change.Before), value(recorded.Change.After)
	s := &rules.Resource{
		Subject: hazard.Subject{
			Item: drift.Item{
				Address: r.shown(recorded.Address), Family: family(recorded.Address), Action: drift.Update, Cause: drift.Outside,
				Detail: "from a refresh-only plan, so only a whole plan can confirm what applying does",
			},
			Type: typeOf(recorded.Type, stored, live), Before: live, After: stored, Sensitive: sensitivity(recorded),
		},
		Dependents: func() []string { return r.dependentsOf(recorded.Address) },
	}
	r.locate(&s.Item, recorded.Address)
	if live == nil {
		s.Item.Action = drift.Create
		r.add(s)
		return
	}
	leaves := diff.Compare(diff.Input{Before: live, After: stored, Sensitive: s.Sensitive})
	s.Leaves = slices.DeleteFunc(withoutRepeats(leaves), func(leaf diff.Leaf) bool { return isRefreshNoise(leaf) || leaf.Kind == drift.Reordered })
	for i := range s.Leaves {
		s.Leaves[i].Cause = drift.Outside
	}
	if len(s.Leaves) > 0 {
		r.add(s)
	}
}
