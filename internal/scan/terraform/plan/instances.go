package plan

import (
	"slices"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
)

// An Instance is a managed resource, by its raw address.
type Instance struct {
	Address, Type string
	// ID is "" for one that has none, or none yet.
	ID string
	// MayBeMoved means that the code may have given it another address before.
	MayBeMoved bool
}

func instanceOf(address, resourceType string, values raw) Instance {
	id, _ := diff.Get(value(values), "id").(string)
	return Instance{Address: address, Type: resourceType, ID: id}
}

// Held lists the resources in the stored state. Those that were deleted outside are only in the drift.
func (p *Plan) Held() []Instance {
	var held []Instance
	eachInState(&p.PriorState.Values.Root, func(resource *stateResource) {
		if resource.Mode == "managed" && resource.DeposedKey == "" {
			held = append(held, instanceOf(resource.Address, resource.Type, resource.Values))
		}
	})
	for _, change := range p.Drift {
		if slices.Contains(change.Change.Actions, "delete") {
			held = append(held, instanceOf(change.Address, change.Type, change.Change.Before))
		}
	}
	return held
}

// Creates lists the resources that the plan creates or replaces.
func (p *Plan) Creates(tree *code.Tree) []Instance {
	var created []Instance
	for _, change := range p.Changes {
		if slices.Contains(change.Change.Actions, "create") {
			created = append(created, Instance{Address: change.Address, Type: change.Type, MayBeMoved: tree.MovesTo(split(declared(change.Address)))})
		}
	}
	return created
}
