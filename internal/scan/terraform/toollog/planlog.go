// Package toollog reads what the tool prints during init, plan and apply.
//
// Its errors lose the source lines that they quote, and have the same order at every run.
package toollog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/lazy"
)

// Plan is what `plan -json` streamed.
type Plan struct {
	plan.Log
	Errors  []string
	Changes bool
	// Mocked means that Terragrunt made up a dependency's outputs.
	Mocked bool
}

type logMessage struct {
	Type       string
	UI         string
	Diagnostic diagnostic
	Changes    map[string]any
	Outputs    map[string]struct{ Action string }
}

// diagnostic leaves out the snippet, which quotes the source line and the values in it.
type diagnostic struct {
	Severity, Summary, Detail, Address string
	Range                              struct {
		Filename string
		Start    struct{ Line int }
	}
}

// ReadPlan reads what `plan -json` printed.
func ReadPlan(printed proc.Result) Plan {
	log := Plan{Mocked: bytes.Contains(printed.Stderr, []byte("mock outputs provided and returning those"))}
	for line := range bytes.Lines(printed.Stdout) {
		var message logMessage
		if json.Unmarshal(line, &message) == nil {
			log.add(message)
		}
	}
	return log
}

func (l *Plan) add(message logMessage) {
	switch message.Type {
	case "version":
		l.Unrefreshed = message.UI != "" // until a refresh is seen
	case "refresh_start":
		l.Unrefreshed = false
	case "planned_change":
		l.Changes = true
	case "change_summary":
		for _, field := range message.Changes {
			count, _ := field.(float64)
			l.Changes = l.Changes || count > 0
		}
	case "outputs":
		for _, output := range message.Outputs {
			l.Changes = l.Changes || output.Action != "noop"
		}
	}
	l.Targeted = l.Targeted || message.Diagnostic.Summary == "Resource targeting is in effect"
	if message.Diagnostic.Severity == "error" {
		l.Errors = append(l.Errors, message.Diagnostic.text())
	}
}

func (d diagnostic) text() string {
	text := "Error: " + d.Summary
	if d.Range.Filename != "" {
		text += fmt.Sprintf("\n  on %s line %d", d.Range.Filename, d.Range.Start.Line)
	}
	if d.Address != "" {
		text += "\n  with " + d.Address
	}
	return strings.TrimSpace(text + "\n" + d.Detail)
}

var staleInit = lazy.Match(`(?i)not installed|dependency lock file|initialization required|plugin|provider.*unavailable|has changed`)

// NeedsInit reports whether the plan failed because what init left is out of date.
func (l Plan) NeedsInit() bool {
	return slices.ContainsFunc(l.Errors, staleInit)
}
