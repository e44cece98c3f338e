// Package markdown writes the Markdown that GitHub and Gitea show.
//
// Foreign text stays text: it stands in code spans or is escaped, so that no
// mention, reference, HTML, checkbox or marker can come out of it. The package does no I/O.
package markdown

import (
	"maps"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/prose"
)

// Text is Markdown that is safe as it stands: a constant, or what this package made of other text.
type Text string

var (
	// A forge finds mentions, references, links and emoji after it has undone backslashes, so such words go in code spans.
	activeWord = regexp.MustCompile(`\S*(?:[@<]|[#!]\d|://|www\.|\[\[|:[\w+-]+:|(?i:gh)-\d)\S*`)
	markup     = regexp.MustCompile("[\\\\`*_\\[\\]>&~$#]")
	// blockStart would open a list, a heading or a command at the start of a line.
	blockStart = regexp.MustCompile(`^(\d*)([-+=.)/])`)
)

// Inline turns prose into one line of Markdown in which nothing but its own two marks has any effect.
func Inline(words prose.Text) Text { return Linked(words, nil) }

// Linked is Inline, in which the first code span with one of these texts leads to its address. Those must be safe inside a link.
func Linked(words prose.Text, addresses map[string]string) Text {
	addresses = maps.Clone(addresses)
	var out strings.Builder
	bold, afterCode := false, false
	code := func(text string) {
		span := string(prose.Quote(text))
		address := addresses[text]
		// Two spans in a row would read as one longer fence, and a link after "!" as a picture.
		if afterCode || address != "" && strings.HasSuffix(out.String(), "!") {
			out.WriteByte(' ')
		}
		if address != "" {
			span = "[" + span + "](" + address + ")"
			delete(addresses, text)
		}
		out.WriteString(span)
		afterCode = true
	}
	text := func(text string) {
		if text != "" {
			out.WriteString(markup.ReplaceAllString(text, `\$0`))
			afterCode = strings.HasSuffix(text, "`")
		}
	}
	for _, s := range prose.Spans(words) {
		if s.Bold != bold {
			out.WriteString("**")
			bold = s.Bold
			afterCode = false
		}
		if s.Code {
			code(s.Text)
			continue
		}
		done := 0
		for _, at := range activeWord.FindAllStringIndex(s.Text, -1) {
			text(s.Text[done:at[0]])
			code(s.Text[at[0]:at[1]])
			done = at[1]
		}
		text(s.Text[done:])
	}
	if bold {
		out.WriteString("**")
	}
	return Text(blockStart.ReplaceAllString(out.String(), `$1\$2`))
}

// Fenced returns a code block that the text cannot close. No line of it starts
// as a marker or a checkbox does, since those are found by line.
func Fenced(language, text string) Text {
	fence := strings.Repeat("`", max(3, prose.LongestBacktickRun(text)+1))
	var out strings.Builder
	out.WriteString(fence + language + "\n")
	for line := range strings.Lines(strings.TrimRight(text, "\n")) {
		line = prose.OneLine(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
		out.WriteString(strings.ReplaceAll(line, "<!-- driftbot", "<!- - driftbot") + "\n")
	}
	return Text(out.String() + fence + "\n")
}

// Wrapped quotes foreign lines in code font. Unlike a code block it wraps, so a phone need not scroll sideways.
func Wrapped(text string) Text {
	var lines []Text
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(strings.ReplaceAll(line, "\t", " "))
		if line != "" {
			lines = append(lines, "> "+Code(strings.ReplaceAll(line, "<!-- driftbot", "<!- - driftbot")))
		}
	}
	return Join(lines, "\n")
}

// Code returns foreign text in a code span.
func Code(foreign string) Text { return Text(prose.Quote(foreign)) }

// Reference links an issue or a pull request of the same repository.
func Reference(number int) Text { return Text("#" + strconv.Itoa(number)) }

// Day writes a date.
func Day(moment time.Time) Text { return Text(moment.UTC().Format(time.DateOnly)) }

// Join joins the parts.
func Join(parts []Text, separator Text) Text { return Text(pie.Join(parts, string(separator))) }

// List returns a line for each entry.
func List(entries []prose.Text) []Text {
	return pie.Map(entries, func(entry prose.Text) Text { return "- " + Inline(entry) })
}
