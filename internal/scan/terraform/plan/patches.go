package plan

import (
	"maps"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/kube"
)

// This file finds what the stack's own code adds to a release's objects.

// A patchType is a resource that owns some keys of an object. kind is "" where its settings name one.
type patchType struct {
	kind string
	// sections has the name in the object of each attribute that holds keys.
	sections map[string]string
}

var patchTypes = map[string]patchType{
	"kubernetes_env":                {sections: map[string]string{"env": "env"}},
	"kubernetes_labels":             {sections: map[string]string{"labels": "labels"}},
	"kubernetes_annotations":        {sections: map[string]string{"annotations": "annotations", "template_annotations": "annotations"}},
	"kubernetes_config_map_v1_data": {kind: "ConfigMap", sections: map[string]string{"data": "data"}},
	"kubernetes_secret_v1_data":     {kind: "Secret", sections: map[string]string{"data": "data"}},
}

// withoutOwnPatches drops the additions that a resource of this stack declares. The plan compares those.
func (r *reader) withoutOwnPatches(leaves []diff.Leaf, ref kube.Ref) []diff.Leaf {
	declared := map[[2]string]bool{}
	for i := range r.plan.Changes {
		c := &r.plan.Changes[i]
		patch, isPatch := patchTypes[c.Type]
		if !isPatch || !c.managed() {
			continue
		}
		for _, settings := range []any{value(c.Change.Before), value(c.Change.After)} {
			if !patch.targets(settings, ref) {
				continue
			}
			for attribute, section := range patch.sections {
				for _, key := range keysOf(diff.Get(settings, attribute)) {
					declared[[2]string{section, key}] = true
				}
			}
		}
	}
	return slices.DeleteFunc(leaves, func(leaf diff.Leaf) bool {
		for i := 1; i < len(leaf.Path) && leaf.Kind == drift.Added; i++ {
			if declared[[2]string{leaf.Path[i-1].Key, leaf.Path[i].Key}] {
				return true
			}
		}
		return false
	})
}

func (p patchType) targets(settings any, ref kube.Ref) bool {
	namespace := diff.Text(diff.Get(settings, "metadata", "0", "namespace"))
	return (p.kind == ref.Kind || diff.Get(settings, "kind") == ref.Kind) && diff.Get(settings, "metadata", "0", "name") == ref.Name &&
		(namespace == ref.Namespace || namespace == "" && ref.Namespace == "default")
}

// keysOf lists a map's keys, or the names in a list of blocks.
func keysOf(collection any) []string {
	fields, _ := collection.(map[string]any)
	keys := slices.Collect(maps.Keys(fields))
	blocks, _ := collection.([]any)
	for _, block := range blocks {
		keys = append(keys, diff.Text(diff.Get(block, "name")))
	}
	return keys
}
