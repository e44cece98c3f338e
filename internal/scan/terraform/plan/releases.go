package plan

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/kube"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/text/prose"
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

func (r *reader) addReleaseContents(c *resourceChange) {
	before := value(c.Change.Before)
	release := r.releaseOf(c, before)
	action, _ := actionOf(c)
	if release == nil || before == nil || action == drift.Delete || action == drift.Forget {
		return
	}
	r.out.Claim([]string{drift.Hash(release.UID)})
	upgrades := action == drift.Update || action == drift.Replace
	part := func(name string) *rules.Resource {
		s := &rules.Resource{Subject: hazard.Subject{Observed: true}, InRelease: true, Upgrades: upgrades}
		s.Item = drift.Item{
			Address: r.shown(c.Address) + " (" + name + ")", Within: r.shown(c.Address), Action: drift.Update, Cause: drift.Outside, OpensIssue: true,
		}
		r.locate(&s.Item, c.Address)
		return s
	}
	if len(release.ChartEdits) > 0 && !upgrades {
		r.addChartEdits(part("chart"), release)
	}
	if diff.Get(before, "status") != "deployed" { // its objects are somewhere between two manifests
		r.blindInside(r.shown(c.Address), "Its last upgrade did not finish, so there is no manifest to compare its objects with.")
		return
	}
	r.noteUncompared(c, release)
	cluster := r.clusterOf(c)
	for _, manifest := range release.Objects {
		s := part(r.out.Name(manifest.Ref().String()))
		if r.compareObject(s, manifest, cluster, cluster.OwnersOf(release, manifest.Ref())) {
			if r.isGivenSecrets(c, before) {
				hideRendered(s.Leaves)
			}
			s.Item.Workload = r.workloadName(c)
			r.add(s)
		}
	}
	if diff.Get(before, "skip_crds") == true {
		return
	}
	for _, definition := range release.Definitions {
		if !slices.ContainsFunc(release.Objects, func(o kube.Object) bool { return o.Ref() == definition.Ref() }) {
			r.addDefinition(part(r.out.Name(definition.Ref().String())), definition, cluster)
		}
	}
}

func (r *reader) addChartEdits(s *rules.Resource, release *kube.Release) {
	s.Type = rules.LocalChart
	s.Item.Cause = drift.Code
	if !release.IsByTool() {
		s.Item.Cause = drift.Unknown
		s.Item.ChangedBy = r.changedBy(release.By)
	}
	installed, local := map[string]any{}, map[string]any{}
	for _, edit := range release.ChartEdits {
		s.Covers = append(s.Covers, edit.Name)
		installed[edit.Name], local[edit.Name] = edit.Installed, edit.Local
	}
	s.Item.Detail = "differs in " + prose.Names(pie.Map(s.Covers, r.out.Name), 3)
	s.Leaves = diff.Compare(diff.Input{Before: map[string]any{"files": installed}, After: map[string]any{"files": local}, ExactText: true})
	r.add(s)
}

// addDefinition compares what the chart has under crds/. Since Helm never upgrades that, it may be the chart that has moved on.
func (r *reader) addDefinition(s *rules.Resource, definition kube.Object, cluster *kube.Cluster) {
	s.Upgrades = false
	if !r.compareObject(s, definition, cluster, kube.Owners{}) {
		return
	}
	s.Custom = true
	if editor := (kube.Manager{Name: s.Item.ChangedBy.Who}); editor.Name == "" || editor.IsHelm() {
		s.Item.Cause = drift.Unknown
		s.Item.ChangedBy = drift.ChangedBy{}
	}
	r.add(s)
}

// noteUncompared names the parts of a release that there is nothing to hold against.
func (r *reader) noteUncompared(c *resourceChange, release *kube.Release) {
	if release.HasSubcharts {
		r.blindInside(r.shown(c.Address)+" (subcharts)", "Helm does not store subcharts. Their objects are compared, but their own files are not, nor a packed one's `crds/`.")
	}
	if valuesOf(value(c.Change.Before)).isIncomplete() {
		r.blindInside(r.shown(c.Address)+" (values)", "The code does not tell all its values, as with `reuse_values`, `set_wo` or a comma in `set`. Only the others are compared.")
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
func (r *reader) compareObject(s *rules.Resource, manifest kube.Object, cluster *kube.Cluster, owners kube.Owners) bool {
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
	case found.Get("metadata", "deletionTimestamp") != nil:
		s.Item.Action = drift.Delete
		s.Item.Detail = "it goes as soon as its finalizers let it"
		return !manifest.IsFleeting()
	}
	edits := kube.Compare(manifest, found, owners)
	r.takeEdits(s, edits)
	if len(s.Leaves) > 0 {
		s.Leaves = r.withoutOwnPatches(s.Leaves, ref)
	}
	s.Custom = ref.IsCustom()
	s.Item.OpensIssue = !edits.OnlyMarks
	s.Item.Undone = s.Upgrades && !s.Custom && !s.Changes(s.IsAddedField) && !s.MayBlockUpgrade()
	return len(s.Leaves) > 0
}

func (r *reader) takeEdits(s *rules.Resource, edits kube.Edits) {
	s.Before, s.After = edits.Wanted, edits.Found
	s.Leaves = diff.Compare(diff.Input{Before: s.Before, After: s.After})
	for i, leaf := range s.Leaves {
		s.Leaves[i].Cause = drift.Outside
		s.Leaves[i].By = edits.WritersOf(leaf)
	}
	s.Item.ChangedBy = r.changedBy(edits.By)
}

func (r *reader) changedBy(manager kube.Manager) drift.ChangedBy {
	if manager.Name == "" {
		return drift.ChangedBy{}
	}
	return drift.ChangedBy{Who: prose.ClipName(r.out.Name(manager.Name)), At: manager.At.UTC()}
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
	s.Item.ChangedBy = r.changedBy(manager)
}

func (r *reader) noteWhoUpgraded(s *rules.Resource, release *kube.Release) {
	if release == nil || release.IsByTool() {
		return
	}
	s.Item.ChangedBy = r.changedBy(release.By)
	for i, leaf := range s.Leaves {
		if leaf.Cause == drift.Outside {
			s.Leaves[i].By = []string{release.By.Name}
		}
	}
}
