package plan

import (
	"driftbot/internal/drift/diff"
	"driftbot/internal/kube"
)

// restoreTaints compares a node's taints with those of its manifest, and not with the state, which an apply would overwrite.
// The manifest has to leave them to `computed_fields`, since controllers add their own.
// It reports whether the resource is such a node.
func restoreTaints(wanted, found map[string]any) bool {
	declared, hasTaints := diff.Get(found, "manifest", "spec", "taints").([]any)
	if diff.Get(found, "manifest", "kind") != "Node" || !hasTaints || found["object"] == nil {
		return false
	}
	present, _ := diff.Get(found, "object", "spec", "taints").([]any)
	wanted["taints"] = kube.ChosenTaints(declared)
	found["taints"] = kube.ChosenTaints(present)
	return true
}
