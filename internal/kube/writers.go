package kube

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// This file says which clients made one difference.

// WritersOf names those that wrote a difference between Wanted and Found. A removal has none, unless it is from a list or text that is written whole.
func (e Edits) WritersOf(leaf diff.Leaf) []string {
	if e.Wanted == nil { // all of it is their work
		return e.managers.names()
	}
	owners, value := e.managers, any(e.Found)
	for i, step := range leaf.Path {
		if _, isMap := value.(map[string]any); !isMap && !diff.IsEmpty(value) && owners.ownsWhole() {
			return owners.besidesHelm().names()
		}
		value = diff.Child(value, step)
		switch {
		case step.IsIndex:
			owners = owners.element(value)
		case i > 0 && leaf.Path[i-1].Key == "env":
			owners = owners.variable(step.Key, value)
		default:
			owners = owners.field(step.Key)
		}
	}
	if leaf.Kind == drift.Removed || leaf.Kind == drift.Reordered && !owners.ownsWhole() {
		return nil
	}
	return owners.besidesHelm().names()
}

// variable undoes withNamedVariables.
func (all managers) variable(name string, value any) managers {
	owners := all.element(map[string]any{"name": name})
	if diff.Text(value) == "" {
		return owners.field("valueFrom")
	}
	return owners.field("value")
}

// WritersAt names the clients, but for deployers, that own the field with these keys in any element of a list.
// The keys may be in the API's spelling or in snake case.
func (o Object) WritersAt(keys []string) []string {
	var owns func(fields map[string]any, keys []string) bool
	owns = func(fields map[string]any, keys []string) bool {
		if len(fields) == 0 || len(keys) == 0 {
			return true
		}
		for name, inner := range fields {
			inside, _ := inner.(map[string]any)
			if strings.HasPrefix(name, "k:") && owns(inside, keys) || plainName(name) == "f:"+plainName(keys[0]) && owns(inside, keys[1:]) {
				return true
			}
		}
		return false
	}
	return o.outsiders().without(func(m Manager) bool { return !owns(m.fields, keys) }).names()
}

// LastByHand returns the client that owns a field with one of these names, in the API's spelling or in snake case.
func (o Object) LastByHand(names []string) (Manager, bool) {
	var owns func(fields map[string]any) bool
	owns = func(fields map[string]any) bool {
		for key, inner := range fields {
			inside, _ := inner.(map[string]any)
			isNamed := func(name string) bool { return "f:"+plainName(name) == plainName(key) }
			if len(inside) == 0 && slices.ContainsFunc(names, isNamed) || owns(inside) {
				return true
			}
		}
		return false
	}
	return o.outsiders().without(func(m Manager) bool { return !owns(m.fields) }).latest()
}

func plainName(name string) string {
	return strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(name, "_", "")), "s")
}

// outsiders are the clients that wrote more than the object's status, and are no deployers.
func (o Object) outsiders() managers {
	return managersOf(o).without(func(m Manager) bool { return m.subresource == "status" || m.isDeployer() })
}
