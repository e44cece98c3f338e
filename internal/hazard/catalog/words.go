package catalog

import (
	"slices"
	"strings"

	"driftbot/internal/text/ident"
)

// words are a name or a value in lower case, cut wherever a person would put a space.
type words []string

func wordsOf(text string) words { return ident.Words(text) }

// startsWith returns how many words the phrase takes at the start, and 0 if it is not there. A word of the phrase may end in *.
func (w words) startsWith(phrase string) (length int) {
	if len(w) == 0 || phrase != "" && phrase[0] != '*' && !strings.HasPrefix(w[0], phrase[:1]) { // which spares most phrases the rest
		return 0
	}
	for wanted := range strings.SplitSeq(phrase, " ") {
		stem, isStem := strings.CutSuffix(wanted, "*")
		if length == len(w) || w[length] != wanted && (!isStem || !strings.HasPrefix(w[length], stem)) {
			return 0
		}
		length++
	}
	return length
}

// A span is where a phrase stands.
type span struct{ start, end int }

// find returns the first place of the first phrase that is there.
func (w words) find(phrases List) (span, bool) {
	for _, phrase := range phrases {
		for start := range w {
			if length := w[start:].startsWith(phrase); length > 0 {
				return span{start, start + length}, true
			}
		}
	}
	return span{}, false
}

func (w words) has(phrases List) bool {
	_, found := w.find(phrases)
	return found
}

// ending returns the longest of the phrases that ends the words.
func (w words) ending(phrases List) (span, bool) {
	for start := range w {
		if slices.ContainsFunc(phrases, func(phrase string) bool { return w[start:].startsWith(phrase) == len(w)-start }) {
			return span{start, len(w)}, true
		}
	}
	return span{}, false
}

// isBare reports whether the name is only a switch's, as "enabled" and "is_disabled" are.
func (w words) isBare() bool {
	grammar := &common().Grammar
	return len(w) > 0 && !slices.ContainsFunc(w, func(word string) bool {
		return !slices.Contains(grammar.Bare, word) && !words{word}.has(grammar.Negations)
	})
}

// turns reports whether the rest of the name turns the phrase round, as in disable_logging, logging_disabled and block_public_acls.
func (w words) turns(phrase span, isUnsafe bool) bool {
	grammar := &common().Grammar
	around := slices.Clone(w[:phrase.start])
	if phrase.end < len(w) {
		around = append(around, w[len(w)-1])
	}
	turned := false
	for _, word := range around {
		if (words{word}).has(grammar.Negations) || isUnsafe && (words{word}).has(grammar.Preventions) {
			turned = !turned
		}
	}
	return turned
}

// IsMainSwitch reports whether the attribute's name says nothing but what it switches, as enable_logging and backups.enabled do.
func IsMainSwitch(name string) bool {
	return len(slices.DeleteFunc(wordsOf(name), func(word string) bool { return words{word}.isBare() })) <= 1
}
