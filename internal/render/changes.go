package render

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// This file words the changes of attributes.

// changeWords describes one change, naming it by path.
func changeWords(c drift.Change, path string, longest int) prose.Text {
	name := prose.Quote(path)
	list := prose.Quote(lastIndex.ReplaceAllString(path, ""))
	before := prose.Quote(prose.Clip(c.Before, longest))
	after := prose.Quote(prose.Clip(c.After, longest))
	switch {
	case c.Kind == drift.Computed && c.Before != "":
		return name + " " + before + " → known after apply"
	case c.Kind == drift.Computed:
		return name + " known after apply"
	case c.Kind == drift.Reordered:
		return name + " reordered"
	case c.Kind == drift.Reformatted:
		return name + " reformatted only"
	case c.Before != "" && c.After != "":
		return name + " " + before + " → " + after
	case c.After != "" && isElement(c):
		return "adds " + after + " to " + list
	case c.Before != "" && isElement(c):
		return "removes " + before + " from " + list
	case c.After != "":
		return "sets " + name + " to " + after
	case c.Before != "":
		return "removes " + name + " " + before
	case c.Kind == drift.Added && isElement(c):
		return "adds to " + list + lineCounts(c)
	case c.Kind == drift.Removed && isElement(c):
		return "removes from " + list + lineCounts(c)
	case c.Kind == drift.Added:
		return "sets " + name + lineCounts(c)
	case c.Kind == drift.Removed:
		return "removes " + name + lineCounts(c)
	case c.Sensitive:
		return name + " changed (sensitive)"
	}
	return name + " changed" + lineCounts(c)
}

// factWords describes a change that has happened, and that applying leaves.
func factWords(c drift.Change, path string, longest int) prose.Text {
	name := prose.Quote(lastIndex.ReplaceAllString(path, ""))
	switch {
	case c.Kind == drift.Added && c.After != "" && isElement(c):
		return name + " has " + prose.Quote(prose.Clip(c.After, longest))
	case c.Kind == drift.Added && c.After != "":
		return name + " is " + prose.Quote(prose.Clip(c.After, longest))
	case c.Kind == drift.Added:
		return name + " was added" + lineCounts(c)
	case c.Kind == drift.Removed && c.Before != "":
		return name + " lost " + prose.Quote(prose.Clip(c.Before, longest))
	case c.Kind == drift.Removed:
		return name + " was removed" + lineCounts(c)
	}
	return changeWords(c, path, longest)
}

// A changeWording describes a change under a path, with values of at most this length.
type changeWording func(c drift.Change, path string, longest int) prose.Text

func wordingFor(item drift.Item) changeWording {
	if item.OpensIssue {
		return factWords
	}
	return changeWords
}

var lastIndex = regexp.MustCompile(`\.\d+$`)

// isElement reports whether a whole element joins or leaves a list.
func isElement(c drift.Change) bool {
	return (c.Kind == drift.Added || c.Kind == drift.Removed) && lastIndex.MatchString(c.Path)
}

func lineCounts(c drift.Change) prose.Text {
	if c.Lines == "" {
		return ""
	}
	return " (" + prose.Text(prose.Clip(c.Lines, 60)) + ")"
}

// A row names this many attributes, and has this much room for a value.
const (
	changesInRow = 3
	valueInRow   = 140
)

// isShortened reports whether a row shows less of the change than there is.
func isShortened(c drift.Change) bool {
	return c.ShortPath() != c.Path && !isElement(c) || max(len(c.Before), len(c.After)) > valueInRow || withoutSharedStart(c) != c
}

// withoutSharedStart cuts what two long identifiers both begin with, such as an ARN's account.
func withoutSharedStart(c drift.Change) drift.Change {
	const long = 50
	if min(len(c.Before), len(c.After)) < long || strings.Contains(c.Before+c.After, " ") {
		return c
	}
	shared := 0
	for shared < min(len(c.Before), len(c.After)) && c.Before[shared] == c.After[shared] {
		shared++
	}
	// The step before the one that differs says what it is.
	cut := strings.LastIndexAny(c.Before[:max(0, strings.LastIndexAny(c.Before[:shared], ":/"))], ":/")
	if cut > len("arn:aws:") {
		c.Before = "…" + c.Before[cut+1:]
		c.After = "…" + c.After[cut+1:]
	}
	return c
}

// byEntry makes one change of all those of a rule that comes or goes.
func byEntry(changes []drift.Change) []drift.Change {
	var folded []drift.Change
	for _, c := range changes {
		last := len(folded) - 1
		one := drift.Change{Path: c.Entry.Path, Kind: c.Entry.Kind, Cause: c.Cause, ForcesReplacement: c.ForcesReplacement, Entry: c.Entry}
		switch {
		case c.Entry.Kind != drift.Added && c.Entry.Kind != drift.Removed, c.Diff != "":
			folded = append(folded, c)
		case last >= 0 && folded[last].Entry == c.Entry && folded[last].Diff == "":
			folded[last].Cause = cmp.Or(folded[last].Cause, c.Cause)
			folded[last].ForcesReplacement = folded[last].ForcesReplacement || c.ForcesReplacement
		case c.Entry.Kind == drift.Added:
			one.After = c.Entry.Text
			folded = append(folded, one)
		default:
			one.Before = c.Entry.Text
			folded = append(folded, one)
		}
	}
	return folded
}

func briefChanges(item drift.Item, describe changeWording) prose.Text {
	weight := func(c drift.Change) int {
		score := 0
		for i, telling := range []bool{c.Kind != drift.Computed, c.Before+c.After != "", c.Cause.FromOutside(), c.ForcesReplacement} {
			if telling {
				score += 1 << i
			}
		}
		return score
	}
	changes := byEntry(item.Changes)
	folded := len(item.Changes) - len(changes)
	slices.SortStableFunc(changes, func(a, b drift.Change) int { return weight(b) - weight(a) })
	var parts []prose.Text
	var said drift.Entry
	for _, c := range changes[:min(len(changes), changesInRow)] {
		words := describe(withoutSharedStart(c), prose.Clip(c.ShortPath(), 60), valueInRow)
		if c.Entry.Kind == drift.Modified && c.Entry != said {
			words += " in " + prose.Quote(prose.Clip(c.Entry.Text, valueInRow))
		}
		said = c.Entry
		if c.ForcesReplacement {
			words += " (forces it)"
		}
		parts = append(parts, words)
	}
	parts = slices.Compact(parts)
	if more := item.ChangeCount() - folded - len(parts); more > 0 {
		parts = append(parts, prose.Number(more)+" more")
	}
	return prose.Join(parts, ", ")
}

// fullChange describes a change by its whole path, with what sets it apart from the item's others.
func fullChange(item drift.Item, c drift.Change) prose.Text {
	text := wordingFor(item)(c, c.Path, 300)
	if c.Entry.Kind == drift.Modified {
		text += " in " + prose.Quote(c.Entry.Text)
	}
	if c.ForcesReplacement {
		text += " (forces replacement)"
	}
	if item.Cause == drift.Both && c.Cause != "" {
		text += " (" + cmp.Or(causes[c.Cause], prose.Text(c.Cause)) + ")"
	}
	return text
}
