package redact

import (
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/ident"
	"driftbot/internal/text/lazy"
)

// This file recognizes a constant of several words, such as RedirectToLoginPage. A passphrase has the same shape, but other words.

var (
	isJoinedWords = whole(`[A-Za-z][a-z]{1,15}([A-Z][a-z]{1,15}){1,5}|[a-z]{2,16}(_[a-z]{2,16}){1,5}`)
	isJoinedTerms = whole(`[A-Z]{0,4}[A-Za-z][a-z]{1,15}(([A-Z]{1,5}|[_.:-][A-Za-z])[a-z]{1,15}){1,7}`)
	// amountInConstant is a size or a version among a constant's words, as in XLARGE_72GB.
	amountInConstant = whole(`[a-z]{0,5}\d{1,4}[a-z]{0,2}`)
	// beforeWord is where a word of one capital ends, as in OneAtATime.
	beforeWord = lazy.Regexp(`([A-Z])([A-Z][a-z])`)
)

// isConstant wants half of the words to be an enumeration's, or nearly all to be terms of the trade.
func isConstant(text string) bool {
	if !isJoinedTerms(text) || SecretName(text) {
		return false
	}
	parts := strings.Split(ident.Snake(beforeWord().ReplaceAllString(text, "${1}_$2")), "_")
	unknown := pie.FilterNot(parts, func(word string) bool { return isSwitchWord(word) || isOtherWord(word) })
	foreign := pie.FilterNot(unknown, isTerm)
	return isJoinedWords(text) && 2*len(unknown) <= len(parts) || 4*len(foreign) <= len(parts)
}

var isTerm = shownWords(func(s *catalog.Shown) string { return s.Terms })

// isShoutedConstant is one in capitals that has numbers in it. All but one amount must be known words.
func isShoutedConstant(text string) bool {
	foreign := pie.FilterNot(ident.Words(strings.ToLower(text)), isKnownWord)
	return isShoutedChoice(text) && !SecretName(text) && len(foreign) <= 1 && pie.All(foreign, amountInConstant)
}

// isVariablesKey tells the name of a variable, such as DEPLOY_TOKEN, from a key that is a secret.
func isVariablesKey(text string) bool {
	parts := strings.Split(strings.ToLower(text), "_")
	known := pie.Filter(parts, func(word string) bool { return isOtherWord(word) || isTerm(word) || SecretName("a_"+word) })
	return isShoutedChoice(text) && 2*len(known) >= len(parts)
}
