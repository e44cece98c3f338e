package record

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/text/prose"
)

// This file turns notes into boxes: one for each decision, and not one for each rule.

// shareFrom is the fewest rows that share a box. Two read better by their own names.
const shareFrom = 3

// decisions picks the notes that get a box: the riskiest about what is wrong now, the riskiest about applying, and
// those of the repository's own rules. Whether to revert is asked only of an item that raises no sharper question.
func decisions(item drift.Item) []drift.Note {
	var notes, reverts []drift.Note
	for _, note := range item.Notes {
		note.Checklist = prose.Text(strings.TrimSpace(string(note.Checklist)))
		rival := slices.IndexFunc(notes, func(other drift.Note) bool { return other.When == note.When && !other.Own })
		asked := slices.ContainsFunc(notes, func(other drift.Note) bool { return other.Checklist == note.Checklist })
		switch {
		case note.Checklist == "", note.Implied, asked:
		case note.When == "", note.Own: // a note with no When competes with no other
			notes = append(notes, note)
		case note.Checklist == hazard.RevertChecklist && note.Risk.Rank() < drift.High.Rank():
			reverts = []drift.Note{note}
		case rival < 0:
			notes = append(notes, note)
		case note.Risk.Rank() > notes[rival].Risk.Rank():
			notes[rival] = note
		}
	}
	if slices.ContainsFunc(notes, func(note drift.Note) bool { return !note.Own }) {
		return notes
	}
	return append(reverts, notes...)
}

// sharedQuestion returns the item's decision that one answer can settle for many rows: why they are
// wrong now, or whether to revert them. What applying would break, or leave, is decided for each.
func sharedQuestion(item drift.Item) (drift.Note, bool) {
	if item.Boxes != nil || item.OpensIssue {
		return drift.Note{}, false
	}
	for _, note := range decisions(item) {
		if !note.Own && (note.When == drift.Now || note.When == drift.OnApply && note.Checklist == hazard.RevertChecklist) {
			return note, true
		}
	}
	return drift.Note{}, false
}

// ownBoxes returns a row's boxes as they are when it shares none.
func ownBoxes(row drift.Group) []drift.Box {
	item := row.Items[0]
	if item.Boxes != nil {
		return item.Boxes
	}
	var boxes []drift.Box
	for _, note := range decisions(item) {
		key := drift.Hash(string(note.Checklist))[:8]
		if strings.Contains(string(note.Checklist), Placeholder) {
			key = drift.Hash(row.Address(), string(item.Action), row.Key, note.Rule)[:8]
		}
		boxes = append(boxes, drift.Box{Key: key, Rule: note.Rule, Checklist: note.Checklist})
	}
	return boxes
}

// boxesOf returns the boxes of each row. Ticked rows share only with ticked ones, so that a new row takes no tick away.
func boxesOf(rows []drift.Group) [][]drift.Box {
	type question struct {
		checklist prose.Text
		ticked    bool
	}
	boxes := make([][]drift.Box, len(rows))
	alike := map[question][]*drift.Box{}
	for at, row := range rows {
		boxes[at] = ownBoxes(row)
		if note, shares := sharedQuestion(row.Items[0]); shares {
			asked := question{note.Checklist, row.Items[0].Ticked}
			own := slices.IndexFunc(boxes[at], func(box drift.Box) bool { return box.Rule == note.Rule })
			alike[asked] = append(alike[asked], &boxes[at][own])
		}
	}
	for _, sharing := range alike {
		if len(sharing) >= shareFrom {
			for _, box := range sharing {
				box.Key = sharing[0].Key
			}
		}
	}
	return boxes
}

// KeepingBoxes returns the findings with the boxes that they have in this record, if they are the same changes.
func (r Record) KeepingBoxes(findings []drift.Item) []drift.Item {
	kept := map[string]drift.Item{}
	for _, item := range r.Report.Items {
		if item.Boxes != nil {
			kept[item.Fingerprint()] = item
		}
	}
	if len(kept) == 0 {
		return findings
	}
	findings = slices.Clone(findings)
	for at, item := range findings {
		if known, found := kept[item.Fingerprint()]; found && known.SameChange(item) && item.Risk.Rank() <= known.Risk.Rank() {
			findings[at].Boxes = known.Boxes
		}
	}
	return findings
}

// MarkTicked returns the findings with Ticked set.
func (a Approvals) MarkTicked(findings []drift.Item) []drift.Item {
	if len(a) == 0 {
		return findings
	}
	findings = slices.Clone(findings)
	for at, item := range findings {
		note, shares := sharedQuestion(item)
		findings[at].Ticked = shares && a[approval(item, note.Rule)]
	}
	return findings
}
