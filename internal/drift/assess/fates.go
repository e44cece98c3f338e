package assess

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
)

// This file says whether the values that an issue shows are still live.
//
// It compares them only with what a report could show. Anyone who can edit the issue chooses
// the question, so an answer about a hidden value would confirm a guess.

// Followed lists the outside changes that the target's issue shows.
func (b *Builder) Followed() []drift.Followed { return b.policy.Followed }

// FollowDeleted records whether a resource that was deleted outside is there again.
func (b *Builder) FollowDeleted(known drift.Followed, exists bool) {
	b.report.Fates = append(b.report.Fates, drift.Fate{Finding: known.Finding, Live: !exists})
}

// Follow records which of the changes are still live. The subject has the live values as Before, and a leaf that removes each.
func (b *Builder) Follow(known drift.Followed, live *hazard.Subject) {
	settings, _ := b.changesOf(live)
	fields, _ := live.Before.(map[string]any)
	byAttribute := pie.GroupBy(known.Changes, drift.Change.Attribute)
	for _, attribute := range drift.AttributesOf(known.Changes) {
		if _, isRead := fields[attribute]; !isRead {
			continue
		}
		found := liveness(byAttribute[attribute], settings)
		if found == no || found == yes && !known.Abridged {
			b.report.Fates = append(b.report.Fates, drift.Fate{Finding: known.Finding, Attribute: attribute, Live: found == yes})
		}
	}
}

// An answer is ordered so that min is "and", and max is "or".
type answer int

const (
	no answer = iota
	perhaps
	yes
)

func (a answer) negated() answer { return yes - a }

// liveness says whether the settings have the live side of all the changes.
func liveness(changes, settings []drift.Change) answer {
	blocks := pie.GroupBy(settings, blockOf)
	all := yes
	// A block that goes and one that comes can have the same index.
	for _, group := range pie.GroupBy(changes, func(c drift.Change) string { return blockOf(c) + " " + string(c.Kind) }) {
		var candidates [][]drift.Change
		for block, members := range blocks {
			if shapeOf(block) == shapeOf(blockOf(group[0])) && hasWhatStayed(members[0].Entry, group[0].Entry) {
				candidates = append(candidates, members)
			}
		}
		if hasHiddenAbove(settings, group[0]) {
			all = min(all, perhaps)
			continue
		}
		all = min(all, groupLiveness(group, candidates))
	}
	return all
}

// groupLiveness is for the changes of one kind in one block. Lists change their order, so any candidate may be that block.
func groupLiveness(group []drift.Change, candidates [][]drift.Change) answer {
	live := anyHas(candidates, group, func(c drift.Change) string { return c.Before })
	wanted := anyHas(candidates, group, func(c drift.Change) string { return c.After })
	switch group[0].Kind {
	case drift.Removed:
		return live
	case drift.Added:
		return wanted.negated()
	case drift.Modified:
		if len(candidates) == 0 || live == yes && wanted == yes {
			return perhaps
		}
		return live
	default:
		return perhaps
	}
}

// anyHas says whether one of the blocks has one side of all the changes.
func anyHas(blocks [][]drift.Change, group []drift.Change, side func(drift.Change) string) answer {
	// A provider may spell one value of a whole rule in its own way, as it does a protocol.
	const wholeFrom = 3
	best := no
	for _, block := range blocks {
		answers := pie.Map(group, func(c drift.Change) answer { return has(block, c, side(c)) })
		found := slices.Min(answers)
		misses := len(pie.Filter(answers, func(a answer) bool { return a == no }))
		if misses == 1 && len(group) >= wholeFrom && group[0].Kind != drift.Modified {
			found = perhaps
		}
		// One setting with nothing to say which block it was in could as well be another's.
		if len(blocks) > 1 && len(group) == 1 && group[0].Entry.Text == "" && group[0].Kind != drift.Modified {
			found = min(found, perhaps)
		}
		best = max(best, found)
	}
	return best
}

func has(block []drift.Change, change drift.Change, value string) answer {
	shape := shapeOf(change.Path)
	found := no
	for _, setting := range block {
		switch own := shapeOf(setting.Path); {
		case !strings.HasPrefix(own, shape):
		case own != shape, change.IsHidden(), setting.IsHidden(), change.Diff != "":
			found = perhaps
		case setting.Before == value:
			return yes
		}
	}
	return found
}

// hasHiddenAbove reports whether the change lies inside a value that could not be looked into.
func hasHiddenAbove(settings []drift.Change, change drift.Change) bool {
	shape := shapeOf(change.Path)
	return slices.ContainsFunc(settings, func(setting drift.Change) bool {
		own := shapeOf(setting.Path)
		return strings.HasPrefix(shape, own) && (own != shape || setting.Sensitive)
	})
}

// hasWhatStayed tells a rule that was edited from its neighbours.
func hasWhatStayed(live, edited drift.Entry) bool {
	if edited.Kind != drift.Modified {
		return true
	}
	words := func(entry drift.Entry) []string {
		var all []string
		for setting := range strings.FieldsSeq(entry.Text) {
			label, values, _ := strings.Cut(setting, "=")
			for value := range strings.SplitSeq(values, ",") {
				all = append(all, label+"="+value)
			}
		}
		return all
	}
	isCut := strings.Contains(live.Text+edited.Text, "…")
	return isCut || len(drift.Without(words(edited), words(live))) == 0
}

// blockOf is the path of the rule that a change lies in, or else of the innermost block of a list. It is "" if there is neither.
func blockOf(change drift.Change) string {
	if change.Entry.Path != "" {
		return change.Entry.Path
	}
	steps := change.Steps()
	for at := len(steps) - 2; at >= 0; at-- {
		if isIndex(steps[at]) {
			return strings.Join(steps[:at+1], ".")
		}
	}
	return ""
}

// shapeOf is a path without its indexes, and with a dot after each key.
func shapeOf(path string) string {
	keys := slices.DeleteFunc(drift.Change{Path: path}.Steps(), isIndex)
	return strings.Join(keys, ".") + "."
}

func isIndex(step string) bool { return strings.Trim(step, "0123456789") == "" }
