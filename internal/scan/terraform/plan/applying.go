package plan

import (
	"encoding/json"
	"slices"

	"driftbot/internal/diff"
	"driftbot/internal/scan/terraform/code"
)

// This file answers what an apply needs to know of its plan.

// Command names something that applying the plan runs, or returns "".
func (p *Plan) Command(tree *code.Tree) string {
	if len(p.Invocations) > 0 {
		return "an action"
	}
	for _, c := range p.Changes {
		creates := slices.Contains(c.Change.Actions, "create")
		deletes := slices.Contains(c.Change.Actions, "delete")
		declaration := tree.Find(split(declared(c.Address)))
		switch {
		case !c.managed(), !creates && !deletes:
		case declaration == nil && (creates || tree.DestroyCommands()):
			return "a provisioner"
		case declaration == nil:
		case creates && len(declaration.Provisioners) > 0, deletes && len(declaration.DestroyProvisioners) > 0:
			return "a provisioner"
		}
	}
	return ""
}

// Texts lists those of the variables, the data sources and what is to be changed. A provider may take any of them for a path.
func (p *Plan) Texts() []string {
	var texts []string
	for _, variable := range p.Variables {
		texts = append(texts, diff.Scalars(value(variable.Value))...)
	}
	for _, c := range p.Changes {
		if !slices.Equal(c.Change.Actions, []string{"no-op"}) {
			texts = append(texts, diff.Scalars(value(c.Change.After))...)
		}
	}
	eachInState(&p.PriorState.Values.Root, func(resource *stateResource) {
		if resource.Mode == "data" {
			texts = append(texts, diff.Scalars(value(resource.Values))...)
		}
	})
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}

// VariableFile returns a .tfvars.json with the values that the plan has recorded.
func (p *Plan) VariableFile() ([]byte, error) {
	values := map[string]raw{}
	for name, variable := range p.Variables {
		if variable.Value != nil && !p.rootModule().Variables[name].Ephemeral {
			values[name] = variable.Value
		}
	}
	return json.Marshal(values)
}
