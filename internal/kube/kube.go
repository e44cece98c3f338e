// Package kube judges what a cluster holds: how an object differs from a Helm release's manifest,
// who changed it, whether a workload is ready, and whether anything owns an object.
//
// It reports no default, no rewritten value and no field that the cluster shows an owner for, and
// claims no more than an object's managedFields say. It does no I/O.
package kube

import (
	"strings"

	"driftbot/internal/drift/diff"
)

// A Ref names an object. Namespace is "" for one that has none.
type Ref struct{ APIVersion, Kind, Namespace, Name string }

// Group is the API group, which is "" for the core one.
func (r Ref) Group() string {
	if group, _, hasGroup := strings.Cut(r.APIVersion, "/"); hasGroup {
		return group
	}
	return ""
}

// IsCustom reports whether a definition adds its kind to the cluster.
func (r Ref) IsCustom() bool {
	group := r.Group()
	return strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") || strings.HasPrefix(group, "gateway.") || strings.HasPrefix(group, "snapshot.") ||
		group == "autoscaling.k8s.io"
}

// String is how people write it, as in "Deployment shop/web".
func (r Ref) String() string { return r.Kind + " " + r.ID() }

// ID is its name, behind its namespace if it has one.
func (r Ref) ID() string { return strings.TrimPrefix(r.Namespace+"/"+r.Name, "/") }

// An Object is a Kubernetes object as JSON, with its numbers exact.
type Object map[string]any

// Get returns the value at a path of keys, or nil.
func (o Object) Get(keys ...string) any { return diff.Get(map[string]any(o), keys...) }

// Text returns a scalar at a path of keys, or "".
func (o Object) Text(keys ...string) string { return diff.Text(o.Get(keys...)) }

// Ref names the object.
func (o Object) Ref() Ref {
	return Ref{APIVersion: o.Text("apiVersion"), Kind: o.Text("kind"), Namespace: o.Text("metadata", "namespace"), Name: o.Text("metadata", "name")}
}

// Wants is what a target needs to know of one cluster.
type Wants struct {
	Releases []ReleaseRef
	// Installs are the releases that applying makes.
	Installs []ReleaseRef
	// Objects are those of the target's own whose status or managers matter.
	Objects []Own
	// Namespaces and Bindings say where to look for objects in no code.
	Namespaces []string
	Bindings   bool
}

// Own is an object that the target manages itself. UID is "" where its engine has recorded none.
type Own struct {
	Ref
	UID string
}

// A ReleaseRef is a release that the target manages.
type ReleaseRef struct {
	Namespace, Name string
	// FirstDeployed is in Unix seconds, and is 0 when the engine did not find the release.
	FirstDeployed int64
}

// ID is the key of the release in a Cluster.
func (r ReleaseRef) ID() string { return r.Namespace + "/" + r.Name }

// Cluster is what could be read of one cluster.
type Cluster struct {
	// Err means that it could not be read at all, or is another than the target's.
	Err error
	// Denied has a sentence for each thing that could not be read.
	Denied []string
	// Releases has an entry for each release that was looked for, which is nil for one that is gone.
	Releases map[string]*Release
	// Taken has the status of each release in the namespaces of those that applying makes, by its ID.
	Taken map[string]string
	// Objects has an entry for each object that was looked for, which is nil for one that is gone.
	Objects map[Ref]Object
	// Autoscalers has those that could explain a release's number of replicas.
	Autoscalers []Object
	// Namespaces and Bindings say where it was searched. Others holds the objects there that might be in no code,
	// and OtherReleases the records of the releases that Helm's command made.
	Namespaces            []string
	Bindings              bool
	Others, OtherReleases []Object
	// Absent are the namespaces that were to be searched and do not exist.
	Absent []string
}
