package triage

import (
	"fmt"
	"slices"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/record"
)

// This file decides about a target that has no open issue.

// decideClosed says whether a target with no open issue needs one.
func (c *decision) decideClosed(scanned bool) Verb {
	was := c.issue.Record
	failing := scanned && c.next.Failure != nil && !c.target.SharesFailure
	drifting := c.next.Clean == nil && len(c.next.Report.Items) > 0 && !c.allAccepted()
	byPerson := c.exists && (was.Closed == nil || was.Closed.Outcome == record.Dismissed)
	switch {
	case byPerson && c.hasNews():
		return Reopen
	case byPerson && failing && (was.Failure == nil || was.Failure.Reason != c.next.Failure.Reason):
		c.next.Dismissed = len(c.next.Report.Items) > 0
		return Reopen
	case byPerson, !failing && !drifting, !scanned && was.Closed.Outcome != record.Accepted:
		return Answer
	case c.next.Clean != nil: // a failing scan is no part of the drift that was resolved
		return Open
	case c.exists && (c.touched || c.Now.Sub(was.Closed.At) <= reopenWithin):
		return Reopen
	}
	return Open
}

func (c *decision) bringBack(verb Verb) Action {
	c.endSnoozes()
	c.next.Closed, c.next.Snooze = nil, nil
	if verb == Reopen {
		c.event.Returned = true
		action := c.act(Reopen)
		action.Event = c.announce("returned")
		return action
	}

	if why := c.reasonToWait(); why != "" {
		action := c.act(Wait)
		action.Why = why
		return action
	}
	if c.next.Clean != nil {
		c.next = Preview(*c.report())
	}
	c.next.Previous, c.next.FirstSeen, c.next.FirstCommit = c.issue.Number, c.next.Report.ScannedAt, c.next.Report.Commit
	c.next.Acks, c.approved = nil, record.Approvals{}
	action := c.act(Open)
	if action.Number, action.Assignees = 0, c.Policy.Assignees; len(action.Assignees) == 0 {
		action.Assignees = c.next.Report.Owners
	}
	return action
}

// reasonToWait holds back a new issue about work that is evidently under way.
func (c *decision) reasonToWait() string {
	report := c.next.Report
	grace := time.Duration(c.Policy.GraceSeconds) * time.Second
	fromOutside := slices.ContainsFunc(report.Items, func(item drift.Item) bool { return item.Cause.FromOutside() })
	switch {
	case c.next.Failure != nil, fromOutside && c.next.Risk().Rank() >= drift.High.Rank():
	case c.Policy.WaitForPullRequests && len(c.target.PullRequests) > 0:
		return fmt.Sprintf("pull request #%d touches it", c.target.PullRequests[0].Number)
	case grace > 0 && len(report.Commits) > 0 && c.Now.Sub(report.Commits[0].At) < grace && !fromOutside:
		return "its code changed less than " + grace.String() + " ago"
	}
	return ""
}
