package render

import (
	"regexp"
	"strings"

	"driftbot/internal/prose"
)

// A span is a stretch of Prose in one style.
type span struct {
	text       string
	code, bold bool
}

// parseProse splits Prose at its marks. A mark with no partner is text.
func parseProse(text prose.Text) []span {
	var spans []span
	var plain strings.Builder
	bold := false
	flush := func() {
		if plain.Len() > 0 {
			spans = append(spans, span{text: plain.String(), bold: bold})
			plain.Reset()
		}
	}
	for rest := prose.OneLine(strings.ReplaceAll(strings.TrimSpace(text), "\n", " ")); rest != ""; {
		fence := rest[:len(rest)-len(strings.TrimLeft(rest, "`"))]
		if content, after, closed := prose.CutCodeSpan(rest); closed {
			flush()
			spans, rest = append(spans, span{text: content, code: true, bold: bold}), after
		} else if strings.HasPrefix(rest, "**") && (bold || strings.Contains(rest[2:], "**")) {
			flush()
			bold, rest = !bold, rest[2:]
		} else {
			n := max(len(fence), 1)
			plain.WriteString(rest[:n])
			rest = rest[n:]
		}
	}
	flush()
	return spans
}

var (
	// A forge finds mentions, references, links and emoji after it has undone backslashes, so such words go in code spans.
	activeWord = regexp.MustCompile(`\S*(?:[@<]|[#!]\d|://|www\.|\[\[|:[\w+-]+:|(?i:gh)-\d)\S*`)
	markup     = regexp.MustCompile("[\\\\`*_\\[\\]>&~$#]")
	// blockStart would open a list, a heading or a command at the start of a line.
	blockStart = regexp.MustCompile(`^(\d*)([-+=.)/])`)
)

// inline turns Prose into one line of Markdown in which nothing but its own two marks has any effect.
func inline(words prose.Text) string {
	var out strings.Builder
	bold, afterCode := false, false
	code := func(text string) {
		if afterCode { // two spans in a row would read as one longer fence
			out.WriteByte(' ')
		}
		out.WriteString(prose.Quote(text))
		afterCode = true
	}
	text := func(text string) {
		if text != "" {
			out.WriteString(markup.ReplaceAllString(text, `\$0`))
			afterCode = strings.HasSuffix(text, "`")
		}
	}
	for _, s := range parseProse(words) {
		if s.bold != bold {
			out.WriteString("**")
			bold, afterCode = s.bold, false
		}
		if s.code {
			code(s.text)
			continue
		}
		done := 0
		for _, at := range activeWord.FindAllStringIndex(s.text, -1) {
			text(s.text[done:at[0]])
			code(s.text[at[0]:at[1]])
			done = at[1]
		}
		text(s.text[done:])
	}
	if bold {
		out.WriteString("**")
	}
	return blockStart.ReplaceAllString(out.String(), `$1\$2`)
}

// escapePipes is for a table cell, where even a code span ends at a bare pipe.
func escapePipes(markdown string) string { return strings.ReplaceAll(markdown, "|", `\|`) }

// Fenced returns plain text as a Markdown code block.
func Fenced(text string) string { return fenced("text", text) }

// fenced returns a code block that the text cannot close. No line of it starts
// as a marker or a checkbox does, since those are found by line.
func fenced(language, text string) string {
	fence := strings.Repeat("`", max(3, prose.LongestBacktickRun(text)+1))
	var out strings.Builder
	out.WriteString(fence + language + "\n")
	for line := range strings.Lines(strings.TrimRight(text, "\n")) {
		line = prose.OneLine(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
		out.WriteString(strings.ReplaceAll(line, "<!-- driftbot", "<!- - driftbot") + "\n")
	}
	return out.String() + fence + "\n"
}
