package triage

import (
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

// This file says when an issue that nobody touches is worth a reminder.

// Reminds reports whether the repository wants reminders.
func (d Decider) Reminds() bool { return d.Policy.RemindSeconds > 0 }

// Reminder returns the risk at which an issue that has been left alone since that moment is raised again, or "".
func (d Decider) Reminder(issue Issue, since time.Time) drift.Risk {
	r := issue.Record
	isSnoozed := r.Snooze != nil && d.Now.Before(r.Snooze.Until)
	isDue := d.Reminds() && d.Now.Sub(since) >= time.Duration(d.Policy.RemindSeconds)*time.Second
	if !isDue || !issue.Open || isSnoozed || !hasSeriousDrift(r) || !isSerious(r.Risk()) {
		return ""
	}
	return r.Risk()
}

// RestartsIdling reports whether a write is the first to ask for attention to serious drift. Nobody can have neglected that yet.
func RestartsIdling(was record.Record, action Action) bool {
	return action.Verb == Reopen || !hasSeriousDrift(was)
}

// hasSeriousDrift counts what is snoozed or ignored too.
func hasSeriousDrift(r record.Record) bool {
	return r.Kind == record.Target && r.Clean == nil && r.Closed == nil && isSerious(drift.HighestRisk(r.Report.Items))
}

func isSerious(risk drift.Risk) bool { return risk.Rank() >= drift.High.Rank() }
