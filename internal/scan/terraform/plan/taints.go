package plan

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
)

// controllersTaint is one that Kubernetes or an autoscaler puts on a node by itself.
var controllersTaint = regexp.MustCompile(`^(node(\.cloudprovider)?\.kubernetes\.io/|node\.cilium\.io/|karpenter\.sh/|(ToBeDeleted|DeletionCandidate)\w+ClusterAutoscaler$)`)

// restoreTaints compares a node's taints with those of its manifest, and not with the state, which an apply would overwrite.
// The manifest has to leave them to `computed_fields`, since controllers add their own. It reports whether the resource is such a node.
func restoreTaints(wanted, found map[string]any) bool {
	declared, hasTaints := diff.Get(found, "manifest", "spec", "taints").([]any)
	if diff.Get(found, "manifest", "kind") != "Node" || !hasTaints || found["object"] == nil {
		return false
	}
	present, _ := diff.Get(found, "object", "spec", "taints").([]any)
	for side, taints := range map[*map[string]any][]any{&wanted: declared, &found: present} {
		var own []any
		for _, taint := range taints {
			if !controllersTaint.MatchString(diff.Text(diff.Get(taint, "key"))) {
				own = append(own, map[string]any{"key": diff.Get(taint, "key"), "value": diff.Get(taint, "value"), "effect": diff.Get(taint, "effect")})
			}
		}
		slices.SortFunc(own, func(a, b any) int { return strings.Compare(diff.Canonical(a), diff.Canonical(b)) })
		(*side)["taints"] = own
	}
	return true
}
