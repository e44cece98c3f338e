package render

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file says what applying does beyond the checklist: to what is snoozed or ignored.

// setAside lists what is snoozed or ignored, and what applying acts on all the same.
func setAside(r record.Record) []drift.Item {
	items := pie.Filter(r.Held(), drift.Item.IsApplied)
	listed := map[string]bool{}
	for _, item := range r.Report.Items {
		listed[item.ID()] = true
	}
	for _, item := range r.Report.AppliedThoughIgnored() {
		if !listed[item.ID()] {
			listed[item.ID()] = true
			items = append(items, item)
		}
	}
	drift.SortItems(items)
	return items
}

func (d *draft) asideTally() tally {
	count := tally{byAction: map[drift.Action]int{}}
	for _, item := range setAside(d.record) {
		count.byAction[item.Action]++
	}
	for _, action := range drift.Actions {
		count.byAction[action] += d.record.LeftOut.Entries[record.IgnoredEntry(action)]
	}
	return count
}

// alsoApplied warns of what is set aside, and gives the command that leaves it out.
func (d *draft) alsoApplied() {
	items := setAside(d.record)
	if len(items) == 0 {
		return
	}
	destroys := func(item drift.Item) bool { return d.words.KeepsState && item.Destroys() }
	named := func(items []drift.Item) prose.Text { return d.names.subjects(record.Record{}, drift.Groups(items)...) }
	destroyed, changed := pie.Filter(items, destroys), pie.FilterNot(items, destroys)
	text := "Applying also changes " + named(changed)
	if len(destroyed) > 0 {
		text = "**Applying also destroys** " + named(destroyed)
	}
	if len(destroyed) > 0 && len(changed) > 0 {
		text += ", and changes " + named(changed)
	}
	lines := []markdown.Text{markdown.Inline(text + ", which " + verbFor(len(items), "is", "are") + " snoozed or ignored.")}

	const mostWarned = 5
	warnings := warningsOf(drift.Groups(items), drift.OnApply)
	for _, w := range pie.Top(warnings, mostWarned) {
		note := briefing{}.of(w.note)
		lines = append(lines, "- "+markdown.Inline(capitalized(named(w.row.Items))+": "+uncapitalized(note)))
	}
	if len(warnings) > mostWarned {
		lines = append(lines, "- and "+markdown.Inline(prose.Number(len(warnings)-mostWarned))+" more")
	}
	switch {
	case len(destroyed) > 0:
		d.Alert("CAUTION", lines...)
	case len(warnings) > 0:
		d.Alert(alertFor(warnings[0].note.Risk), lines...)
	default:
		d.Paragraph(lines[0])
	}
	if command, caveat := d.applyOnly(); command != "" {
		d.Folded("To apply only the rest", func() {
			d.Say(capitalized(caveat))
			d.Paragraph(markdown.Fenced("sh", command))
		})
	}
}

func (d *draft) applyOnly() (command string, caveat prose.Text) {
	const longest = 3000
	r := d.record
	others := setAside(r)
	if d.words.ApplyOnly == nil || len(others) == 0 || !r.NeedsApplying() || r.Clean != nil || r.LeftOut.Entries[record.IgnoredList] > 0 {
		return "", ""
	}
	var apply []drift.Item
	if r.LeftOut.Digest == "" {
		apply = slices.DeleteFunc(d.changes(), func(item drift.Item) bool { return item.OpensIssue })
	}
	command, caveat = d.words.ApplyOnly(r.Report, apply, others)
	if len(command) > longest {
		return "", ""
	}
	return command, caveat
}

// appliedLabel does not ask for a plain apply when that would do more than the checklist covers.
func (d *draft) appliedLabel() prose.Text {
	if command, _ := d.applyOnly(); command != "" {
		return d.words.Applied + ", in the form above that leaves alone what is snoozed or ignored"
	}
	if len(setAside(d.record)) > 0 {
		return d.words.Applied + " (it also acts on what is snoozed or ignored)"
	}
	return d.words.Applied
}

// Standing counts a record's findings by action.
func Standing(r record.Record, words wording.Engine) prose.Text {
	d := draft{record: r, words: words}
	text := d.tally().headline(words)
	held := prose.Number(len(r.Held()))
	switch {
	case held == "0":
		return text
	case text == "":
		return held + " snoozed or ignored"
	}
	return text + ", and " + held + " more snoozed or ignored"
}

// ignoredByConfiguration lists what a clean scan still has in its plan.
func ignoredByConfiguration(r record.Record) []drift.Item {
	r.Report.Items = nil
	return setAside(r)
}

// stillApplied keeps "clean" from reading as "safe to apply".
func (d *draft) stillApplied() {
	const mostNamed = 5
	destroyed := pie.Filter(ignoredByConfiguration(d.record), drift.Item.Destroys)
	if d.words.KeepsState && len(destroyed) > 0 {
		d.Say("**Applying still destroys** " + prose.Names(drift.Addresses(destroyed), mostNamed) + ", which the configuration ignores.")
	}
}
