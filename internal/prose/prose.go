// Package prose writes the sentences that people read, in issues and terminals alike.
//
// It guarantees that foreign text which went through Quote can never become
// markup, break a line or steer a terminal. It does no I/O.
package prose

import (
	"fmt"
	"strconv"
	"strings"
)

// Text is plain text with two marks: `code spans` as Quote writes them, and **bold**.
// A renderer treats everything else as text. A string from elsewhere gets in through Quote.
type Text = string

// Quote wraps foreign text in a CommonMark code span that it cannot break out of.
func Quote(text string) string {
	text = OneLine(text)
	if strings.TrimSpace(text) == "" {
		text = strconv.Quote(text)
	}
	fence := strings.Repeat("`", LongestBacktickRun(text)+1)
	if len(fence) > 1 || text[0] == ' ' || text[len(text)-1] == ' ' {
		text = " " + text + " "
	}
	return fence + text + fence
}

// CutCodeSpan undoes Quote at the start of the text, and reports whether a whole span was there.
func CutCodeSpan(text string) (content, after string, found bool) {
	run := func(at int) int { return len(text[at:]) - len(strings.TrimLeft(text[at:], "`")) }
	fence := run(0)
	for at := fence; fence > 0 && at < len(text); at += max(run(at), 1) {
		if run(at) != fence {
			continue
		}
		if content = text[fence:at]; len(content) > 2 && content[0] == ' ' && content[len(content)-1] == ' ' {
			content = content[1 : len(content)-1]
		}
		return content, text[at+fence:], true
	}
	return "", "", false
}

// QuoteList quotes at most limit names, joins them with commas and "and", and counts the rest.
func QuoteList(names []string, limit int) string { return QuoteSome(names, limit, len(names)) }

// QuoteSome is QuoteList for the first names of a list of total.
func QuoteSome(names []string, limit, total int) string {
	var parts []string
	for _, name := range names[:min(limit, len(names))] {
		parts = append(parts, Quote(name))
	}
	if total > len(parts) {
		parts = append(parts, fmt.Sprintf("%d more", total-len(parts)))
	}
	return JoinAnd(parts)
}

// JoinAnd joins parts as "a, b and c".
func JoinAnd(parts []string) string {
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	return strings.Join(parts[:len(parts)-1], ", ") + " and " + parts[len(parts)-1]
}

// Count writes "1 item" or "2 items".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
