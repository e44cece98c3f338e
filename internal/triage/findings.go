package triage

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/record"
)

// digest sums up what a scan found. Commits, times, line numbers and wording are left out: they are not news.
func digest(report drift.Report) string {
	parts := []string{string(report.Status), Reason(report)}
	for _, item := range report.Findings() {
		parts = append(parts, item.Fingerprint(), string(item.Cause), string(item.Risk), item.HostsHash())
		for _, note := range item.Notes {
			parts = append(parts, note.Rule)
		}
	}
	for _, item := range report.Observed { // not their values, which an autoscaler changes all day
		parts = append(parts, item.Address)
	}
	for _, gap := range report.NotChecked {
		parts = append(parts, gap.What)
	}
	for _, ignored := range report.Ignored {
		parts = append(parts, ignored.Address, ignored.Reason, ignored.Until)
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

var (
	errorLocation = regexp.MustCompile(`(?m)^\s*(on \S+ line \d+.*|with \S+)$`)
	word          = regexp.MustCompile(`[\pL\w+/=-]+(?:[.:]\d\w*)*`)
	statusCode    = regexp.MustCompile(`^[1-5]\d\d$`)
	// hostName is a word such as web1 or db-02, which a time, an address or a request ID is not.
	hostName = regexp.MustCompile(`^[A-Za-z][A-Za-z_-]*\d{1,4}[a-z]?$`)
)

// Reason is equal for failures that have one cause, across targets and across runs. It is "" for a whole scan.
func Reason(report drift.Report) string {
	if report.Status.Complete() {
		return ""
	}
	text := report.Error
	for _, varying := range report.ErrorVaries {
		text = strings.ReplaceAll(text, varying, "")
	}
	text = errorLocation.ReplaceAllString(text, "")
	for _, own := range []string{report.Target, report.Path} {
		if own != "" && own != "." {
			text = regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(strings.ToValidUTF8(own, ""))+`($|\W)`).ReplaceAllString(text, "$1$2")
		}
	}
	return drift.Hash(slices.DeleteFunc(word.FindAllString(text, -1), func(w string) bool {
		// Which hosts could not be scanned is news, and any other number is chance.
		telling := statusCode.MatchString(w) || report.Status == drift.Partial && hostName.MatchString(w)
		return !telling && strings.ContainsAny(w, "0123456789")
	})...)
}

// staleCheckout is how long drift at an older commit is ignored. A branch can be reset, and that must not silence it for good.
const staleCheckout = 24 * time.Hour

// isOlder reports whether the issue already shows a later scan.
func isOlder(report drift.Report, shown record.Record, now time.Time) bool {
	const clockSkew = time.Hour
	seen := shown.Report.Context
	switch {
	case seen.ScannedAt.After(now.Add(clockSkew)): // a wrong clock or an edited marker must not freeze the issue
		return false
	case report.ScannedAt.Before(seen.ScannedAt):
		return true
	}
	olderCommit := !report.CommittedAt.IsZero() && report.CommittedAt.Before(seen.CommittedAt) && seen.CommittedAt.Before(now.Add(clockSkew))
	return olderCommit && (report.Status == drift.Clean || report.ScannedAt.Sub(seen.ScannedAt) < staleCheckout)
}

// absorb puts a scan that was not clean into the record.
func absorb(next *record.Record, report drift.Report) {
	known := next.Report
	knownLeftOut := next.LeftOut
	since := report.ScannedAt
	if next.Failure != nil {
		since = next.Failure.Since
	}
	findings := report.Findings()
	if next.Clean != nil && (len(findings) > 0 || len(known.Items) == 0) { // otherwise they stay, as history
		known = drift.Report{}
		knownLeftOut = record.LeftOut{}
		next.Clean = nil
	}
	next.Digest = digest(report)
	next.Failure = nil
	next.LeftOut = record.LeftOut{}
	next.Report = report
	next.Report.Items = findings
	next.Report.Error = ""
	next.Report.ErrorVaries = nil
	next.Report.ErrorCause = ""
	next.Report.Hosts = nil
	next.Report.Observed = slices.DeleteFunc(slices.Clone(report.Observed), func(item drift.Item) bool { return item.OpensIssue })
	if report.Status.Complete() {
		return
	}

	// What this scan did not see may still be there.
	next.Failure = &record.Failure{Status: report.Status, Error: report.Error, Reason: Reason(report), Since: since}
	if len(findings) == 0 && len(known.Items) > 0 && (report.Status == drift.Failed || next.Clean != nil) {
		known.ScannedAt, known.CommittedAt = report.ScannedAt, report.CommittedAt
		next.Report, next.LeftOut = known, knownLeftOut
		return
	}
	seen := map[string]bool{}
	for _, item := range findings {
		seen[item.ID()] = true
	}
	for _, item := range known.Items {
		if !seen[item.ID()] {
			next.Report.Items = append(next.Report.Items, item)
		}
	}
	drift.SortItems(next.Report.Items)
	knownLeftOut.Entries = nil
	if len(findings) == 0 { // otherwise this scan's own findings would be counted twice
		next.LeftOut = knownLeftOut
	}
}

// Preview returns the record that a first issue about this scan would have.
func Preview(report drift.Report) record.Record {
	r := record.Record{Identity: record.Identity{Kind: record.Target, Key: report.Target}}
	absorb(&r, report)
	return r
}
