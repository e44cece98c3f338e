package terraform

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/redact"
)

// planLog is what `plan -json` streamed.
type planLog struct {
	errors []string
	// finished means that the stream reached its summary, so its silence can be trusted.
	finished bool
	// hints means that it mentioned an outside change or a warning, which only the full plan explains.
	hints bool
}

func readPlanLog(stream []byte) planLog {
	var log planLog
	for line := range bytes.Lines(stream) {
		var message struct {
			Type       string
			Diagnostic struct {
				Severity, Summary, Detail, Address string
				Range                              struct {
					Filename string
					Start    struct{ Line int }
				}
			}
		}
		if json.Unmarshal(line, &message) != nil {
			continue
		}
		// The diagnostic's snippet quotes the source line and the values in it, so it is never read.
		switch d := message.Diagnostic; {
		case message.Type == "change_summary":
			log.finished = true
		case d.Severity == "error":
			text := "Error: " + d.Summary
			if d.Range.Filename != "" {
				text += fmt.Sprintf("\n  on %s line %d", d.Range.Filename, d.Range.Start.Line)
			}
			if d.Address != "" {
				text += "\n  with " + d.Address
			}
			if text = strings.TrimSpace(text + "\n" + d.Detail); !slices.Contains(log.errors, text) && len(log.errors) < mostErrors {
				log.errors = append(log.errors, text)
			}
		case message.Type == "resource_drift", d.Severity != "":
			log.hints = true
		}
	}
	return log
}

const mostErrors = 5

// needsInit reports whether the plan failed because what init left is out of date.
func (l planLog) needsInit() bool {
	return slices.ContainsFunc(l.errors, staleInit.MatchString)
}

var (
	staleInit = regexp.MustCompile(`(?i)not installed|dependency lock file|initialization required|plugin|provider.*unavailable|has changed`)
	// quotedSource is a numbered source line, or the values that the tool and Terragrunt print beneath one.
	quotedSource = regexp.MustCompile(`^\s*(\d+:(\s|$)|[│├]|(with|[.,])$|(with +)?\w+[.\[]\S* (as|set to) )`)
	logPrefix    = regexp.MustCompile(`^\d\d:\d\d:\d\d\.\d+ +[A-Z]+ +`)
	// The tools draw a coloured frame around an error that comes before they have read -no-color.
	colour     = regexp.MustCompile(`\x1b\[[\d;]*m`)
	frame      = regexp.MustCompile(`^[╷│╵] ?`)
	blankLines = regexp.MustCompile(`\n{2,}`)
)

// withoutSource keeps the errors in a tool's standard error, less the source lines that they quote.
func withoutSource(stderr []byte) string {
	var out strings.Builder
	for line := range strings.Lines(string(stderr)) {
		line = colour.ReplaceAllString(strings.TrimRight(line, " \r\n"), "")
		line = logPrefix.ReplaceAllString(line, "")
		line = frame.ReplaceAllString(line, "")
		if !quotedSource.MatchString(line) {
			out.WriteString(line + "\n")
		}
	}
	text := out.String()
	if at := strings.Index("\n"+text, "\nError: "); at >= 0 {
		text = text[at:]
	}
	return strings.TrimSpace(blankLines.ReplaceAllString(text, "\n"))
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
