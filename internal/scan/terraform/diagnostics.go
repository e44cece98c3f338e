package terraform

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/redact"
)

var (
	// quotedSource is a numbered source line, or the values that the tool and Terragrunt print beneath one.
	quotedSource = regexp.MustCompile(`^\s*(\d+:(\s|$)|[│├]|(with|[.,])$|(with +)?\w+[.\[]\S* (as|set to) )`)
	logPrefix    = regexp.MustCompile(`^\d\d:\d\d:\d\d\.\d+ +[A-Z]+ +`)
	progress     = regexp.MustCompile(`^\d\d:\d\d:\d\d\.\d+ +(INFO|DEBUG) `)
	// The tools draw a coloured frame around an error that comes before they have read -no-color.
	colour     = regexp.MustCompile(`\x1b\[[\d;]*m`)
	frame      = regexp.MustCompile(`^[╷│╵] ?`)
	blankLines = regexp.MustCompile(`\n{2,}`)
)

// printedErrors splits a tool's standard error into its errors, less the source lines that they quote.
func printedErrors(stderr []byte) []string {
	text := withoutSource(stderr)
	// Terragrunt ends with a list that repeats the errors, in another order each time.
	if found := blocksOf(text, "Error"); len(found) > 0 {
		return found
	}
	if found := blocksOf(text, "*"); len(found) > 0 {
		return found
	}
	if text == "" {
		return nil
	}
	return []string{text}
}

var blockStart = regexp.MustCompile(`(?m)^(Error:|Error refreshing state:|Warning:|\* |(\d+ errors|error) occurred:$)`)

// blocksOf returns the blocks of the text that start with the prefix.
func blocksOf(text, prefix string) []string {
	var blocks []string
	starts := blockStart.FindAllStringIndex(text, -1)
	for i, start := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		if block := text[start[0]:end]; strings.HasPrefix(block, prefix) {
			blocks = append(blocks, strings.TrimSpace(block))
		}
	}
	return blocks
}

// withoutSource drops quoted source lines, and what a log adds to its messages.
func withoutSource(stderr []byte) string {
	var out strings.Builder
	for line := range strings.Lines(string(stderr)) {
		line = colour.ReplaceAllString(strings.TrimRight(line, " \r\n"), "")
		if progress.MatchString(line) {
			continue
		}
		line = logPrefix.ReplaceAllString(line, "")
		line = frame.ReplaceAllString(line, "")
		if !quotedSource.MatchString(line) {
			out.WriteString(line + "\n")
		}
	}
	return strings.TrimSpace(blankLines.ReplaceAllString(out.String(), "\n"))
}

var (
	// quotedValue is how the language's own errors repeat a value, which may come from a file or a data source.
	quotedValue = regexp.MustCompile(`(cannot convert |base64 data |[Gg]iven value )("(?:[^"\\]|\\.)*"|'[^']*')`)
	// rejectedValue is how a provider's validation does: "expected length of password to be ..., got VALUE".
	rejectedValue = regexp.MustCompile(`(?m)^(.*, got:? )(.+)$`)
)

// withoutValues hides the values that an error is known to repeat.
func withoutValues(text string) string {
	text = quotedValue.ReplaceAllString(text, `${1}"`+redact.Hidden+`"`)
	return rejectedValue.ReplaceAllStringFunc(text, func(line string) string {
		if lead := rejectedValue.FindStringSubmatch(line)[1]; slices.ContainsFunc(strings.Fields(lead), redact.SecretName) {
			return lead + redact.Hidden
		}
		return line
	})
}
