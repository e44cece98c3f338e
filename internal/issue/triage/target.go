package triage

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/when"
)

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
	// Dropped means that its code is still there, and nothing lists it any more.
	Dropped bool
	// Listed has the times of the scan that says so.
	Listed drift.Context
	// SharesFailure means that one issue speaks for all the targets that fail as it does.
	SharesFailure bool
	// PullRequests is nil when they are not known, and empty when there are none.
	PullRequests []record.PullRequest
	// Altered means that its issue's text does not show what the marker says. It is looked at only for a command.
	Altered bool
	// Applied means that this run has applied it.
	Applied bool
	// Applies is nil unless this run has read its issue's comments for that.
	Applies *Applies
}

// Applies is how an issue's earlier applies stand.
type Applies struct {
	// UnsettledUpTo is for the record's field of that name. It holds only while the record's Begun is this one.
	UnsettledUpTo, Begun int64
	// RunningBy is the account of one that is still running, if any is.
	RunningBy string
}

// Blocking returns the record with the block that these applies call for. It lifts none.
func (a Applies) Blocking(r record.Record) record.Record {
	if a.Begun == r.Begun { // or else an apply has begun or ended since its comments were read
		r.UnsettledUpTo = max(r.UnsettledUpTo, a.UnsettledUpTo)
	}
	return r
}

// Scan is what a run can say of a target.
type Scan string

// The kinds of scan.
const (
	NotScanned Scan = "not scanned"
	// Outdated is older than what the issue shows.
	Outdated Scan = "outdated"
	Removed  Scan = "removed"
	Clean    Scan = "clean"
	// Unhealthy is clean, with a health check that fails.
	Unhealthy Scan = "unhealthy"
	Drifted   Scan = "drifted"
	// Failed is failed or partial.
	Failed Scan = "failed"
)

// Target decides about one target's issues. The action for the current one, if any, comes first.
func (d Decider) Target(t Target) []Action {
	current, _ := Current(t.Issues)
	if current.Newer {
		return []Action{{Verb: Wait, Number: current.Number, Record: current.Record, Why: "a newer driftbot wrote it; upgrade this one"}}
	}
	issue := chatops.Issue{Record: current.Record, Approved: record.Approvals{}, Open: current.Open, Now: d.Now, Altered: t.Altered}
	issue.Words = d.Engines.Of(current.Record.Report)
	if len(t.Requests) > 0 {
		issue.Shown = current.Record.Shown(current.ShowsTicked)
	}
	issue.Record.Identity = record.Identity{Kind: record.Target, Key: t.Name}
	maps.Copy(issue.Approved, current.Approved)
	if t.Applies != nil {
		issue.RunningBy = t.Applies.RunningBy
		issue.Record = t.Applies.Blocking(issue.Record)
	}
	inherited := inherit(&issue, t.Issues, current.Number)
	resettled := issue.Record.UnsettledUpTo != current.Record.UnsettledUpTo
	replies, commanded := carryOut(&issue, current.Number, t.Requests)

	if t.Applied {
		issue.Approved.TickApplied()
	}
	if t.Applied && t.Report != nil && t.Report.State.Serial > 0 && !t.Report.State.IsBehind(issue.Record.Left) {
		issue.Record.Left = t.Report.State
	}
	scan, report := d.classify(t, current)
	s := situation{Decider: d, target: t, was: current, next: issue.Record, approved: issue.Approved}
	if scan != Outdated {
		s.report = report
	}
	onOtherBranch := current.Open && s.report != nil && s.report.Path != "" && current.Record.Branch != d.Branch
	s.edited = inherited || commanded || resettled || t.Applied || onOtherBranch || s.redraws(replies)
	action := transitionFrom(current.State(), scan)(s)
	s.addScan(replies, scan)
	action.Replies = replies

	duplicates := d.closeDuplicates(t.Issues, current)
	if action.Verb == Answer && len(replies) == 0 {
		if scan != Outdated || !current.Open && report.Status == drift.Clean {
			return duplicates
		}
		action.Verb = Wait
		action.Why = d.whyOutdated(*report, current)
	}
	return append([]Action{action}, duplicates...)
}

// inherit takes over what people did on the open duplicates, and reports whether there was anything.
func inherit(issue *chatops.Issue, all []Issue, current int) bool {
	holds := slices.Clone(issue.Record.Holds)
	before := len(holds) + len(issue.Approved)
	for _, other := range all {
		if !other.Open || other.Number == current {
			continue
		}
		given := other.Approved.Within(other.Record, issue.Record.Report.Items)
		maps.Copy(issue.Approved, given)
		issue.Record = issue.Record.Inheriting(other.Record, given).TakingBlockOf(other.Record)
		for _, hold := range other.Record.Holds {
			if !slices.ContainsFunc(holds, func(h record.Hold) bool { return h.ID == hold.ID && h.Fingerprint == hold.Fingerprint }) {
				holds = append(holds, hold)
			}
		}
	}
	issue.Record.Holds = holds
	return len(holds)+len(issue.Approved) > before
}

// classify returns the kind of scan, and its report if there is one.
func (d Decider) classify(t Target, issue Issue) (Scan, *drift.Report) {
	shown := issue.Record
	if t.Dropped && issue.Open && len(shown.Report.Items) > 0 {
		t.Report = emptyScan(shown.Report, t.Listed)
	} else if t.Removed || t.Dropped && issue.Open { // a failure of what is no longer scanned needs nobody
		listing := drift.Report{Status: drift.Clean, Context: t.Listed}
		if !t.Listed.ScannedAt.IsZero() && (isOlder(listing, shown, d.Now) || d.isStale(listing)) {
			return NotScanned, nil
		}
		return Removed, nil
	}
	if t.Report == nil || t.Report.Skipped {
		return NotScanned, nil
	}
	report := t.Report.ForIssue()
	if report.ScannedAt.IsZero() {
		report.ScannedAt = d.Now
	}
	findings, _ := withUnchecked(report, shown)
	if len(findings) == 0 {
		report = report.Watching(shown.Watched())
	}
	if issue.Open {
		report.Health = append(slices.Clip(report.Health), stillFailing(report, shown.Report)...)
	}
	switch {
	case d.whyOutdated(report, issue) != "":
		return Outdated, &report
	case report.Status.Complete() && len(findings) > 0:
		return Drifted, &report
	case report.Status != drift.Clean:
		return Failed, &report
	case report.Healthy():
		return Clean, &report
	default:
		return Unhealthy, &report
	}
}

// whyOutdated says why a scan must not change the issue, or returns "" if it may.
func (d Decider) whyOutdated(report drift.Report, issue Issue) string {
	scanned := when.Format(report.ScannedAt)
	switch {
	case isElsewhere(report, issue):
		return fmt.Sprintf("this scan is of the workspace %s, and the issue is about %s; list both under `workspaces`, or close the issue",
			report.Workspace, issue.Record.Report.Workspace)
	case d.isSuperseded(report, issue):
		return "this scan of " + scanned + " is ignored, because a sweep has seen the target since; scan again"
	case d.isStale(report):
		return "this clean scan of " + scanned + " is ignored, because the drift may have been seen since; scan again"
	case isOlder(report, issue.Record, d.Now):
		return "this scan is ignored, because the issue shows a later scan or commit"
	}
	return ""
}

func (d Decider) isStale(report drift.Report) bool {
	return report.Status == drift.Clean && report.ScannedAt.Before(d.LastSweep.Add(-staleClean))
}

// longestSweep allows for a sweep that saw a target well before it ended.
const longestSweep = time.Hour

// isSuperseded reports whether a later sweep has seen the report's folder. One that found nothing new left no trace in the issue.
func (d Decider) isSuperseded(report drift.Report, issue Issue) bool {
	return issue.Number != 0 && report.Path != "" && report.ScannedAt.Before(d.LastWholeSweep.Add(-longestSweep))
}

// isElsewhere reports whether an open issue has findings in another workspace than was scanned.
func isElsewhere(report drift.Report, issue Issue) bool {
	shown := issue.Record.Report
	return issue.Open && len(shown.Items) > 0 && report.Workspace != "" && shown.Workspace != "" && report.Workspace != shown.Workspace
}

// stillFailing lists the health checks that failed in a scan, and that saved output cannot have run again.
func stillFailing(report, shown drift.Report) []drift.Health {
	if report.Path != "" || len(report.Health) > 0 {
		return nil
	}
	return pie.Filter(shown.FailingHealth(), func(h drift.Health) bool { return h.OfWorkload || shown.Path != "" })
}
