package triage

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

// This file says when two failures are the same.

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
	return reasonOf(cmp.Or(report.ErrorCause, report.Error), report)
}

// reasonOf takes the set of an error's words, since a tool prints its errors in any order, and one for each resource.
func reasonOf(text string, report drift.Report) string {
	for _, varying := range report.ErrorVaries {
		text = strings.ReplaceAll(text, varying, "")
	}
	text = errorLocation.ReplaceAllString(text, "")
	for _, own := range []string{report.Target, report.Path} {
		if own != "" && own != "." && strings.Contains(text, own) {
			text = regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(strings.ToValidUTF8(own, ""))+`($|\W)`).ReplaceAllString(text, "$1$2")
		}
	}
	words := slices.DeleteFunc(word.FindAllString(text, -1), func(w string) bool {
		// A status code or a host's name tells failures apart. Any other word with a digit differs from run to run.
		telling := statusCode.MatchString(w) || report.Status == drift.Partial && hostName.MatchString(w)
		return !telling && strings.ContainsAny(w, "0123456789")
	})
	slices.Sort(words)
	return drift.Hash(slices.Compact(words)...)
}

// failsAsBefore reports whether the scan fails as the record says. Where the reason is unknown, the status has to do.
func failsAsBefore(known record.Record, report drift.Report) bool {
	if known.Failure == nil {
		return false
	}
	return known.Failure.Reason == Reason(report) || known.LacksReason() && known.Failure.Status == report.Status
}
