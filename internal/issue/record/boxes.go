package record

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/text/prose"
)

// This file turns notes into boxes: one for each decision, and not one for each rule.

// The fewest rows that share a box: because one cause has changed them all, or because a box for each would be a chore.
const (
	OneCauseFrom = 3
	crowdFrom    = 8
)

// Decisions picks the notes that get a box: the riskiest about what is wrong now, the riskiest about applying, and
// those of the repository's own rules. Whether to revert is asked only of an item that raises no sharper question.
func Decisions(item drift.Item) []drift.Note {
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

// questionsOf returns an item's boxes, with no keys.
func questionsOf(item drift.Item) []drift.Box {
	if item.Boxes != nil {
		return slices.Clone(item.Boxes)
	}
	var boxes []drift.Box
	for _, note := range Decisions(item) {
		boxes = append(boxes, drift.Box{Rule: note.Rule, Checklist: note.Checklist})
	}
	return boxes
}

// BoxKey is that of a row's own box for a rule.
func BoxKey(row drift.Group, rule string) string {
	return drift.Hash(row.Address(), string(row.Items[0].Action), row.Key, rule)[:8]
}

// SettlesMany reports whether one answer to the note can do for many rows: why they are
// wrong now, or whether to revert them. What applying would break, or leave, is decided for each.
func SettlesMany(item drift.Item, note drift.Note) bool {
	isRevert := note.When == drift.OnApply && note.Checklist == hazard.RevertChecklist
	return !item.OpensIssue && !note.Own && (note.When == drift.Now || isRevert)
}

// boxesOf returns the boxes of each row. Only rows with one box share it, so that each row stands in one place.
// Ticked rows share only with ticked ones, so that a new row takes no tick away.
func boxesOf(rows []drift.Group, sectionOf func(drift.Item) Section) [][]drift.Box {
	boxes := make([][]drift.Box, len(rows))
	var single []int
	for at, row := range rows {
		boxes[at] = questionsOf(row.Items[0])
		for n, box := range boxes[at] {
			boxes[at][n].Key = BoxKey(row, box.Rule)
		}
		if !row.Items[0].Split {
			joinPair(row.Items[0], boxes[at])
		}
		if len(boxes[at]) > 0 && pie.All(boxes[at], func(box drift.Box) bool { return box.Key == boxes[at][0].Key }) {
			single = append(single, at)
		}
	}

	// share joins the rows that have the same question for the same reason. A row with no reason joins none.
	share := func(fewest int, reasonOf func(drift.Item, drift.Box) string) {
		type question struct {
			section   Section
			checklist prose.Text
			reason    string
			ticked    bool
		}
		alike := map[question][]int{}
		for _, at := range single {
			item, box := rows[at].Items[0], boxes[at][0]
			if reason := reasonOf(item, box); reason != "" {
				asked := question{sectionOf(item), box.Checklist, reason, item.Ticked}
				alike[asked] = append(alike[asked], at)
			}
		}
		for _, sharing := range alike {
			if len(sharing) < fewest {
				continue
			}
			key := boxes[sharing[0]][0].Key
			for _, at := range sharing {
				for n := range boxes[at] {
					boxes[at][n].Key = key
				}
			}
			single = slices.DeleteFunc(single, func(at int) bool { return boxes[at][0].Key == key })
		}
	}
	share(2, namesNoRow)
	share(crowdFrom, asksWhy)
	share(OneCauseFrom, asksToRead)
	share(OneCauseFrom, func(item drift.Item, _ drift.Box) string { return item.CauseKey() })
	return boxes
}

// joinPair makes one box of the questions about now and about applying. The one that words it comes first:
// that about now, unless applying is riskier or will fail.
func joinPair(item drift.Item, boxes []drift.Box) {
	noteOf := func(box drift.Box) drift.Note {
		return pie.First(pie.Filter(item.Notes, func(note drift.Note) bool { return note.Rule == box.Rule }))
	}
	find := func(when drift.When) int {
		return slices.IndexFunc(boxes, func(box drift.Box) bool { return noteOf(box).When == when && !noteOf(box).Own })
	}
	if len(boxes) < 2 {
		return
	}
	first, second := find(drift.OnApply), find(drift.Now)
	if first < 0 || second < 0 {
		return
	}
	if noteOf(boxes[second]).Risk.Rank() >= noteOf(boxes[first]).Risk.Rank() && !noteOf(boxes[first]).Fails {
		first, second = second, first
	}
	boxes[second].Key = boxes[first].Key
	if second < first {
		boxes[first], boxes[second] = boxes[second], boxes[first]
	}
}

func namesNoRow(_ drift.Item, box drift.Box) string {
	if strings.Contains(string(box.Checklist), Placeholder) {
		return ""
	}
	return box.Rule
}

// asksToRead finds the question that claims nothing, and so is no sharper for one row than for many.
func asksToRead(_ drift.Item, box drift.Box) string {
	if box.Rule != hazard.NotJudged {
		return ""
	}
	return box.Rule
}

func asksWhy(item drift.Item, box drift.Box) string {
	isSettled := func(note drift.Note) bool { return note.Rule == box.Rule && SettlesMany(item, note) }
	if !slices.ContainsFunc(item.Notes, isSettled) {
		return ""
	}
	return string(box.Checklist)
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

// LaidOut returns the record as it is about to be written: in the present layout, and with Ticked and Split set.
func (r Record) LaidOut(approved Approvals) Record {
	r.Layout = Layout
	r.Report.Items = slices.Clone(r.Report.Items)
	for at := range r.Report.Items {
		item := &r.Report.Items[at]
		if r.LeftOut.Digest != "" && r.LeftOut.Folded[item.GroupKey()] > 0 { // one approval stands for its whole row
			continue
		}
		var boxes []drift.Box
		if len(approved) > 0 {
			boxes = questionsOf(*item)
		}
		answered := pie.Filter(boxes, func(box drift.Box) bool { return approved[approval(*item, box.Rule)] })
		item.Ticked = len(answered) > 0 && len(answered) == len(boxes)
		item.Split = len(answered) > 0 && len(answered) < len(boxes)
	}
	return r
}
