package plan

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/kube"
	"driftbot/internal/kube/findings"
	"driftbot/internal/scan/terraform/rules"
)

// This file reports what differs inside a Helm release.

func (r *reader) clusterOf(c *resourceChange) *kube.Cluster {
	return r.source.Clusters.ByProvider[r.providerKey(c)]
}

// releaseOf returns nil for a release that was not read, or is gone.
func (r *reader) releaseOf(c *resourceChange, values any) *kube.Release {
	if cluster := r.clusterOf(c); cluster != nil {
		return cluster.Releases[releaseRef(values).ID()]
	}
	return nil
}

// isFalselyGone reports whether the plan would install a release again only because its provider could not read it.
func (r *reader) isFalselyGone(c *resourceChange) bool {
	if c.Type != helmRelease || r.drift[c.Address] == nil || value(c.Change.Before) != nil || r.clusterOf(c) == nil {
		return false
	}
	release, wasRead := r.clusterOf(c).Releases[releaseRef(r.lastKnown(c)).ID()]
	return !wasRead || release != nil
}

func (r *reader) contentsOf(c *resourceChange, release *kube.Release) findings.Release {
	action, _ := actionOf(c)
	return findings.Release{
		Release: release, Cluster: r.clusterOf(c), Out: r.out, Address: r.shown(c.Address),
		Upgrades:        action == drift.Update || action == drift.Replace,
		HasSecrets:      r.isGivenSecrets(c, value(c.Change.Before)),
		GetsSecrets:     r.isGivenSecrets(c, value(c.Change.After)),
		WithoutDeclared: r.withoutOwnPatches,
	}
}

func (r *reader) addReleaseContents(c *resourceChange) {
	before := value(c.Change.Before)
	release := r.releaseOf(c, before)
	action, _ := actionOf(c)
	if release == nil || before == nil || action == drift.Delete || action == drift.Forget {
		return
	}
	findings.Claim(r.out, release.UID)
	contents := r.contentsOf(c, release)
	add := func(f *findings.Finding) {
		s := &rules.Resource{Subject: f.Subject, InRelease: true, Custom: f.Custom}
		if f.Type == rules.LocalChart {
			r.judgeObjects(s, contents)
		}
		r.locate(&s.Item, c.Address)
		r.add(s)
	}
	if chart := contents.EditedChart(); chart != nil {
		chart.Type = rules.LocalChart
		chart.KnownAs = r.shownName(clusterName(c))
		if !isByProvider(release) {
			chart.Item.Cause = drift.Unknown
			chart.Item.ChangedBy = findings.ChangedBy(r.out, release.By)
		}
		add(chart)
	}
	if diff.Get(before, "status") != "deployed" { // its objects are somewhere between two manifests
		r.blindInside(contents.Address, "Its last upgrade did not finish, so there is no manifest to compare its objects with.")
		return
	}
	r.noteUncompared(c, release)
	for _, object := range contents.EditedObjects() {
		object.Item.Workload = r.workloadName(c)
		add(object)
	}
	if diff.Get(before, "skip_crds") != true {
		for _, definition := range contents.EditedDefinitions() {
			add(definition)
		}
	}
}

// isByProvider reports whether the helm provider made the release's latest revision.
func isByProvider(release *kube.Release) bool {
	return strings.HasPrefix(strings.ToLower(release.By.Name), "terraform")
}

// noteUncompared names the parts of a release that there is nothing to hold against.
func (r *reader) noteUncompared(c *resourceChange, release *kube.Release) {
	if release.HasSubcharts {
		r.blindInside(r.shown(c.Address)+" (subcharts)",
			"Helm does not store subcharts. Their objects are compared, but their own files are not, nor a packed one's `crds/`.")
	}
	if valuesOf(value(c.Change.Before)).IsIncomplete() {
		r.blindInside(r.shown(c.Address)+" (values)",
			"The code does not tell all its values, as with `reuse_values`, `set_wo` or a comma in `set`. Only the others are compared.")
	}
}

func (r *reader) isGivenSecrets(c *resourceChange, release any) bool {
	isMarked := r.isMarked(c, "values") || r.isMarked(c, "set")
	return isMarked || !diff.IsEmpty(diff.Get(release, "set_sensitive")) || diff.Get(release, "set_wo_revision") != nil
}

// noteWhoChanged asks the cluster about one of the plan's own resources. found is the side of each difference that it has now.
func (r *reader) noteWhoChanged(s *rules.Resource, c *resourceChange, found diff.Side) {
	cluster := r.clusterOf(c)
	if cluster == nil {
		return
	}
	r.noteWorkload(s, c)
	if !s.Changes(diff.FromOutside) {
		return
	}
	if c.Type == helmRelease {
		r.noteWhoUpgraded(s, r.releaseOf(c, r.lastKnown(c)))
		return
	}
	own, _ := ownObject(c.Type, r.lastKnown(c))
	object := cluster.Objects[own.Ref]
	var names []string
	for i, leaf := range s.Leaves {
		if !diff.FromOutside(leaf) || diff.IsEmpty(found.Of(leaf.Before, leaf.After)) { // a removal leaves no trace
			continue
		}
		keys := leaf.Path.Names()
		names = append(names, keys...)
		if c.Type == anyObject {
			keys = keys[min(1, len(keys)):]
		}
		if leaf.Cause == drift.Outside {
			s.Leaves[i].By = object.WritersAt(keys)
		}
	}
	manager, _ := object.LastByHand(slices.Compact(names))
	s.Item.ChangedBy = findings.ChangedBy(r.out, manager)
}

func (r *reader) noteWhoUpgraded(s *rules.Resource, release *kube.Release) {
	if release == nil || isByProvider(release) {
		return
	}
	s.Item.ChangedBy = findings.ChangedBy(r.out, release.By)
	for i, leaf := range s.Leaves {
		if leaf.Cause == drift.Outside {
			s.Leaves[i].By = []string{release.By.Name}
		}
	}
}
