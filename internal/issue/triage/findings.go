package triage

import (
	"fmt"
	"slices"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

// digest sums up what a scan found. Commits, times, line numbers and wording are left out: they are not news.
func digest(report drift.Report) string {
	parts := []string{string(report.Status), Reason(report)}
	for _, item := range report.Findings() {
		parts = append(parts, item.Fingerprint(), string(item.Cause), string(item.Risk), item.HostsHash())
		for _, note := range item.Notes {
			parts = append(parts, note.Rule)
		}
		if item.Digest != "" {
			parts = append(parts, item.Digest)
		}
	}
	parts = append(parts, drift.Addresses(report.Observed)...) // not their values, which an autoscaler changes all day
	for _, gap := range report.NotChecked {
		parts = append(parts, gap.What)
	}
	for _, ignored := range report.Ignored {
		parts = append(parts, ignored.Address, ignored.Reason, ignored.Until)
		if ignored.Action != "" {
			parts = append(parts, string(ignored.Action))
		}
	}
	for _, health := range report.Health {
		parts = append(parts, health.Name, fmt.Sprint(health.Passed))
	}
	parts = append(parts, report.Restarts...)
	for _, warning := range report.Warnings {
		parts = append(parts, string(warning))
	}
	return drift.Hash(parts...)
}

// staleCheckout is how long drift at an older commit is ignored. A branch can be reset, and that must not silence it for good.
const staleCheckout = 24 * time.Hour

// isOlder reports whether the issue already shows a later scan.
func isOlder(report drift.Report, shown record.Record, now time.Time) bool {
	latest := now.Add(time.Hour) // clocks differ
	seen := shown.Report.Context
	switch {
	case seen.ScannedAt.After(latest): // a wrong clock or an edited marker must not freeze the issue
		return false
	case report.ScannedAt.Before(seen.ScannedAt) && (report.Status == drift.Clean || !seen.ScannedAt.After(now)):
		return true
	}
	olderCommit := !report.CommittedAt.IsZero() && report.CommittedAt.Before(seen.CommittedAt) && seen.CommittedAt.Before(latest)
	return olderCommit && (report.Status == drift.Clean || report.ScannedAt.Sub(seen.ScannedAt) < staleCheckout)
}

// staleClean is how long before the last sweep a clean scan may have been made. A sweep that
// finds nothing new leaves no trace in an issue, so the drift may have been seen since.
const staleClean = 12 * time.Hour

// absorb puts a scan that was not clean into the record, along with the findings that it did not look at.
func absorb(known record.Record, report drift.Report) record.Record {
	next := known
	next.Digest = digest(report)
	next.Failure = nil
	if report.Status.Complete() {
		next.Reads = nil
	}
	next = next.Reading(slices.Concat(report.Folders, report.Reads))
	if !report.Status.Complete() {
		next.Failure = &record.Failure{Status: report.Status, Error: report.Error, Reason: Reason(report), Since: report.ScannedAt}
		if known.Failure != nil {
			next.Failure.Since = known.Failure.Since
		}
	}
	if !report.HasFindings() && len(known.Report.Items) > 0 && (report.Status == drift.Failed || known.Clean != nil) {
		// It adds nothing to the findings, which stay as they are, or as history.
		next.Report.ScannedAt = report.ScannedAt
		next.Report.CommittedAt = report.CommittedAt
		return next
	}

	next.Clean = nil
	next.Report = report
	findings, keepsLeftOut := withUnchecked(report, known)
	next.Report.Items = findings
	next.Report.Error = ""
	next.Report.ErrorVaries = nil
	next.Report.ErrorCause = ""
	next.Report.Hosts = nil
	next.Report.Workloads = nil
	next.Workloads = nil
	if known.Closed == nil {
		next.Workloads = known.Watched()
	}
	next.Report.Observed = report.OnlyObserved()
	if report.Status == drift.Clean && len(next.Report.Items) > 0 {
		next.Report.Status = drift.Drifted
	}
	if keepsLeftOut {
		next.LeftOut.Entries = nil
		next.Report.Judgement = known.Report.Judgement
		return next
	}
	next.LeftOut = record.LeftOut{}
	return next
}

// keepingCauses restores the outside changes that `apply -refresh-only` has stored in the state, after which a plan blames the code.
func keepingCauses(report drift.Report, known record.Record) drift.Report {
	if known.Clean != nil || known.Report.Judgement != report.Judgement {
		return report
	}
	outside := map[string]drift.Item{}
	for _, item := range known.Report.Items {
		if item.Cause.FromOutside() && !item.Unchecked {
			outside[item.Fingerprint()] = item
		}
	}
	report.Items = slices.Clone(report.Items)
	for i, item := range report.Items {
		if item.Cause != drift.Code {
			continue
		}
		if earlier, isKnown := outside[item.Fingerprint()]; isKnown && earlier.SameChange(item) && earlier.Risk.Rank() >= item.Risk.Rank() {
			report.Items[i] = earlier
		}
	}
	return report
}

// Preview returns the record that a first issue about this scan would have.
func Preview(report drift.Report) record.Record {
	return absorb(record.Record{Identity: record.Identity{Kind: record.Target, Key: report.Target}}, report)
}
