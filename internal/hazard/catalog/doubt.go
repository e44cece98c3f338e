package catalog

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// This file holds words to a higher standard when they call a change harmless than when they warn of it.

// doubts reports whether the rest of a name, or a block around it, speaks against the harmless reading of an entry's words.
func (t *Type) doubts(setting *Setting, name words, phrase span, blocks []words) bool {
	grammar := &common().Grammar
	rest := slices.Concat(name[:phrase.start], name[phrase.end:])
	around := slices.Concat(blocks...)
	switch {
	case setting.Means == Cosmetic || setting.Means == Name:
		return around.has(grammar.Selectors) && !slices.Contains(name, "description")
	case setting.Means == Tuning || setting.Means == Capacity || setting.Means == Headcount:
		whole := slices.Concat(around, name)
		isInGraveBlock := len(blocks) > 0 && blocks[len(blocks)-1].has(grammar.GraveAmounts)
		isGrave := (rest.has(grammar.GraveAmounts) || isInGraveBlock) && setting.Type == nil && !whole.has(grammar.Caches)
		return isGrave || whole.has(grammar.Deletions) || t.isAgeOfData(whole)
	case setting.Safe == Lower:
		return t.isAgeOfData(slices.Concat(around, name))
	case setting.Means == Restriction: // on anything but a guard, such words as only and block say little
		return t.Class != Guard
	}
	return setting.Safe == On && (name.has(grammar.Caveats) || rest.has(grammar.Deletions))
}

// isAgeOfData picks out a time after which data may go. That of a cache or a session costs nothing that lasts.
func (t *Type) isAgeOfData(name words) bool {
	grammar := &common().Grammar
	isPassing := name.has(grammar.Caches) || name.has(grammar.Passing)
	return (t.IsAbout(HoldsData) || t.Class == "") && name.has(grammar.Ages) && !isPassing
}

// Vouches reports whether there is evidence that a difference which goes to the safe side of the meaning does no harm.
func (t *Type) Vouches(leaf diff.Leaf, meaning Meaning) bool {
	matches := t.matchesAt(attributeOf(leaf))
	if len(matches) > 0 && matches[0].isExact() {
		return true
	}
	at := slices.IndexFunc(matches, func(m match) bool { return m.Means == meaning && m.direction(leaf) == Stronger })
	if at >= 0 {
		return !matches[at].doubted
	}
	// Only its values or the name of its block speak for it, and a block such as `security { … }` can hold an exception.
	mayAllow := meaning == Hardening || meaning == Detection || meaning == Authentication
	return t.Class == Guard || meaning != Restriction && (!mayAllow || leaf.Kind == drift.Modified)
}

// setsFirstLimit picks out a limit that was 0, which often stands for none.
func setsFirstLimit(leaf diff.Leaf) bool {
	before, _, _ := Amounts(leaf)
	return before == 0 && wordsOf(leaf.Path.Name()).has(List{"max", "maximum", "limit", "quota"})
}

// IsEmptyBlock picks out a block with nothing in it that comes or goes, so that its presence is the switch.
func IsEmptyBlock(leaf diff.Leaf) bool {
	block, isBlock := leaf.After.(map[string]any)
	if !isBlock {
		block, isBlock = leaf.Before.(map[string]any)
	}
	return isBlock && diff.IsEmpty(block)
}

// IsAnotherImage picks out an image that is no other version of the same one: it has another repository, or a tag that moves.
func IsAnotherImage(leaf diff.Leaf) bool {
	if leaf.Kind != drift.Modified || !strings.HasSuffix(strings.TrimSuffix(leaf.Path.Name(), "_uri"), "image") {
		return false
	}
	return repositoryOf(leaf.Before) != repositoryOf(leaf.After) || strings.HasSuffix(diff.Text(leaf.After), ":latest")
}

func repositoryOf(image any) string {
	name, _, _ := strings.Cut(diff.Text(image), "@")
	tag := strings.LastIndex(name, ":")
	if tag > strings.LastIndex(name, "/") {
		return name[:tag]
	}
	return name
}

// IsSequence picks out a list whose order may decide, as when the first rule that fits wins.
func (t *Type) IsSequence(leaf diff.Leaf) bool {
	grammar := &common().Grammar
	hasRank := func(block map[string]any) bool {
		return slices.ContainsFunc(grammar.Ranks, func(key string) bool { return block[key] != nil })
	}
	isNamedSo := wordsOf(leaf.Path.Name()).has(grammar.Sequences) || strings.HasSuffix(t.Name, "_order")
	return isNamedSo && t.Class != Presents && !t.Has(Grant) && !t.Has(ExpiryPolicy) && !slices.ContainsFunc(diff.Maps(leaf.After), hasRank)
}
