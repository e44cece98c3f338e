package kube

import (
	"encoding/json"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
)

// This file knows what the server fills in. Whoever makes an object again owns all of that, and has changed nothing by it.

// defaults are by a field's name, or by the last names on its path. A list is written as JSON.
var defaults = map[string]string{
	"protocol": "TCP", "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File", "defaultMode": "420", "scheme": "HTTP",
	"apiGroup": "rbac.authorization.k8s.io", "dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler", "volumeMode": "Filesystem",
	"externalTrafficPolicy": "Cluster", "internalTrafficPolicy": "Cluster", "sessionAffinity": "None", "allocateLoadBalancerNodePorts": "true",

	"spec.restartPolicy": "Always", "spec.terminationGracePeriodSeconds": "30", "spec.enableServiceLinks": "true", "httpGet.path": "/",
	"fieldRef.apiVersion": "v1", "resourceFieldRef.divisor": "0", "serviceAccountToken.expirationSeconds": "3600",
	"Probe.timeoutSeconds": "1", "Probe.periodSeconds": "10", "Probe.successThreshold": "1", "Probe.failureThreshold": "3",

	"spec.replicas": "1", "spec.revisionHistoryLimit": "10", "spec.progressDeadlineSeconds": "600", "spec.podManagementPolicy": "OrderedReady",
	"strategy.type": "RollingUpdate", "updateStrategy.type": "RollingUpdate",
	"strategy.rollingUpdate.maxSurge": "25%", "strategy.rollingUpdate.maxUnavailable": "25%",
	"updateStrategy.rollingUpdate.maxSurge": "0", "updateStrategy.rollingUpdate.maxUnavailable": "1", "rollingUpdate.partition": "0",
	"whenDeleted": "Retain", "whenScaled": "Retain", "status.phase": "Pending",
	"volumeClaimTemplates.apiVersion": "v1", "volumeClaimTemplates.kind": "PersistentVolumeClaim",

	"spec.backoffLimit": "6", "spec.completions": "1", "spec.parallelism": "1", "spec.completionMode": "NonIndexed", "spec.suspend": "false",
	"spec.manualSelector": "false", "spec.podReplacementPolicy": "TerminatingOrFailed", "spec.concurrencyPolicy": "Allow",
	"spec.successfulJobsHistoryLimit": "3", "spec.failedJobsHistoryLimit": "1",

	".type": "Opaque", "spec.type": "ClusterIP", "spec.ipFamilyPolicy": "SingleStack", "clientIP.timeoutSeconds": "10800",
	"spec.finalizers": `["kubernetes"]`, ".preemptionPolicy": "PreemptLowerPriority", ".reclaimPolicy": "Delete", ".volumeBindingMode": "Immediate",
	"spec.persistentVolumeReclaimPolicy": "Retain",

	"spec.minReplicas": "1", "selectPolicy": "Max", "scaleUp.stabilizationWindowSeconds": "0",
	"spec.metrics":       `[{"resource":{"name":"cpu","target":{"averageUtilization":80,"type":"Utilization"}},"type":"Resource"}]`,
	"scaleUp.policies":   `[{"periodSeconds":15,"type":"Pods","value":4},{"periodSeconds":15,"type":"Percent","value":100}]`,
	"scaleDown.policies": `[{"periodSeconds":15,"type":"Percent","value":100}]`,

	"webhooks.failurePolicy": "Fail", "webhooks.matchPolicy": "Equivalent", "webhooks.timeoutSeconds": "10", "webhooks.reinvocationPolicy": "Never",
	"webhooks.namespaceSelector": Everything, "webhooks.objectSelector": Everything, "rules.scope": "*", "service.port": "443",
	"conversion.strategy": "None",
}

// isCommonDefault knows a default by its key alone.
func isCommonDefault(key string, value any) bool {
	return defaults[key] != "" && defaults[key] == diff.Text(value)
}

// isDefault reports whether the server would put this value at a place that a manifest leaves empty.
func isDefault(at location, value any) bool {
	text := diff.Text(value)
	if list, isList := value.([]any); isList {
		encoded, _ := json.Marshal(list) // it came from JSON
		text = string(encoded)
	}
	parent, key := at.parent(), at.key()
	if strings.HasSuffix(parent, "Probe") {
		parent = "Probe"
	}
	candidates := []string{defaults[key], defaults[parent+"."+key], defaults[at.fromEnd(3)+"."+parent+"."+key], derivedDefault(key, at.beside)}
	return text != "" && !slices.Contains(userKeyed, parent) && slices.Contains(candidates, text)
}

// derivedDefault is the default that follows from the fields beside it, or "".
func derivedDefault(key string, beside map[string]any) string {
	text := func(key string) string { return diff.Text(beside[key]) }
	switch key {
	case "imagePullPolicy":
		image, _, hasDigest := strings.Cut(text("image"), "@")
		if _, tag, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":"); tag == "latest" || tag == "" && !hasDigest {
			return "Always"
		}
		return "IfNotPresent"
	case "targetPort":
		return text("port")
	case "singular":
		return strings.ToLower(text("kind"))
	case "listKind":
		return text("kind") + "List"
	case "policyTypes":
		if beside["egress"] != nil {
			return `["Ingress","Egress"]`
		}
		return `["Ingress"]`
	}
	return ""
}

// isAssigned knows what the cluster picks for a new object, and a copy of it keeps.
func isAssigned(kind string, at location, value any) bool {
	switch key := at.key(); kind {
	case "Service":
		return slices.Contains([]string{"clusterIP", "clusterIPs", "ipFamilies", "nodePort", "healthCheckNodePort"}, key) && (key != "clusterIP" || value != "None")
	case "PersistentVolumeClaim":
		return key == "volumeName" || key == "storageClassName"
	case "PersistentVolume":
		return key == "claimRef"
	case "ServiceAccount":
		return key == "secrets"
	case "Job":
		return key == "selector" || at.parent() == "labels" && (strings.HasSuffix(key, "controller-uid") || strings.HasSuffix(key, "job-name"))
	}
	return false
}

// keptWhenZero are fields that the server stores even as false or 0, since a missing one means something else.
var keptWhenZero = []string{
	"allowPrivilegeEscalation", "automountServiceAccountToken", "enableServiceLinks", "backoffLimit", "revisionHistoryLimit",
	"runAsUser", "runAsGroup", "fsGroup", "hostUsers", "maxUnavailable", "minAvailable", "ttlSecondsAfterFinished", "tolerationSeconds", "hard",
}
