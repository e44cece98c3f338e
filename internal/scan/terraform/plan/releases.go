package plan

import (
	"slices"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/safety"
	"driftbot/internal/scan/terraform/live"
	"driftbot/internal/scan/terraform/rules"
)

// This file reports what differs inside a Helm release.

func (r *reader) clusterOf(c *resourceChange) *live.Cluster {
	return r.source.Clusters.ByProvider[r.providerKey(c)]
}

// releaseOf returns nil for a release that was not read, or is gone.
func (r *reader) releaseOf(c *resourceChange, values any) *live.Release {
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

func (r *reader) addReleaseContents(c *resourceChange) {
	before := value(c.Change.Before)
	release := r.releaseOf(c, before)
	action, _ := actionOf(c)
	if release == nil || before == nil || action == drift.Delete || action == drift.Forget {
		return
	}
	upgrades := action == drift.Update || action == drift.Replace
	part := func(name string) *rules.Resource {
		s := &rules.Resource{Subject: safety.Subject{Observed: true}, InRelease: true, Upgrades: upgrades}
		s.Item = drift.Item{
			Address: r.shown(c.Address) + " (" + name + ")", Within: r.shown(c.Address), Action: drift.Update, Cause: drift.Outside, OpensIssue: true,
		}
		r.locate(&s.Item, c.Address)
		return s
	}
	if len(release.ChartEdits) > 0 && !upgrades {
		s := part("chart")
		s.Type = rules.LocalChart
		s.Item.Cause = drift.Code
		s.Item.Detail = "differs in " + prose.Names(mapTo(release.ChartEdits, r.out.Name), 3)
		s.Covers = release.ChartEdits
		if !release.IsByTool() {
			s.Item.Cause = drift.Unknown
			s.Item.ChangedBy = r.changedBy(release.By)
		}
		r.add(s)
	}
	if diff.Get(before, "status") != "deployed" { // its objects are somewhere between two manifests
		r.blindInside(r.shown(c.Address), "Its last upgrade did not finish, so there is no manifest to compare its objects with.")
		return
	}
	for _, manifest := range release.Objects {
		s := part(r.out.Name(manifest.Ref().String()))
		if r.compareObject(s, manifest, release, r.clusterOf(c)) {
			if r.isGivenSecrets(c, before) {
				hideRendered(s.Leaves)
			}
			s.Item.Workload = r.shownName(releaseRef(before).Name)
			r.add(s)
		}
	}
}

func (r *reader) isGivenSecrets(c *resourceChange, release any) bool {
	marks := sensitivity(c, r.drift[c.Address])
	isMarked := isMarkedAt(marks, diff.Path{diff.Key("values")}) || isMarkedAt(marks, diff.Path{diff.Key("set")})
	return isMarked || !diff.IsEmpty(diff.Get(release, "set_sensitive")) || diff.Get(release, "set_wo_revision") != nil
}

// hideRendered hides the free text of a manifest, which a template may have made of a secret in any way.
func hideRendered(leaves []diff.Leaf) {
	for i, leaf := range leaves {
		if !diff.IsEmpty(leaf.Before) && leaf.Path.Has("data", "env", "args", "command", "annotations") {
			leaves[i].Sensitive = true
		}
	}
}

// compareObject reports whether the object differs from its manifest.
func (r *reader) compareObject(s *rules.Resource, manifest live.Object, release *live.Release, cluster *live.Cluster) bool {
	ref := manifest.Ref()
	s.Type = rules.TypeOfKind(ref.Kind)
	found, wasRead := cluster.Objects[ref]
	switch {
	case !wasRead:
		r.out.NotChecked(s.Item.Address, "The cluster does not serve its kind, or the role may not read it.")
		return false
	case found == nil:
		s.Item.Action = drift.Delete
		s.Item.Undone = s.Upgrades
		return !manifest.IsFleeting()
	}
	edits := live.Compare(manifest, found, release.AutoscalerOf(ref))
	r.takeEdits(s, edits)
	s.Custom = strings.Contains(ref.Group(), ".") && !strings.HasSuffix(ref.Group(), ".k8s.io") || strings.HasPrefix(ref.Group(), "gateway.")
	s.Item.Undone = s.Upgrades && !s.Custom && !s.Changes(s.IsAddedField)
	return len(s.Leaves) > 0
}

func (r *reader) takeEdits(s *rules.Resource, edits live.Edits) {
	s.Before, s.After = edits.Wanted, edits.Found
	s.Leaves = diff.Compare(diff.Input{Before: s.Before, After: s.After})
	for i := range s.Leaves {
		s.Leaves[i].Cause = drift.Outside
	}
	s.Item.ChangedBy = r.changedBy(edits.By)
}

func (r *reader) changedBy(manager live.Manager) drift.ChangedBy {
	if manager.Name == "" {
		return drift.ChangedBy{}
	}
	return drift.ChangedBy{Who: prose.ClipName(r.out.Name(manager.Name)), At: manager.At.UTC()}
}

// noteWhoChanged asks the cluster about one of the plan's own resources. found is the side of each difference that it has now.
func (r *reader) noteWhoChanged(s *rules.Resource, c *resourceChange, found diff.Side) {
	cluster := r.clusterOf(c)
	if cluster == nil || !s.Changes(diff.FromOutside) {
		return
	}
	if c.Type == helmRelease {
		if release := r.releaseOf(c, r.lastKnown(c)); release != nil && !release.IsByTool() {
			s.Item.ChangedBy = r.changedBy(release.By)
		}
		return
	}
	var names []string
	for _, leaf := range s.Leaves {
		if diff.FromOutside(leaf) && !diff.IsEmpty(found.Of(leaf.Before, leaf.After)) { // a removal leaves no trace
			names = append(names, leaf.Path.Names()...)
		}
	}
	own, _ := ownObject(c.Type, r.lastKnown(c))
	manager, _ := cluster.Objects[own.Ref].LastByHand(slices.Compact(names))
	s.Item.ChangedBy = r.changedBy(manager)
}

func mapTo(texts []string, change func(string) string) []string {
	changed := make([]string, len(texts))
	for i, text := range texts {
		changed[i] = change(text)
	}
	return changed
}
