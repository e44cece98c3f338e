package plan

import (
	"driftbot/internal/drift/assess"
	"driftbot/internal/hazard"
)

// This file gives a search for resources in no code what it needs of a plan.

// Stored is a managed resource in a state, with its raw values.
type Stored struct {
	// Declared is its address without instance keys.
	Declared, Type string
	Values         map[string]any
	Sensitive      any
}

// EachStored visits the managed resources of the wanted types, deposed ones too.
// They are as they were before the refresh, so that a plan without one gives the same.
func (p *Plan) EachStored(wanted func(resourceType string) bool, visit func(Stored)) {
	take := func(address, resourceType string, values, sensitive raw) {
		if wanted(resourceType) {
			stored, _ := value(values).(map[string]any)
			visit(Stored{Declared: declared(address), Type: resourceType, Values: stored, Sensitive: mask(sensitive)})
		}
	}
	isTaken := map[string]bool{}
	for _, drifted := range p.Drift {
		if drifted.managed() && drifted.Deposed == "" {
			take(drifted.Address, drifted.Type, drifted.Change.Before, drifted.Change.BeforeSensitive)
			isTaken[drifted.Address] = true
		}
	}
	eachInState(&p.PriorState.Values.Root, func(resource *stateResource) {
		if resource.Mode == "managed" && (!isTaken[resource.Address] || resource.DeposedKey != "") {
			take(resource.Address, resource.Type, resource.Values, resource.Sensitive)
		}
	})
}

// Identify names the real object of a finding that is in no plan, as a plan's is named.
func Identify(out *assess.Builder, s *hazard.Subject, account string) {
	r := newReader(&Plan{}, Source{}, out)
	r.account = account
	s.Item.Object = r.objectOf(s, s.After)
	s.KnownAs = r.knownAs(s, s.After)
}
