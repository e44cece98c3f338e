// Package findings turns what was read of a cluster into findings, for any engine: what differs inside a Helm release,
// what an upgrade would do about that, and what is in no code.
//
// What could not be read becomes a gap, and never a deletion. The engine gives each finding its rules. It does no I/O.
package findings

import (
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/kube"
	"driftbot/internal/text/prose"
)

// A Finding is something in a cluster that differs from its manifest, or has none.
type Finding struct {
	hazard.Subject
	// Custom marks what Helm does not set right by itself: a custom resource, or a definition under crds/.
	Custom bool
	// Adoptable names an object or a release that is in no code, and that some code could take over.
	Adoptable *kube.Ref
}

func newFinding(address, within string) *Finding {
	item := drift.Item{Address: address, Within: within, Action: drift.Update, Cause: drift.Outside}
	return &Finding{Subject: hazard.Subject{Item: item, Observed: true}}
}

func (f *Finding) identify(out *assess.Builder, ref kube.Ref) {
	f.Type = kubernetes.TypeOfKind(ref.Kind)
	f.KnownAs = out.Name(ref.ID())
}

func (f *Finding) takeEdits(out *assess.Builder, edits kube.Edits) {
	f.Before = edits.Wanted
	f.After = edits.Found
	f.Leaves = diff.Compare(diff.Input{Before: f.Before, After: f.After})
	for i, leaf := range f.Leaves {
		f.Leaves[i].Cause = drift.Outside
		f.Leaves[i].By = edits.WritersOf(leaf)
	}
	f.Item.ChangedBy = ChangedBy(out, edits.By)
}

// ChangedBy is what a report may say of a client.
func ChangedBy(out *assess.Builder, manager kube.Manager) drift.ChangedBy {
	if manager.Name == "" {
		return drift.ChangedBy{}
	}
	return drift.ChangedBy{Who: prose.ClipName(out.Name(manager.Name)), At: manager.At.UTC()}
}
