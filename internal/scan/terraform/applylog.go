package terraform

import (
	"encoding/json"
	"regexp"
	"slices"

	"driftbot/internal/drift/redact"
	"driftbot/internal/system/proc"
)

// applyLog is what `apply -json` streamed. It keeps no more than it needs, since a provisioner can print without end.
type applyLog struct {
	errors []string
	// last has each resource's latest step.
	last map[string]applyStep
	// ended means that the tool has given its own last word: its summary, or an error.
	ended, succeeded bool
	// dump is the whole state, which the tool prints when it can store it nowhere.
	dump   json.RawMessage
	stderr *proc.Buffer
}

type applyStep struct{ kind, action string }

const (
	stepStarted = "apply_start"
	stepDone    = "apply_complete"
	stepFailed  = "apply_errored"
)

func newApplyLog() *applyLog {
	return &applyLog{last: map[string]applyStep{}, stderr: proc.NewBuffer(0, func() {})}
}

// provisionerOutput is how a failed provisioner's error goes on: with its command, and what that printed.
var provisionerOutput = regexp.MustCompile(`(?s)Error running command '.*': (exit status \d+|signal: \w+)\. Output:.*`)

func (l *applyLog) take(line []byte) {
	var message struct {
		Type       string
		Diagnostic diagnostic
		State      json.RawMessage
		Changes    struct{ Operation string }
		Hook       struct {
			Action   string
			Resource struct{ Addr string }
		}
	}
	if json.Unmarshal(line, &message) != nil {
		return
	}
	switch {
	case message.State != nil:
		l.dump = message.State
	case message.Diagnostic.Severity == "error":
		const hidden = "Its command ended with $1. The command and its output are " + redact.Hidden + "."
		l.errors = append(l.errors, provisionerOutput.ReplaceAllString(message.Diagnostic.text(), hidden))
		l.ended = true
	case message.Type == "change_summary" && message.Changes.Operation != "plan":
		l.ended = true
		l.succeeded = true
	case message.Type == stepStarted, message.Type == stepDone, message.Type == stepFailed:
		l.last[message.Hook.Resource.Addr] = applyStep{kind: message.Type, action: message.Hook.Action}
	}
}

func (l *applyLog) takeComplaint(line []byte) { _, _ = l.stderr.Write(line) } // it never fails

// at lists the resources whose latest step is of this kind.
func (l *applyLog) at(kinds ...string) []string {
	var addresses []string
	for address, step := range l.last {
		if slices.Contains(kinds, step.kind) {
			addresses = append(addresses, address)
		}
	}
	slices.Sort(addresses)
	return addresses
}

var aboutStoring = regexp.MustCompile(`(?i)^Error: .*(sav|persist|writ|serializ|upload)\w* .*state|errored\.tfstate`)

// failedToStore reports whether the tool says that the backend lacks what it has made.
func (l *applyLog) failedToStore() bool {
	return l.dump != nil || slices.ContainsFunc(l.errors, aboutStoring.MatchString)
}

// isIn reports whether the tool ended by itself, and a state that was read back has all that it made.
func (l *applyLog) isIn(state map[string]bool) bool {
	for address, step := range l.last {
		if step.kind == stepStarted || step.kind == stepDone && step.action == "create" && !state[address] {
			return false
		}
	}
	return l.ended
}
