package findings

import (
	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// This file says what the commit that changed a catalog must have done.

// Baseline records the commit that the older catalogs were compiled from.
func (f *Fleet) Baseline(commit string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.baseline = commit
}

// cluesTo needs the item's file as the repository has it.
func (f *Fleet) cluesTo(e *entry) []*drift.Clue {
	item := e.Item
	switch {
	case item.Cause != drift.Code || item.File == "" && f.baseline == "":
		return nil
	case item.Action == drift.Update || len(e.Leaves) > 0 && e.Leaves[0].Kind == drift.Modified:
	case f.baseline == "": // an old declaration is new to a node that has just got its class
		return nil
	case item.Action == drift.Forget:
		return []*drift.Clue{{Since: f.baseline, Drops: []string{e.Name}}}
	default:
		return []*drift.Clue{{Since: f.baseline, Adds: [][]string{{e.Name}}}}
	}
	var clues []*drift.Clue
	for _, leaf := range e.Leaves {
		clue := &drift.Clue{Since: f.baseline}
		if item.File != "" {
			clue.Lines = []drift.Span{{File: item.File, From: item.Line}}
		}
		if wanted := diff.Text(leaf.After); wanted != "" {
			clue.Adds = [][]string{{wanted}}
		}
		if old := diff.Text(leaf.Before); old != "" {
			clue.Drops = []string{old}
		}
		if f.baseline == "" {
			clue.Frame = []drift.Span{{File: item.File, From: item.Line, To: item.Line}}
			if len(clue.Adds)+len(clue.Drops) == 0 {
				return nil
			}
		}
		clues = append(clues, clue)
	}
	return clues
}
