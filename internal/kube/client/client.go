// Package client reads what a scan needs to know of a Kubernetes cluster.
//
// It only gets and lists, also for Helm when that renders a chart. Its own requests grow with kinds and namespaces, not with objects.
// It never takes an object that it could not read for one that is gone.
package client

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/kube"
	"driftbot/internal/kube/helm"
)

// Request is what to read of one cluster.
type Request struct {
	kube.Wants
	// Charts has the folder of each release's chart that is a local one, by the release's ID.
	Charts map[string]string
	// Upgrades says how each release would be upgraded, and TempDir where Helm may write while it works that out.
	Upgrades map[string]helm.Upgrade
	TempDir  string
	// Verify means that the connection is not the engine's own, and may lead somewhere else.
	Verify bool
}

type reading struct {
	*client
	connection Connection
	out        *kube.Cluster
	// names has the objects to read from each collection, and searched the collections to read whole.
	names    map[collection][]string
	searched map[collection]bool
}

// Read returns what it could read. Why it could not read more is in the result.
func Read(ctx context.Context, connection Connection, request Request) *kube.Cluster {
	out := &kube.Cluster{Releases: map[string]*kube.Release{}, Objects: map[kube.Ref]kube.Object{}}
	c, err := connection.open(ctx)
	if err != nil {
		return &kube.Cluster{Err: err}
	}
	defer func() { c.rest.Client.CloseIdleConnections() }()
	r := &reading{client: c, connection: connection, out: out, names: map[collection][]string{}, searched: map[collection]bool{}}
	if err := r.read(ctx, request); err != nil {
		return &kube.Cluster{Err: err}
	}
	if request.Verify && isAnother(out, request.Wants) {
		return &kube.Cluster{Err: errors.New("the target's `kubernetes` settings lead to another cluster than its state is in; correct `kubeconfig` or `context`")}
	}
	out.Denied = drift.SortedSet(out.Denied)
	return out
}

func (r *reading) read(ctx context.Context, request Request) error {
	if err := r.readReleases(ctx, request); err != nil {
		return err
	}
	if err := r.readTakenNames(ctx, request.Installs); err != nil {
		return err
	}
	for _, own := range request.Objects {
		if _, err := r.want(ctx, own.Ref); err != nil {
			return err
		}
	}
	if err := r.search(ctx, request.Wants); err != nil {
		return err
	}
	byName := func(a, b collection) int { return cmp.Compare(a.permission(""), b.permission("")) }
	for _, s := range slices.SortedFunc(maps.Keys(r.names), byName) {
		if err := r.tolerate(r.readCollection(ctx, s)); err != nil {
			return err
		}
	}
	for _, release := range r.installed() {
		if err := r.readDefinitions(ctx, release); err != nil {
			return err
		}
	}
	if err := r.readAutoscalers(ctx); err != nil {
		return err
	}
	r.applySchemas(ctx)
	return nil
}

// installed lists the releases that were found.
func (r *reading) installed() []*kube.Release {
	return pie.Filter(pie.Values(r.out.Releases), func(release *kube.Release) bool { return release != nil })
}

// tolerate lets the reading go on without what the role does not allow.
func (r *reading) tolerate(err error) error {
	if isDenial(err) {
		r.out.Denied = append(r.out.Denied, err.Error())
		return nil
	}
	return err
}

// want notes an object to read, and reports whether it has a namespace. One of a kind that is not served stays unread.
func (r *reading) want(ctx context.Context, ref kube.Ref) (namespaced bool, err error) {
	found, err := r.resourceOf(ctx, ref.APIVersion, ref.Kind)
	if errors.Is(err, errNotFound) {
		return true, nil
	}
	if err != nil {
		return true, r.tolerate(err)
	}
	s := collection{resource: found}
	if found.Namespaced {
		s.namespace = ref.Namespace
	}
	r.names[s] = append(r.names[s], ref.Name)
	return found.Namespaced, nil
}

func (r *reading) search(ctx context.Context, wants kube.Wants) error {
	add := func(kind kube.Kind, namespace string) error {
		found, err := r.resourceOf(ctx, kind.APIVersion, kind.Name)
		if err == nil {
			s := collection{found, namespace}
			r.searched[s] = true
			r.names[s] = slices.Clip(r.names[s]) // so that it is read even if none of its objects is wanted
		}
		if errors.Is(err, errNotFound) {
			return nil
		}
		return r.tolerate(err)
	}
	r.out.Namespaces, r.out.Bindings = wants.Namespaces, wants.Bindings
	for _, namespace := range wants.Namespaces {
		namespaces := collection{resource: resource{Name: "namespaces", apiVersion: "v1"}}
		if found, err := r.object(ctx, namespaces, namespace); found == nil && err == nil { // a role that may not ask may not list there either
			r.out.Absent = append(r.out.Absent, namespace)
		}
		if err := r.tolerate(r.searchReleases(ctx, namespace)); err != nil {
			return err
		}
		for _, kind := range kube.Searched {
			if err := add(kind, namespace); err != nil {
				return err
			}
		}
	}
	if wants.Bindings {
		return add(kube.ClusterRoleBindings, "")
	}
	return nil
}

func (r *reading) readCollection(ctx context.Context, s collection) error {
	// A few objects of the whole cluster are asked for by name, since a list of its definitions can be huge.
	const mostByName = 3
	names := r.names[s]
	if !r.searched[s] && s.namespace == "" && len(names) <= mostByName {
		return r.readByName(ctx, s)
	}
	query := map[string]string{}
	if s.Name == "secrets" {
		query["fieldSelector"] = "type!=" + releaseType
	}
	wanted := map[string]kube.Object{}
	for _, name := range names {
		wanted[name] = nil
	}
	err := r.list(ctx, s, query, func(object kube.Object) {
		if _, isWanted := wanted[object.Ref().Name]; isWanted {
			wanted[object.Ref().Name] = object
		} else if r.searched[s] && !object.IsOwned() {
			r.out.Others = append(r.out.Others, object)
		}
	})
	if err != nil {
		// An engine may need only `get`, so a role may have no more.
		if isDenial(err) && !r.searched[s] && r.readByName(ctx, s) == nil {
			return nil
		}
		return err
	}
	for name, object := range wanted {
		r.out.Objects[s.ref(name)] = object
	}
	return nil
}

func (r *reading) readByName(ctx context.Context, s collection) error {
	for _, name := range r.names[s] {
		object, err := r.object(ctx, s, name)
		if err != nil {
			return err
		}
		r.out.Objects[s.ref(name)] = object
	}
	return nil
}

func (s collection) ref(name string) kube.Ref {
	return kube.Ref{APIVersion: s.apiVersion, Kind: s.Kind, Namespace: s.namespace, Name: name}
}

// isAnother reports whether the cluster has none of what the engine has just found, as the same thing and not only by its name.
func isAnother(found *kube.Cluster, wants kube.Wants) bool {
	asked := false
	for _, ref := range wants.Releases {
		release, wasRead := found.Releases[ref.ID()]
		if release != nil && release.FirstDeployed.Unix() == ref.FirstDeployed {
			return false
		}
		asked = asked || wasRead && ref.FirstDeployed != 0
	}
	for _, own := range wants.Objects {
		object, wasRead := found.Objects[own.Ref]
		if own.UID != "" && object.Text("metadata", "uid") == own.UID {
			return false
		}
		asked = asked || wasRead && (own.UID != "" || object == nil)
	}
	return asked
}
