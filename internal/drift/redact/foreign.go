package redact

import (
	"strings"

	"driftbot/internal/text/lazy"
)

// This file scrubs text whose secrets nothing has told, by keeping only what is known to be harmless.

var (
	traceLine = lazy.Regexp(`(?m)^\++ .*\n?`)
	// sentencePart is a word, a short number or a path of words, with the marks that a sentence puts around it.
	sentencePart = lazy.Match(`^["'` + "`" + `(\[<]*([-./_~]*([A-Za-z][a-z]{0,14}|[A-Z]{2,5}|\d{1,4})\b['_]?)*[-/"'` + "`" + `)\]>.,:;!?]*$`)
	queryValue   = lazy.Regexp(`([?&]([\w.-]+)=)([^\s&"'<>]+)`)
)

// WithoutTrace drops the lines in which a shell repeats its commands, with their variables filled in.
func WithoutTrace(text string) string { return traceLine().ReplaceAllString(text, "") }

// OnlyWords keeps the plain words of what a script has printed. It may have decrypted anything.
func OnlyWords(text string) string {
	var out strings.Builder
	for line := range strings.Lines(WithoutTrace(text)) {
		words := strings.Fields(line)
		for at, word := range words {
			if !sentencePart(word) {
				words[at] = Hidden
			}
		}
		out.WriteString(strings.Join(words, " ") + "\n")
	}
	return strings.TrimSpace(out.String())
}

// harmlessQueries choose what a URL fetches, and open nothing.
var harmlessQueries = map[string]bool{
	"ref": true, "depth": true, "version": true, "archive": true, "api-version": true, "limit": true, "timeout": true, "page": true,
	"service": true, "labelSelector": true, "fieldSelector": true, "terraform-get": true,
}

// maskQueries hides the other values in a URL's query, such as a module's `sshkey` or a signature.
func maskQueries(text string) string {
	return queryValue().ReplaceAllStringFunc(text, func(found string) string {
		match := queryValue().FindStringSubmatch(found)
		if harmlessQueries[match[2]] {
			return found
		}
		return match[1] + Hidden
	})
}
