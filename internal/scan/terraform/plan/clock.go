package plan

import (
	"slices"
	"strings"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/text/lazy"
)

// This file keeps the time of the run out of a report, which would otherwise be news at every run.

const timeOfPlan = "(depends on the time of the plan)"

var (
	// timeLike is a year, a time of day, or a date or a count of seconds in digits alone.
	timeLike = lazy.Match(`20\d\d|\d:\d\d|\d{6}|\d\d[-/.]\d\d[-/.]\d\d`)
	notDigit = lazy.Regexp(`\D`)
)

// recentMinutes spells the minutes up to the plan's own in digits. Terragrunt reads the clock before the plan does.
func recentMinutes(planned time.Time) []string {
	const most = 10
	var minutes []string
	for i := 0; i < most && !planned.IsZero(); i++ {
		minutes = append(minutes, planned.UTC().Add(-time.Duration(i)*time.Minute).Format("200601021504"))
	}
	return minutes
}

// withoutTime replaces each new line of the new value that holds the time of the run. The other lines may be real changes.
func (r *reader) withoutTime(leaf *diff.Leaf, comesFromClock func() bool) {
	after := diff.Text(leaf.After)
	if !timeLike(after) {
		return
	}
	fromClock := comesFromClock()
	old := map[string]bool{}
	for line := range strings.SplitSeq(diff.Text(leaf.Before), "\n") {
		old[line] = true
	}
	lines := strings.Split(after, "\n")
	for i, line := range lines {
		if !old[line] && (fromClock && timeLike(line) || r.holdsRecentMinute(line)) {
			lines[i] = timeOfPlan
		}
	}
	if stable := strings.Join(lines, "\n"); stable != after {
		leaf.After = stable
		if leaf.Cause == drift.Code && len(lines) == 1 {
			leaf.Cause = drift.Perpetual
		}
	}
}

func (r *reader) holdsRecentMinute(line string) bool {
	if len(r.minutes) == 0 || !strings.Contains(line, r.minutes[0][:3]) {
		return false
	}
	digits := notDigit().ReplaceAllString(line, "")
	return slices.ContainsFunc(r.minutes, func(minute string) bool { return strings.Contains(digits, minute) })
}
