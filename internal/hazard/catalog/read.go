package catalog

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// A Reading is one thing that a difference means.
type Reading struct {
	Meaning   Meaning
	Direction Direction
}

// Read returns what a difference in a resource of this type means. It is empty when no entry is about it.
func (t *Type) Read(leaf diff.Leaf) []Reading {
	isInPolicy := leaf.Path.Has("Statement") && leaf.Path.Name() != "Sid" // those are compared by their meaning
	if t.Class == Inert || leaf.Kind == drift.Reordered || leaf.Kind == drift.Reformatted || isInPolicy {
		return nil
	}
	if t.Class == Presents && !t.isNamed(leaf) {
		return append(t.readWeakening(leaf), Reading{Cosmetic, Sideways})
	}
	if isSamePhone(leaf) {
		return []Reading{{Cosmetic, Sideways}}
	}
	readings := t.read(leaf)
	for i, reading := range readings {
		if reading.Meaning == Name || reading.Meaning == Tag {
			readings[i] = t.readLabel(leaf, reading.Meaning)
		}
	}
	if len(readings) == 1 && readings[0].Direction == Unclear {
		reading, found := t.readPrincipal(leaf)
		if found {
			return []Reading{reading}
		}
	}
	isUnread := !slices.ContainsFunc(readings, func(r Reading) bool { return r.Direction != Unclear || r.Meaning == Tag })
	if (isUnread || slices.Contains(readings, Reading{Alerting, Stronger})) && gainsPrivateMailbox(leaf) {
		return []Reading{{Recipient, Sideways}}
	}
	hasSide := func(r Reading) bool { return r.Direction == Weaker || r.Direction == Stronger }
	if t.Guards == Alerting && !slices.ContainsFunc(readings, hasSide) {
		if meaning, isThreshold := readThreshold(leaf); isThreshold {
			return []Reading{{meaning, Sideways}}
		}
	}
	for i := range readings {
		readings[i] = t.resolve(readings[i])
	}
	return readings
}

// IsAt reports whether the attribute has the meaning, whatever its values are.
func (t *Type) IsAt(path diff.Path, meaning Meaning) bool {
	return slices.ContainsFunc(t.matchesAt(attributeOf(diff.Leaf{Path: path})), func(m match) bool { return m.Means == meaning })
}

func (t *Type) isNamed(leaf diff.Leaf) bool {
	matches := t.matchesAt(attributeOf(leaf))
	return len(matches) > 0 && matches[0].isExact() && matches[0].Means != Name && matches[0].Means != Tag
}

func (m match) isExact() bool { return !m.IsByWords() }

// readWeakening is for a type that is only looked at, which can still be shown to the wrong people.
func (t *Type) readWeakening(leaf diff.Leaf) []Reading {
	return slices.DeleteFunc(t.read(leaf), func(r Reading) bool {
		isAccess := r.Meaning == Exposure || r.Meaning == Privilege || r.Meaning == Administration || r.Meaning == Authentication
		return r.Direction != Weaker || !isAccess || len(leaf.Path) > 2
	})
}

func (t *Type) read(leaf diff.Leaf) []Reading {
	at := attributeOf(leaf)
	matches := t.matchesAt(at)
	if len(matches) > 0 && matches[0].isExact() {
		return readNamed(leaf, matches)
	}
	if at.free {
		return nil
	}
	for _, m := range matches {
		if m.Means == Unknown {
			return nil
		}
		if direction := m.direction(leaf); direction != Unclear && t.believes(m, leaf, direction) {
			return []Reading{{m.Means, direction}}
		}
	}
	reading, found := t.readShape(leaf)
	if !found {
		reading, found = readLadders(leaf, matches)
	}
	if !found {
		reading, found = t.readPrincipal(leaf)
	}
	if !found {
		reading, found = t.readNone(leaf, at.names)
	}
	if !found {
		reading, found = t.readSlight(leaf, at.names)
	}
	if found {
		return []Reading{reading}
	}
	return t.readBlock(leaf)
}

// readNamed turns to the values where a switch stays on, as from "Deny" to "Alert".
func readNamed(leaf diff.Leaf, matches []match) []Reading {
	readings := make([]Reading, len(matches))
	for i, m := range matches {
		readings[i] = Reading{m.Means, m.direction(leaf)}
		if readings[i].Direction == Unclear && m.Safe == On && m.Means.IsProtection() {
			if reading, found := readLadders(leaf, matches[i:i+1]); found && reading.Meaning == m.Means {
				readings[i] = reading
			}
		}
	}
	return readings
}

// believes keeps the words of sizes and timings from calling a guard's or a policy's larger change harmless. A higher threshold blinds an alarm.
func (t *Type) believes(m match, leaf diff.Leaf, direction Direction) bool {
	reassures := m.Means == Tuning || direction == Stronger && (m.Means == Capacity || m.Means == Headcount)
	if m.doubted && (reassures || !m.HasSide()) || reassures && m.Means == Capacity && setsFirstLimit(leaf) {
		return false
	}
	if m.Means == AllowList && isFirstOrLast(leaf) && !strings.Contains(diff.Text(leaf.After), "*") { // an empty list may allow everyone
		return false
	}
	return !reassures || t.Class != Guard && t.Class != Access || IsSlight(leaf)
}

// readLadders goes by the values alone. Where the name tells of a protection, that is the meaning.
func readLadders(leaf diff.Leaf, matches []match) (Reading, bool) {
	if leaf.Kind != drift.Modified {
		return Reading{}, false
	}
	for _, ladder := range common().Ladders {
		reading := Reading{ladder.Means, climbs(ladder.Order, leaf)}
		if reading.Direction == Unclear {
			continue
		}
		named := slices.IndexFunc(matches, func(m match) bool { return m.Means.IsProtection() && m.Safe == On && !m.turned })
		if named >= 0 && (ladder.Means.IsProtection() || ladder.Means == Exclusion) {
			reading.Meaning = matches[named].Means
		}
		if reading.Meaning == Exclusion && reading.Direction == Stronger { // what starts to block may block too much
			reading.Direction = Unclear
		}
		return reading, true
	}
	return Reading{}, false
}

// readBlock takes a block that comes or goes whole, such as `logging { … }`, for the switch that its name describes.
func (t *Type) readBlock(leaf diff.Leaf) []Reading {
	if leaf.Kind != drift.Added && leaf.Kind != drift.Removed {
		return nil
	}
	holder, found := leaf.Enclosing(func(block diff.Block) bool { return block.Kind() == drift.Modified })
	if !found || len(leaf.Path) <= len(holder.Path)+1 {
		return nil
	}
	path := leaf.Path[:len(holder.Path)+1]
	key := path.Name()
	whole := diff.Leaf{Path: path, Kind: drift.Modified, Before: holder.Sides[diff.Was][key], After: holder.Sides[diff.WillBe][key]}
	if len(diff.Maps(whole.Before)) == len(diff.Maps(whole.After)) || len(diff.Maps(whole.Before))+len(diff.Maps(whole.After)) > 1 {
		return nil // one of several comes or goes, which may be an exception as well as a rule
	}
	whole.Before = leaf.Kind == drift.Removed
	whole.After = leaf.Kind == drift.Added
	for _, m := range t.matchesAt(attribute{names: path.Names()}) {
		if m.Means == Unknown {
			return nil
		}
		if (m.Safe == On || m.Safe == Off && leaf.Kind == drift.Added) && m.Means != Itself && m.Means != Restriction {
			return []Reading{{m.Means, m.direction(whole)}}
		}
	}
	return nil
}

// resolve gives a switch, a scope or an exclusion the meaning of the resource that it is in.
func (t *Type) resolve(r Reading) Reading {
	switch {
	case r.Meaning == Scope && t.Has(Excludes):
		return Reading{t.Guards, r.Direction}
	case r.Meaning == Scope && t.Class == Guard: // a guard that covers more is safer
		return Reading{t.Guards, r.Direction.Reversed()}
	case t.Has(Excludes) && (r.Meaning == Itself || r.Meaning == Exclusion):
		return Reading{r.Meaning, Unclear}
	case (r.Meaning == Itself || r.Meaning == Exclusion) && t.Class == Guard:
		return Reading{t.Guards, r.Direction}
	case r.Meaning == Exclusion:
		return t.resolve(Reading{Restriction, r.Direction})
	case r == Reading{Restriction, Stronger} && t.Class != Guard && t.Class != Access && t.Class != Configures: // it may cut something off
		return Reading{Restriction, Unclear}
	case r.Meaning == Itself && t.Class == Access && r.Direction == Stronger: // to start an identity or a grant is not safer
		return Reading{Running, Unclear}
	case r.Meaning == Itself:
		return Reading{Running, r.Direction}
	}
	return r
}

// StartsOff returns what a new guard or setting leaves off, or at its weakest. Such a resource often sets a switch that exists already.
func (t *Type) StartsOff(leaf diff.Leaf) (Meaning, bool) {
	isSetting := t.Class == Guard || t.Class == Configures || t.Has(SetsSwitch)
	if !isSetting && t.byKey[leaf.Path.Name()] == nil {
		return "", false
	}
	at := attributeOf(leaf)
	name := leaf.Path.Name()
	isSwitch := wordsOf(name).isBare() && name != "type" && name != "required" || strings.HasSuffix(name, "_status")
	isWhole := at.named && len(leaf.Path) == 1 || at.free || isSwitch && len(at.names) <= 2
	matches := t.matchesAt(at)
	if !isWhole || leaf.Kind != drift.Added || len(matches) == 0 {
		return "", false
	}
	m := matches[0]
	isOff := m.Safe == On && IsOn(leaf.After) == m.turned || len(m.Order) > 0 && rungOf(m.Order, leaf.After) == len(m.Order)-1 ||
		m.Unsafe.matches(strings.ToLower(diff.Text(leaf.After)))
	meaning := t.resolve(Reading{m.Means, Weaker}).Meaning
	return meaning, isOff && (len(leaf.Path) == 1 || at.free || meaning == t.Guards)
}

// StartsWith returns what it means that a new resource has this value, or "".
func (t *Type) StartsWith(leaf diff.Leaf) Meaning {
	name := leaf.Path.Name()
	isHere := func(attribute string) bool {
		if name == "" || !strings.HasSuffix(attribute, name) { // which spares most attributes the rest
			return false
		}
		at := attributeOf(leaf)
		path := "." + strings.Join(at.names, ".")
		return !at.free && (path == attribute || strings.HasSuffix(path, "."+attribute))
	}
	for _, start := range t.starts {
		if leaf.Kind == drift.Added && slices.ContainsFunc(start.Attribute, isHere) &&
			start.Is.matches(strings.ToLower(diff.Text(leaf.After))) && !start.isExcused(leaf) {
			return start.Means
		}
	}
	if leaf.Kind == drift.Added && gainsPrivateMailbox(leaf) {
		return Unknown
	}
	return ""
}

func (s *Start) isExcused(leaf diff.Leaf) (isExcused bool) {
	if s.Unless == "" {
		return false
	}
	resource, _ := leaf.Enclosing(func(block diff.Block) bool { return len(block.Path) == 0 })
	diff.Walk(resource.Sides[diff.WillBe], func(path diff.Path, scalar any) {
		isExcused = isExcused || path.Has(s.Unless) && IsOn(scalar)
	})
	return isExcused
}

// StartsLoose reports whether a new resource turns on a switch whose words say that it is dangerous. A provider that has
// entries is left to its starts, since some of its defaults are such switches.
func (t *Type) StartsLoose(leaf diff.Leaf) bool {
	if leaf.After != true || t.hasEntries {
		return false
	}
	return slices.ContainsFunc(t.Read(leaf), func(r Reading) bool {
		return r.Direction == Weaker && slices.Contains([]Meaning{Hardening, Boundary, Review, Audit, Detection}, r.Meaning)
	})
}
