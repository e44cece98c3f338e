package redact

import (
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/ident"
)

// This file tells an enumeration from a password. Both are words, so under an unknown name only known words are shown.

func wordSet(text string) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(text) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return set()[word] }
}

// shownWords is the wordSet of one of the catalog's lists, which is read when it is first needed.
func shownWords(list func(*catalog.Shown) string) func(string) bool {
	has := sync.OnceValue(func() func(string) bool { return wordSet(list(catalog.WhatIsShown())) })
	return func(word string) bool { return has()(word) }
}

// shownNames does the same for a list of the ends of names.
func shownNames(list func(*catalog.Shown) string) func(string) bool {
	ends := sync.OnceValue(func() func(string) bool {
		return endsIn(strings.Join(strings.Fields(list(catalog.WhatIsShown())), "|"))
	})
	return func(name string) bool { return ends()(name) }
}

var (
	isSwitchWord = shownWords(func(s *catalog.Shown) string { return s.Switches })
	isOtherWord  = shownWords(func(s *catalog.Shown) string { return s.Enumerations })
	// isSmallNumber is a version's part, or the size of a key.
	isSmallNumber = whole(`\d{1,2}|128|256|384|512|[1-4]0(24|48|72|96)`)
	// isVersioned is a known word that ends in such a number. After another word it would be a password's.
	isVersioned = whole(`(v|tlsv?|sslv|http|ipv|md|sha|aes|rsa|rs|es|hs|ps|oauth)\d{1,4}`)
)

// isSwitch reports whether the text turns something on, off, up or down.
func isSwitch(text string) bool { return isMadeOf(text, isSwitchWord) }

// isEnumerated reports whether the text is a few of the words that enumerations are made of.
func isEnumerated(text string) bool {
	return isMadeOf(text, func(word string) bool { return isSwitchWord(word) || isOtherWord(word) })
}

func isMadeOf(text string, isKnown func(string) bool) bool {
	const longest, mostWords, mostNumbers = 64, 7, 2
	if len(text) > longest || !isPhrase(text) {
		return false
	}
	parts := ident.Words(text)
	numbers := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return isKnown(part) || isVersioned(part) })
	return len(parts) <= mostWords && len(numbers) <= mostNumbers && pie.All(numbers, isSmallNumber)
}

var (
	isPhrase = whole(`-?[A-Za-z0-9]+(([ _.:/-]|, ?)[A-Za-z0-9]+)*`)
	// isChoice is any few words, or an amount, for a name that says that it takes one of a few.
	isChoice = whole(choiceWord + `([ _.:/-](` + choiceWord + `|v?\d{1,3})){0,5}|\d{1,5}[smhd]?|(\d{1,4}[smh]){2,3}` +
		`|` + requirement + `( and ` + requirement + `)*`)
	// isDottedName is how flags, fields and settings are named.
	isDottedName   = whole(`[A-Za-z]|` + namePart + `([._-]` + namePart + `|\[\d{1,2}\]){0,9}`)
	isSelectorPart = whole(namePart + `|[a-z]{1,12}\d{1,2}|\d{1,12}`)
	isPattern      = whole(`(\*|[^*]*[/:.@_-]\*{1,2})([/:.@_-][^*]*[/:.@_-]\*{1,2}|[/:]\*{1,2})*([/:.@-][^*]*)?`)
)

const (
	plainWord = `([A-Z]?[a-z]{1,16}([A-Z][a-z]{1,15}){0,6}|[A-Z]{2,16})`
	// choiceWord may also be a short code, such as R4 or wal2json.
	choiceWord = `(` + plainWord + `|[a-z]{1,4}\d[a-z]{0,5}|[A-Z]{1,4}\d[A-Z]{0,6})`
	// requirement is a term of a password policy, such as length(12).
	requirement = plainWord + `(\((\d{1,6}|undefined)\))?`
	namePart    = `(` + plainWord + `[A-Z]{0,4}|[a-z]{1,4}\d{1,2}[a-z]?)`
)

// isSelector reports whether the text picks things by their names.
func isSelector(text string) bool {
	const mostParts, mostSpaces = 12, 2
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ._/:*@+-~^$", r) })
	isShort := len(parts) <= mostParts && strings.Count(text, " ") <= mostSpaces
	return isShort && !strings.Contains(text, "://") && pie.All(parts, isSelectorPart)
}

// isWildcard reports whether a star stands for a whole part of a name. In a password it stands anywhere.
func isWildcard(text string) bool {
	return strings.Contains(text, "*") && !strings.Contains(text, " ") && isPattern(text) && isSelector(text)
}

func isNetwork(text string) bool {
	address, _, _ := strings.Cut(text, "/")
	_, err := netip.ParseAddr(address)
	return err == nil && isAddress(text)
}
