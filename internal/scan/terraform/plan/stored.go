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
func (p *Plan) EachStored(wanted func(resourceType string) bool, visit func(Stored)) {
	eachInState(&p.PriorState.Values.Root, func(resource *stateResource) {
		if resource.Mode == "managed" && wanted(resource.Type) {
			values, _ := value(resource.Values).(map[string]any)
			visit(Stored{Declared: declared(resource.Address), Type: resource.Type, Values: values, Sensitive: mask(resource.Sensitive)})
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
