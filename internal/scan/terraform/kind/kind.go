// Package kind says what people call a resource of some type, as in "bucket" for aws_s3_bucket.
//
// It works from the type's own words, so it has a noun for any provider's types. It does no I/O.
package kind

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// mostWords keeps a noun short enough for a title.
const mostWords = 3

var version = regexp.MustCompile(`^v\d+((alpha|beta)\d*)?$`)

// Of returns a noun for the middle of a sentence. It is "" for a type that stands for no real thing.
func Of(resourceType string) string {
	words := slices.DeleteFunc(strings.Split(resourceType, "_"), func(word string) bool { return word == "" || version.MatchString(word) })
	if len(words) == 0 {
		return ""
	}
	words = slices.Clone(shorten(telling(words)))
	for i, word := range words {
		words[i] = cmp.Or(spellings[word], word)
		if slices.Contains(acronyms, word) {
			words[i] = strings.ToUpper(word)
		}
	}
	return strings.Join(slices.Compact(words), " ")
}

// telling drops the words that name the provider and the service.
func telling(words []string) []string {
	for end := len(words); end > 0; end-- {
		if noun, isException := exceptions[strings.Join(words[:end], "_")]; isException {
			return append(strings.Fields(noun), words[end:]...)
		}
	}
	if len(words) == 1 {
		return words
	}
	provider, rest := words[0], words[1:]
	service := serviceLength(provider, rest)
	thing := rest[service:]
	switch {
	case len(thing) > 1 || !slices.Contains(vague, thing[0]):
		return thing
	case service > 0:
		return rest
	}
	return words
}

// serviceLength counts the leading words that name a service. It leaves at least one.
func serviceLength(provider string, words []string) int {
	things, hasServices := notServices[provider]
	switch {
	case !hasServices || len(words) == 1:
		return 0
	case len(words) > 2 && slices.Contains(serviceEndings, words[1]):
		return 2
	case slices.Contains(things, words[0]):
		return 0
	}
	return 1
}

// shorten keeps the last words, since English puts what a thing is after what it belongs to.
func shorten(words []string) []string {
	start := max(0, len(words)-mostWords)
	for start > 0 && belongTogether(words[start-1], words[start]) {
		start--
	}
	return words[start:]
}

func belongTogether(first, second string) bool {
	return slices.Contains(links, first) || slices.Contains(links, second) || slices.Contains(compounds, first+" "+second)
}
