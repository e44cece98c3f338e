package plan

import (
	"bytes"
	"errors"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/system/textfile"
)

// Secrets collects what is marked anywhere in the plan, so that its unmarked copies are hidden too.
func (p *Plan) Secrets(secrets *redact.Secrets) {
	learn := func(text, marks raw) {
		if marked := mask(marks); marked != nil {
			pie.Each(diff.MarkedParts(value(text), marked), secrets.AddValue)
		}
	}
	learnChange := func(c *change) {
		// A value that gains or loses its mark is marked on one side only, and is the same secret on both.
		for _, marks := range []raw{c.BeforeSensitive, c.AfterSensitive} {
			learn(c.Before, marks)
			learn(c.After, marks)
		}
	}
	for _, c := range slices.Concat(p.Changes, p.Drift) {
		learnChange(&c.Change)
		learnManifest(secrets, &c)
	}
	for name, output := range p.Outputs {
		learnChange(&output)
		secrets.AddInputs([]any{value(output.Before), value(output.After)}, name)
	}
	eachInState(&p.PriorState.Values.Root, func(resource *stateResource) {
		learn(resource.Values, resource.Sensitive)
		if resource.Mode == "data" { // another stack's outputs, a file, a program's result
			secrets.AddInputs(value(resource.Values))
		}
	})

	learnDefaults(secrets, p.rootModule())
	for name, variable := range p.Variables {
		if declared := p.rootModule().Variables[name]; declared.Sensitive || declared.Ephemeral || redact.SecretName(name) {
			secrets.AddValue(value(variable.Value))
		}
		secrets.AddInputs(value(variable.Value), name)
	}
}

// VariableValues returns what the root module's variables were.
func (p *Plan) VariableValues() map[string]any {
	values := map[string]any{}
	for name, variable := range p.Variables {
		values[name] = value(variable.Value)
	}
	return values
}

func learnDefaults(secrets *redact.Secrets, module *configuredModule) {
	for name, variable := range module.Variables {
		secrets.AddInputs(value(variable.Default), name)
		if variable.Sensitive || variable.Ephemeral {
			secrets.AddValue(value(variable.Default))
		}
	}
	for _, call := range module.Calls {
		arguments, _ := value(call.Expressions).(map[string]any)
		for name, argument := range arguments {
			secrets.AddInputs(diff.Get(argument, "constant_value"), name)
		}
		learnDefaults(secrets, &call.Module)
	}
}

// learnManifest collects the data of a Secret in a kubernetes_manifest, which has no mark under `object`.
func learnManifest(secrets *redact.Secrets, c *resourceChange) {
	kind := []byte(`"Secret"`)
	if c.Type != "kubernetes_manifest" || !bytes.Contains(c.Change.Before, kind) && !bytes.Contains(c.Change.After, kind) {
		return
	}
	sides := []any{value(c.Change.Before), value(c.Change.After)}
	if !rules.HoldsSecrets(rules.TypeOf(c.Type, sides...)) {
		return
	}
	for _, side := range sides {
		secrets.AddKubernetesSecret(diff.Get(side, "object"))
		secrets.AddKubernetesSecret(diff.Get(side, "manifest"))
	}
}

// mirrors lists attributes in which a provider repeats another without its marks.
var mirrors = [][2]string{
	{"input", "output"}, {"manifest", "object"}, {"tags", "tags_all"}, {"labels", "effective_labels"}, {"labels", "terraform_labels"},
}

// sensitivity returns one mask for all the sides of a resource.
func sensitivity(changes ...*resourceChange) any {
	var marks any
	for _, c := range slices.DeleteFunc(changes, func(c *resourceChange) bool { return c == nil }) {
		marks = diff.Union(marks, diff.Union(mask(c.Change.BeforeSensitive), mask(c.Change.AfterSensitive)))
	}
	for _, pair := range mirrors {
		if original := diff.Get(marks, pair[0]); diff.Marked(original) {
			marks = diff.Union(marks, map[string]any{pair[1]: original})
		}
	}
	return marks
}

// ReadState collects the secrets of a state, as `show -json` prints it, and returns the addresses in it.
func ReadState(data []byte, secrets *redact.Secrets) (map[string]bool, error) {
	text, found := textfile.SkipLogs(data, planStart)
	if !found {
		return nil, errors.New("it is no state")
	}
	var p Plan
	if _, err := decodeFirst(text, &p.PriorState); err != nil {
		return nil, err
	}
	p.Secrets(secrets)
	addresses := map[string]bool{}
	eachInState(&p.PriorState.Values.Root, func(resource *stateResource) { addresses[resource.Address] = true })
	return addresses, nil
}

// wholePayloads makes one change of all those inside a secret's text, whose keys are as secret as its values.
func wholePayloads(s *hazard.Subject) []diff.Leaf {
	var leaves []diff.Leaf
	for _, leaf := range s.Leaves {
		whole, isInside := textAround(leaf.Path, s.Before, s.After)
		if !isInside || !redact.InPayload(whole.Path) {
			leaves = append(leaves, leaf)
			continue
		}
		last := len(leaves) - 1
		if last < 0 || !slices.Equal(leaves[last].Path, whole.Path) {
			whole.Cause = leaf.Cause
			leaves = append(leaves, whole)
			last++
		}
		leaves[last].Cause = assess.CauseOf([]diff.Leaf{leaves[last], leaf})
		leaves[last].ForcesReplacement = leaves[last].ForcesReplacement || leaf.ForcesReplacement
	}
	return leaves
}

// textAround returns the change of the string that the path leads into, if it leads into one.
func textAround(path diff.Path, before, after any) (diff.Leaf, bool) {
	for i, step := range path {
		older, newer := diff.Text(before), diff.Text(after)
		if older == "" && newer == "" {
			before, after = diff.Child(before, step), diff.Child(after, step)
			continue
		}
		whole := diff.Leaf{Path: path[:i], Kind: drift.Modified, Before: before, After: after}
		if older == "" {
			whole.Kind = drift.Added
		} else if newer == "" {
			whole.Kind = drift.Removed
		}
		return whole, true
	}
	return diff.Leaf{}, false
}
