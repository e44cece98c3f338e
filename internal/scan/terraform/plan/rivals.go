package plan

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/attached"
	"driftbot/internal/text/lazy"
)

// This file finds two declarations of one thing that undo each other: a holder's inline list, and a resource for one of its parts.
// To a plan, what the other one did looks like an outside change.

// A fight is one resource's side of that.
type fight struct {
	// rivals are addresses.
	rivals []string
	// causes picks out the differences that come from it.
	causes []diff.Test
}

type declaring struct {
	attached.Separate
	change *resourceChange
}

func (r *reader) findFights() {
	r.fights = map[string]*fight{}
	byType := map[string][]*resourceChange{}
	for i := range r.plan.Changes {
		if c := &r.plan.Changes[i]; c.managed() && c.Deposed == "" && attached.Concerns(c.Type) {
			byType[c.Type] = append(byType[c.Type], c)
		}
	}
	for _, slot := range attached.Slots {
		holders := pie.Flat(pie.Map(slot.Holders, func(holder string) []*resourceChange { return byType[holder] }))
		holders = pie.Filter(holders, func(c *resourceChange) bool { return r.listsInline(c, slot.Attribute) })
		if len(holders) == 0 {
			continue
		}
		byHolder := map[string][]declaring{}
		for _, declarer := range slot.By {
			for _, c := range byType[declarer.Type] {
				declaration := attached.Separate{Type: c.Type, Values: value(c.Change.After)}
				for _, name := range slot.Claims(declaration) {
					byHolder[name] = append(byHolder[name], declaring{declaration, c})
				}
			}
		}
		for i := 0; i < len(holders) && len(byHolder) > 0; i++ {
			r.findFightsOver(slot, holders[i], byHolder)
		}
	}
}

// listsInline reports whether the holder's own block sets the attribute, and a plan holds it to that.
func (r *reader) listsInline(c *resourceChange, attribute string) bool {
	address := declared(c.Address)
	declaration := r.source.Whole.Find(split(address))
	isSet := r.configured[address].expression(diff.Path{diff.Key(attribute)}).set
	if declaration == nil {
		return isSet && slices.Contains(c.Change.Actions, "update") // only the code would show `ignore_changes`
	}
	return (isSet || declaration.HasDynamic(attribute)) && !declaration.IgnoresChangesTo(attribute)
}

// fromCaller is a reference to a value that may well be null.
var fromCaller = lazy.Match(`(^|\.)(var|local|each)\.|^module\.[^.]+(\.[^.]+)?$`)

// mayYieldNothing reports whether the attribute may be null, or be dynamic blocks of which there are none. A plan then leaves it alone.
func (r *reader) mayYieldNothing(c *resourceChange, attribute string) bool {
	address := declared(c.Address)
	written := r.configured[address].expression(diff.Path{diff.Key(attribute)})
	declaration := r.source.Whole.Find(split(address))
	return !written.set || declaration == nil || declaration.Source(attribute) == "null" ||
		slices.ContainsFunc(written.references, fromCaller)
}

func (r *reader) findFightsOver(slot *attached.Slot, holder *resourceChange, byHolder map[string][]declaring) {
	live, planned := value(holder.Change.Before), value(holder.Change.After)
	if live == nil || diff.Get(planned, slot.Attribute) == nil || diff.Marked(diff.Get(mask(holder.Change.AfterUnknown), slot.Attribute)) {
		return
	}
	separate := pie.Flat(pie.Map(slot.Holdings(live), func(name string) []declaring { return byHolder[name] }))
	if len(separate) == 0 {
		return
	}
	inline := diff.Compare(diff.Input{Before: diff.Get(live, slot.Attribute), After: diff.Get(planned, slot.Attribute)})
	holderChanges := slices.ContainsFunc(inline, func(leaf diff.Leaf) bool { return leaf.Kind != drift.Reformatted })
	all := pie.Map(separate, func(d declaring) attached.Separate { return d.Separate })
	if !holderChanges && r.mayYieldNothing(holder, slot.Attribute) {
		// Only a list with parts of its own, and none of theirs, shows that it is in force.
		theirs, own := slot.Dropped(planned, nil, all)
		if len(theirs) > 0 || len(own) == 0 || slices.ContainsFunc(all, slot.IsWhole) {
			return
		}
	}
	inSlot := func(leaf diff.Leaf) bool { return leaf.Path.Under(diff.Path{diff.Key(slot.Attribute)}) }
	contested, others := slot.Dropped(live, planned, all)
	telling := drift.Without(valuesIn(contested), valuesIn(others))
	dropsPart := func(leaf diff.Leaf) bool {
		return inSlot(leaf) && leaf.Kind == drift.Removed && len(drift.Without(diff.Scalars(leaf.Before), telling)) == 0
	}
	for _, part := range separate {
		action, _ := actionOf(part.change)
		switch {
		// Had they agreed, an outside change would make both differ.
		case slot.IsWhole(part.Separate) && holderChanges && action == "":
			r.addFight(holder, part.change, inSlot)
		case slot.IsWhole(part.Separate) && !holderChanges && action == drift.Update:
			r.addFight(part.change, holder, func(diff.Leaf) bool { return true })
		case !slot.Omits(planned, part.Separate):
		case action == drift.Create:
			r.addFight(part.change, holder, nil)
		case len(contested) > 0:
			r.addFight(holder, part.change, dropsPart)
		}
	}
}

// valuesIn lists the scalars in the parts, and in the documents that they hold.
func valuesIn(parts []any) []string {
	values := diff.Scalars(parts)
	for _, leaf := range diff.Compare(diff.Input{After: parts}) {
		values = append(values, diff.Scalars(leaf.After)...)
	}
	return values
}

func (r *reader) addFight(c, rival *resourceChange, causes diff.Test) {
	if r.fights[c.Address] == nil {
		r.fights[c.Address] = &fight{}
	}
	own := r.fights[c.Address]
	own.rivals = append(own.rivals, r.shown(rival.Address))
	if causes != nil {
		own.causes = append(own.causes, causes)
	}
}

// isFoughtOver reports whether a difference only undoes what a rival declares.
func (r *reader) isFoughtOver(res *resource, leaf diff.Leaf) bool {
	own := r.fights[res.Address]
	return own != nil && slices.ContainsFunc(own.causes, func(causes diff.Test) bool { return causes(leaf) })
}

func (r *reader) rivalsOf(address string) []string {
	if own := r.fights[address]; own != nil {
		return drift.SortedSet(own.rivals)
	}
	return nil
}
