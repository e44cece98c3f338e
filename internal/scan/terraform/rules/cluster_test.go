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
	return notes
}
