package plan

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/kube"
	"driftbot/internal/kube/findings"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// This file reports what else the clusters say: what could not be read, what is in no code, and which workloads are ready.

// Secrets collects the data of every Secret that was read, and the values that a release's names call secret.
func (c Clusters) Secrets(secrets *redact.Secrets) {
	learn := func(object kube.Object) {
		if object.Text("kind") == "Secret" {
			secrets.AddKubernetesSecret(map[string]any(object))
		}
	}
	secrets.AddEnvironment(c.Environment)
	for _, cluster := range c.All {
		for _, object := range cluster.Objects {
			learn(object)
		}
		for _, release := range cluster.Releases {
			if release == nil {
				continue
			}
			secrets.AddInputs(release.Values)
			pie.Each(release.Objects, learn)
			secrets.AddInputs(release.Next.Values)
			pie.Each(release.Next.Secrets, learn)
		}
	}
}

// addClusters returns an error when a cluster could not be read at all.
func (r *reader) addClusters() error {
	var failures []error
	own := map[string]bool{}
	for i := range r.plan.Changes {
		c := &r.plan.Changes[i]
		if !c.managed() || !isInCluster(c.Type) {
			continue
		}
		r.inCluster = true
		r.addStatus(c)
		if c.Type == helmRelease {
			r.addReleaseContents(c)
			continue
		}
		for _, side := range []raw{c.Change.Before, c.Change.After} {
			object, _ := ownObject(c.Type, value(side))
			own[object.String()] = true
			if object.UID != "" {
				findings.Claim(r.out, object.UID)
			}
		}
	}
	for _, cluster := range r.source.Clusters.All {
		failures = append(failures, cluster.Err)
		findings.NoteUnread(r.out, cluster)
		for _, f := range findings.Unmanaged(r.out, cluster, own) {
			r.add(&rules.Resource{Subject: f.Subject, Import: r.importBlock(f.Adoptable)})
		}
	}
	if err := errors.Join(failures...); err != nil {
		return err
	}
	if !findings.NoteSearched(r.out, r.source.Clusters.All) {
		r.noteUnsearched()
	}
	return nil
}

// addStatus says whether a workload is ready, or all those of a release.
func (r *reader) addStatus(c *resourceChange) {
	cluster, before := r.clusterOf(c), value(c.Change.Before)
	if cluster == nil || before == nil {
		return
	}
	own, _ := ownObject(c.Type, before)
	refs := []kube.Ref{own.Ref}
	if release := r.releaseOf(c, before); release != nil && c.Type == helmRelease {
		refs = append(refs, pie.Map(release.Objects, kube.Object.Ref)...)
	}
	for _, ref := range refs {
		object := cluster.Objects[ref]
		if object == nil || !ref.IsWorkload() {
			continue
		}
		status := drift.Workload{Name: r.workloadName(c)}
		subject := r.out.Name(ref.String())
		if status.Name != clusterName(c) {
			subject = status.Name
		}
		if why := object.Unready(); why != "" {
			status.Unready = prose.Name(subject) + " " + prose.Text(why)
		}
		r.out.Workload(status)
	}
}

// clusterName is what the cluster calls a release or an object.
func clusterName(c *resourceChange) string {
	if c.Type == helmRelease {
		return releaseRef(value(c.Change.Before)).Name
	}
	own, _ := ownObject(c.Type, value(c.Change.Before))
	return own.Name
}

// workloadName is that name, or the resource's address if the name may not be shown.
func (r *reader) workloadName(c *resourceChange) string {
	return cmp.Or(r.shownName(clusterName(c)), r.shown(c.Address))
}

// noteWorkload makes the issue wait for a resource's pods also where their name may not be shown.
func (r *reader) noteWorkload(s *rules.Resource, c *resourceChange) {
	if s.Item.Workload == "" && (c.Type == helmRelease || rules.IsWorkload(s.Type)) && r.shownName(clusterName(c)) == "" && clusterName(c) != "" {
		s.Item.Workload = r.workloadName(c)
	}
}

// shownName returns the name of a workload, or "" if it may not be shown.
func (r *reader) shownName(name string) string {
	if r.out.Values() == redact.None || !dnsLabel(name) || r.out.IsSecret(name) {
		return ""
	}
	return name
}

// noteUnsearched says why no cluster was searched.
func (r *reader) noteUnsearched() {
	switch clusters := r.source.Clusters; {
	case clusters.SearchWanted:
		r.out.Incomplete("`kubernetes.unmanaged` needs one cluster, and the stack's providers do not tell which. " +
			"Set `kubernetes.kubeconfig` or `kubernetes.context`.")
	case r.inCluster, clusters.CouldSearch:
		r.blindInside(drift.Unmanaged, "A plan does not see what was made in the cluster by hand. "+
			"A scan looks for that in the namespaces under the target's `kubernetes.unmanaged`.")
	}
}

var notInName = lazy.Regexp(`^\d|[^a-z0-9]+`)

// importBlock returns "" for nothing.
func (r *reader) importBlock(ref *kube.Ref) string {
	if ref == nil {
		return ""
	}
	resourceType := kubernetes.TypeOfKind(ref.Kind) + "_" + path.Base(ref.APIVersion)
	id := ref.ID()
	switch ref.Kind {
	case findings.ReleaseKind:
		resourceType = helmRelease
	case "ReplicaSet": // the provider has no resource for one
		resourceType = anyObject
		id = fmt.Sprintf("apiVersion=%s,kind=%s,namespace=%s,name=%s", ref.APIVersion, ref.Kind, ref.Namespace, ref.Name)
	}
	id = strings.NewReplacer("${", "$${", "%{", "%%{").Replace(strconv.Quote(r.out.Name(id)))
	name := notInName().ReplaceAllString(strings.ToLower(r.out.Name(ref.Name)), "_")
	return fmt.Sprintf("import {\n  to = %s.%s\n  id = %s\n}", resourceType, name, id)
}
