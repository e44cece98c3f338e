package catalog

import (
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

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
	case hasAnotherHour(leaf) && !t.Has(Excludes): // when a guard is off is no tuning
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

// gainsPrivateMailbox finds a new address that anyone can register, also among several on one line.
func gainsPrivateMailbox(leaf diff.Leaf) bool {
	text, _ := leaf.After.(string)
	if !strings.Contains(text, "@") || strings.Contains(text, "\n") {
		return false
	}
	split := func(line string) []string {
		return strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return strings.ContainsRune(" ,;<>", r) })
	}
	return slices.ContainsFunc(drift.Without(split(text), split(diff.Text(leaf.Before))), func(mailbox string) bool {
		_, domain, _ := strings.Cut(mailbox, "@")
		return slices.Contains(common().Grammar.PublicDomains, domain)
	})
}

// isSamePhone picks out a telephone number that is only written another way.
func isSamePhone(leaf diff.Leaf) bool {
	return strings.Contains(leaf.Path.Name(), "phone") && leaf.Kind == drift.Modified &&
		phoneSigns.Replace(diff.Text(leaf.Before)) == phoneSigns.Replace(diff.Text(leaf.After))
}

var phoneSigns = strings.NewReplacer(" ", "", "-", "", "(", "", ")", "")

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
	_, _, areAmounts := Amounts(leaf)
	areWords := !areAmounts && isWord(diff.Text(leaf.Before)) && isWord(diff.Text(leaf.After))
	isPreference := isFlag(leaf.After) || areWords && !IsPairsValue(leaf)
	isSlight := IsNear(leaf) || isPreference || hasAnotherHour(leaf)
	return leaf.Kind == drift.Modified && (isSlight || slices.ContainsFunc(leaf.Path.Names(), isSchedule))
}

// IsNear reports whether both values are amounts within a factor of two.
func IsNear(leaf diff.Leaf) bool {
	before, after, areAmounts := Amounts(withoutQuery(leaf))
	return areAmounts && before > 0 && after > 0 && max(before, after) <= 2*min(before, after)
}

func isWord(text string) bool { return IsOn(text) && !strings.ContainsAny(text, " /:*") }

// withoutQuery cuts two queries that differ only in the amount which they end in down to those amounts.
func withoutQuery(leaf diff.Leaf) diff.Leaf {
	before := diff.Text(leaf.Before)
	after := diff.Text(leaf.After)
	end := strings.LastIndexAny(before, "<>=") + 1
	if end > 0 && strings.HasPrefix(after, before[:end]) {
		leaf.Before = strings.TrimSpace(before[end:])
		leaf.After = strings.TrimSpace(after[end:])
	}
	return leaf
}

// readThreshold is for an alert. A share that must reach 100 never does, however near that is.
func readThreshold(leaf diff.Leaf) (meaning Meaning, isThreshold bool) {
	const nearlyAll = 98
	isNamedSo := slices.ContainsFunc(leaf.Path.Names(), func(name string) bool { return strings.Contains(name, "threshold") })
	if leaf.Kind != drift.Modified || !isNamedSo && !strings.ContainsAny(diff.Text(leaf.Before), "<>") {
		return "", false
	}
	before, after, areAmounts := Amounts(withoutQuery(leaf))
	if IsNear(leaf) && (before < nearlyAll) == (after < nearlyAll) {
		return Tuning, areAmounts
	}
	return Threshold, areAmounts
}

// IsModest reports whether a version goes up, or an amount that deletes and grants nothing stays within a factor of two.
func IsModest(leaf diff.Leaf) bool {
	if IsNear(leaf) {
		grammar := &common().Grammar
		name := wordsOf(strings.Join(leaf.Path.Names(), " ") + " " + leaf.Beside("variable_name", "name", "key"))
		isVersion := name.has(List{"version"})
		isGrave := name.has(grammar.Deletions) || name.has(grammar.Ages) || name.has(grammar.GraveAmounts) && !isVersion
		return !isGrave && !name.has(List{"days", "retention", "expir*", "id", "port", "priority"})
	}
	before, errBefore := version.NewVersion(strings.TrimSuffix(diff.Text(leaf.Before), ".x"))
	after, errAfter := version.NewVersion(strings.TrimSuffix(diff.Text(leaf.After), ".x"))
	return errBefore == nil && errAfter == nil && after.GreaterThan(before) && dotted.MatchString(diff.Text(leaf.After))
}

// dotted leaves out a plain number, and an address.
var dotted = regexp.MustCompile(`^v?\d+(\.(\d+|x)){1,2}$`)
