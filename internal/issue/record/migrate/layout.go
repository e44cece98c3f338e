package migrate

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// This file reads the boxes of 520a03e and b86b373. Both had one checklist, apart from the findings. Three rows that
// raised the same question shared a box, a question that named no row was asked once, and one box stood for all the other rows.

// A Box is one that an issue's text has.
type Box struct {
	Key       string
	Checklist prose.Text
	Rows      []drift.Group
	// Approves is what a tick in it stands for.
	Approves record.Approvals
}

// HasEarlierLayout reports whether the record's text is one that Boxes has to read.
func HasEarlierLayout(r record.Record) bool {
	return r.Kind == record.Target && r.Layout < record.Layout
}

// Boxes lists the review boxes in the text of such a record. Its steps, such as applying, have the keys that they have now.
func Boxes(r record.Record) []Box {
	const mostBoxes = 40
	var boxes []Box
	others := Box{Key: record.OthersKey, Approves: record.Approvals{}}
	rows := drift.Groups(r.Active())
	for at, questions := range questionsOf(rows) {
		row := rows[at]
		if len(questions) == 0 || len(boxes) >= mostBoxes {
			if row.Items[0].Action != drift.Check {
				others.Rows = append(others.Rows, row)
				others.Approves.Approve(row.Items)
			}
			continue
		}
		for _, question := range questions {
			n := slices.IndexFunc(boxes, func(box Box) bool { return box.Key == question.Key })
			if n < 0 {
				n = len(boxes)
				boxes = append(boxes, Box{Key: question.Key, Checklist: question.Checklist, Approves: record.Approvals{}})
			}
			boxes[n].Rows = append(boxes[n].Rows, row)
			boxes[n].Approves.Answer(r, row, question.Rule)
		}
	}
	if r.LeftOut.Digest != "" {
		others.Approves[r.LeftOut.Digest] = true
	}
	return append(boxes, others)
}

// questionsOf returns the boxes that each row had.
func questionsOf(rows []drift.Group) [][]drift.Box {
	const shareFrom = 3
	type question struct {
		checklist prose.Text
		ticked    bool
	}
	boxes := make([][]drift.Box, len(rows))
	alike := map[question][]*drift.Box{}
	for at, row := range rows {
		item := row.Items[0]
		if item.Boxes != nil {
			boxes[at] = item.Boxes
			continue
		}
		notes := record.Decisions(item)
		for _, note := range notes {
			key := drift.Hash(string(note.Checklist))[:8]
			if strings.Contains(string(note.Checklist), record.Placeholder) {
				key = record.BoxKey(row, note.Rule)
			}
			boxes[at] = append(boxes[at], drift.Box{Key: key, Rule: note.Rule, Checklist: note.Checklist})
		}
		shared := slices.IndexFunc(notes, func(note drift.Note) bool { return record.SettlesMany(item, note) })
		if shared >= 0 {
			asked := question{notes[shared].Checklist, item.Ticked}
			alike[asked] = append(alike[asked], &boxes[at][shared])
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
