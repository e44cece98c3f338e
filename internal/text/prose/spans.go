package prose

import "strings"

// A Span is a stretch of Text in one style.
type Span struct {
	Text       string
	Code, Bold bool
}

// Spans splits the text at its marks, on one line. A mark with no partner is text.
func Spans(text Text) []Span {
	var spans []Span
	var plain strings.Builder
	bold := false
	flush := func() {
		if plain.Len() > 0 {
			spans = append(spans, Span{Text: plain.String(), Bold: bold})
			plain.Reset()
		}
	}
	rest := OneLine(strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", " "))
	for rest != "" {
		content, after, isCode := CutCodeSpan(rest)
		switch {
		case isCode:
			flush()
			spans = append(spans, Span{Text: content, Code: true, Bold: bold})
			rest = after
		case strings.HasPrefix(rest, "**") && (bold || strings.Contains(rest[2:], "**")):
			flush()
			bold = !bold
			rest = rest[2:]
		default:
			backticks := len(rest) - len(strings.TrimLeft(rest, "`"))
			length := max(backticks, 1)
			plain.WriteString(rest[:length])
			rest = rest[length:]
		}
	}
	flush()
	return spans
}

// Plain returns the text without its marks.
func Plain(text Text) string {
	var plain strings.Builder
	for _, span := range Spans(text) {
		plain.WriteString(span.Text)
	}
	return plain.String()
}

// Unbold returns the text with its code spans, and no bold.
func Unbold(text Text) Text {
	var out Text
	for _, span := range Spans(text) {
		if span.Code {
			out += Quote(span.Text)
		} else {
			out += Text(span.Text)
		}
	}
	return out
}

// MapQuoted returns the text with the content of each code span replaced.
func MapQuoted(text Text, replace func(string) string) Text {
	var out Text
	for rest := string(text); ; {
		at := strings.IndexByte(rest, '`')
		content, after, found := CutCodeSpan(rest[max(at, 0):])
		if !found {
			return out + Text(rest)
		}
		out += Text(rest[:at]) + Quote(replace(content))
		rest = after
	}
}

// CutCodeSpan undoes Quote at the start of the text, and reports whether a whole span was there.
func CutCodeSpan(text string) (content, after string, found bool) {
	run := func(at int) int { return len(text[at:]) - len(strings.TrimLeft(text[at:], "`")) }
	fence := run(0)
	for at := fence; fence > 0 && at < len(text); at += max(run(at), 1) {
		if run(at) != fence {
			continue
		}
		content = text[fence:at]
		if len(content) > 2 && content[0] == ' ' && content[len(content)-1] == ' ' {
			content = content[1 : len(content)-1]
		}
		return content, text[at+fence:], true
	}
	return "", "", false
}
