package plan

import (
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/redact"
	"driftbot/internal/safety"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/live"
	"driftbot/internal/scan/terraform/rules"
)

// This file reports what else the clusters say: what could not be read, what is in no code, and which workloads are ready.

// Secrets collects the data of every Secret that was read, and the values that a release's names call secret.
func (c Clusters) Secrets(secrets *redact.Secrets) {
	learn := func(object live.Object) {
		if object.Text("kind") != "Secret" {
			return
		}
		secrets.AddValue(object.Get("stringData"))
		for _, encoded := range diff.Scalars(object.Get("data")) {
			decoded, _ := base64.StdEncoding.DecodeString(encoded)
			secrets.AddValue(string(decoded))
		}
	}
	for _, cluster := range c.All {
		for _, object := range cluster.Objects {
			learn(object)
		}
		for _, release := range cluster.Releases {
			if release == nil {
				continue
			}
			code.LearnData(secrets, release.Values)
			for _, object := range release.Objects {
				learn(object)
			}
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
				r.out.Claim([]string{drift.Hash(object.UID)})
			}
		}
	}
	for _, cluster := range r.source.Clusters.All {
		if cluster.Err != nil {
			r.out.FailedBecause(cluster.Err.Error())
			failures = append(failures, cluster.Err)
		}
		if len(cluster.Denied) > 0 {
			r.out.Incomplete(strings.Join(cluster.Denied, "\n") + "\nGrant `get` and `list` on that, as docs/cluster.md shows.")
		}
		for _, namespace := range cluster.Absent {
			r.out.Incomplete("The cluster has no namespace " + namespace + ". Correct `kubernetes.unmanaged.namespaces`.")
		}
		for _, object := range cluster.Others {
			if !own[object.Ref().String()] && !r.out.IsClaimedElsewhere(drift.Hash(object.Text("metadata", "uid"))) {
				r.addUnmanaged(object)
			}
		}
	}
	r.noteUnsearched()
	return errors.Join(failures...)
}

const unmanaged = "objects in no code"

func (r *reader) noteUnsearched() {
	clusters := r.source.Clusters
	switch {
	case slices.ContainsFunc(clusters.All, func(cluster *live.Cluster) bool { return cluster.Searched || cluster.Err != nil }):
	case clusters.SearchWanted:
		r.out.Incomplete("`kubernetes.unmanaged` needs one cluster, and the stack's providers do not tell which. Set `kubernetes.kubeconfig` or `kubernetes.context`.")
	case r.inCluster:
		r.blindInside(unmanaged, "A plan does not see what was made in the cluster by hand. A scan looks for that in the namespaces under the target's `kubernetes.unmanaged`.")
	}
}

var notInName = regexp.MustCompile(`^\d|[^a-z0-9]+`)

func (r *reader) addUnmanaged(object live.Object) {
	ref := object.Ref()
	s := &rules.Resource{Subject: safety.Subject{Observed: true, Type: rules.TypeOfKind(ref.Kind)}}
	s.Item = drift.Item{Address: r.out.Name(ref.String()), Within: unmanaged, Action: drift.Update, Cause: drift.Outside}
	r.takeEdits(s, object.Unowned())
	if object.IsBuiltIn() {
		s.Item.Detail = "is built in, and its subjects were edited by hand"
		s.Item.OpensIssue = true
		r.add(s)
		return
	}
	kind := live.Kinds[slices.IndexFunc(live.Kinds, func(kind live.Kind) bool { return kind.Name == ref.Kind })]
	id := strings.NewReplacer("${", "$${", "%{", "%%{").Replace(strconv.Quote(r.out.Name(ref.ID())))
	name := notInName.ReplaceAllString(strings.ToLower(r.out.Name(ref.Name)), "_")
	s.Import = fmt.Sprintf("import {\n  to = %s.%s\n  id = %s\n}", kind.Type, name, id)
	r.add(s)
}

// addStatus says whether a workload is ready, or all those of a release.
func (r *reader) addStatus(c *resourceChange) {
	cluster, before := r.clusterOf(c), value(c.Change.Before)
	if cluster == nil || before == nil {
		return
	}
	own, _ := ownObject(c.Type, before)
	refs := []live.Ref{own.Ref}
	if release := r.releaseOf(c, before); release != nil && c.Type == helmRelease {
		own.Name = releaseRef(before).Name
		for _, object := range release.Objects {
			refs = append(refs, object.Ref())
		}
	}
	for _, ref := range refs {
		if object := cluster.Objects[ref]; object != nil && ref.IsWorkload() && r.shownName(own.Name) != "" {
			status := drift.Workload{Name: own.Name}
			if why := object.Unready(); why != "" {
				status.Unready = prose.Name(r.out.Name(ref.String())) + " " + prose.Text(why)
			}
			r.out.Workload(status)
		}
	}
}

// shownName returns the name of a workload, or "" if it may not be shown.
func (r *reader) shownName(name string) string {
	if r.out.Values() == redact.None || !dnsLabel.MatchString(name) || r.out.IsSecret(name) {
		return ""
	}
	return name
}
