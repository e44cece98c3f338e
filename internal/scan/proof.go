package scan

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
	"driftbot/internal/text/prose"
)

// This file judges the scan of a patched copy against that of the code as it is.

// A proof is what the two scans show.
type proof struct {
	// failures says, by a proposal's ID, why it does not end its findings.
	failures map[int]prose.Text
	// worse has those whose own findings gained a change, which may be another proposal's doing.
	worse map[int]bool
	// others are the addresses with a change that they did not have, and toRecord those that only the state lacks.
	others, toRecord []string
	onlyOutputs      bool
	remaining        int
}

func (p proof) holds() bool { return len(p.failures)+len(p.others) == 0 }

func prove(before, after drift.Report, proposals []engine.Proposal, disturbed []string) proof {
	found := proof{failures: map[int]prose.Text{}, worse: map[int]bool{}, onlyOutputs: true}
	known := before.Findings()
	for _, item := range after.Findings() {
		isAbout := func(other drift.Item) bool {
			return other.Address == item.Address && other.OpensIssue == item.OpensIssue
		}
		owner := slices.IndexFunc(proposals, func(p engine.Proposal) bool { return slices.ContainsFunc(p.Items, isAbout) })
		was := slices.IndexFunc(known, isAbout)
		isWorse := was < 0 || !isPartOf(item, known[was])
		switch {
		case slices.ContainsFunc(proposals, func(p engine.Proposal) bool { return p.Records(item) }):
			found.toRecord = append(found.toRecord, item.Address)
		case !isWorse && (owner < 0 || len(item.Changes) > 0 && len(item.Changes) < len(known[was].Changes)):
		case !isWorse:
			found.failures[proposals[owner].ID] = stillDiffers(proposals[owner], item)
		default:
			if owner >= 0 {
				found.failures[proposals[owner].ID] = stillDiffers(proposals[owner], item)
				found.worse[proposals[owner].ID] = true
			}
			found.others = append(found.others, item.Address)
			found.onlyOutputs = found.onlyOutputs && item.Action == drift.Output
		}
	}
	for _, ignored := range after.Ignored { // applying acts on these too
		isKnown := slices.ContainsFunc(before.Ignored, func(was drift.Ignored) bool {
			return was.Address == ignored.Address && (was.Action == ignored.Action || ignored.Action == drift.Update)
		})
		if !isKnown && ignored.Action != "" {
			found.others = append(found.others, ignored.Address)
			found.onlyOutputs = found.onlyOutputs && ignored.Action == drift.Output
		}
	}
	if found.holds() && len(disturbed) > 0 {
		found.others, found.onlyOutputs = disturbed, false
	}
	found.remaining = len(after.Findings()) - len(found.toRecord)
	return found
}

// isPartOf reports whether an item does nothing that the earlier one did not.
func isPartOf(item, earlier drift.Item) bool {
	if item.Action != earlier.Action && (item.Action != drift.Update || earlier.Action != drift.Replace) {
		return false
	}
	return pie.All(item.Changes, func(c drift.Change) bool {
		return slices.ContainsFunc(earlier.Changes, func(was drift.Change) bool { // by its name, since an index shifts when an element is adopted
			return was.ShortPath() == c.ShortPath() && was.Kind == c.Kind && was.Before == c.Before && was.After == c.After && was.Diff == c.Diff
		})
	})
}

func stillDiffers(proposal engine.Proposal, item drift.Item) prose.Text {
	paths := pie.Map(item.Changes, drift.Change.ShortPath)
	what := "the plan would still " + prose.Text(item.Action) + " it"
	if len(paths) > 0 && item.Action != drift.Create {
		what = "the plan still changes " + prose.QuoteList(slices.Compact(paths), 3)
	}
	return proposal.Subject + " can be edited, but then " + what + ". Change it by hand."
}
