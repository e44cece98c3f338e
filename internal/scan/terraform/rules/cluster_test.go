package rules_test

import (
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/kube"
	"driftbot/internal/lab/forgelab"
	"driftbot/internal/scan/terraform/plan"
)

// A releaseCase is one object of a release, written <in the manifest|in the cluster>. cmd/driftbot has the same with a real cluster.
type releaseCase struct {
	kind, fields string
	deleted      bool
	want         string
}

var releaseCases = []releaseCase{
	{kind: "PersistentVolumeClaim", deleted: true, want: "release-object-deleted:critical"},
	{kind: "Service", deleted: true, want: "release-object-deleted:high"},
	{kind: "Job", fields: `, "spec": {"ttlSecondsAfterFinished": 60}`, deleted: true},
	{kind: "Deployment", fields: `, "spec": {"replicas": <2|0>}`, want: "release-stopped:high"},
	{kind: "StatefulSet", fields: `, "spec": {<|"replicas": 0>}`, want: "release-stopped:high"},
	{kind: "CronJob", fields: `, "spec": {"jobTemplate": {"containers": [{"name": "a", "image": <"a:1"|"a:2">}]}}`, want: "release-image-changed:high"},
	{kind: "Secret", fields: `, <"stringData": {"a": "b"}|"data": {"a": "Yg=="}>`},
	{kind: "Secret", fields: `, "data": {"a": <"Yg=="|"Yw==">}`, want: "release-secret-edited:high"},
	{kind: "ResourceQuota", fields: `, "spec": {"hard": {"cpu": <0.5|"500m">, "memory": <"1024Mi"|"1Gi">}}`},
	{kind: "ResourceQuota", fields: `, "spec": {"hard": {"cpu": <0.5|"600m">}}`, want: "release-edited:medium"},
	{kind: "ConfigMap", fields: `, "metadata": {"name": "a", "labels": {"team": <"a"|"b">}}`, want: "release-edited:low"},
	{kind: "Ingress", fields: `, "metadata": {"name": "a", "annotations": {"a.io/rewrite": <"a"|"b">}}`, want: "release-edited:medium"},
	{kind: "NetworkPolicy", fields: `, "spec": {"ingress": [<{"from": [{"podSelector": {}}]}|{}>]}`, want: "open-to-world:high"},
}

func (c releaseCase) cluster(t *testing.T) *kube.Cluster {
	text := planCase{values: `{"apiVersion": "apps/v1", "kind": "` + c.kind + `", "metadata": {"name": "a"}` + c.fields + `}`}
	manifest := forgelab.Try(kube.Decode[kube.Object]([]byte(text.view(1)))).Must(t)
	found := forgelab.Try(kube.Decode[kube.Object]([]byte(text.view(2)))).Must(t)
	if c.deleted {
		found = nil
	}
	return &kube.Cluster{Releases: map[string]*kube.Release{"default/a": {Objects: []kube.Object{manifest}}}, Objects: map[kube.Ref]kube.Object{manifest.Ref(): found}}
}

func notesIn(t *testing.T, cluster *kube.Cluster) []drift.Note {
	release := planCase{resource: "helm_release no-op", values: `{"name": "a", "status": "deployed"}`}
	return notesOf(t, release.planJSON(), plan.Source{Clusters: plan.Clusters{All: []*kube.Cluster{cluster}, ByProvider: map[string]*kube.Cluster{"helm": cluster}}})
}

func TestEditsInsideARelease(t *testing.T) {
	for _, c := range releaseCases {
		var fired []string
		for _, note := range notesIn(t, c.cluster(t)) {
			if !note.Implied {
				fired = append(fired, note.Rule+":"+string(note.Risk))
			}
		}
		forgelab.Equal(t, c.kind+c.fields, strings.Join(fired, " "), c.want)
	}
}

// clusterNotes fires each rule that needs a cluster.
func clusterNotes(t *testing.T) []drift.Note {
	definition := kube.Object{"kind": "CustomResourceDefinition", "metadata": map[string]any{"name": "widgets"}}
	notes := notesIn(t, &kube.Cluster{
		Releases: map[string]*kube.Release{"default/a": {ChartEdits: []kube.ChartEdit{{Name: "values.yaml"}}, Definitions: []kube.Object{definition}}},
		Objects:  map[kube.Ref]kube.Object{definition.Ref(): nil},
		Others:   []kube.Object{{"kind": "Pod", "metadata": map[string]any{"name": "debug"}}},
	})
	for _, c := range releaseCases {
		notes = slices.Concat(notes, notesIn(t, c.cluster(t)))
	}
	notes = slices.Concat(notes, upgradeNotes(t, "update", upgradeCases[0]), upgradeNotes(t, "no-op", upgradeCases[0]))
	for _, c := range workloadCases {
		notes = slices.Concat(notes, c.notes(t))
	}
	return notes
}

// upgradeCases are written <in the manifest|in the next one>.
var upgradeCases = []releaseCase{
	{kind: "PersistentVolumeClaim", deleted: true, want: "data-loss:critical"},
	{kind: "PersistentVolumeClaim", deleted: true, fields: `, "metadata": {"name": "a", "annotations": {"helm.sh/resource-policy": "keep"}}`},
	{kind: "Deployment", fields: `, "spec": {<|"replicas": 0>}`, want: "scales-to-zero:high"},
	{kind: "Deployment", fields: `, "spec": {<"replicas": 9|>}`, want: "scales-in:high"},
	{kind: "Service", fields: `, "spec": {<|"type": "LoadBalancer">}`, want: "open-to-world:high"},
	{kind: "Service", fields: `, "spec": {<|"type": "LoadBalancer", "loadBalancerSourceRanges": ["10.0.0.0/8"]>}`, want: "not-judged:medium"},
	{kind: "Secret", fields: `, <"stringData": {"a": "b"}|"stringData": {"a": "c"}>`, want: "secret-rotation:high"},
	{kind: "Secret", fields: `, "metadata": {"name": "a", "labels": {"chart": <"a-1"|"a-2">}}`},
}

func upgradeNotes(t *testing.T, action string, c releaseCase) []drift.Note {
	cluster := c.cluster(t)
	release := cluster.Releases["default/a"]
	stored := release.Objects[0]
	var next []kube.Object
	if !c.deleted {
		next = append(next, cluster.Objects[stored.Ref()])
	}
	cluster.Objects[stored.Ref()] = stored
	release.ChartEdits = []kube.ChartEdit{{Name: "values.yaml"}}
	release.Next.Changes = kube.Changes(release.Objects, next, next)
	planned := planCase{resource: "helm_release " + action, values: `{"name": "a", "status": "deployed"}`}
	clusters := plan.Clusters{All: []*kube.Cluster{cluster}, ByProvider: map[string]*kube.Cluster{"helm": cluster}}
	return notesOf(t, planned.planJSON(), plan.Source{Clusters: clusters})
}

func TestWhatAnUpgradeDoesToAnObject(t *testing.T) {
	for _, c := range upgradeCases {
		var fired []string
		for _, note := range upgradeNotes(t, "update", c) {
			fired = append(fired, note.Rule+":"+string(note.Risk))
		}
		forgelab.Equal(t, c.kind+c.fields, strings.Join(fired, " "), strings.TrimSpace("helm-objects-change:low "+c.want))
	}
}

const restarted = `"template": [{"metadata": [{"annotations": {<|"kubectl.kubernetes.io/restartedAt": "2026-01-01T00:00:00Z"|>}}]}]`

var workloadCases = []planCase{
	{resource: "kubernetes_daemon_set_v1 update", values: `{"spec": [{` + restarted + `}]}`,
		want: "only-restarted:low", says: "nothing to adopt"},
	{resource: "kubernetes_deployment_v1 update", values: `{"spec": [{"min_ready_seconds": <1|60|1>, ` + restarted + `}]}`,
		want: "reverts-manual-change:medium rolls-pods:low", says: "rolls its pods"},
	{resource: "helm_release update", values: `{"name": "a", "namespace": "shop", "status": <"deployed"|"pending-upgrade"|"deployed">}`,
		want: "helm-failed:medium", says: "`helm rollback a --namespace shop`"},
}

func TestRestartsAndPendingReleasesInASavedPlan(t *testing.T) {
	for _, c := range workloadCases {
		var fired, said []string
		for _, note := range c.notes(t) {
			if !note.Implied {
				fired = append(fired, note.Rule+":"+string(note.Risk))
				said = append(said, string(note.Text))
			}
		}
		forgelab.Equal(t, c.resource, strings.Join(fired, " "), c.want)
		forgelab.Equal(t, "says "+c.says, strings.Contains(strings.Join(said, " "), c.says), true)
	}
}
