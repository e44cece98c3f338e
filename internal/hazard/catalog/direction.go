package catalog

import (
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/text/glob"
)

// A Direction says which way a difference goes.
type Direction int

// The directions.
const (
	// Unclear is the only one that leaves a difference not understood.
	Unclear Direction = iota
	Weaker
	Stronger
	// Sideways is for a meaning that has no safe side, and for a change that leaves it on the same one.
	Sideways
)

// Reversed returns the direction of the difference that undoes this one.
func (d Direction) Reversed() Direction {
	switch d {
	case Weaker:
		return Stronger
	case Stronger:
		return Weaker
	default:
		return d
	}
}

func weakerIf(isWeaker bool) Direction {
	if isWeaker {
		return Weaker
	}
	return Stronger
}

func (m match) direction(leaf diff.Leaf) Direction {
	switch {
	case m.Means == Unknown:
		return Unclear
	case !m.HasSide():
		return m.sideless(leaf)
	case leaf.Kind == drift.Computed:
		return Unclear
	}
	direction := m.compare(leaf)
	if m.turned {
		direction = direction.Reversed()
	}
	if direction == Weaker && m.excuses(leaf) {
		return Sideways
	}
	return direction
}

// sideless believes the end of a name only of the values that it usually has: text for people, and numbers for tuning.
func (m match) sideless(leaf diff.Leaf) Direction {
	before, after, areAmounts := Amounts(leaf)
	isOff := after == 0 && m.IsByWords() // as 0 often means
	if m.Means == Tuning && leaf.Kind == drift.Modified && areAmounts && (isOff || isDrastic(leaf, before, after)) {
		return Unclear
	}
	if len(m.Ends) == 0 {
		return Sideways
	}
	if isFlag(leaf.Before) || isFlag(leaf.After) || m.Means == Tuning && !areAmounts {
		return Unclear
	}
	return Sideways
}

// isDrastic finds a likely wrong unit, a time limit that work will no longer fit in, a far smaller sample, or a cache that starts to keep.
func isDrastic(leaf diff.Leaf, before, after float64) bool {
	const deepCut = 5
	name := leaf.Path.Name()
	isLimit := strings.Contains(name, "timeout") || strings.Contains(name, "deadline") || strings.Contains(name, "sampl")
	isLimit = isLimit && !diff.FromOutside(leaf)
	if before == 0 {
		return after > 0 && strings.HasSuffix(name, "ttl")
	}
	return before > 0 && after > 0 && (max(before, after) > leap*leap*min(before, after) || isLimit && before > deepCut*after)
}

func (m match) compare(leaf diff.Leaf) Direction {
	switch m.Safe {
	case On:
		return switches(leaf, m.isExact() && m.Setting != itself)
	case Off:
		return switches(leaf, m.isExact()).Reversed()
	case Higher:
		return rises(leaf, m.Means)
	case Lower:
		if !IsOn(leaf.Before) || !IsOn(leaf.After) { // 0 often stands for no limit
			return Unclear
		}
		return rises(leaf, m.Means).Reversed()
	case More:
		if m.Parts != nil {
			return gainsParts(leaf, m.Parts)
		}
		return grows(leaf)
	case Fewer:
		return shrinks(leaf)
	case Narrower:
		return narrows(leaf)
	case Same:
		if isEntry(leaf) && leaf.Kind == drift.Modified {
			return Weaker
		}
		return Unclear
	}
	if len(m.Order) > 0 {
		return climbs(m.Order, leaf)
	}
	wasUnsafe := m.Unsafe.matches(strings.ToLower(diff.Text(leaf.Before)))
	isUnsafe := m.Unsafe.matches(strings.ToLower(diff.Text(leaf.After)))
	if wasUnsafe == isUnsafe {
		return Unclear
	}
	return weakerIf(isUnsafe)
}

// excuses reports whether the weak side is no loss here.
func (m match) excuses(leaf diff.Leaf) bool {
	if !m.Usual && m.Unless == "" {
		return false
	}
	resource, _ := leaf.Enclosing(func(block diff.Block) bool { return len(block.Path) == 0 })
	return m.Usual && resource.Kind() == drift.Added || !diff.IsEmpty(resource.Sides[diff.WillBe][m.Unless])
}

// IsOn reports whether a value is there, and is none of the ways to say "off".
func IsOn(value any) bool {
	return !diff.IsEmpty(value) && !slices.Contains(common().Grammar.Off, strings.ToLower(diff.Text(value)))
}

// switches is Stronger for what comes on. Unless the attribute is known to be a switch, both values must be a switch's.
func switches(leaf diff.Leaf, isKnown bool) Direction {
	isSwitch := func(value any) bool {
		return !IsOn(value) || slices.Contains(common().Grammar.On, strings.ToLower(diff.Text(value)))
	}
	if IsOn(leaf.Before) == IsOn(leaf.After) || !isKnown && (!isSwitch(leaf.Before) || !isSwitch(leaf.After)) {
		return Unclear
	}
	return weakerIf(IsOn(leaf.Before))
}

// Amounts reads both sides as numbers in one unit, as in "604800s", "P7D" or "36h". A missing one is 0.
func Amounts(leaf diff.Leaf) (before, after float64, ok bool) {
	before, beforeUnit, beforeOK := amountOf(leaf.Before)
	after, afterUnit, afterOK := amountOf(leaf.After)
	return before, after, leaf.Kind != drift.Computed && beforeOK && afterOK && (beforeUnit == afterUnit || before <= 0 || after <= 0)
}

func amountOf(value any) (amount float64, unit string, ok bool) {
	text := diff.Text(value)
	if text == "" {
		return 0, "", diff.IsEmpty(value)
	}
	if !strings.ContainsAny(text, "0123456789") || !strings.ContainsAny(text[:1], "0123456789+-.PT") { // which spares a word the parsers' errors
		return 0, "", false
	}
	if duration, err := time.ParseDuration(text); err == nil && text != "0" {
		return duration.Seconds(), "s", true
	}
	text = strings.TrimPrefix(strings.TrimPrefix(text, "P"), "T")
	digits := strings.TrimRightFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	amount, err := strconv.ParseFloat(digits, 64)
	if scale, isScaled := scales[text[len(digits):]]; isScaled {
		return amount * scale, "bytes", err == nil
	}
	return amount, text[len(digits):], err == nil
}

var scales = map[string]float64{"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40}

// leap is how many times an amount may grow and still be only more headroom.
const leap = 10

// rises is Stronger for an amount that goes up. 0 and -1 often stand for "no limit", and an amount that is not set has an unknown default.
func rises(leaf diff.Leaf, meaning Meaning) Direction {
	before, after, ok := Amounts(leaf)
	switch {
	case !ok, before == after && leaf.Kind != drift.Added:
		return Unclear
	case meaning == RetentionOrForever && (before <= 0) != (after <= 0):
		return weakerIf(before <= 0)
	case meaning == Headcount && leaf.Kind == drift.Added && after == 0 && leaf.Within[diff.Was] != nil:
		return Weaker
	case meaning == Capacity && before*after < 0:
		return weakerIf(before < 0)
	case leaf.Kind != drift.Modified, before < 0, after < 0:
		return Unclear
	case (meaning == Capacity || meaning == Headcount) && before > 0 && after > leap*before:
		return Unclear
	}
	return weakerIf(after < before)
}

// grows is Stronger for an element, a text or a block that comes.
func grows(leaf diff.Leaf) Direction {
	if !isEntry(leaf) || leaf.Kind == drift.Modified {
		return Unclear
	}
	return weakerIf(leaf.Kind == drift.Removed)
}

// gainsParts is Weaker for a text that loses one of its parts, whatever it gains.
func gainsParts(leaf diff.Leaf, part *regexp.Regexp) Direction {
	before := part.FindAllString(diff.Text(leaf.Before), -1)
	after := part.FindAllString(diff.Text(leaf.After), -1)
	if len(drift.Without(before, after))+len(drift.Without(after, before)) == 0 {
		return Unclear
	}
	return weakerIf(len(drift.Without(before, after)) > 0)
}

// shrinks is Stronger for one that goes. An element that takes another's place is a new one, unless the old one covered it.
func shrinks(leaf diff.Leaf) Direction {
	if !isEntry(leaf) || leaf.Kind != drift.Modified {
		return grows(leaf).Reversed()
	}
	before := diff.Text(leaf.Before)
	after := diff.Text(leaf.After)
	if !isElement(leaf) && !covers(after, before) && !covers(before, after) {
		return Unclear
	}
	return weakerIf(!covers(before, after))
}

// isEntry leaves out a switch and an amount.
func isEntry(leaf diff.Leaf) bool {
	if isElement(leaf) {
		return true
	}
	_, _, areAmounts := Amounts(leaf)
	return !areAmounts && !isFlag(leaf.Before) && !isFlag(leaf.After) && (IsOn(leaf.Before) || IsOn(leaf.After))
}

func isElement(leaf diff.Leaf) bool { return len(leaf.Path) > 0 && leaf.Path[len(leaf.Path)-1].IsIndex }

func isFlag(value any) bool {
	_, is := value.(bool)
	return is
}

// narrows is Stronger for a prefix, a pattern or a list of them that covers less. An empty one covers everything.
func narrows(leaf diff.Leaf) Direction {
	before := diff.Text(leaf.Before)
	after := diff.Text(leaf.After)
	if isFlag(leaf.Before) || isFlag(leaf.After) || leaf.Within[diff.Was] == nil && len(leaf.Path) == 1 {
		return Unclear
	}
	if leaf.Kind == drift.Modified {
		if covers(after, before) == covers(before, after) {
			return Unclear
		}
		return weakerIf(covers(after, before))
	}
	switch {
	case leaf.Within[diff.Was] == nil || leaf.Within[diff.WillBe] == nil: // it comes or goes with its block, which may be a whole rule
		return Unclear
	case isFirstOrLast(leaf):
		return weakerIf(leaf.Kind == drift.Removed)
	}
	return weakerIf(leaf.Kind == drift.Added)
}

// isFirstOrLast reports whether the attribute is empty on one side.
func isFirstOrLast(leaf diff.Leaf) bool {
	return diff.IsEmpty(leaf.Within[diff.Was][leaf.Path.Name()]) || diff.IsEmpty(leaf.Within[diff.WillBe][leaf.Path.Name()])
}

// covers knows networks, wildcards, a path's prefix, and a condition that has more or fewer clauses.
func covers(wide, narrow string) bool {
	if network, err := netip.ParsePrefix(wide); err == nil {
		inner, err := netip.ParsePrefix(narrow)
		return err == nil && network.Bits() <= inner.Bits() && network.Contains(inner.Addr())
	}
	isPrefix := strings.HasPrefix(narrow, wide) && !strings.ContainsAny(narrow, " \n") && strings.Contains(narrow, "/")
	return isPrefix || glob.Match(wide, narrow) || hasClauses(narrow, wide, and) && !or.MatchString(narrow) || hasClauses(wide, narrow, or) && !and.MatchString(wide)
}

var (
	and = regexp.MustCompile(`\s+(?i:and|&&)\s+`)
	or  = regexp.MustCompile(`\s+(?i:or|\|\|)\s+`)
)

// hasClauses reports whether the whole has every clause of the part.
func hasClauses(whole, part string, joint *regexp.Regexp) bool {
	return len(drift.Without(joint.Split(strings.TrimSpace(part), -1), joint.Split(strings.TrimSpace(whole), -1))) == 0
}

// climbs compares the rungs of both values.
func climbs(order []List, leaf diff.Leaf) Direction {
	before := rungOf(order, leaf.Before)
	if before < 0 {
		return Unclear
	}
	after := rungOf(order, leaf.After)
	if after < 0 || before == after {
		return Unclear
	}
	return weakerIf(after > before)
}

// rungOf finds a value whole, or else by its longest phrase, as "internal" in INGRESS_TRAFFIC_INTERNAL_ONLY. It returns -1 for neither.
func rungOf(order []List, value any) int {
	const longestChoice = 120
	text := diff.Text(value)
	if text == "" || len(text) > longestChoice {
		return -1
	}
	parts := wordsOf(text)
	rung := -1
	longest := 0
	for i, values := range order {
		for _, choice := range values {
			if strings.EqualFold(choice, text) {
				return i
			}
			if at, found := parts.find(List{choice}); found && at.end-at.start > longest {
				rung = i
				longest = at.end - at.start
			} else if found && at.end-at.start == longest && rung != i { // it has the words of two rungs
				rung = -1
			}
		}
	}
	return rung
}
