package kube

import (
	"cmp"
	"encoding/json"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/text/prose"
)

// This file compares a release's manifest with the one that its upgrade would have.

// Generated stands for a name, a key or a value that a chart makes anew each time, and LookedUp for a name that it took from the cluster.
const (
	Generated = "(generated)"
	LookedUp  = "(looked up)"
)

// An Upgrade is what the next revision of a release does to its objects.
type Upgrade struct {
	Changes []ObjectChange
	// IsRendered means that Changes is all that it does.
	IsRendered bool
	// Unchecked says why that is not known, or is "".
	Unchecked prose.Text
	// Values are those that it is given, and Secrets the ones that it renders.
	Values  map[string]any
	Secrets []Object
}

// An ObjectChange is one object that is created, updated or deleted.
type ObjectChange struct {
	Ref           Ref
	Action        drift.Action
	Before, After map[string]any
	// UsesLookup means that any of its keys and values may be a copy of what the chart has read from the cluster.
	UsesLookup bool
}

// IsKept reports whether Helm leaves the object when it goes from the manifest.
func (o Object) IsKept() bool {
	return o.Text("metadata", "annotations", "helm.sh/resource-policy") == "keep"
}

// Settle returns what two renderings of a chart agree on, with Generated for the rest. It fails if they have other kinds of objects.
func Settle(first, second []Object) (settled []Object, agree bool) {
	if !slices.EqualFunc(first, second, func(a, b Object) bool { return a.Text("kind") == b.Text("kind") }) {
		return nil, false
	}
	for i := range first {
		settled = append(settled, commonFields(first[i], second[i]))
	}
	return settled, true
}

func commonFields(first, second map[string]any) map[string]any {
	fields := map[string]any{}
	for key, value := range first {
		other, isShared := second[key]
		if isShared {
			fields[key] = commonValue(value, other)
		} else {
			fields[Generated] = Generated
		}
	}
	return fields
}

func commonValue(first, second any) any {
	switch value := first.(type) {
	case map[string]any:
		other, _ := second.(map[string]any)
		return commonFields(value, other)
	case []any:
		other, _ := second.([]any)
		if len(other) != len(value) {
			return Generated
		}
		list := make([]any, len(value))
		for i := range value {
			list[i] = commonValue(value[i], other[i])
		}
		return list
	}
	if diff.Canonical(first) != diff.Canonical(second) {
		return Generated
	}
	return first
}

// Changes leads from the stored manifest to the next one. blind is that one as it is when `lookup` finds nothing.
func Changes(stored, next, blind []Object) []ObjectChange {
	old := byIdentity(stored)
	withoutLookups := byIdentity(blind)
	needsNoLookup := map[string]bool{}
	for _, object := range blind {
		needsNoLookup[diff.Canonical(map[string]any(object))] = true
	}
	var changes []ObjectChange
	for _, object := range next {
		id := identity(object)
		change := ObjectChange{Ref: object.Ref(), Action: drift.Update, After: declared(object)}
		change.UsesLookup = !needsNoLookup[diff.Canonical(map[string]any(object))]
		if old[id] == nil {
			change.Action = drift.Create
		} else {
			change.Before = declared(old[id])
		}
		if old[id] == nil && withoutLookups[id] == nil {
			change.Ref = Ref{APIVersion: change.Ref.APIVersion, Kind: change.Ref.Kind, Name: LookedUp}
		}
		if old[id] == nil || len(change.Leaves()) > 0 {
			changes = append(changes, change)
		}
	}
	staying := byIdentity(next)
	for _, object := range stored {
		if staying[identity(object)] == nil {
			changes = append(changes, ObjectChange{Ref: object.Ref(), Action: drift.Delete, Before: declared(object)})
		}
	}
	slices.SortStableFunc(changes, func(a, b ObjectChange) int { return cmp.Compare(a.Ref.String(), b.Ref.String()) })
	return changes
}

// Leaves lists the fields that differ. It does not look into a text, whose keys may be as secret as its values.
func (c ObjectChange) Leaves() []diff.Leaf {
	if c.After == nil {
		return nil
	}
	return diff.Compare(diff.Input{Before: c.Before, After: c.After, ExactText: true})
}

// identity leaves out the version, under each of which the server has the same object.
func identity(o Object) Ref {
	ref := o.Ref()
	ref.APIVersion = ref.Group()
	return ref
}

func byIdentity(objects []Object) map[Ref]Object {
	index := map[Ref]Object{}
	for _, object := range objects {
		index[identity(object)] = object
	}
	return index
}

// declared spells out that a workload with no number of replicas has one, so that adding or removing the field reads as scaling.
func declared(o Object) map[string]any {
	fields := withNamedVariables(content(o))
	spec, _ := fields["spec"].(map[string]any)
	if spec != nil && spec["replicas"] == nil && slices.Contains([]string{"Deployment", "StatefulSet"}, o.Text("kind")) {
		spec["replicas"] = json.Number(defaults["spec.replicas"])
	}
	return fields
}
