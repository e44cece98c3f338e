package catalog

import (
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// This file reads the values whose shape says what they are, whatever attribute holds them.

func (t *Type) readShape(leaf diff.Leaf) (Reading, bool) {
	decidesWho := t.Class == Access || t.Class == Guard
	switch {
	case leaf.After == "*" && leaf.Kind == drift.Modified, decidesWho && IsAnyone(diff.Text(leaf.After)):
		return Reading{AllowList, Weaker}, true
	case hasAnotherHost(leaf):
		return Reading{Recipient, Sideways}, true
	case hasAnotherHour(leaf):
		return Reading{Tuning, Sideways}, true
	}
	return Reading{}, false
}

// IsAnyone reports whether the text is a network or a mail domain that anyone can be in.
func IsAnyone(text string) bool {
	const widestBits = 4
	network, err := netip.ParsePrefix(text)
	return err == nil && network.Bits() <= widestBits || slices.Contains(common().Grammar.PublicDomains, strings.TrimPrefix(text, "@"))
}

// hasAnotherHost picks out a URL that leads to another server, whatever holds it.
func hasAnotherHost(leaf diff.Leaf) bool {
	host := func(value any) string {
		text := diff.Text(value)
		if !strings.HasPrefix(text, "http") {
			return ""
		}
		address, err := url.Parse(text)
		if err != nil {
			return ""
		}
		return address.Hostname()
	}
	return host(leaf.Before) != "" && host(leaf.After) != "" && host(leaf.Before) != host(leaf.After)
}

// cronTime is the minute and the hour at the start of a schedule.
var cronTime = regexp.MustCompile(`^(cron\()?\d\d? \d\d? `)

// hasAnotherHour picks out a schedule that runs as often as before.
func hasAnotherHour(leaf diff.Leaf) bool {
	before := diff.Text(leaf.Before)
	after := diff.Text(leaf.After)
	return cronTime.MatchString(before) && cronTime.MatchString(after) && cronTime.ReplaceAllString(before, "") == cronTime.ReplaceAllString(after, "")
}

// IsSlight reports whether a difference in tuning is too small to have been a fix: a preference, another time of day,
// or an amount within a factor of two.
func IsSlight(leaf diff.Leaf) bool {
	isSchedule := func(name string) bool { return wordsOf(name).has(common().Grammar.Schedules) }
	before, after, areAmounts := Amounts(leaf)
	isNear := areAmounts && before > 0 && after > 0 && max(before, after) <= 2*min(before, after) && !IsPairsValue(leaf)
	return leaf.Kind == drift.Modified && (isNear || isFlag(leaf.After) || hasAnotherHour(leaf) || slices.ContainsFunc(leaf.Path.Names(), isSchedule))
}
