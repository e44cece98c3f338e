package toollog

import (
	"encoding/json"
	"slices"

	"driftbot/internal/drift/redact"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/lazy"
)

// Apply is what `apply -json` streamed. It keeps no more than it needs, since a provisioner can print without end.
type Apply struct {
	Errors []string
	// Made has the resources that were created.
	Made []string
	// IDs has the `id` of each that shows one.
	IDs map[string]string
	// last has each resource's latest step.
	last map[string]applyStep
	// ended means that the tool has given its own last word: an error, or its summary, which means that it Succeeded.
	ended, Succeeded bool
	// RanAgain means that a command had the tool try the apply once more.
	RanAgain bool
	// hasChanged means that a change has begun, and isLaterRun that the tool has started anew after that or after its last word.
	hasChanged, isLaterRun bool
	// Dump is the whole state, which the tool prints when it can store it nowhere.
	Dump   json.RawMessage
	Stderr *proc.Buffer
}

type applyStep struct{ kind, action string }

// The steps of one resource's change.
const (
	StepStarted = "apply_start"
	StepDone    = "apply_complete"
	StepFailed  = "apply_errored"
)

// NewApply returns an empty log.
func NewApply() *Apply {
	return &Apply{IDs: map[string]string{}, last: map[string]applyStep{}, Stderr: proc.NewBuffer(0, func() {})}
}

// provisionerOutput is how a failed provisioner's error goes on: with its command, and what that printed.
var provisionerOutput = lazy.Regexp(`(?s)Error running command '.*': (exit status \d+|signal: \w+)\. Output:.*`)

// Take reads one line of standard output.
func (l *Apply) Take(line []byte) {
	var message struct {
		Type       string
		Diagnostic diagnostic
		State      json.RawMessage
		Changes    struct{ Operation string }
		Hook       struct {
			Action   string
			Resource struct{ Addr string }
			IDKey    string `json:"id_key"`
			IDValue  string `json:"id_value"`
		}
	}
	if json.Unmarshal(line, &message) != nil {
		return
	}
	isError := message.Diagnostic.Severity == "error"
	isChange := message.Type == StepStarted && message.Hook.Action != "read"
	l.hasChanged = l.hasChanged || isChange
	l.RanAgain = l.RanAgain || l.isLaterRun && (isError || isChange)
	switch {
	case message.Type == "version": // each run starts with it, also a wrapper's own init or plan
		l.isLaterRun = l.ended || l.hasChanged
	case message.State != nil:
		l.Dump = message.State
	case isError:
		const hidden = "Its command ended with $1. The command and its output are " + redact.Hidden + "."
		l.Errors = append(l.Errors, provisionerOutput().ReplaceAllString(message.Diagnostic.text(), hidden))
		l.ended = true
	case message.Type == "change_summary" && message.Changes.Operation != "plan":
		l.ended = true
		l.Succeeded = true
	case message.Type == StepStarted, message.Type == StepDone, message.Type == StepFailed:
		l.last[message.Hook.Resource.Addr] = applyStep{kind: message.Type, action: message.Hook.Action}
		if message.Type == StepDone && message.Hook.Action == "create" {
			l.Made = append(l.Made, message.Hook.Resource.Addr)
			if message.Hook.IDKey == "id" {
				l.IDs[message.Hook.Resource.Addr] = message.Hook.IDValue
			}
		}
	}
}

// TakeComplaint keeps one line of standard error.
func (l *Apply) TakeComplaint(line []byte) { _, _ = l.Stderr.Write(line) } // it never fails

// At lists the resources whose latest step is of this kind.
func (l *Apply) At(kinds ...string) []string {
	var addresses []string
	for address, step := range l.last {
		if slices.Contains(kinds, step.kind) {
			addresses = append(addresses, address)
		}
	}
	slices.Sort(addresses)
	return addresses
}

// onlyLooks has the actions that change nothing.
var onlyLooks = []string{"noop", "read", "open", "renew", "close"}

// Changed lists the resources that the tool has begun to change.
func (l *Apply) Changed() []string {
	all := l.At(StepStarted, StepDone, StepFailed)
	return slices.DeleteFunc(all, func(address string) bool { return slices.Contains(onlyLooks, l.last[address].action) })
}

var aboutStoring = lazy.Match(`(?i)^Error: .*(sav|persist|writ|serializ|upload)\w* .*state|errored\.tfstate`)

// FailedToStore reports whether the tool says that the backend lacks what it has made.
func (l *Apply) FailedToStore() bool {
	return l.Dump != nil || slices.ContainsFunc(l.Errors, aboutStoring)
}

// IsIn reports whether the tool ended by itself, and a state that was read back has all that it made.
func (l *Apply) IsIn(state map[string]bool) bool {
	for address, step := range l.last {
		if step.kind == StepStarted || step.kind == StepDone && step.action == "create" && !state[address] {
			return false
		}
	}
	return l.ended
}
