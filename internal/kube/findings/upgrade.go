package findings

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/text/prose"
)

// IsUnderCRDs finds a definition that no upgrade touches. One among a chart's templates is not Custom.
func (f *Finding) IsUnderCRDs() bool {
	return f.Custom && f.Type == "kubernetes_custom_resource_definition"
}

// Fate says what an upgrade does about a change to one of a release's objects.
func (f *Finding) Fate() prose.Text {
	switch {
	case f.Item.Undone:
		return "Applying upgrades the release, which undoes that."
	case f.IsUnderCRDs():
		return "Helm never upgrades a chart's `crds/`, so apply that file by hand, or bring it up to date."
	case f.Custom:
		return "An upgrade of the release leaves a custom resource's edits, so undo that by hand."
	case f.mayBlockUpgrade():
		return "The release's next upgrade can fail on that, so undo it by hand."
	case f.Changes(f.isAdded) && f.Changes(func(leaf diff.Leaf) bool { return !f.isAdded(leaf) }):
		return "An upgrade of the release puts back what its manifest sets, and leaves what was added, so undo that by hand."
	case f.Changes(f.isAdded):
		return "No upgrade of the release removes what was added, so undo that by hand."
	}
	return "Applying will not undo that, but the release's next upgrade will."
}

// mayBlockUpgrade reports whether putting the manifest back could give an object that the server refuses.
func (f *Finding) mayBlockUpgrade() bool {
	return diff.Get(f.After, "immutable") == true || f.Changes(func(leaf diff.Leaf) bool { return kubernetes.ResistsPatch(f.Type, leaf) })
}

// isAdded picks out what a manifest does not have, and Helm therefore leaves alone.
// It replaces the manifest's lists that are not keyed.
func (f *Finding) isAdded(leaf diff.Leaf) bool {
	wanted := f.Before
	for _, step := range leaf.Path {
		wanted = diff.Child(wanted, step)
		if wanted != nil && slices.Contains([]string{"rules", "subjects", "ingress", "egress", "args", "command", "tolerations"}, step.Key) {
			return false
		}
	}
	return leaf.Kind == drift.Added
}
