package findings

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/kube"
	"driftbot/internal/text/prose"
)

// A Release is a Helm release, with what its engine knows of it.
type Release struct {
	*kube.Release
	Cluster *kube.Cluster
	Out     *assess.Builder
	// Address is what the report calls it.
	Address string
	// Upgrades means that applying upgrades it. HasSecrets means that some of its values are secret, and GetsSecrets that some will be.
	Upgrades, HasSecrets, GetsSecrets bool
	// WithoutDeclared drops the differences in an object that other code of the target accounts for.
	WithoutDeclared func([]diff.Leaf, kube.Ref) []diff.Leaf
}

func (r Release) part(name string) *Finding {
	f := newFinding(r.Address+" ("+name+")", r.Address)
	f.Item.OpensIssue = true
	return f
}

// EditedChart returns the files in which the local chart is not the installed one, or nil if there are none or applying installs them.
func (r Release) EditedChart() *Finding {
	if len(r.ChartEdits) == 0 || r.Upgrades {
		return nil
	}
	f := r.part("chart")
	f.Item.Cause = drift.Code
	installed, local := map[string]any{}, map[string]any{}
	for _, edit := range r.ChartEdits {
		f.Covers = append(f.Covers, edit.Name)
		installed[edit.Name] = edit.Installed
		local[edit.Name] = edit.Local
	}
	f.Item.Detail = "differs in " + prose.Names(pie.Map(f.Covers, r.Out.Name), 3)
	f.Leaves = diff.Compare(diff.Input{Before: map[string]any{"files": installed}, After: map[string]any{"files": local}, ExactText: true})
	return f
}

// EditedObjects returns the objects that differ from the manifest.
func (r Release) EditedObjects() []*Finding {
	var found []*Finding
	for _, manifest := range r.Objects {
		f, differs := r.compare(manifest, r.Cluster.OwnersOf(r.Release, manifest.Ref()))
		if !differs {
			continue
		}
		if r.HasSecrets {
			hideRendered(f.Leaves)
		}
		found = append(found, f)
	}
	return found
}

// EditedDefinitions compares what the chart has under crds/. Since Helm never upgrades that, it may be the chart that has moved on.
func (r Release) EditedDefinitions() []*Finding {
	var found []*Finding
	for _, definition := range r.Definitions {
		if slices.ContainsFunc(r.Objects, func(o kube.Object) bool { return o.Ref() == definition.Ref() }) {
			continue
		}
		f, differs := r.compare(definition, kube.Owners{})
		if !differs {
			continue
		}
		f.Custom = true
		f.Item.Undone = false
		if editor := (kube.Manager{Name: f.Item.ChangedBy.Who}); editor.Name == "" || editor.IsHelm() {
			f.Item.Cause = drift.Unknown
			f.Item.ChangedBy = drift.ChangedBy{}
		}
		found = append(found, f)
	}
	return found
}

func (r Release) compare(manifest kube.Object, owners kube.Owners) (f *Finding, differs bool) {
	ref := manifest.Ref()
	f = r.part(r.Out.Name(ref.String()))
	f.identify(r.Out, ref)
	live, wasRead := r.Cluster.Objects[ref]
	switch {
	case !wasRead:
		r.Out.NotChecked(f.Item.Address, "The cluster does not serve its kind, or the role may not read it.")
		return f, false
	case live == nil:
		f.Item.Action = drift.Delete
		f.Item.Undone = r.Upgrades
		return f, !manifest.IsFleeting()
	case live.Get("metadata", "deletionTimestamp") != nil:
		f.Item.Action = drift.Delete
		f.Item.Detail = "it goes as soon as its finalizers let it"
		return f, !manifest.IsFleeting()
	}
	edits := kube.Compare(manifest, live, owners)
	f.takeEdits(r.Out, edits)
	if len(f.Leaves) > 0 {
		f.Leaves = r.WithoutDeclared(f.Leaves, ref)
	}
	f.Custom = ref.IsCustom()
	f.Item.OpensIssue = !edits.OnlyMarks
	f.Item.Undone = r.Upgrades && !f.Custom && !f.Changes(f.isAdded) && !f.mayBlockUpgrade()
	return f, len(f.Leaves) > 0
}

// hideRendered hides the free text of a manifest, which a template may have made of a secret in any way.
func hideRendered(leaves []diff.Leaf) {
	for i, leaf := range leaves {
		if !diff.IsEmpty(leaf.Before) && leaf.Path.Has("data", "env", "args", "command", "annotations") {
			leaves[i].Sensitive = true
		}
	}
}
