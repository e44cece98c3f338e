package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// Judged are the objects of an upgrade, once the rules have seen them. No tool can apply one without the others,
// so they are no findings, and their release's says what they come to.
type Judged []drift.Item

// An effect is how one action on an object is told.
type effect struct {
	action drift.Action
	verb   prose.Text
	sign   string
}

var effects = []effect{
	{drift.Delete, "deletes", "-"}, {drift.Create, "creates", "+"}, {drift.Update, "changes", "~"}, {drift.Forget, "leaves behind", "# kept:"},
}

const mostNamed = 3

func (j Judged) with(action drift.Action) []drift.Item {
	items := pie.Filter(j, func(item drift.Item) bool { return item.Action == action })
	drift.SortItems(items)
	return items
}

// Summary names the riskiest objects, as in "deletes `A`; changes `B` and `C`".
func (j Judged) Summary() prose.Text {
	var parts []prose.Text
	for _, e := range effects {
		names := drift.Addresses(j.with(e.action))
		if len(names) > 0 {
			parts = append(parts, e.verb+" "+prose.Names(names, mostNamed))
		}
	}
	return prose.Join(parts, "; ")
}

// Listing has a line for each object, and under one that changes a line for each of its first fields.
func (j Judged) Listing() string {
	const mostObjects, mostFields = 30, 5
	var objects []string
	for _, e := range effects {
		for _, item := range j.with(e.action) {
			lines := slices.Insert(firstOf(fieldLines(item), mostFields), 0, e.sign+" "+prose.OneLine(prose.ClipName(item.Address)))
			objects = append(objects, strings.Join(lines, "\n    "))
		}
	}
	return strings.Join(firstOf(objects, mostObjects), "\n")
}

func firstOf(lines []string, most int) []string {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most:most], fmt.Sprintf("# and %d more", len(lines)-most))
}

// fieldLines names no field of an object that has a Detail, whose keys may not be shown.
func fieldLines(item drift.Item) []string {
	const longest = 80
	if item.Detail != "" {
		return []string{"# " + string(item.Detail)}
	}
	if item.Action != drift.Update {
		return nil
	}
	return pie.Map(item.Changes, func(c drift.Change) string {
		what := string(c.Kind)
		switch {
		case c.Before != "" && c.After != "":
			what = prose.Clip(c.Before, longest) + " -> " + prose.Clip(c.After, longest)
		case c.Before+c.After != "":
			what += " " + prose.Clip(c.Before+c.After, longest)
		}
		return prose.OneLine(prose.Clip(c.ShortPath(), longest) + ": " + what)
	})
}

// Covers is all that may be shown of the objects, so that a decision about the release ends when they change in another way.
func (j Judged) Covers() []string {
	return pie.Map(j, func(item drift.Item) string {
		if item.Detail != "" { // what it looks up may change at any time
			item.Changes = nil
		}
		return item.Fingerprint()
	})
}

// Notes gives the release one note for each rule that fires on its objects, the riskiest first.
// isLater means that applying does not upgrade it yet.
func (j Judged) Notes(isLater bool) []drift.Note {
	type firing struct {
		drift.Note
		object string
	}
	var firings []firing
	for _, item := range j {
		for _, note := range item.Notes {
			if !note.Implied && !note.Own && note.Risk != drift.Low {
				firings = append(firings, firing{note, item.Address})
			}
		}
	}
	slices.SortStableFunc(firings, func(a, b firing) int { return b.Risk.Rank() - a.Risk.Rank() })
	var notes []drift.Note
	for _, first := range firings {
		if slices.ContainsFunc(notes, func(note drift.Note) bool { return note.Rule == first.Rule }) {
			continue
		}
		alike := pie.Filter(firings, func(f firing) bool { return f.Rule == first.Rule })
		objects := pie.Map(alike, func(f firing) string { return f.object })
		note := first.Note
		note.Text = prose.Name(first.object) + ": " + note.Text
		if isLater {
			note.Text = prose.Fill(note.Text, "Applying ", "The next upgrade ")
		}
		if len(objects) > 1 {
			note.Text += " The same rule fires on " + prose.Names(objects[1:], mostNamed) + "."
		}
		note.Checklist = prose.Fill(note.Checklist, "{address}", prose.Names(objects, mostNamed)+" of {address}")
		notes = append(notes, note)
	}
	return notes
}
