package apply

import (
	"slices"
	"strconv"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/text/prose"
)

// This file knows a state that has forked by what it lacks. Its serial shows nothing, since both sides count on.

// mostMade bounds the marker. A fork lacks all that was made since, so the latest are enough.
const mostMade = 64

// markOf stands for an address in a marker. It is made of what a report shows, and so of no secret.
func markOf(address string) string { return drift.Hash("made", address) }

// lastMaker returns the latest apply of this state. Another lineage in its place counts, since two first applies each start one.
func lastMaker(start Start, memories []Memory) (Memory, bool) {
	return latest(start, pie.Filter(memories, func(m Memory) bool {
		return m.Left.Serial > 0 && (m.IsAbout(start) || m.isAt(start.Place))
	}))
}

// whyForked refuses to create what an apply has made, unless the state knows of that and it was deleted outside.
// Nor may an object get a second successor.
func whyForked(start Start, last Memory) prose.Text {
	lacking := pie.Filter(start.Unknown, func(address string) bool { return slices.Contains(last.Made, markOf(address)) })
	retired := pie.Filter(pie.Keys(start.Superseded), func(address string) bool { return slices.Contains(last.Made, start.Superseded[address]) })
	shown := pie.Filter(start.Planned, func(address string) bool { return slices.Contains(retired, address) }) // a raw one may hold a secret
	var why prose.Text
	switch {
	case len(lacking) > 0:
		why = "The state lacks " + prose.Names(lacking, 5) + ", which an apply of " + last.name() + " made, "
	case len(shown) > 0:
		why = "The state still has the " + prose.Names(shown, 5) + " that an apply of " + last.name() + " made a successor for, "
	case len(retired) > 0:
		why = "The state still has an object that an apply of " + last.name() + " made a successor for, "
	default:
		return ""
	}
	return why + "so this could make that a second time. Store the state that has it, or import it. " +
		"If it is really gone, or this is another stack's state, " +
		"run `driftbot apply` with `--forget-serial " + prose.Text(strconv.Itoa(last.Left.Serial)) + "`."
}

// Unknown names what a plan creates that its state does not hold. The held addresses are raw.
func Unknown(planned []drift.Item, held []string) []string {
	return drift.Addresses(pie.Filter(planned, func(item drift.Item) bool {
		if redact.IsMasked(item.Address) { // it equals no raw one
			return item.Action == drift.Create && !item.Cause.FromOutside()
		}
		return item.Action == drift.Create && !slices.Contains(held, item.Address)
	}))
}

// StillMade returns the marks of earlier applies that the state holds, and that the plan does not take out of it.
func StillMade(start Start, memories []Memory, planned []drift.Item, held []string) []string {
	last, _ := lastMaker(start, memories)
	stays := map[string]bool{}
	for _, address := range held {
		stays[markOf(address)] = true
	}
	for _, item := range planned {
		if item.Action != drift.Update {
			delete(stays, markOf(item.Address))
			delete(stays, markOf(item.PreviousAddress))
		}
	}
	return pie.Filter(last.Made, func(mark string) bool { return stays[mark] })
}

// WithMade puts the marks of what an apply has made before the earlier ones. The made addresses are raw, and only a shown one is marked.
func WithMade(earlier []string, planned []drift.Item, made []string, hasSucceeded bool) []string {
	var marks []string
	for _, item := range planned {
		makes := item.Action == drift.Create || item.Action == drift.Replace
		if makes && (hasSucceeded || slices.Contains(made, item.Address)) {
			marks = append(marks, markOf(item.Address))
		}
	}
	return pie.Top(pie.UniqueStable(append(marks, earlier...)), mostMade)
}

// WithRetired adds the marks of objects that have got a successor. Each kind of mark keeps its share of the room.
func WithRetired(made, retired []string) []string {
	return pie.Top(slices.Concat(pie.Top(retired, mostMade/2), made), mostMade)
}
