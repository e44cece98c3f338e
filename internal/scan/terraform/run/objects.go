package run

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/plan"
)

// This file knows a state's objects by their IDs, which outlive a change of address.

// markOf turns an ID into what an issue may store. The lineage is the key.
func (s snapshot) markOf(resourceType, id string) string {
	if id == "" {
		return ""
	}
	return drift.Hash("object", lineageIn(s.text[:min(len(s.text), stateHead)]), resourceType, id)
}

func (s snapshot) held(shown *plan.Plan) []engine.Object {
	return pie.Map(shown.Held(), func(held plan.Instance) engine.Object {
		return engine.Object{Address: held.Address, Type: held.Type, Mark: s.markOf(held.Type, held.ID)}
	})
}

// creates lists what the plan makes, for the first time or in another object's place.
func (p *Planning) creates(shown *plan.Plan, held []engine.Object) []engine.Object {
	marks := map[string]string{}
	for _, object := range held {
		marks[object.Address] = object.Mark
	}
	return pie.Map(shown.Creates(p.Whole), func(created plan.Instance) engine.Object {
		return engine.Object{Address: created.Address, Type: created.Type, Replaces: marks[created.Address], MayBeMoved: created.MayBeMoved}
	})
}

// made picks the objects at the addresses out of those that a plan creates, and marks them by their new IDs.
func (s snapshot) made(creates []engine.Object, addresses []string, ids map[string]string) []engine.Object {
	var made []engine.Object
	for _, object := range creates {
		if slices.Contains(addresses, object.Address) {
			object.Mark = s.markOf(object.Type, ids[object.Address])
			made = append(made, object)
		}
	}
	return made
}
