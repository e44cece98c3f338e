package toollog

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift/redact"
	"driftbot/internal/text/lazy"
)

var (
	// quotedSource is a numbered source line, or the values that the tool and Terragrunt print beneath one.
	quotedSource = lazy.Match(`^\s*(\d+:(\s|$)|[│├]|(with|[.,])$|(with +)?\w+[.\[]\S* (as|set to) )`)
	logPrefix    = lazy.Regexp(`^\d\d:\d\d:\d\d\.\d+ +[A-Z]+ +`)
	progress     = lazy.Match(`^\d\d:\d\d:\d\d\.\d+ +(INFO|DEBUG) `)
	// The tools draw a coloured frame around an error that comes before they have read -no-color.
	colour     = lazy.Regexp(`\x1b\[[\d;]*m`)
	frame      = lazy.Regexp(`^[╷│╵] ?`)
	blankLines = lazy.Regexp(`\n{2,}`)
)

var (
	// errorListStart starts the list with which Terragrunt ends. Its order is another each time.
	errorListStart = lazy.Regexp(`(?m)^\d\d:\d\d:\d\d\.\d+ +ERROR +(\d+ errors|error) occurred:$`)
	// DiagnosticStart finds the first line of one of the tool's own messages.
	DiagnosticStart = regexp.MustCompile(`(?m)^(Error|Error refreshing state|Warning):`)
	listEntryStart  = regexp.MustCompile(`(?m)^\* `)
)

var (
	// ranIn and exitStatus surround what a program printed, in an entry of that list. The folder is another at every run.
	ranIn      = lazy.Regexp(`^\* (Failed to execute ".*") in .*`)
	exitStatus = lazy.Regexp(`\s*exit status \d+$`)
	// repeated is an entry for a mistake in a file, which has been printed in full before.
	repeated = lazy.Match(`^\* \S+:\d+,[\d,-]+: `)
)

// PrintedErrors splits a tool's standard error into its errors, less the source lines that they quote.
func PrintedErrors(stderr []byte) []string {
	parts := errorListStart().Split(string(stderr), 2)
	found := errorsIn(withoutSource(parts[0]))
	if len(parts) == 1 {
		return found
	}
	printed := strings.Join(found, "\n")
	for _, entry := range blocksOf(withoutSource(parts[1]), listEntryStart) {
		ran := ranIn().FindStringSubmatch(entry)
		if ran == nil {
			if printed == "" || !repeated(entry) {
				found = append(found, entry)
			}
			continue
		}
		// Only here does it show why a dependency's outputs could not be read.
		output := exitStatus().ReplaceAllString(strings.TrimPrefix(entry, ran[0]), "")
		inner := errorsIn(withoutSource(strings.ReplaceAll(output, "\n  ", "\n")))
		if len(inner) == 0 && printed == "" {
			inner = []string{ran[1]}
		}
		found = append(found, slices.DeleteFunc(inner, func(text string) bool { return strings.Contains(printed, text) })...)
	}
	return found
}

// errorsIn returns the text's errors, or the whole of it if none is marked as one.
func errorsIn(text string) []string {
	found := slices.DeleteFunc(blocksOf(text, DiagnosticStart), func(block string) bool { return strings.HasPrefix(block, "Warning:") })
	if len(found) == 0 && text != "" {
		return []string{text}
	}
	return found
}

// blocksOf cuts the text wherever a block starts, and drops what comes before the first.
func blocksOf(text string, start *regexp.Regexp) []string {
	var blocks []string
	for _, match := range slices.Backward(start.FindAllStringIndex(text, -1)) {
		blocks = append(blocks, strings.TrimSpace(text[match[0]:]))
		text = text[:match[0]]
	}
	return blocks
}

// withoutSource drops quoted source lines, and what a log adds to its messages.
func withoutSource(stderr string) string {
	var out strings.Builder
	for line := range strings.Lines(stderr) {
		line = colour().ReplaceAllString(strings.TrimRight(line, " \r\n"), "")
		if progress(line) {
			continue
		}
		line = logPrefix().ReplaceAllString(line, "")
		line = frame().ReplaceAllString(line, "")
		if !quotedSource(line) {
			out.WriteString(line + "\n")
		}
	}
	return strings.TrimSpace(blankLines().ReplaceAllString(out.String(), "\n"))
}

var (
	// quotedValue is how the language's own errors repeat a value, which may come from a file or a data source.
	quotedValue = lazy.Regexp(`(cannot convert |base64 data |[Gg]iven value )("(?:[^"\\]|\\.)*"|'[^']*')`)
	// rejectedValue is how a provider's validation does: "expected length of password to be ..., got VALUE".
	rejectedValue = lazy.Regexp(`(?m)^(.*, got:? )(.+)$`)
)

// withoutValues hides the values that an error is known to repeat.
func withoutValues(text string) string {
	text = quotedValue().ReplaceAllString(text, `${1}"`+redact.Hidden+`"`)
	return rejectedValue().ReplaceAllStringFunc(text, func(line string) string {
		if lead := rejectedValue().FindStringSubmatch(line)[1]; slices.ContainsFunc(strings.Fields(lead), redact.SecretName) {
			return lead + redact.Hidden
		}
		return line
	})
}
