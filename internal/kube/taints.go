package kube

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
)

// controllersTaint is one that Kubernetes or an autoscaler puts on a node by itself.
var controllersTaint = regexp.MustCompile(`^(node(\.cloudprovider)?\.kubernetes\.io/|node\.cilium\.io/|karpenter\.sh/` +
	`|(ToBeDeleted|DeletionCandidate)\w+ClusterAutoscaler$)`)

// ChosenTaints returns those of a node's taints that somebody chose, in a form and an order that can be compared.
func ChosenTaints(taints []any) []any {
	var chosen []any
	for _, taint := range taints {
		key := diff.Get(taint, "key")
		if !controllersTaint.MatchString(diff.Text(key)) {
			chosen = append(chosen, map[string]any{"key": key, "value": diff.Get(taint, "value"), "effect": diff.Get(taint, "effect")})
		}
	}
	slices.SortFunc(chosen, func(a, b any) int { return strings.Compare(diff.Canonical(a), diff.Canonical(b)) })
	return chosen
}
