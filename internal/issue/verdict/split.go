package verdict

import (
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

// This file splits one of a plan's items into what the change does and what drift rides along.

// parts is an item that has been split. Either part may be nil.
type parts struct {
	whole       drift.Item
	own, riding *drift.Item
	// listed has the issue's findings about the same thing.
	listed []drift.Item
}

func (i Issue) split(item drift.Item, keepsState bool) parts {
	p := parts{whole: item, listed: i.listed(item)}
	contested := pie.Filter(p.listed, func(listed drift.Item) bool { return i.isContested(listed, keepsState) })
	isSame := func(listed drift.Item) bool {
		return listed.Action == item.Action && (item.Action == drift.Create || listed.Fingerprint() == item.Fingerprint())
	}
	switch {
	case item.Cause == drift.Perpetual:
		p.own = &item
	case item.Cause == drift.Outside, item.Cause != drift.Both && slices.ContainsFunc(contested, isSame):
		p.riding = &item
	case item.Action == drift.Delete && len(contested) > 0: // the outside change goes with the thing
		p.own = &item
		p.riding = &contested[0]
	default:
		p.divide(func(change drift.Change) bool {
			isUndone := func(listed drift.Item) bool {
				return undoes(change, listed) || i.isHeld(listed) && mayBeCutFrom(listed, change)
			}
			return change.Cause.FromOutside() || change.Cause != drift.Perpetual && slices.ContainsFunc(contested, isUndone)
		})
	}
	return p
}

// listed follows a thing that the change moves to another address.
func (i Issue) listed(item drift.Item) []drift.Item {
	return pie.Filter(i.Record.Report.Items, func(listed drift.Item) bool {
		isNamed := listed.Address == item.Address || listed.Address == item.PreviousAddress
		isElsewhere := len(item.Hosts) > 0 && len(listed.Hosts) > 0 && listed.NamesAllHosts() && !listed.SharesPlace(item)
		return isNamed && listed.IsTouched() && !isElsewhere
	})
}

// isContested reports whether one of the issue's findings may be an outside change, whatever a plan calls it.
// Once `apply -refresh-only` has stored one in the state, every plan calls it code.
// So does an issue that had not seen it before, and then only its hold is left to tell.
func (i Issue) isContested(listed drift.Item, keepsState bool) bool {
	return listed.Cause.FromOutside() || listed.Cause == drift.Unknown && !keepsState || i.isHeld(listed) && listed.Cause != drift.Perpetual
}

func (i Issue) isHeld(listed drift.Item) bool {
	return i.Record.Snooze != nil || slices.ContainsFunc(i.Record.Holds, func(hold record.Hold) bool { return hold.Touches(listed) })
}

// mayBeCutFrom reports whether the change may undo one that the issue had no room for.
func mayBeCutFrom(listed drift.Item, change drift.Change) bool {
	if listed.ChangeCount() == len(listed.Changes) {
		return false
	}
	changed := withoutIndexes(change.Path)
	isAt := func(path string) bool {
		cut := withoutIndexes(path)
		return strings.HasPrefix(changed, cut) || strings.HasPrefix(cut, changed)
	}
	return listed.Abridged.Paths == nil || slices.ContainsFunc(listed.Abridged.Paths, isAt)
}

// undoes reports whether a change overwrites what the issue knows to be live.
func undoes(change drift.Change, listed drift.Item) bool {
	return slices.ContainsFunc(listed.Changes, func(known drift.Change) bool {
		isFromCode := listed.Cause == drift.Both && known.Cause == drift.Code
		return !isFromCode && isAboutSameValue(change, known)
	})
}

// isAboutSameValue goes by the value inside a list, where a place may be another entry's by now.
func isAboutSameValue(change, known drift.Change) bool {
	path := withoutIndexes(change.Path)
	switch {
	case path != withoutIndexes(known.Path):
		return false
	case path == change.Path:
		return true
	case change.Entry.Kind == known.Entry.Kind && change.Entry.Text != known.Entry.Text:
		return false
	}
	return change.Before == known.Before && (change.Before != "" || change.After == known.After)
}

var index = regexp.MustCompile(`\[\d+\]|\.\d+\b`)

func withoutIndexes(path string) string { return index.ReplaceAllString(path, "[]") }

// divide gives a change that has both causes to both parts. One with no cause only follows others, and an entry of a list stays in one piece.
func (p *parts) divide(rides func(drift.Change) bool) {
	item := p.whole
	found := pie.Filter(item.Changes, rides)
	joins := func(change drift.Change) bool { return rides(change) || sharesEntry(change, found) }
	mixed := pie.Filter(found, func(change drift.Change) bool { return change.Cause == drift.Both })
	rest := pie.Filter(item.Changes, func(change drift.Change) bool {
		return !joins(change) || change.Cause == drift.Both || sharesEntry(change, mixed)
	})
	hasCause := func(change drift.Change) bool { return change.Cause != "" }
	switch {
	case len(found) == 0 && !item.Cause.FromOutside():
		p.own = &item
		return
	case len(found) == 0, !slices.ContainsFunc(rest, hasCause):
		p.riding = &item
		return
	}
	own := item
	own.Changes = rest
	own.Cause = drift.Code
	own.ChangedBy = drift.ChangedBy{}
	own.Detail = ""
	own.Notes = nil
	riding := item
	riding.Changes = pie.Filter(item.Changes, joins)
	riding.Cause = drift.Outside
	p.own = &own
	p.riding = &riding
	p.shareNotes()
}

func sharesEntry(change drift.Change, others []drift.Change) bool {
	return change.Entry.Path != "" && slices.ContainsFunc(others, func(other drift.Change) bool { return other.Entry == change.Entry })
}

// shareNotes gives the change the notes that the drift alone did not earn. If the issue does not know that drift, all stay with it.
func (p *parts) shareNotes() {
	at := slices.IndexFunc(p.listed, p.isShownBy)
	if at < 0 || p.listed[at].Cause.FromOutside() != p.whole.Cause.FromOutside() { // rules go by the cause
		p.own.Detail = "its risk is judged together with its drift"
		return
	}
	isKnown := func(note drift.Note) bool { return p.listed[at].HasRule(note.Rule) }
	p.own.Notes = pie.FilterNot(p.whole.Notes, isKnown)
	p.own.Risk = drift.Low
	for _, note := range p.own.Notes {
		p.own.Risk = drift.MaxRisk(p.own.Risk, note.Risk)
	}
	p.riding.Notes = pie.Filter(p.whole.Notes, isKnown)
	p.riding.Risk = p.listed[at].Risk
}
