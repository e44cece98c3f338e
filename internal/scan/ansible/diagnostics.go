package ansible

import (
	"regexp"
	"strings"
)

var (
	// excerpt matches the source lines that Ansible quotes, which may be a variable's value: a
	// block after "The offending line" up to 2.18, and numbered lines with a row of carets since.
	excerpt = regexp.MustCompile(`(?ms)^The offending line appears to be:.*?(^\s*\^ here$|\z)|^Origin: <[^\n]*\n\n.*?(\n\n|\z)|^ *\d+( [^\n]*)?$|^ *\^+( column \d+)?$`)
	// nextMessage starts what follows an error that is not part of it.
	nextMessage = regexp.MustCompile(`(?m)^\[(DEPRECATION )?WARNING\]`)
	firstError  = regexp.MustCompile(`(?m)^(ERROR!|\[ERROR\])`)
	blankLines  = regexp.MustCompile(`\n\s*\n`)
)

// diagnostics returns what Ansible said on standard error, from its first error on, without the source that it quotes.
func diagnostics(stderr []byte) string {
	text := excerpt.ReplaceAllString(strings.ReplaceAll(string(stderr), "\r\n", "\n"), "")
	if at := firstError.FindStringIndex(text); at != nil {
		text = nextMessage.Split(text[at[0]:], 2)[0]
	}
	return strings.TrimSpace(blankLines.ReplaceAllString(text, "\n"))
}
