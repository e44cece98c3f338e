// Package kubernetes judges differences in Kubernetes objects and node pools.
//
// It takes a field in the API's spelling or in a provider's snake case. It does
// no I/O and reads no clock.
package kubernetes

import (
	"regexp"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
)

var keepsPrivate = regexp.MustCompile(`(?i)internal"|load_?balancer_?source_?ranges`)

// IsPrivateService reports whether a Service asks for an internal load balancer, or limits who may reach it.
func IsPrivateService(service any) (private bool) {
	diff.Walk(service, func(path diff.Path, scalar any) {
		private = private || keepsPrivate.MatchString(path.String()) || strings.EqualFold(diff.Text(scalar), "internal")
	})
	return private
}

// EvictsPods picks out a new NoExecute taint.
func EvictsPods(leaf diff.Leaf) bool {
	return strings.HasSuffix(diff.Text(leaf.After), "NoExecute") || leaf.After == "NO_EXECUTE"
}

// ChangesTaints picks out any real difference in a node's taints.
func ChangesTaints(leaf diff.Leaf) bool {
	return leaf.Path.Has("taint", "taints", "node_taints") && leaf.Kind != drift.Computed && leaf.Kind != drift.Reordered
}

// LosesLabel picks out a label that goes or gets another value, which a selector may rely on.
func LosesLabel(leaf diff.Leaf) bool {
	return leaf.Path.Has("labels", "node_labels") && (leaf.Kind == drift.Removed || leaf.Kind == drift.Modified)
}
