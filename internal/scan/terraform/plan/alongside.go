package plan

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/text/prose"
)

// This file is about applying a plan whose folder matters: what else that changes, and whether it is the reviewed plan.

// Recognize returns a plan that was made in any folder as a scan shows it.
// A change that the trials and its folder do not explain stays as it is, and so differs from what was reviewed.
// judge knows the plan's own folder. isAtHome means that the last apply ran there too, so the folder explains no change.
func (m *Moved) Recognize(own *Plan, judge Judge, isAtHome bool) *Moved {
	m = new(*m)
	m.trials.Judge = judge
	recognized := *m
	recognized.Plan = own.editable()
	recognized.scanned = m.Plan
	entries, changes := recognized.Plan.entries(), own.changes()
	shown := map[string]*resourceChange{}
	for _, c := range m.Plan.entries() {
		shown[c.Address] = c
	}
	for _, c := range entries {
		address := m.shownAddress(c, changes)
		scanned := shown[address]
		if scanned == nil {
			continue
		}
		knowsMore := !slices.Equal(c.Change.AfterUnknown, scanned.Change.AfterUnknown) // what it waits for in a copy is not replaced here
		isAffected := knowsMore || m.isRekeyed(address) || !reflect.DeepEqual(scanned.Change, m.first[address])
		invokes := slices.ContainsFunc(own.Invocations, func(i invocation) bool { return i.Trigger.Resource == c.Address })
		actsAsShown := slices.Equal(c.Change.Actions, scanned.Change.Actions)
		doesMore := !isNoOp(c) && isNoOp(scanned) || len(c.Change.Actions) > len(scanned.Change.Actions)
		if !isAffected || !m.explains(c, scanned) || invokes && !actsAsShown || isAtHome && doesMore {
			continue
		}
		if !isNoOp(c) && !strings.HasPrefix(address, outputPrefix) {
			recognized.actual = append(recognized.actual, *c)
			if doesMore {
				recognized.Alongside = append(recognized.Alongside, declared(address))
			}
		}
		*c = *scanned
	}
	recognized.Plan.keepOutputs(entries)

	recognized.inputs = maps.Clone(m.inputs)
	inputs, first, elsewhere, again := own.inputs(), m.trials.First.inputs(), m.trials.Elsewhere.inputs(), m.trials.Again.inputs()
	maps.DeleteFunc(recognized.inputs, func(address string, _ raw) bool {
		return !m.fits(inputs[address], change{After: first[address]}, elsewhere[address], again[address])
	})
	return &recognized
}

// shownAddress is the one that a scan gives a new instance, unless the plan has another change there.
func (m *Moved) shownAddress(c *resourceChange, changes map[string]change) string {
	keys := m.keys[declared(c.Address)]
	at := slices.IndexFunc(keys, func(key movingKey) bool { return key.fits(c.Address) })
	if at < 0 || m.first[c.Address].Actions != nil {
		return c.Address
	}
	address := m.renamed[keys[at].planned]
	if value(changes[address].Before) != nil {
		return c.Address
	}
	return address
}

// explains reports whether a change does what a scan shows, and nothing more than the scan announces.
func (m *Moved) explains(own, scanned *resourceChange) bool {
	first := m.first[scanned.Address]
	action, _ := actionOf(own)
	isShown := slices.Equal(own.Change.Actions, scanned.Change.Actions) && own.Reason == scanned.Reason
	isAnnounced := action == drift.Update && len(first.Actions) > 1 || slices.Equal(own.Change.Actions, first.Actions)
	switch {
	case !reflect.DeepEqual(value(own.Change.Before), value(first.Before)):
		return false
	case len(own.Change.Actions) > 1 && len(scanned.Change.Actions) > 1: // both replace it
	case !isShown && (!isAnnounced || action == drift.Replace && (!m.mayReplace(scanned) || own.Reason == "replace_because_tainted")):
		return false
	}
	return isNoOp(own) || m.fits(own.Change.After, first, m.elsewhere[scanned.Address].After, m.again[scanned.Address].After)
}

// fits reports whether a value is the first trial's, apart from the folder, the clock, and what that trial did not know.
func (m *Moved) fits(own raw, first change, elsewhere, again raw) bool {
	s := settler{Trials: m.trials}
	settled := s.settle(nil, views{value(own), value(own), value(first.After), value(elsewhere), value(again)})
	varying := indexLeaves(diff.Compare(diff.Input{Before: value(again), After: value(first.After), ExactText: true}))
	differences := diff.Compare(diff.Input{Before: value(own), After: settled, Unknown: mask(first.AfterUnknown), ExactText: true})
	return !slices.ContainsFunc(differences, func(leaf diff.Leaf) bool {
		isFilledIn := diff.IsZero(leaf.Before) && leaf.After == nil
		return leaf.Kind != drift.Computed && !isFilledIn && !varying.touches(leaf.Path)
	})
}

// mayReplace is true of what exists only in the state. No rule judges a replacement that is not an item.
// An instance under a new key is made and destroyed in no fixed order, which can leave nothing.
func (m *Moved) mayReplace(c *resourceChange) bool {
	return (c.Type == "terraform_data" || c.Type == "null_resource") && !m.isRekeyed(c.Address)
}

// following lists what applying a plan from another folder may change, may replace, and would have to replace though it must not.
func (r *reader) following(m *Moved, shown *Plan) (changed, replaced, refused []string) {
	for _, c := range shown.entries() {
		_, isAside := m.aside[c.Address]
		// What follows from the root's name has no change in a folder that is named like the last one.
		first, elsewhere := m.first[c.Address].Actions, m.elsewhere[c.Address].Actions
		changesElsewhere := slices.Equal(first, []string{"no-op"}) && (len(elsewhere) > 1 || slices.Equal(elsewhere, []string{"update"}))
		switch {
		case !isAside && !changesElsewhere || strings.HasPrefix(c.Address, outputPrefix):
		case len(first) == 1 && len(elsewhere) <= 1, len(c.Change.Actions) > 1 && !m.isRekeyed(c.Address):
			changed = append(changed, r.shown(c.Address))
		case m.mayReplace(c):
			replaced = append(replaced, r.shown(c.Address))
		default:
			refused = append(refused, r.shown(c.Address))
		}
	}
	return changed, replaced, refused
}

// announce says what applying from another folder does beyond the items, and returns the addresses for a decision to cover.
func (r *reader) announce(m *Moved) []string {
	const mostNamed = 20
	changed, replaced, refused := r.following(m, m.Plan)
	say := func(addresses []string, before, after prose.Text) {
		if len(addresses) > 0 && m.Plan.showsAnything() {
			r.out.Warn(before + prose.Names(drift.SortedSet(addresses), mostNamed) + after)
		}
	}
	say(changed, "Applying may also change what follows from the checkout's path in ", ".")
	say(replaced, "Applying may also **replace** ", ", and run any provisioners there, since that follows from the checkout's path.")
	say(refused, "Applying may also **replace** ", ". `driftbot apply` refuses that, so run it in the same folder as last time.")
	if m.Plan.WouldStore(byFolder) {
		r.out.Warn("An input holds an absolute path, which differs wherever it is planned. Make it relative, or ignore that attribute.")
	}
	if m.scanned != nil { // leaving one of them out makes no other change a different one
		changed, replaced, _ = r.following(m, m.scanned)
	}
	return append(changed, pie.Map(replaced, func(address string) string { return "replace " + address })...)
}

// addActual lets ignores and holds see what an apply really does to the resources that follow from the folder.
func (r *reader) addActual(m *Moved) {
	for at := range m.actual {
		c := &m.actual[at]
		action, _ := actionOf(c) // it is one that a scan has shown or announced
		r.out.AddAlongside(drift.Item{Address: r.shown(c.Address), Action: action}, r.compare(c, action).leaves)
	}
}

// addMoved lists what was set aside as not checked. The rest of each resource was compared, so a finding there can end.
func (r *reader) addMoved(m *Moved) {
	const mostNamed = 20
	parts := map[string]prose.Text{}
	for address, attributes := range m.aside {
		switch {
		case m.isRekeyed(address):
			parts[declared(address)] = "A key"
		case len(attributes) > 0:
			parts[r.shown(address)] = "A value in " + prose.QuoteList(drift.SortedSet(attributes), 5)
		default:
			parts[r.shown(address)] = "Its replacement"
		}
	}
	const why = " follows from the path of a folder, which differs by where it is planned. Make it independent of that."
	for _, address := range pie.Top(slices.Sorted(maps.Keys(parts)), mostNamed) {
		r.blindInside(address, parts[address]+why)
	}
	if m.HidesDrift() {
		hidden := drift.SortedSet(pie.Map(m.hidden, declared))
		r.addGaps(hidden, "A change to it cannot be told from the path of the folder that it is planned in.")
		r.out.Incomplete("The path of a folder hides whether " + strings.Join(hidden[:min(len(hidden), mostNamed)], ", ") + " has drifted. " +
			"Give it, and whatever it waits for, a relative path such as path.module in place of an absolute one, " +
			"and a literal or a variable in place of a folder's name.")
	}
}
