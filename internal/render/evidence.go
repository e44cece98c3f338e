package render

import (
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
	item := d.common.without(merged(rows))
	notes := telling(item)
	values, shown := d.values(item, notes)
	parts := []prose.Text{values}
	// The riskiest note is given whole, and the first about the other time as far as its point. The rest get a word or two.
	said := map[bool]bool{}
	for at, note := range notes {
		if said[false] && isRestatement(note) {
			continue
		}
		brief := briefing{shown: shown, name: item.Object.Name}
		brief.isOutside = item.Cause == drift.Outside && d.origin(item) == d.saidOrigin || item.OpensIssue
		brief.onlyPoint = at > 0 && !note.Own && (item.IsWrongNow(note) || said[false])
		if brief.onlyPoint && said[item.IsWrongNow(note)] && note.Label != "" && len(mask(note.Text).spans) == 0 {
			parts = append(parts, prose.Unbold(note.Label))
		} else {
			parts = append(parts, brief.of(note))
		}
		said[item.IsWrongNow(note)] = true
	}
	if isSaidByNote(item, notes) && !item.OpensIssue && !said[false] {
		parts = append(parts, "applying removes that")
	}
	parts = append(parts, minorNotes(item))
	parts = append(parts, d.circumstances(item, rows)...)
	return prose.Join(pie.Map(pie.UniqueStable(parts), sentence), " ")
}

// isRestatement reports whether a note only names the state that a note about applying has to start from.
func isRestatement(note drift.Note) bool {
	return !note.Own && note.Risk == drift.Medium && slices.Contains([]string{"deleted-now", "traffic-moved-now"}, note.Rule)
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
	if item.Action == drift.Create {
		item = d.decidingSettings(item, notes)
	}
	if !isSaidByNote(item, notes) {
		var changes prose.Text
		changes, shown = briefChanges(item)
		parts = append(parts, changes)
	}
	if !namesOnlyWhatIsShown(item.Detail, prose.Join(parts, " ")) {
		parts = append(parts, prose.Unbold(item.Detail))
	}
	if item.Action == drift.Replace && item.CreatesFirst {
		parts = append(parts, "the new one is made first")
	}
	return prose.Join(parts, "; "), shown
}

// namesOnlyWhatIsShown reports whether a detail only says which entry of a list differs, after values that say so.
func namesOnlyWhatIsShown(detail, values prose.Text) bool {
	m := mask(detail)
	return onlyPlace.MatchString(m.text) && strings.Contains(string(values), "="+m.spans[0]+" ")
}

// decidingSettings keeps those of a new resource that its notes do not quote, if the code brings a danger with it.
func (d *draft) decidingSettings(item drift.Item, notes []drift.Note) drift.Item {
	isDescribed := len(notes) > 0 && len(mask(notes[0].Text).spans) > 1
	isDangerous := d.words.KeepsState && item.Cause == drift.Code && item.Risk.Rank() >= drift.High.Rank() && !isDescribed
	isSaid := func(c drift.Change) bool {
		isQuoted := func(note drift.Note) bool { return strings.Contains(string(note.Text), c.After) }
		return c.After == item.Object.Name || c.After == item.Object.Region || c.After == item.Object.Account || slices.ContainsFunc(notes, isQuoted)
	}
	item.Changes = pie.Filter(item.Changes, func(c drift.Change) bool { return isDangerous && c.After != "" && !isSaid(c) })
	item.Abridged = nil
	return item
}

// isSaidByNote reports whether all that differs is one live rule of a list, which a note describes better than its settings do.
func isSaidByNote(item drift.Item, notes []drift.Note) bool {
	isLive := drift.Removed
	if item.OpensIssue {
		isLive = drift.Added
	}
	changes := byEntry(item.Changes)
	if len(notes) == 0 || len(changes) != 1 || changes[0].Entry.Kind != isLive || item.Action != drift.Update || !item.Cause.FromOutside() {
		return false
	}
	quoted := mask(notes[0].Text).spans
	return len(quoted) > 1 && pie.All(quoted, func(value string) bool { return strings.Contains(changes[0].Entry.Text, value) })
}

var (
	// onlyValues matches an aside that has nothing but code spans, and the words that join them.
	onlyValues = regexp.MustCompile(`^ \((` + spanMark + `\d+` + spanMark + `|[ ,]|from|to|is|on|and|forced by|\d+ more)+\)$`)
	onlyPlace  = regexp.MustCompile(`^in ` + spanMark + `\d+` + spanMark + `$`)
	inRule     = regexp.MustCompile(` in rule ` + spanMark + `\d+` + spanMark)
	fromTo     = regexp.MustCompile(` from ` + spanMark + `\d+` + spanMark + ` to ` + spanMark + `\d+` + spanMark)
	// outsideWords match where a note says that its change was made outside the tool.
	outsideWords = regexp.MustCompile(`(?:,? since a change|, set) outside [A-Z]\w+|(\*\*|\)|` + spanMark + `) outside [A-Z]\w+`)
)

// isLeft is what a section's heading says for all its rows.
const isLeft = " Applying will not undo that."

// A briefing shortens a note by what the page says around it.
type briefing struct {
	// shown are the changes beside it, and isOutside means that the page has said where they come from.
	shown     []drift.Change
	name      string
	isOutside bool
	onlyPoint bool
}

func (b briefing) of(note drift.Note) prose.Text {
	m := mask(note.Text)
	if note.Own {
		return m.unmask(m.text)
	}
	text := aside.ReplaceAllStringFunc(m.text, func(aside string) string {
		if onlyValues.MatchString(aside) && pie.All(m.spansIn(aside), b.isShown) {
			return ""
		}
		return aside
	})
	text = fromTo.ReplaceAllStringFunc(text, func(values string) string {
		spans := m.spansIn(values)
		if slices.ContainsFunc(b.shown, func(c drift.Change) bool { return c.Before == spans[0] && c.After == spans[1] }) {
			return ""
		}
		return values
	})
	text = inRule.ReplaceAllStringFunc(text, func(place string) string {
		if m.spansIn(place)[0] == b.name {
			return ""
		}
		return place
	})
	if b.isOutside {
		text = outsideOf.ReplaceAllString(outsideWords.ReplaceAllString(text, "$1"), "That ")
	}
	short := point(text)
	if b.onlyPoint && pie.All(drift.Without(m.spansIn(text), m.spansIn(short)), b.isShown) {
		text = short
	}
	return m.unmask(strings.TrimSuffix(text, isLeft))
}

func (b briefing) isShown(value string) bool {
	const shortestPart = 6 // a shorter one is in another value by chance
	has := func(text string) bool {
		return text == value || len(value) >= shortestPart && strings.Contains(text, value)
	}
	return value == b.name || slices.ContainsFunc(b.shown, func(c drift.Change) bool {
		return has(c.Path) || has(c.ShortPath()) || has(c.Before) || has(c.After) || has(c.Entry.Text)
	})
}

// minorNotes has a word for each note that is no warning.
func minorNotes(item drift.Item) prose.Text {
	var labels []prose.Text
	for _, note := range item.Notes {
		switch {
		case note.Implied, note.Rule == hazard.NotJudged && note.Risk == drift.Low:
		case note.Rule == hazard.NotJudged && len(telling(item)) > 0:
			labels = append(labels, "the risk of the rest is not known")
		case note.Rule == hazard.NotJudged:
			labels = append(labels, "its risk is not known")
		case note.Risk.Rank() < drift.Medium.Rank() && (note.Own || note.Snippet != ""):
			labels = append(labels, prose.Text(strings.TrimSuffix(string(prose.Unbold(note.Text)), ".")))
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
	hasSetting := func(row drift.Group) bool { return row.Items[0].Source.Setting == item.Source.Setting }
	if item.Source.Setting != "" && item.Cause == drift.Code && pie.All(rows, hasSetting) {
		parts = append(parts, "set by "+prose.Name(item.Source.Setting))
	}
	if isMany(rows) && len(d.common) > 0 {
		if also := d.alsoIn(rows[0].Items[0].CauseKey()); also > 0 {
			parts = append(parts, "it also changes "+prose.Number(also)+" of the other findings")
		}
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
		parts = append(parts, ChangedByWords(item.ChangedBy))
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
	what, verb := prose.Text("it"), prose.Text(" is ")
	if hold.Fingerprint == "" {
		paths := pie.Map(hold.Attributes, func(a record.Attribute) string { return drift.Change{Path: a.Path}.ShortPath() })
		what, verb = prose.Names(paths, 3), verbFor(len(paths), " is ", " are ")
	}
	text := what + verb + heldAs(hold.Until)
	if len(hold.Hosts) > 0 && len(drift.Without(item.Hosts, hold.Hosts)) > 0 {
		text += " on " + prose.Names(hold.Hosts, 2)
	}
	return text
}
