package redact

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/ident"
	"driftbot/internal/text/lazy"
)

// This file recognizes values by their form, so that it holds for attributes that no list names.

var (
	// hasOwnForm is an amount with its unit, a type of CloudFormation's, or an object's full name in SQL.
	hasOwnForm = whole(`\d{1,5}(\.\d{1,3})?( ?(%|[KMGT]i?B|[KMGT]i)| (?i:(second|minute|hour|day|week|month|year)s?))` +
		`|AWS(::[A-Z][A-Za-z0-9]{1,40}){2}|` + quotedName + `(\.` + quotedName + `){1,3}`)
	// isExtreme takes everything or nothing, which no password does.
	isExtreme = whole(`\^?\.[*+]\$?|\^\$|\*|TRUE|FALSE|0\.0\.0\.0/0|::/0`)

	namesSeveral = lazy.Match(`s$|_list$`)
	namesTexts   = shownNames(func(s *catalog.Shown) string { return s.Texts })
	namesPattern = endsIn(`regexp?|regexes|patterns?`)
)

const quotedName = `"[A-Z][A-Z_]{0,40}\d{0,4}"`

// isShownByForm is for an attribute that a schema has named, and that neither is nor lies in a secret or a payload.
func isShownByForm(leaf diff.Leaf, own traits, text string) bool {
	name := ident.Snake(leaf.Path.Name())
	switch {
	case hasOwnForm(text), isExtreme(text), isShoutedConstant(text), isListOfChoices(own, text), isChangeOfTerms(leaf):
		return true
	case own&hook != 0:
		return false
	case namesPattern(name):
		return isPlainPattern(text)
	}
	// Schemas keep secrets in single values. Their lists hold names, unless they say that they hold texts.
	isElement := leaf.Path[len(leaf.Path)-1].IsIndex && own&locating == 0
	return isElement && namesSeveral(name) && !namesTexts(name) && isSelector(text) && !strings.ContainsAny(text, " :@$+")
}

// isListOfChoices finds a list that a provider keeps in one text.
func isListOfChoices(own traits, text string) bool {
	const mostParts = 20
	parts := strings.Split(strings.ReplaceAll(text, ", ", ","), ",")
	return len(parts) > 1 && len(parts) <= mostParts && pie.All(parts, func(part string) bool {
		isNamed := own&choosing != 0 && isChoice(part) || own&selecting != 0 && isSelector(part)
		return isNamed || choice(part) || isEnumerated(part) || isConstant(part) || isNetwork(part)
	})
}

// isChangeOfTerms finds one term of the trade that gives way to another. One alone may be a weak password.
func isChangeOfTerms(leaf diff.Leaf) bool {
	return leaf.Kind == drift.Modified && isMadeOf(diff.Text(leaf.Before), isKnownWord) && isMadeOf(diff.Text(leaf.After), isKnownWord)
}

func isKnownWord(word string) bool { return isSwitchWord(word) || isOtherWord(word) || isTerm(word) }

// isPlainPattern finds a regular expression whose literal parts are names.
func isPlainPattern(text string) bool {
	const mostParts = 12
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`^$.*+?()[]|\=/_-`, r) })
	return len(parts) <= mostParts && pie.All(parts, isSelectorPart) && !slices.ContainsFunc(parts, SecretName) && !looksSecret(text)
}

// bucketParts takes the address of an object store, in which the bucket's name comes first.
var bucketParts = lazy.Regexp(`^((?:s3a?|gs|oss|r2)://)([a-z0-9._-]{3,63})(/[^\s@]*)?$`)

// bucketOutline keeps the bucket.
func bucketOutline(text string) string {
	parts := bucketParts().FindStringSubmatch(text)
	if parts == nil || !isPlainName(parts[2]) {
		return ""
	}
	if strings.Trim(parts[3], "/*") == "" {
		return text
	}
	return parts[1] + parts[2] + "/" + Hidden
}
