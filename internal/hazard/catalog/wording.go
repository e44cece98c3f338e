package catalog

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/text/lazy"
)

// This file reads a text that people are shown, by its name and its form together.

var (
	// textPart is a tag of HTML, a placeholder, or a word with the signs that touch it.
	textPart = lazy.Regexp(`<[^<>]*>|\{\{[^{}]*\}\}|[^\s<]+|<`)
	// isProse is a word or a small number. Any other part may be a link, a mention, a telephone number or code.
	isProse = lazy.Match(`^["'(]?(\pL+(['’-]\pL+)*|\d{1,2})["')]?[.,:!?]?$`)
	// isSentence starts with a capital and goes on in lower case, as the name of a group or a role does not.
	isSentence = lazy.Match(`(^|>)\s*\p{Lu}\p{Ll}*[,:]?( [^\s<]+)*? \p{Ll}+\b`)
)

// onlyRephrases reports whether a text for people changes in nothing but its plain words.
func onlyRephrases(leaf diff.Leaf, names []string) bool {
	grammar := &common().Grammar
	_, isText := wordsOf(names[len(names)-1]).ending(grammar.Wordings)
	if !isText || leaf.Kind != drift.Modified {
		return false
	}
	path := wordsOf(strings.Join(names, " "))
	if path.has(grammar.Selectors) || path.has(grammar.ForPrograms) {
		return false
	}
	before := diff.Text(leaf.Before)
	after := diff.Text(leaf.After)
	return (isSentence(before) || isSentence(after)) && slices.Equal(otherThanProse(before), otherThanProse(after))
}

func otherThanProse(text string) []string {
	return slices.DeleteFunc(textPart().FindAllString(text, -1), isProse)
}
