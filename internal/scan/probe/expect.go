package probe

import (
	"regexp"
	"strings"

	"driftbot/internal/config"
	"driftbot/internal/text/prose"
)

// unmet says which expectation the output misses, or nothing. It
// quotes neither side: what a probe expects can be a secret too.
func unmet(probe config.Probe, output string) prose.Text {
	tidy := func(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
	output = strings.TrimSpace(tidy(strings.TrimPrefix(output, "\ufeff")))
	if probe.Expect != nil && output != strings.TrimSpace(tidy(*probe.Expect)) {
		return "its output is not what `expect` says"
	}
	for _, text := range probe.Contains {
		if !strings.Contains(output, strings.TrimRight(tidy(text), "\n")) {
			return "its output lacks a text that `contains` asks for"
		}
	}
	if matched, _ := regexp.MatchString(probe.Matches, output); !matched { // the pattern was checked when the file was read
		return "its output does not fit the pattern in `matches`"
	}
	return ""
}
