package apply

import (
	"slices"
	"strconv"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
	"driftbot/internal/text/prose"
)

// This file knows a state that has forked by the objects that it lacks. Its serial shows nothing, since both sides count on.

// mostMade bounds the marker. A fork lacks all that was made since, so the latest are enough.
const mostMade = 32

// markOf is the same with a `count` and without one, since the tools move an object between those by themselves.
func markOf(address string) string { return drift.Hash("made", strings.ReplaceAll(address, "[0]", "")) }

// shownMark stands for an address in a marker. One that no report shows may hold a secret, and gets none.
func (s Start) shownMark(address string) string {
	if !slices.Contains(s.Planned, address) {
		return ""
	}
	return markOf(address)
}

// lastMaker returns the latest apply of this state. Another lineage in its place counts, since two first applies each start one.
func lastMaker(start Start, memories []Memory) (Memory, bool) {
	return latest(start, pie.Filter(memories, func(m Memory) bool {
		return m.Left.Serial > 0 && (m.IsAbout(start) || m.isAt(start.Place))
	}))
}

// find returns the state's object for one that was made: what is at its address, or else what has its ID.
func (s Start) find(made drift.Made) (_ engine.Object, isFound bool) {
	at := slices.IndexFunc(s.Held, func(held engine.Object) bool { return markOf(held.Address) == made.Address })
	if at < 0 {
		at = s.indexOf(made.Object)
	}
	if at < 0 {
		return engine.Object{}, false
	}
	return s.Held[at], true
}

func (s Start) indexOf(mark string) int {
	return slices.IndexFunc(s.Held, func(held engine.Object) bool { return mark != "" && held.Mark == mark })
}

// couldRepeat lists what the plan creates that may be the made object over again: what is at its address, or where a move may lead.
func (s Start) couldRepeat(made drift.Made) []engine.Object {
	_, isHeld := s.find(made)
	isMissed := !isHeld || s.indexOf(made.Replaced) >= 0
	return pie.Filter(s.Creates, func(created engine.Object) bool {
		if slices.ContainsFunc(s.Held, func(held engine.Object) bool { return held.Address == created.Address }) {
			return made.Replaced != "" && created.Replaces == made.Replaced
		}
		return markOf(created.Address) == made.Address || isMissed && (created.MayBeMoved || made.Address == "" && created.Type == made.Type)
	})
}

// whyForked refuses to create an object that an apply may have made, while the state has missed that.
func whyForked(start Start, last Memory) prose.Text {
	for _, made := range last.Made {
		repeats := pie.Map(start.couldRepeat(made), func(created engine.Object) string { return created.Address })
		if len(repeats) == 0 {
			continue
		}
		why := "The state lacks a " + prose.Name(made.Type) + " that an apply of " + last.name() + " made, "
		if start.indexOf(made.Replaced) >= 0 {
			why = "The state still has a " + prose.Name(made.Type) + " that an apply of " + last.name() + " made a successor for, "
		}
		why += "so this could make that a second time"
		if shown := pie.Intersect(start.Planned, repeats); len(shown) > 0 {
			why += ", as " + prose.Names(drift.SortedSet(shown), 5)
		}
		return why + ". Store the state that has it, or import it. If it is really gone, or this is another stack's state, " +
			"run `driftbot apply` with `--forget-serial " + prose.Text(strconv.Itoa(last.Left.Serial)) + "`."
	}
	return ""
}

// StillMade returns what earlier applies have made that the state holds, and that the plan does not take out of it.
func StillMade(start Start, memories []Memory, planned []drift.Item) []drift.Made {
	last, _ := lastMaker(start, memories)
	leaving := drift.Addresses(pie.Filter(planned, func(item drift.Item) bool { return item.Action != drift.Update && item.Action != drift.Move }))
	var still []drift.Made
	for _, made := range last.Made {
		held, isHeld := start.find(made)
		if !isHeld || slices.Contains(leaving, held.Address) {
			continue
		}
		if markOf(held.Address) != made.Address {
			made.Address = start.shownMark(held.Address)
		}
		made.Object = held.Mark
		still = append(still, made)
	}
	return still
}

// WithMade puts what an apply has made before the earlier objects.
func WithMade(earlier []drift.Made, start Start, objects []engine.Object) []drift.Made {
	var all []drift.Made
	for _, object := range objects {
		made := drift.Made{Type: object.Type, Address: start.shownMark(object.Address), Object: object.Mark}
		if object.Mark != "" && object.Mark != object.Replaces { // with the same ID, nothing can exist twice
			made.Replaced = object.Replaces
		}
		if made.Address != "" || made.Object != "" {
			all = append(all, made)
		}
	}
	return pie.Top(append(all, earlier...), mostMade)
}
