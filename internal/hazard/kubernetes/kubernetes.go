// Package kubernetes judges differences in Kubernetes objects and node pools.
//
// It takes a field in the API's spelling or in a provider's snake case. It does
// no I/O and reads no clock.
package kubernetes

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/network"
	"driftbot/internal/text/lazy"
)

var wordStart = lazy.Regexp(`([a-z])([A-Z])`)

// TypeOfKind returns the type that rules know a kind of object by, such as kubernetes_stateful_set.
func TypeOfKind(kind string) string {
	return "kubernetes_" + strings.ToLower(wordStart().ReplaceAllString(kind, "${1}_$2"))
}

var sourceRanges = lazy.Match(`(?i)load[_-]?balancer[_-]?source[_-]?ranges$`)

// IsPrivateService reports whether a Service asks for an internal load balancer, or limits who may reach it.
func IsPrivateService(service any) bool {
	isInternal := false
	var ranges []string
	diff.Walk(service, func(path diff.Path, scalar any) {
		text := strings.ToLower(diff.Text(scalar))
		switch {
		case text == "":
		case sourceRanges(path.Name()):
			ranges = append(ranges, strings.Fields(strings.ReplaceAll(text, ",", " "))...)
		case path.Has("annotations"):
			isInternal = isInternal || text == "internal" || strings.HasSuffix(path.Name(), "internal") && text != "false"
		}
	})
	isEverywhere := func(cidr string) bool { return network.IsEverywhere(cidr) }
	return isInternal || len(ranges) > 0 && !slices.ContainsFunc(ranges, isEverywhere)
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

// restartMark is an annotation that kubectl, a console or a reloader puts on a pod's template, only so that it differs.
var restartMark = lazy.Match(`^([a-z.-]+/restartedAt|cattle\.io/timestamp|reloader\.stakater\.com/last-reloaded-from)$`)

// MarksRestart picks out the trace that a restart leaves in a workload.
func MarksRestart(leaf diff.Leaf) bool {
	return leaf.Path.Has("template") && leaf.Path.Has("annotations") && restartMark(leaf.Path.Name())
}

// AdmitsAll reports whether a NetworkPolicy has a rule for incoming traffic that names no source and no port.
func AdmitsAll(policy any) bool {
	for _, spec := range []any{diff.Get(policy, "spec", "0"), diff.Get(policy, "spec"), diff.Get(policy, "object", "spec"), diff.Get(policy, "manifest", "spec")} {
		if rules, isList := diff.Get(spec, "ingress").([]any); isList {
			return slices.ContainsFunc(rules, func(rule any) bool {
				sources, _ := diff.Get(rule, "from").([]any)
				return len(sources) == 0 && diff.IsEmpty(diff.Get(rule, "ports"))
			})
		}
	}
	return false
}

// EscapesPod picks out a setting that gives a container power over its node.
func EscapesPod(leaf diff.Leaf) bool {
	text := diff.Text(leaf.After)
	switch name := strings.ToLower(strings.ReplaceAll(leaf.Path.Name(), "_", "")); name {
	case "privileged", "hostnetwork", "hostpid", "hostipc":
		return text == "true"
	case "runasuser":
		return text == "0" && diff.Text(leaf.Before) != "0" && (leaf.Kind == drift.Modified || leaf.Path.Has("runAsUser"))
	case "path":
		return text != "" && leaf.Path.Has("hostPath", "host_path")
	case "add":
		return leaf.Path.Has("capabilities") && slices.Contains([]string{"ALL", "SYS_ADMIN", "SYS_MODULE", "SYS_PTRACE"}, text)
	}
	return false
}

// ResistsPatch picks out an edit that a patch cannot be trusted to undo: one of a field that never changes, or one whose
// result is merged with the old value, as a named port with another number is. kind is as in kubernetes_stateful_set.
func ResistsPatch(kind string, leaf diff.Leaf) bool {
	path := leaf.Path
	_, wasText := leaf.Before.(string)
	_, isText := leaf.After.(string)
	isKind := func(ends ...string) bool {
		return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(kind, end) })
	}
	switch {
	case leaf.Kind == drift.Added:
		return false
	case path.Has("ports") && !isKind("network_policy"):
		return slices.Contains([]string{"port", "containerPort", "protocol"}, path.Name())
	case path.Has("env"): // a value in place of a reference, or the other way round
		return leaf.Kind == drift.Modified && wasText != isText
	case path.Has("volumes", "httpGet", "tcpSocket", "grpc", "exec"): // another source or handler may have taken its place
		return leaf.Kind == drift.Removed && !path.Has("command", "items")
	case isKind("deployment", "stateful_set", "daemon_set") && len(path) > 1 && path[1].Key == "selector":
		return true
	}
	return path.Has("roleRef", "volumeClaimTemplates", "clusterIP", "serviceName") && !isKind("ingress") || isKind("volume_claim", "_job") && !isKind("cron_job") && path.Has("spec")
}
