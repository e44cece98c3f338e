package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

const (
	// ManyFailures is how many targets must fail alike before they share an issue. Two may be chance.
	ManyFailures = 3
	// mostMembers is as many names as a marker can hold. Past it, the issue lists the first.
	mostMembers = 1000
)

// SharedFailure is everything known about one reason for failing.
type SharedFailure struct {
	// Key is the Reason, unless the issue for it was opened under another.
	Key, Reason string
	// Reports are this run's that failed for it.
	Reports []drift.Report
	Issues  []Issue
	// Settled reports whether this run knows how a target stands: it scanned it, or saw that it is gone.
	Settled func(target string, saved bool) bool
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
	next := d.takeFailures(f, was)
	returns := next.Flaps[record.AnyFailure].Returns
	isNew := func(target string) bool { return !slices.Contains(was.Members, target) }
	action := Action{Verb: Update, Number: current.Number, Record: next}
	duplicates := d.closeDuplicates(f.Issues, current)
	same := slices.Equal(next.Members, was.Members) && (next.Clean == nil) == (was.Clean == nil) && next.LacksReason() == was.LacksReason()
	switch {
	case next.Clean != nil && !next.Flaps.Unsettled(d.Now):
		return append([]Action{d.closeShared(current, action)}, duplicates...)
	case !exists, !current.Open && was.Closed != nil && d.Now.Sub(was.Closed.At) > reopenWithin:
		action.Verb = Open
		action.Number = 0
		action.Assignees = d.Policy.Assignees
		action.Record.Previous = current.Number
		action = alarmed(action, drift.High)
	case !current.Open && (was.Closed != nil || slices.ContainsFunc(next.Members, isNew)):
		action.Verb = Reopen
		action.Event = &Event{Key: fmt.Sprint("returned", was.Revision), Returned: true, FailureFlaps: returns == record.FlapsFrom}
		action = alarmed(action, drift.High)
	case same && was.Closed == nil:
		return duplicates
	}
	action.Record.Revision++
	action.relabel(append(d.Labels(), FailureLabel))
	return append([]Action{action}, duplicates...)
}

// takeFailures returns the record with the targets that fail now. When none does, the last that did stay as history.
func (d Decider) takeFailures(f SharedFailure, was record.Record) record.Record {
	next := was
	next.Identity = record.Identity{Kind: record.Failures, Key: f.Key}
	next.Closed = nil
	next.Members = nil
	next.Saved = nil
	over := was.Closed != nil || was.Clean != nil
	if !over {
		next.Members = pie.Filter(was.Members, func(target string) bool { return !f.Settled(target, slices.Contains(was.Saved, target)) })
		next.Saved = pie.Filter(was.Saved, func(target string) bool { return slices.Contains(next.Members, target) })
	}
	for _, report := range f.Reports {
		next.Members = append(next.Members, report.Target)
		if !strings.HasPrefix(report.Target+":", report.Path+":") { // or else its name says where it is
			next = next.Reading([]string{report.Path})
		}
		if report.Path == "" {
			next.Saved = append(next.Saved, report.Target)
		}
	}
	next.Members = pie.Top(drift.SortedSet(next.Members), mostMembers)
	next.Saved = pie.Top(drift.SortedSet(next.Saved), mostMembers)
	if len(f.Reports) > 0 && (next.Failure == nil || over || next.Failure.Reason != f.Reason) {
		first := slices.MinFunc(f.Reports, func(a, b drift.Report) int { return strings.Compare(a.Target, b.Target) })
		next.Failure = &record.Failure{Status: drift.Failed, Error: first.Error, Reason: f.Reason, Since: d.Now}
		if !over && was.Failure != nil {
			next.Failure.Since = was.Failure.Since
		}
	}
	next.Clean = nil
	if len(next.Members) == 0 {
		next.Members = was.Members
		next.Clean = cmp.Or(was.Clean, &record.Moment{At: d.Now})
	}
	next, _ = next.Tracking(was, d.Now)
	return next
}

func (d Decider) closeShared(current Issue, action Action) Action {
	action.Record.Closed = &record.Closure{Outcome: record.Resolved, At: d.Now}
	action.Record.Flaps = action.Record.Flaps.Settled()
	action.Alarm = action.Record.Announced
	action.Record.Announced = ""
	if current.Open {
		action.Verb = Close
		action.Event = &Event{Key: fmt.Sprint("recovered", current.Record.Revision)}
	}
	return action
}

// KeysOfReasons maps each reason that has an issue to that issue's key.
// An issue whose reason is unknown is taken to be about however its first member fails now.
func KeysOfReasons(issues []Issue, reasons map[string]string) map[string]string {
	keys := map[string]string{}
	for _, issue := range issues {
		r := issue.Record
		at := slices.IndexFunc(r.Members, func(target string) bool { return reasons[target] != "" })
		switch {
		case r.Kind != record.Failures || r.Failure == nil:
		case !r.LacksReason() && (keys[r.Failure.Reason] == "" || r.Closed == nil):
			keys[r.Failure.Reason] = r.Key
		case r.LacksReason() && r.Closed == nil && at >= 0:
			keys[reasons[r.Members[at]]] = r.Key
		}
	}
	return keys
}
