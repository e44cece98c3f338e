package page

import (
	"regexp"
	"strings"

	"driftbot/internal/text/markdown"
)

// MaxBody is the most bytes of an issue or a comment. GitHub can answer 200 to a larger one and keep the old.
const MaxBody = 60_000

// Room is what driftbot fills of that. The rest is for a line or two of notes, so that adding one does not push out a row.
const Room = MaxBody - 1_000

// Section starts a part of a comment, before which a long one may be cut.
const Section = "#### "

var commentKey = regexp.MustCompile(`(?m)^<!-- driftbot:comment (\S+) -->\s*\z`)

// Keyed ends a comment with a hidden key, by which any later run can see that it was already posted.
func Keyed(comment markdown.Text, key string) string {
	text := string(comment)
	if len(text) > Room {
		// Only between paragraphs that start outside a code block, or the key would be inside one.
		end := max(0, strings.LastIndex(text[:Room], "\n"+Section))
		text = text[:end] + "\n\n(The rest did not fit.)"
	}
	return strings.TrimSpace(text) + "\n\n<!-- driftbot:comment " + key + " -->"
}

// KeyOf returns a comment's hidden key, or "".
func KeyOf(comment string) string {
	if match := commentKey.FindStringSubmatch(comment); match != nil {
		return match[1]
	}
	return ""
}
