package kubernetes

import (
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
)

// IsForPeople picks out a label or an annotation of the object itself that no controller reads. By Kubernetes's convention
// that is one with no prefix. Policies and services select pods, nodes and namespaces by any label. kind is as in kubernetes_pod.
func IsForPeople(kind string, leaf diff.Leaf) bool {
	names := leaf.Path.Names()
	if len(names) > 0 && (names[0] == "manifest" || names[0] == "object") {
		names = names[1:]
	}
	if len(names) != 3 || names[0] != "metadata" {
		return false
	}
	isSelected := slices.Contains([]string{"kubernetes_pod", "kubernetes_node", "kubernetes_namespace"}, kind)
	prefix, _, hasPrefix := strings.Cut(names[2], "/")
	isPlain := !hasPrefix || prefix == "app.kubernetes.io" || names[2] == "kubernetes.io/description" || names[2] == "kubernetes.io/change-cause"
	return isPlain && (names[1] == "annotations" || names[1] == "labels" && !isSelected)
}
