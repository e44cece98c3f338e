package plan

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
)

// wholePayloads makes one change of all those inside a secret's text, whose keys are as secret as its values.
func wholePayloads(s *hazard.Subject) []diff.Leaf {
	var leaves []diff.Leaf
	for _, leaf := range s.Leaves {
		whole, isInside := textAround(leaf.Path, s.Before, s.After)
		if !isInside || !redact.InPayload(whole.Path) {
			leaves = append(leaves, leaf)
			continue
		}
		last := len(leaves) - 1
		if last < 0 || !slices.Equal(leaves[last].Path, whole.Path) {
			whole.Cause = leaf.Cause
			leaves = append(leaves, whole)
			last++
		}
		leaves[last].Cause = assess.CauseOf([]diff.Leaf{leaves[last], leaf})
		leaves[last].ForcesReplacement = leaves[last].ForcesReplacement || leaf.ForcesReplacement
	}
	return leaves
}

// textAround returns the change of the string that the path leads into, if it leads into one.
func textAround(path diff.Path, before, after any) (diff.Leaf, bool) {
	for i, step := range path {
		older, newer := diff.Text(before), diff.Text(after)
		if older == "" && newer == "" {
			before, after = diff.Child(before, step), diff.Child(after, step)
			continue
		}
		whole := diff.Leaf{Path: path[:i], Kind: drift.Modified, Before: before, After: after}
		if older == "" {
			whole.Kind = drift.Added
		} else if newer == "" {
			whole.Kind = drift.Removed
		}
		return whole, true
	}
	return diff.Leaf{}, false
}
