package triage

import (
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/record"
)

const (
	// ManyFailures is how many targets must fail alike before they share an issue. Two may be chance.
	ManyFailures = 3
	// mostMembers is as many names as a marker can hold. Past it, the issue lists the first.
	mostMembers = 1000
)

// SharedFailure is everything known about one reason for failing.
type SharedFailure struct {
	Reason string
	// Reports are this run's that failed for it.
	Reports []drift.Report
	Issues  []Issue
	// Settled reports whether this run knows how a target stands: it scanned it, or saw that it is gone.
	Settled func(target string) bool
}

// Shared reports whether one issue speaks for these failures.
func (f SharedFailure) Shared() bool {
	current, exists := Current(f.Issues)
	return len(f.Reports) >= ManyFailures || exists && current.Record.Closed == nil
}

// SharedFailure decides about the issue for many targets that fail for one reason.
func (d Decider) SharedFailure(f SharedFailure) []Action {
	current, exists := Current(f.Issues)
	if current.Newer || !f.Shared() && !current.Open {
		return nil
	}
	was := current.Record
	next := was
	next.Identity = record.Identity{Kind: record.Failures, Key: f.Reason}
	next.Closed = nil
	next.Members = nil
	if was.Closed == nil {
		next.Members = slices.DeleteFunc(slices.Clone(was.Members), f.Settled)
	}
	for _, report := range f.Reports {
		next.Members = append(next.Members, report.Target)
	}
	slices.Sort(next.Members)
	next.Members = slices.Compact(next.Members)
	next.Members = next.Members[:min(len(next.Members), mostMembers)]
	if len(f.Reports) > 0 && (next.Failure == nil || was.Closed != nil) {
		first := slices.MinFunc(f.Reports, func(a, b drift.Report) int { return strings.Compare(a.Target, b.Target) })
		next.Failure = &record.Failure{Status: drift.Failed, Error: first.Error, Reason: f.Reason, Since: d.Now}
	}

	isNew := func(target string) bool { return !slices.Contains(was.Members, target) }
	action := Action{Verb: Update, Number: current.Number, Record: next}
	duplicates := d.closeDuplicates(f.Issues, current)
	switch {
	case len(next.Members) == 0:
		action.Record.Members = was.Members
		action.Record.Closed = &record.Closure{Outcome: record.Resolved, At: d.Now}
		if current.Open {
			action.Verb = Close
			action.Event = &Event{Key: fmt.Sprint("recovered", was.Revision)}
		}
		return append([]Action{action}, duplicates...)
	case !exists, !current.Open && was.Closed != nil && d.Now.Sub(was.Closed.At) > reopenWithin:
		action.Verb = Open
		action.Number = 0
		action.Assignees = d.Policy.Assignees
		action.Record.Previous = current.Number
	case !current.Open && (was.Closed != nil || slices.ContainsFunc(next.Members, isNew)):
		action.Verb = Reopen
		action.Event = &Event{Key: fmt.Sprint("returned", was.Revision), Returned: true}
	case slices.Equal(next.Members, was.Members) && was.Closed == nil:
		return duplicates
	}
	action.Record.Revision++
	action.relabel(append(d.Labels(), FailureLabel))
	return append([]Action{action}, duplicates...)
}
