package kube_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift/diff"
	"driftbot/internal/kube"
	. "driftbot/internal/lab/forgelab"
)

// cmd/driftbot has the main cases with a real cluster. These are the edges of each owner.

func object(t *testing.T, text string) kube.Object { return Try(kube.ParseYAML([]byte(text))).Must(t) }

// wrote is one entry of managedFields.
func wrote(client, fields string) string {
	return fmt.Sprintf(`{manager: %s, time: "2027-01-01T00:00:00Z", fieldsV1: %s}`, client, fields)
}

func TestWhatAnOwnerDoesNotExcuse(t *testing.T) {
	const (
		workload  = "apiVersion: apps/v1, kind: Deployment"
		arguments = `{"f:spec": {"f:args": {}}}`
		sidecar   = `{"f:spec": {"f:containers": {'k:{"name":"b"}': {"f:name": {}}}}}`
		asks      = `annotations: {example.test/inject: "true"}`
		reports   = `{"f:status": {}, "f:spec": {"f:size": {}}}`
	)
	for name, c := range map[string]struct{ kind, metadata, wanted, found, writers, autoscaler, want string }{
		"an argument, with its raw value": {
			kind: workload, wanted: "spec: {args: [--port=80]}", found: "spec: {args: [--port=80, --disable-auth]}", writers: wrote("app", arguments),
			want: "spec.args.1 --disable-auth [app]",
		},
		"a Secret's data, with its raw value": {
			kind: "apiVersion: v1, kind: Secret", wanted: "stringData: {a: b, c: ''}", found: "data: {a: eA==, c: eQ==}", writers: wrote("app", `{"f:data": {"f:a": {}, "f:c": {}}}`),
			want: "data.a eA== [app]",
		},
		"a new port": {
			kind: workload, wanted: "spec: {ports: [{port: 80}]}", found: "spec: {ports: [{port: 80, protocol: TCP}, {port: 22, protocol: TCP}]}",
			writers: wrote("app", `{"f:spec": {"f:ports": {'k:{"port":22,"protocol":"TCP"}': {"f:port": {}}}}}`), want: "spec.ports.1.port 22 [app]",
		},
		"a person's container beside an injection": {
			kind: workload, metadata: asks, wanted: "spec: {containers: [{name: a}]}", found: "spec: {containers: [{name: a}, {name: b}]}", writers: wrote("kubectl-edit", sidecar),
			want: "spec.containers.1.name b [kubectl-edit]",
		},
		"a backup that keeps Helm's entry": {
			kind: workload, metadata: `creationTimestamp: "2027-02-01T00:00:00Z"`, wanted: "spec: {args: [a]}", found: "spec: {args: [b]}", writers: wrote("helm", arguments),
			want: "spec.args.0 b [helm]",
		},
		"another kind's default": {
			kind: workload, wanted: "spec: {}", found: "spec: {strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 25%}}}", writers: wrote("app", `{"f:spec": {"f:strategy": {}}}`),
			want: "spec.strategy.rollingUpdate.maxSurge 0 [app]",
		},
		"a controller's default": {kind: "apiVersion: example.test/v1, kind: Widget", wanted: "spec: {}", found: "spec: {size: 2}", writers: wrote("app", reports)},
		"a controller's edit": {
			kind: "apiVersion: example.test/v1, kind: Widget", wanted: "spec: {size: 1}", found: "spec: {size: 2}", writers: wrote("app", reports), want: "spec.size 2 [app]",
		},
		"zero beside a plain autoscaler": {
			kind: workload, wanted: "spec: {replicas: 1}", found: "spec: {replicas: 0}", writers: wrote("helm", arguments),
			autoscaler: "{kind: HorizontalPodAutoscaler, spec: {minReplicas: 1}}", want: "spec.replicas 0 []",
		},
		"more than an autoscaler may": {
			kind: workload, wanted: "spec: {replicas: 2}", found: "spec: {replicas: 50}", writers: wrote("app", `{"f:spec": {"f:replicas": {}}}`),
			autoscaler: "{kind: HorizontalPodAutoscaler, spec: {minReplicas: 2, maxReplicas: 4}}", want: "spec.replicas 50 [app]",
		},
		"a class that the cluster assigns later": {
			kind: "apiVersion: v1, kind: PersistentVolumeClaim", wanted: "spec: {}", found: "spec: {storageClassName: std}",
			writers: wrote("helm", arguments) + ", " + wrote("kube-controller-manager", `{"f:spec": {"f:storageClassName": {}}}`),
		},
		"zero beside a KEDA that keeps one": {
			kind: workload, wanted: "spec: {replicas: 1}", found: "spec: {replicas: 0}", writers: wrote("helm", arguments),
			autoscaler: "{kind: ScaledObject, spec: {minReplicaCount: 1}}", want: "spec.replicas 0 []",
		},
	} {
		owners := kube.Owners{Installed: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)}
		if c.autoscaler != "" {
			owners.Autoscalers = append(owners.Autoscalers, object(t, c.autoscaler))
		}
		manifest := object(t, fmt.Sprintf("{%s, metadata: {%s}, %s}", c.kind, c.metadata, c.wanted))
		found := object(t, fmt.Sprintf("{%s, metadata: {managedFields: [%s], %s}, %s}", c.kind, c.writers, c.metadata, c.found))
		edits := kube.Compare(manifest, found, owners)
		var got []string
		for _, leaf := range diff.Compare(diff.Input{Before: edits.Wanted, After: edits.Found}) {
			got = append(got, fmt.Sprint(leaf.Path, " ", leaf.After, " ", edits.WritersOf(leaf)))
		}
		Equal(t, name, strings.Join(got, "; "), c.want)
	}
}
