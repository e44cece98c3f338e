package render

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// This file words the changes of attributes.

func quotedValue(value string) prose.Text {
	if value == "" {
		return ""
	}
	return prose.Quote(value)
}

// sides are the words for a change's two values, each "" if there is none to show.
type sides struct{ before, after prose.Text }

func sidesOf(c drift.Change, longest int) sides {
	return sides{quotedValue(prose.Clip(c.Before, longest)), quotedValue(prose.Clip(c.After, longest))}
}

// changeWords describes a change that applying makes, from what is live to what the code has.
func changeWords(c drift.Change, name prose.Text, value sides) prose.Text {
	switch {
	case c.Kind == drift.Computed && value.before != "":
		return name + " live " + value.before + ", code known after apply"
	case c.Kind == drift.Computed:
		return name + " known after apply"
	case c.Kind == drift.Reordered:
		return name + " reordered"
	case c.Kind == drift.Reformatted:
		return name + " reformatted only"
	case value.before != "" && value.after != "":
		return name + " live " + value.before + ", code " + value.after
	case value.after != "" && isElement(c):
		return name + " has " + value.after + " in code, not live"
	case value.before != "" && isElement(c):
		return name + " has " + value.before + " live, not in code"
	case value.after != "":
		return name + " live " + missing(c, drift.Added) + ", code " + value.after
	case value.before != "":
		return name + " live " + value.before + ", code " + missing(c, drift.Removed)
	case c.Kind == drift.Added && isElement(c):
		return name + " has an entry in code, not live" + lineCounts(c)
	case c.Kind == drift.Removed && isElement(c):
		return name + " has an entry live, not in code" + lineCounts(c)
	case c.Kind == drift.Added:
		return name + " is set in code, not live" + lineCounts(c)
	case c.Kind == drift.Removed:
		return name + " is set live, not in code" + lineCounts(c)
	case c.Sensitive:
		return name + " differs (sensitive)"
	}
	return name + " differs" + lineCounts(c)
}

// missing words the side that has no value to show.
func missing(c drift.Change, whenUnset drift.ChangeKind) prose.Text {
	if c.Kind == whenUnset {
		return "unset"
	}
	return "not shown"
}

// factWords describes a change that has happened, and that applying leaves.
func factWords(c drift.Change, name prose.Text, value sides) prose.Text {
	switch {
	case value.before != "" && value.after != "":
		return name + " live " + value.after + ", was " + value.before
	case value.after != "" && isElement(c):
		return name + " has " + value.after + " now"
	case value.after != "":
		return name + " live " + value.after + ", was " + missing(c, drift.Added)
	case c.Kind == drift.Added:
		return name + " was added" + lineCounts(c)
	case c.Kind == drift.Removed && value.before != "":
		return name + " lost " + value.before
	case c.Kind == drift.Removed:
		return name + " was removed" + lineCounts(c)
	case value.before != "":
		return name + " changed, and was " + value.before
	}
	return changeWords(c, name, value)
}

// A changeWording describes a change under a name.
type changeWording func(c drift.Change, name prose.Text, value sides) prose.Text

func wordingFor(item drift.Item) changeWording {
	switch {
	case item.OpensIssue:
		return factWords
	case item.Action == drift.Create:
		return settingWords
	}
	return changeWords
}

// settingWords describes a setting of something new, of which nothing is live.
func settingWords(c drift.Change, name prose.Text, value sides) prose.Text {
	if value.after == "" {
		return changeWords(c, name, value)
	}
	return name + " is " + value.after
}

// nameAt names an attribute by this path, or the list that an element joins or leaves.
func nameAt(c drift.Change, path string) prose.Text {
	if isElement(c) {
		path = lastIndex.ReplaceAllString(path, "")
	}
	return prose.Quote(path)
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
	changesInRow  = 3
	changesAtRisk = 7
	valueInRow    = 140
	entryInRow    = 45
)

// entryName is a long entry's name, if it starts with one, and otherwise its ends.
func entryName(entry drift.Entry) string {
	first, _, _ := strings.Cut(entry.Text, " ")
	if len(entry.Text) > entryInRow && strings.HasPrefix(first, "name=") {
		return prose.Clip(first+" …", entryInRow)
	}
	return prose.Clip(entry.Text, entryInRow)
}

// nameInRow leaves out the block around an attribute whose own name says enough.
func nameInRow(c drift.Change) string {
	const telling = 18
	path := c.ShortPath()
	_, last, isNested := strings.Cut(path, ".")
	if isNested && len(last) >= telling && !strings.Contains(path, "[") && !slices.Contains([]string{"tags", "labels"}, c.Attribute()) {
		path = last
	}
	return prose.Clip(path, 60)
}

// isShortened reports whether a row shows less of the change than there is.
func isShortened(c drift.Change) bool {
	_, _, isAmount := amounts(c)
	isLong := max(len(c.Before), len(c.After)) > valueInRow || c.Entry.Kind == drift.Modified && len(c.Entry.Text) > entryInRow
	return nameInRow(c) != c.Path && !isElement(c) || isLong || isAmount || withoutSharedStart(c) != c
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

// briefChanges words the changes that say most, counts the rest, and returns those that it has worded.
func briefChanges(item drift.Item) (prose.Text, []drift.Change) {
	changes := mostTellingFirst(item)
	folded := len(item.Changes) - len(changes)
	var parts []prose.Text
	var shown []drift.Change
	var said drift.Entry
	most := changesInRow
	if item.Risk.Rank() >= drift.High.Rank() && item.Action == drift.Update { // any of them may be what decides
		most = changesAtRisk
	}
	for len(changes) > 0 && (len(parts) < most || len(changes) == 1 && len(parts) == most) { // "1 more" would save nothing
		var alike []drift.Change
		alike, changes = takeAlike(changes)
		c := alike[0]
		names := pie.Map(alike, func(c drift.Change) prose.Text { return nameAt(c, nameInRow(c)) })
		value := sidesOf(withoutSharedStart(c), valueInRow)
		if before, after, isAmount := amounts(c); isAmount {
			value = sides{before, after}
		}
		words := wordingFor(item)(c, prose.JoinAnd(pie.UniqueStable(names)), value)
		if c.Entry.Kind == drift.Modified && c.Entry != said {
			words = "in " + prose.Quote(entryName(c.Entry)) + ", " + words
		}
		said = c.Entry
		if c.ForcesReplacement {
			words += " (forces replacement)"
		}
		parts = append(parts, words)
		shown = append(shown, alike...)
	}
	parts = slices.Compact(parts)
	if more := item.ChangeCount() - folded - len(shown); more > 0 {
		parts = append(parts, prose.Number(more)+" more")
	}
	return prose.Join(parts, "; "), shown
}

func mostTellingFirst(item drift.Item) []drift.Change {
	var quoted []string
	for _, note := range telling(item) {
		quoted = append(quoted, mask(note.Text).spans...)
	}
	weight := func(c drift.Change) int {
		isNoted := slices.Contains(quoted, c.ShortPath())
		score := 0
		for i, tells := range []bool{c.Kind != drift.Computed, c.Before+c.After != "", c.Cause.FromOutside(), isNoted, c.ForcesReplacement} {
			if tells {
				score += 1 << i
			}
		}
		return score
	}
	changes := byEntry(item.Changes)
	slices.SortStableFunc(changes, func(a, b drift.Change) int { return weight(b) - weight(a) })
	return changes
}

// takeAlike takes the first change, with the switches that were flipped as it was.
func takeAlike(changes []drift.Change) (alike, rest []drift.Change) {
	const most = 4
	first := changes[0]
	isSwitch := slices.Contains([]string{"true", "false"}, first.Before) && slices.Contains([]string{"true", "false"}, first.After)
	alike = changes[:1:1]
	for _, c := range changes[1:] {
		isSame := c.Before == first.Before && c.After == first.After && c.Entry == first.Entry && c.ForcesReplacement == first.ForcesReplacement
		if isSwitch && isSame && len(alike) < most {
			alike = append(alike, c)
		} else {
			rest = append(rest, c)
		}
	}
	return alike, rest
}

// fullChange describes a change by its whole path and its raw values, with what sets it apart from the item's others.
func fullChange(item drift.Item, c drift.Change) prose.Text {
	text := wordingFor(item)(c, nameAt(c, c.Path), sidesOf(c, 300))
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
