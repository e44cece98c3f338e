package triage

import (
	"fmt"
	"maps"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/record"
	"driftbot/internal/when"
)

// reopenWithin is how long drift that comes back counts as the same incident.
const reopenWithin = 14 * when.Day

// Target is everything known about one target.
type Target struct {
	Name string
	// Report is nil when this run did not scan it.
	Report *drift.Report
	Issues []Issue
	// Requests are in the order in which they were written.
	Requests []Request
	// Removed means that the repository no longer has the target.
	Removed bool
	// SharesFailure means that one issue speaks for all the targets that fail as it does.
	SharesFailure bool
	// PullRequests is nil when they are not known, and empty when there are none.
	PullRequests []record.PullRequest
}

// Target decides about one target's issues. The action for the current one, if any, comes first.
func (d Desk) Target(t Target) []Action {
	current, exists := Current(t.Issues)
	if current.Newer {
		return []Action{{Verb: Wait, Number: current.Number, Record: current.Record, Why: "a newer driftbot wrote it; upgrade this one"}}
	}
	c := &decision{Desk: d, target: t, issue: current, exists: exists, next: current.Record, approved: record.Approvals{}}
	c.next.Identity = record.Identity{Kind: record.Target, Key: t.Name}
	c.inherit()
	replies := c.obey()
	action := c.decide()
	action.Replies = c.answer(replies)

	actions := d.closeDuplicates(t.Issues, current)
	if action.Verb == Answer && len(action.Replies) == 0 && c.outdated && current.Open {
		action.Verb, action.Why = Wait, "this scan is ignored, because the issue shows a later scan or commit"
	}
	if action.Verb == Answer && len(action.Replies) == 0 {
		return actions
	}
	return append([]Action{action}, actions...)
}

// decision is the work on one target's current issue.
type decision struct {
	Desk
	target Target
	issue  Issue
	exists bool

	next     record.Record
	approved record.Approvals
	event    Event
	// touched means that the record changed for another reason than the scan.
	touched bool
	// outdated means that the scan is older than the issue, and gone that a finding went away.
	outdated, gone bool
}

// inherit takes over what people did, on duplicates too.
func (c *decision) inherit() {
	c.next.Holds = slices.Clone(c.next.Holds)
	maps.Copy(c.approved, c.issue.Approved)
	for _, other := range c.target.Issues {
		if other.Open && other.Number != c.issue.Number {
			before := len(c.approved)
			maps.Copy(c.approved, other.Approved)
			for _, hold := range other.Record.Holds {
				if !slices.ContainsFunc(c.next.Holds, func(h record.Hold) bool { return h.ID == hold.ID }) {
					c.next.Holds, c.touched = append(c.next.Holds, hold), true
				}
			}
			c.touched = c.touched || len(c.approved) > before
		}
	}
}

// report returns the scan to act on, or nil when there is none that is newer than the issue.
func (c *decision) report() *drift.Report {
	if c.target.Report == nil || c.target.Report.Skipped {
		return nil
	}
	report := *c.target.Report
	if report.ScannedAt.IsZero() {
		report.ScannedAt = c.Now
	}
	if c.outdated = isOlder(report, c.issue.Record, c.Now); c.outdated {
		return nil
	}
	return &report
}

func (c *decision) decide() Action {
	report := c.report()
	switch {
	case c.target.Removed && (c.issue.Open || c.exists && !c.isOver()):
		return c.close(record.Retired)
	case report != nil && report.Status == drift.Clean:
		return c.decideClean(*report)
	case !c.exists && report == nil:
		return c.act(Answer)
	}

	afterCommands := c.next
	if report != nil {
		c.take(*report)
	}
	if c.issue.Open {
		return c.decideOpen(report != nil)
	}
	if verb := c.decideClosed(report != nil); verb != Answer {
		return c.bringBack(verb)
	}
	// A finding that went away is forgotten quietly, so that its return is news.
	if c.exists && !c.isOver() && report != nil && report.Status.Complete() && (c.gone || afterCommands.Failure != nil) {
		return c.act(Update)
	}
	c.next = afterCommands // otherwise a closed issue keeps what it was closed with
	return c.updateIf(c.touched)
}

// isOver reports whether driftbot closed the issue with nothing left of it.
func (c *decision) isOver() bool {
	closed := c.issue.Record.Closed
	return !c.issue.Open && closed != nil && (closed.Outcome == record.Resolved || closed.Outcome == record.Retired)
}

// take absorbs a scan, and notes what is news.
func (c *decision) take(report drift.Report) {
	known := c.next
	if known.Clean != nil {
		known = record.Record{}
	}
	if c.next.Clean != nil && report.HasFindings() {
		c.approved.ForgetApplying()
	}
	absorb(&c.next, report)
	if c.next.FirstSeen.IsZero() {
		c.next.FirstSeen, c.next.FirstCommit = report.ScannedAt, report.Commit
	}
	c.next.PullRequests, c.next.PullRequestsUnknown = c.target.PullRequests, c.target.PullRequests == nil

	findings := report.Findings()
	held := func(item drift.Item) bool { return c.next.HoldOn(item) != nil }
	compared := known.Compare(findings)
	if c.gone = compared.Gone; !c.issue.Damaged || !c.issue.Open { // a lost record makes everything look new
		c.event.Fresh, c.event.Riskier = slices.DeleteFunc(compared.Fresh, held), slices.DeleteFunc(compared.Riskier, held)
	}
	if c.approved[known.LeftOut.Digest] && !compared.Different {
		c.approved.Review(findings)
	}
	c.next.Holds = slices.DeleteFunc(slices.Clone(c.next.Holds), func(hold record.Hold) bool {
		at := slices.IndexFunc(findings, func(item drift.Item) bool { return item.Address == hold.Address && item.ID() == hold.ID })
		if at < 0 { // an ignore ends with its item: a hidden value could come back as anything
			return hold.IsIgnore() && report.Status.Complete()
		}
		outgrown := !slices.ContainsFunc(findings, hold.Covers)
		if outgrown && findings[at].Risk.Rank() <= hold.Risk.Rank() {
			c.event.Woken = append(c.event.Woken, findings[at])
		}
		return outgrown
	})
}

func (c *decision) hasNews() bool {
	return len(c.event.Fresh)+len(c.event.Riskier)+len(c.event.Woken) > 0
}

// endSnoozes lifts those whose time has come, and the whole issue's when there is news.
func (c *decision) endSnoozes() {
	c.next.Holds = slices.DeleteFunc(slices.Clone(c.next.Holds), func(hold record.Hold) bool {
		ended := !hold.IsIgnore() && !c.Now.Before(hold.Until)
		if at := slices.IndexFunc(c.next.Report.Items, hold.Covers); ended && at >= 0 && c.next.Clean == nil {
			c.event.Woken = append(c.event.Woken, c.next.Report.Items[at])
		}
		c.touched = c.touched || ended
		return ended
	})
	if snooze := c.next.Snooze; snooze != nil && (len(c.event.Fresh)+len(c.event.Riskier) > 0 || !c.Now.Before(snooze.Until)) {
		c.next.Snooze, c.event.SnoozeEnded, c.touched = nil, true, true
	}
}

// allAccepted reports whether there are findings, and every one is ignored.
func (c *decision) allAccepted() bool {
	held := c.next.Held()
	return len(held) > 0 && c.next.Total() == 0 && !slices.ContainsFunc(held, func(h record.Hold) bool { return !h.IsIgnore() })
}

func (c *decision) decideOpen(scanned bool) Action {
	c.endSnoozes()
	c.next.Dismissed = c.next.Dismissed && !c.hasNews()
	if settled := c.next.Failure == nil && c.next.Clean == nil && (scanned || c.touched); settled && c.allAccepted() {
		return c.close(record.Accepted)
	} else if settled && c.next.Dismissed {
		return c.close(record.Dismissed)
	}
	changed := c.touched || c.next.Digest != c.issue.Record.Digest || scanned && c.next.Closed != nil
	if changed {
		c.next.Closed = nil
	}
	action := c.updateIf(changed)
	if changed && c.next.Snooze == nil && (c.hasNews() || c.event.SnoozeEnded) {
		action.Event = c.announce("changed")
	}
	return action
}

func (c *decision) decideClean(report drift.Report) Action {
	if !c.exists || c.isOver() {
		return c.updateIf(c.exists && c.touched)
	}
	if c.next.Clean == nil || report.Healthy() {
		c.next.Clean = &record.Moment{At: report.ScannedAt, Commit: report.Commit}
	}
	c.next.Failure, c.next.Dismissed, c.next.Closed, c.next.Digest = nil, false, nil, digest(report)
	c.next.Report.Health, c.next.Report.ScannedAt, c.next.Report.CommittedAt = report.Health, report.ScannedAt, report.CommittedAt
	if c.next.Report.Engine == "" { // the marker was damaged
		c.next.Report = report
	}
	c.next.Holds = slices.DeleteFunc(slices.Clone(c.next.Holds), record.Hold.IsIgnore)
	if report.Healthy() || !c.issue.Open {
		c.next.Snooze = nil
		return c.close(record.Resolved)
	}
	action := c.updateIf(c.touched || c.next.Digest != c.issue.Record.Digest)
	if action.Writes() && c.issue.Record.Clean == nil {
		action.Event = c.announce("unhealthy")
	}
	return action
}

func (c *decision) close(outcome record.Outcome) Action {
	c.next.Closed, c.next.Dismissed = &record.Closure{Outcome: outcome, At: c.Now}, false
	action := c.act(Close)
	// The revision stays, so however often a close has to be repeated, that is explained only once.
	action.Record.Revision = c.issue.Record.Revision
	if !c.issue.Open { // it was closed already, and only its record changes
		action.Verb = Update
	} else if outcome != record.Dismissed {
		action.Event = &Event{Key: drift.Hash(fmt.Sprint(action.Record.Revision, c.issue.Record.Closed != nil), string(outcome))}
	}
	return action
}

func (c *decision) updateIf(changed bool) Action {
	if changed {
		return c.act(Update)
	}
	return c.act(Answer)
}

func (c *decision) act(verb Verb) Action {
	action := Action{Verb: verb, Number: c.issue.Number, Record: c.next, Approved: c.approved}
	if !action.Writes() {
		return action
	}
	action.Record.Revision++
	action.RiskRose = c.issue.Open && len(c.event.Fresh)+len(c.event.Riskier) > 0 && c.next.Risk().Rank() > c.issue.Record.Risk().Rank()
	labels := c.Labels()
	if risk := c.next.Risk(); risk != "" {
		labels = append(labels, RiskLabel+string(risk))
	}
	if c.next.Failure != nil {
		labels = append(labels, FailureLabel)
	}
	action.relabel(labels)
	return action
}

func (c *decision) announce(kind string) *Event {
	event := c.event
	event.Key = drift.Hash(fmt.Sprint(c.issue.Record.Revision), kind, c.next.Digest)
	return &event
}
