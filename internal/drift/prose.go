package drift

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Prose, in a field's comment, means plain text with two marks: `code spans`
// as Quote writes them, and **bold**. A renderer treats everything else as
// text, so a name that went through Quote can never become markup.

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

// LongestBacktickRun is what a fence around the text has to exceed.
func LongestBacktickRun(text string) int {
	longest, run := 0, 0
	for _, r := range text {
		if r != '`' {
			run = 0
			continue
		}
		run++
		longest = max(longest, run)
	}
	return longest
}

// OneLine spells out line breaks, terminal escapes and the characters that reorder text.
func OneLine(text string) string {
	text = strings.ToValidUTF8(text, "\ufffd")
	if !strings.ContainsFunc(text, isControl) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if !isControl(r) {
			out.WriteRune(r)
			continue
		}
		quoted := strconv.QuoteRuneToASCII(r)
		out.WriteString(quoted[1 : len(quoted)-1])
	}
	return out.String()
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Clip shortens text to at most limit characters, keeping both ends, since addresses differ at their end.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	tail := limit / 3
	return string(runes[:limit-tail-1]) + "…" + string(runes[len(runes)-tail:])
}

// ShellWord quotes text so that a POSIX shell reads it as one word.
func ShellWord(text string) string {
	plain := func(r rune) bool {
		return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./=:,+@", r))
	}
	if text != "" && strings.TrimFunc(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
