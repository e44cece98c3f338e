package plan

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
)

// This file compares two plans of one stack, and copies one for editing.

// PlansTheSame reports whether the other plan leaves each resource and output as this one does.
func (p *Plan) PlansTheSame(other *Plan) bool {
	return maps.EqualFunc(p.changes(), other.changes(), func(a, b change) bool { return slices.Equal(a.After, b.After) })
}

// StartsTheSame reports whether both plans have a state, or neither has.
func (p *Plan) StartsTheSame(other *Plan) bool {
	return p.CreatesFromNothing() == other.CreatesFromNothing()
}

// ReadsTheSame reports whether the other plan has the same variables and data sources.
func (p *Plan) ReadsTheSame(other *Plan) bool {
	return maps.EqualFunc(p.inputs(), other.inputs(), slices.Equal)
}

func (p *Plan) inputs() map[string]raw {
	inputs := map[string]raw{}
	for name, variable := range p.Variables {
		inputs["var."+name] = variable.Value
	}
	eachInState(&p.PriorState.Values.Root, func(resource *stateResource) {
		if resource.Mode == "data" {
			inputs[resource.Address] = resource.Values
		}
	})
	return inputs
}

const outputPrefix = "output."

// entries lists the managed resources, and the outputs as resources whose one attribute is "value".
func (p *Plan) entries() []*resourceChange {
	var entries []*resourceChange
	for at := range p.Changes {
		if c := &p.Changes[at]; c.managed() && c.Deposed == "" {
			entries = append(entries, c)
		}
	}
	named := func(text raw) raw { return encoded(map[string]any{"value": value(text)}) }
	for name, c := range p.Outputs {
		c.Before, c.After, c.AfterUnknown = named(c.Before), named(c.After), named(c.AfterUnknown)
		entries = append(entries, &resourceChange{Address: outputPrefix + name, Change: c})
	}
	return entries
}

func (p *Plan) changes() map[string]change {
	changes := map[string]change{}
	for _, c := range p.entries() {
		changes[c.Address] = c.Change
	}
	return changes
}

// editable returns a copy whose changes may be edited.
func (p *Plan) editable() *Plan {
	copied := *p
	copied.Changes, copied.Outputs, copied.PlannedValues = slices.Clone(p.Changes), maps.Clone(p.Outputs), nil
	return &copied
}

// keepOutputs stores what was edited of the entries that stand for outputs.
func (p *Plan) keepOutputs(entries []*resourceChange) {
	for _, c := range entries {
		if name, isOutput := strings.CutPrefix(c.Address, outputPrefix); isOutput {
			output := p.Outputs[name]
			output.Actions = c.Change.Actions
			output.After = encoded(diff.Get(value(c.Change.After), "value"))
			output.AfterUnknown = encoded(diff.Get(value(c.Change.AfterUnknown), "value"))
			p.Outputs[name] = output
		}
	}
}

func encoded(parsed any) raw {
	text, _ := json.Marshal(parsed) // it came from JSON
	return text
}
