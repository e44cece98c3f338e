// Package triage decides what to do with issues: scans, issues, commands and the time go in, actions come out.
//
// It guarantees that the same input after its own actions gives none, that only
// a whole and clean scan resolves an issue, and that the order of its input
// does not matter. It does no I/O and reads no clock.
package triage

import (
	"cmp"
	"slices"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/wording"
)

// Issue is one of driftbot's issues, as read from the forge.
type Issue struct {
	Number   int
	Open     bool
	Record   record.Record
	Approved record.Approvals
	// With Newer (a newer driftbot wrote it) or Damaged, Record has only its identity.
	Newer, Damaged bool
	// ShowsTicked reports whether a criterion's own box is ticked.
	ShowsTicked func(record.Criterion) bool
	// Mentions reports whether the text of a damaged issue seems to have had the finding.
	Mentions func(drift.Item) bool
}

// State is where the issue stands. The zero Issue is none.
func (i Issue) State() record.State {
	if i.Number == 0 {
		return record.None
	}
	return i.Record.State(i.Open)
}

// Verb is what happens to an issue.
type Verb string

// The verbs.
const (
	Open   Verb = "open"
	Update Verb = "update"
	Reopen Verb = "reopen"
	Close  Verb = "close"
	// Answer only replies to commands, and Wait does nothing but is worth saying.
	Answer Verb = "answer"
	Wait   Verb = "wait"
)

// Action is everything to write to one issue.
type Action struct {
	Verb Verb
	// Number is 0 for an issue that does not exist yet.
	Number   int
	Record   record.Record
	Approved record.Approvals
	// Board is the dashboard's content.
	Board *Board

	AddLabels, RemoveLabels, Assignees []string
	// Event, if set, is worth a comment.
	Event   *Event
	Replies []Reply
	Undone  *Undone
	// RiskRose means that the issue as a whole became riskier.
	RiskRose bool
	// Alarm, if set, is the risk at which the action is worth a notification.
	Alarm drift.Risk
	// News are the active findings that are new, riskier, on more hosts or flapping, with or without a comment.
	News []drift.Item
	// Unseen is what the issue will show for the first time.
	Unseen record.Unseen
	// Why says what a Wait waits for.
	Why string
}

// Writes reports whether the action changes the issue itself.
func (a Action) Writes() bool { return a.Verb != Answer && a.Verb != Wait }

// Event is a change that people should hear of.
type Event struct {
	// Key is the same whenever this event is worked out again, so that it is announced once.
	Key string
	// Fresh, Riskier and Woken are findings that are new, have a higher risk, or are no longer held.
	Fresh, Riskier, Woken []drift.Item
	// Spread are known findings with the hosts that are new to them, and Flapping those that keep coming back.
	Spread, Flapping []drift.Item
	// Changed have other values now. That is worth a comment only when it ends a snooze or reopens the issue.
	Changed []drift.Item
	// Unnamed counts new findings among so many that the issue cannot say which.
	Unnamed int
	// StartsFailing means that the last scan was whole, and FailureFlaps that this keeps happening.
	StartsFailing, FailureFlaps bool
	// Returned means that a closed issue is open again, and SnoozeEnded that the whole issue's snooze is over.
	Returned, SnoozeEnded bool
	// Original is the issue that a duplicate gives way to.
	Original int
	// Gone means that a finding went away, which by itself is worth no comment.
	Gone bool
}

func (e Event) isWorse() bool {
	return len(e.Fresh)+len(e.Spread)+len(e.Riskier)+len(e.Flapping)+e.Unnamed > 0
}

func (e Event) endsSnooze() bool   { return e.isWorse() || len(e.Changed) > 0 }
func (e Event) needsComment() bool { return e.isWorse() || len(e.Woken) > 0 }
func (e Event) reopens() bool      { return e.needsComment() || e.endsSnooze() }

// IsNews reports whether the event tells of findings or failures, and not only of what became of the issue.
func (e Event) IsNews() bool { return e.reopens() || e.FailureFlaps }

// Decider decides about one repository's issues at one moment.
type Decider struct {
	Policy  drift.Policy
	Now     time.Time
	Engines wording.Engines
	// Branch is the scanned one, or "" for the default one.
	Branch string
	// LastSweep is the latest time at which the repository is known to have been scanned, if any is.
	LastSweep time.Time
	// LastWholeSweep is the same for a run that scanned every target.
	LastWholeSweep time.Time
}

// Labels that driftbot gives by itself.
const (
	DefaultLabel   = "drift"
	RiskLabel      = "risk/"
	FailureLabel   = "scan-failed"
	DashboardLabel = "drift-dashboard"
)

// Labels lists those that every drift issue gets.
func (d Decider) Labels() []string {
	if len(d.Policy.Labels) == 0 {
		return []string{DefaultLabel}
	}
	return slices.Clone(d.Policy.Labels)
}

// Current returns the issue that stands for an identity: the oldest open one, or else the closed one that driftbot dealt with last.
func Current(issues []Issue) (Issue, bool) {
	issues = slices.SortedFunc(slices.Values(issues), func(a, b Issue) int { return cmp.Compare(a.Number, b.Number) })
	if at := slices.IndexFunc(issues, func(i Issue) bool { return i.Open }); at >= 0 {
		return issues[at], true
	}
	var latest Issue
	for _, issue := range issues {
		closed := issue.Record.Closed
		unreadable := issue.Newer || issue.Damaged
		if (closed == nil || closed.Outcome != record.Duplicate) && (unreadable || !issue.dealtWith().Before(latest.dealtWith())) {
			latest = issue
		}
	}
	return latest, latest.Number != 0
}

func (i Issue) dealtWith() time.Time {
	last := i.Record.Report.ScannedAt
	if i.Record.Kind != record.Target {
		return time.Time{}
	}
	if closed := i.Record.Closed; closed != nil && closed.At.After(last) {
		return closed.At
	}
	return last
}

// closeDuplicates closes every open issue but the current one.
func (d Decider) closeDuplicates(issues []Issue, current Issue) []Action {
	var actions []Action
	for _, issue := range issues {
		if issue.Open && issue.Number != current.Number && !issue.Newer {
			issue.Record.Closed = &record.Closure{Outcome: record.Duplicate, At: d.Now}
			actions = append(actions, Action{
				Verb: Close, Number: issue.Number, Record: issue.Record, Approved: issue.Approved,
				Event: &Event{Key: string(record.Duplicate), Original: current.Number},
			})
		}
	}
	slices.SortFunc(actions, func(a, b Action) int { return cmp.Compare(a.Number, b.Number) })
	return actions
}

// relabel changes only what driftbot itself wants changed, so a label that a person added or removed stays that way.
func (a *Action) relabel(want []string) {
	had := a.Record.Labels
	if a.Verb == Open {
		had = nil
	}
	a.AddLabels = drift.Without(want, had)
	a.RemoveLabels = drift.Without(had, want)
	a.Record.Labels = want
}
