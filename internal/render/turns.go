package render

import (
	"regexp"

	"driftbot/internal/text/markdown"
)

// WaitsForTurn is the bot's word on a request to apply that comes after another issue's.
func WaitsForTurn(behind int) markdown.Text {
	return "This apply **waits for its turn**, after that of " + markdown.Reference(behind) + ". " +
		"I start it once that has reported back. If that workflow has died without a word, delete my reply that started it."
}

var lastWord = regexp.MustCompile(`(?m)^A scan afterwards |\*\*did not start\*\*|\*\*interrupted\*\*|\*\*could not store its state\*\*`)

// IsLastWord reports whether an apply's comment says all that its run will say. One that has only applied still has to scan.
func IsLastWord(body string) bool { return lastWord.MatchString(body) }
