package apply

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/scan/engine"
	"driftbot/internal/text/prose"
)

// This file says what a repository's issues remember of one state, whatever its target was called at the time.

// Start is the state that an apply would start from.
type Start struct {
	drift.StateVersion
	Target string
	// Place is a hash of where the state lies, or "" when that is not known.
	Place string
	// Planned has the addresses that the apply acts on.
	Planned []string
	// Held has the state's objects, and Creates those that the apply makes.
	Held, Creates []engine.Object
}

// A Memory is an issue, open or closed.
type Memory struct {
	Number int
	record.Record
	// IsListed means that the repository still has its target, and IsGone that it does not. With neither, that is not known.
	IsListed, IsGone bool
}

// IsAbout reports whether the applies may have been of this state.
func (m Memory) IsAbout(start Start) bool {
	if m.Key == start.Target {
		return true
	}
	if m.Left.Lineage != "" && start.Lineage != "" {
		return m.Left.Lineage == start.Lineage
	}
	// A move can change the place too, and then only the resources show whose state is missing.
	isPlanned := func(item drift.Item) bool { return slices.Contains(start.Planned, item.Address) }
	return m.isAt(start.Place) || m.IsGone && slices.ContainsFunc(m.Report.Items, isPlanned)
}

func (m Memory) isAt(place string) bool { return place != "" && m.LeftAt == place }

// WhyBehind returns why no apply may start from this state, or "". A person may name a serial that is not to count.
func WhyBehind(start Start, memories []Memory, forgotten int) prose.Text {
	last, isFound := latest(start, pie.Filter(memories, func(m Memory) bool {
		return m.IsAbout(start) && m.Left.Serial > 0 && (start.Lineage == "" || start.Lineage == m.Left.Lineage)
	}))
	why := whyOlder(last)
	if !isFound || !start.IsBehind(last.Left) {
		last, _ = lastMaker(start, memories)
		why = whyForked(start, last)
	}
	if last.Left.Serial == forgotten {
		return ""
	}
	return why
}

// latest picks the memory of the last apply.
func latest(start Start, memories []Memory) (_ Memory, isFound bool) {
	// A copy has its original's lineage. Once each has been applied in a place of its own, their serials no longer compare.
	own := pie.Filter(memories, func(m Memory) bool { return !m.IsListed || m.Key == start.Target || m.isAt(start.Place) })
	if len(own) > 0 {
		memories = own
	}
	if len(memories) == 0 {
		return Memory{}, false
	}
	// The latest counts, and not the highest, since somebody may have gone back on purpose.
	return slices.MaxFunc(memories, func(a, b Memory) int { return cmp.Or(cmp.Compare(a.LeftBy, b.LeftBy), a.Number-b.Number) }), true
}

func whyOlder(last Memory) prose.Text {
	serial := prose.Text(strconv.Itoa(last.Left.Serial))
	return "The state is missing, or older than the serial " + serial + " that the last apply of " + last.name() + " left, " +
		"so this could make everything a second time. Store the newer state. " +
		"If you have gone back on purpose, or this is another stack's state, run `driftbot apply` with `--forget-serial " + serial + "`."
}

func (m Memory) name() prose.Text {
	return "issue " + prose.Text(strconv.Itoa(m.Number)) + " (" + prose.Name(m.Key) + ")"
}

// HeldBy words what keeps another issue from being applied, for an apply of the same state.
func (m Memory) HeldBy(why prose.Text) prose.Text {
	return "This state may be that of " + m.name() + ", so see to the following there, even if that issue is closed. " + why
}
