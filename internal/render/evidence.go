package render

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// This file words what follows a finding's criterion: its values, and what its notes add to them.

// evidence is what there is to know of rows that have one cause.
func (d *draft) evidence(rows ...drift.Group) prose.Text {
	item := merged(rows)
	notes := telling(item)
	values, shown := d.values(item, notes)
	parts := []prose.Text{values}
	said := map[bool]bool{}
	for _, note := range notes {
		isFurther := said[item.IsWrongNow(note)] && !note.Own
		said[item.IsWrongNow(note)] = true
		parts = append(parts, briefNote(note, shown, isFurther))
	}
	parts = append(parts, minorNotes(item))
	parts = append(parts, d.circumstances(item, rows)...)
	return prose.Join(pie.Map(pie.UniqueStable(parts), sentence), " ")
}

// merged is a finding with the changes and the notes that any of the rows has.
func merged(rows []drift.Group) drift.Item {
	item := rows[0].Items[0]
	for _, row := range rows[1:] {
		other := row.Items[0]
		for _, change := range other.Changes {
			if !slices.ContainsFunc(item.Changes, func(c drift.Change) bool { return c.Seal() == change.Seal() }) {
				item.Changes = append(slices.Clip(item.Changes), change)
			}
		}
		for _, note := range other.Notes {
			if !item.HasRule(note.Rule) {
				item.Notes = append(slices.Clip(item.Notes), note)
			}
		}
		if other.Detail != item.Detail {
			item.Detail = ""
		}
	}
	return item
}

// values returns the item's first changes in words, and those changes.
func (d *draft) values(item drift.Item, notes []drift.Note) (prose.Text, []drift.Change) {
	var parts []prose.Text
	var shown []drift.Change
	if item.Imported {
		parts = append(parts, "imported")
	}
	if item.PreviousAddress != "" {
		parts = append(parts, "moved from "+prose.Name(item.PreviousAddress))
	}
	if item.Action != drift.Create && !isSaidByNote(item, notes) {
		var changes prose.Text
		changes, shown = briefChanges(item)
		parts = append(parts, changes)
	}
	parts = append(parts, prose.Unbold(item.Detail))
	if item.Action == drift.Replace && item.CreatesFirst {
		parts = append(parts, "the new one is made first")
	}
	return prose.Join(parts, "; "), shown
}

// isSaidByNote reports whether all that happened is one rule of a list, which a note describes better than its settings do.
func isSaidByNote(item drift.Item, notes []drift.Note) bool {
	changes := byEntry(item.Changes)
	if !item.OpensIssue || len(notes) == 0 || len(changes) != 1 || changes[0].Entry.Kind != drift.Added {
		return false
	}
	quoted := mask(notes[0].Text).spans
	return len(quoted) > 1 && pie.All(quoted, func(value string) bool { return strings.Contains(changes[0].Entry.Text, value) })
}

var (
	// onlyValues matches an aside that has nothing but code spans, and the words that join them.
	onlyValues = regexp.MustCompile(`^ \((` + spanMark + `\d+` + spanMark + `|[ ,]|from|to|is|and|forced by|\d+ more)+\)$`)
	// isLeft is what a section's heading says for all its rows.
	isLeft = " Applying will not undo that."
)

// briefNote drops what a note repeats of the changes beside it. Of a further note of its kind, only the point is kept.
func briefNote(note drift.Note, shown []drift.Change, isFurther bool) prose.Text {
	m := mask(note.Text)
	isShown := func(value string) bool {
		return slices.ContainsFunc(shown, func(c drift.Change) bool {
			return strings.Contains(c.Path, value) || strings.Contains(c.ShortPath(), value) || c.Before == value || c.After == value
		})
	}
	text := aside.ReplaceAllStringFunc(m.text, func(aside string) string {
		if onlyValues.MatchString(aside) && pie.All(m.spansIn(aside), isShown) {
			return ""
		}
		return aside
	})
	if isFurther && !strings.Contains(text, spanMark) {
		text = point(text)
	}
	return m.unmask(strings.TrimSuffix(text, isLeft))
}

// minorNotes has a word for each note that is no warning.
func minorNotes(item drift.Item) prose.Text {
	var labels []prose.Text
	for _, note := range item.Notes {
		switch {
		case note.Implied:
		case note.Rule == hazard.NotJudged:
			labels = append(labels, "no rule knows this change")
		case note.Risk.Rank() < drift.Medium.Rank() && note.Own:
			labels = append(labels, prose.Unbold(note.Text))
		case note.Risk.Rank() < drift.Medium.Rank():
			labels = append(labels, prose.Unbold(note.Label))
		}
	}
	return prose.Join(pie.UniqueStable(labels), "; ")
}

// circumstances say where a finding is, and what else is so of it, as far as that differs from the others.
func (d *draft) circumstances(item drift.Item, rows []drift.Group) []prose.Text {
	var parts []prose.Text
	isOne := len(rows) == 1 && len(rows[0].Items) == 1
	if d.varying.hosts && len(item.Hosts) > 0 {
		parts = append(parts, "on "+hostWords(item.Hosts, item.HostCount(), d.words))
	}
	if isOne && d.varying.account && item.Object.Account != "" {
		parts = append(parts, "in "+prose.Name(item.Object.Account))
	}
	if item.Source.Setting != "" && !slices.ContainsFunc(rows, func(row drift.Group) bool { return row.Items[0].Source.Setting != item.Source.Setting }) {
		parts = append(parts, "set by "+prose.Name(item.Source.Setting))
	}
	isUnchecked := func(row drift.Group) bool {
		return pie.All(row.Items, func(member drift.Item) bool { return member.Unchecked })
	}
	switch {
	case pie.All(rows, isUnchecked):
		parts = append(parts, "**No longer checked**")
	case len(item.UncheckedOn) > 0:
		parts = append(parts, "no longer checked on "+prose.Names(item.UncheckedOn, 2))
	}
	if isOne {
		parts = append(parts, changedByWords(item.ChangedBy))
	}
	for _, hold := range d.record.Holds {
		if isOne && hold.Touches(item) {
			parts = append(parts, partWords(hold, item))
		}
	}
	return parts
}

// partWords says which part of an item is held.
func partWords(hold record.Hold, item drift.Item) prose.Text {
	text := heldAs(hold.Until)
	if hold.Fingerprint == "" {
		paths := pie.Map(hold.Attributes, func(a record.Attribute) string { return drift.Change{Path: a.Path}.ShortPath() })
		text = cmp.Or(prose.Names(paths, 3), "a part") + " " + text
	}
	if len(hold.Hosts) > 0 && len(drift.Without(item.Hosts, hold.Hosts)) > 0 {
		text += " on " + prose.Names(hold.Hosts, 2)
	}
	return text
}
