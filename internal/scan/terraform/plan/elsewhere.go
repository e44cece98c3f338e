package plan

import (
	"cmp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
)

// This file takes out of a plan the changes that come only from the folder that it was made in.

// Moved is a stack's plan without what depends on the folder, which makes it the same wherever it is planned.
type Moved struct {
	// Plan is the one to show.
	Plan   *Plan
	trials Trials
	// first, elsewhere and again have the trials' changes, at the addresses that Plan has them.
	first, elsewhere, again map[string]change
	// keys has the instances whose addresses depend on the folder, by their declarations.
	keys map[string][]movingKey
	// renamed has the address that Plan gives each of those, by that in the first trial.
	renamed map[string]string
	// aside has the attributes that were set aside, by address. With none, it is a key or a replacement.
	aside map[string][]string
	// hidden has the addresses at which real drift could not be told from the folder.
	hidden []string
	// inputs has the variables and data sources that depend on the folder.
	inputs map[string]raw
	// Alongside names what an apply's own plan changes beyond the items.
	Alongside []string
	// scanned is the Plan of the scan that an apply's own is recognized by. That one is whole, whatever the apply leaves out.
	scanned *Plan
	// actual has the changes of an apply's own plan that Plan shows otherwise.
	actual []resourceChange
}

// SetsAside reports whether a value that the plan would change was taken for unchanged.
func (m *Moved) SetsAside() bool { return len(m.aside)+len(m.hidden) > 0 }

// HidesDrift reports whether real drift could not be told from the folder somewhere.
func (m *Moved) HidesDrift() bool { return len(m.hidden) > 0 }

func (m *Moved) hides(address string) bool {
	return m != nil && slices.Contains(m.hidden, declared(address))
}

// input returns the value of a variable or a data source without what depends on the folder.
func (m *Moved) input(address string, read raw) raw {
	if m == nil || m.inputs[address] == nil {
		return read
	}
	return m.inputs[address]
}

// SetAsideMoved takes out of the first plan the changes that depend on the folder, and those that only follow from them.
func (t Trials) SetAsideMoved(tree *code.Tree) *Moved {
	moved := &Moved{
		Plan: t.First.editable(), trials: t, elsewhere: t.Elsewhere.changes(), again: t.Again.changes(),
		keys: map[string][]movingKey{}, renamed: map[string]string{}, aside: map[string][]string{}, inputs: map[string]raw{},
	}
	m := &mover{Moved: moved, spared: map[string]bool{}}
	m.pairInstances()
	m.reader = newReader(m.Plan, Source{Whole: tree}, nil)
	m.first = m.Plan.changes()
	m.settleInputs()
	entries := m.Plan.entries()
	for _, c := range entries {
		if !isNoOp(c) && m.elsewhere[c.Address].After != nil {
			m.setAsideValues(c)
		}
	}
	for hasMore := len(m.aside) > 0; hasMore; { // a follower may have followers
		hasMore = false
		for _, c := range entries {
			hasMore = !isNoOp(c) && m.setAsideFollower(c) || hasMore
		}
	}
	m.Plan.keepOutputs(entries)
	return moved
}

type mover struct {
	*Moved
	*reader
	// spared has the addresses whose change, or at least whose replacement, came only from the folder.
	spared map[string]bool
}

func isNoOp(c *resourceChange) bool { return slices.Equal(c.Change.Actions, []string{"no-op"}) }

func (m *mover) spare(c *resourceChange) {
	m.spared[c.Address] = true
	c.Reason = ""
	c.Change = change{
		Actions: []string{"no-op"}, Before: c.Change.Before, After: c.Change.Before,
		BeforeSensitive: c.Change.BeforeSensitive, AfterSensitive: c.Change.BeforeSensitive, Importing: c.Change.Importing,
	}
}

// pairInstances joins each new instance whose key depends on the folder with the one whose place it seems to take.
func (m *mover) pairInstances() {
	first := m.Plan.changes()
	moving, others, leaving := map[string][]string{}, map[string][]string{}, map[string][]string{}
	for address, c := range first {
		switch _, isSteady := m.elsewhere[address]; {
		case !isSteady && m.again[address].Actions != nil:
			moving[declared(address)] = append(moving[declared(address)], address)
		case value(c.After) == nil:
			leaving[declared(address)] = append(leaving[declared(address)], address)
		}
	}
	for address := range m.elsewhere {
		if first[address].Actions == nil {
			others[declared(address)] = append(others[declared(address)], address)
		}
	}
	for _, c := range m.Plan.Drift {
		if first[c.Address].Actions == nil && value(c.Change.After) == nil { // it was deleted outside
			leaving[declared(c.Address)] = append(leaving[declared(c.Address)], c.Address)
		}
	}
	dropped := map[string]bool{}
	for declaration, addresses := range moving {
		keys, isPossible := m.trials.pairKeys(addresses, others[declaration])
		unclaimed := leaving[declaration]
		if !isPossible {
			m.hidden = append(m.hidden, declaration)
			for _, address := range slices.Concat(addresses, unclaimed) {
				dropped[address] = true
			}
		}
		m.keys[declaration] = keys
		for _, key := range keys {
			s := settler{Trials: m.trials}
			address := s.claim(key.template, &unclaimed)
			if s.isUnsure {
				m.hidden = append(m.hidden, declaration)
			}
			m.renamed[key.planned], dropped[address] = address, true
			m.elsewhere[address], m.again[address] = m.elsewhere[key.elsewhere], m.again[key.planned]
		}
	}
	m.Plan.Changes = slices.DeleteFunc(m.Plan.Changes, func(c resourceChange) bool { return dropped[c.Address] && c.Deposed == "" })
	for _, c := range m.Plan.entries() {
		c.Address = cmp.Or(m.renamed[c.Address], c.Address)
		if old := first[c.Address]; dropped[c.Address] && value(old.Before) != nil {
			c.Change.Actions, c.Change.Before, c.Change.BeforeSensitive = []string{"delete", "create"}, old.Before, old.BeforeSensitive
			m.aside[c.Address] = nil
		}
	}
}

// isRekeyed reports whether the instance's key depends on the folder.
func (m *Moved) isRekeyed(address string) bool {
	return slices.ContainsFunc(m.keys[declared(address)], func(key movingKey) bool { return m.renamed[key.planned] == address })
}

func (m *mover) settleInputs() {
	elsewhere, again := m.trials.Elsewhere.inputs(), m.trials.Again.inputs()
	for address, planned := range m.trials.First.inputs() {
		if elsewhere[address] == nil || slices.Equal(planned, elsewhere[address]) {
			continue
		}
		s := settler{Trials: m.trials}
		settled := s.settle(nil, views{nil, nil, value(planned), value(elsewhere[address]), value(again[address])})
		m.Moved.inputs[address] = encoded(settled)
		if len(s.opaque) > 0 && !m.source.Whole.IsOnlyPath(address) { // a blank would vouch for whatever else is in it
			m.Moved.inputs[address] = planned
		}
	}
}

func (m *mover) setAsideValues(c *resourceChange) {
	stored := c.Change.Before
	if recorded := m.drift[c.Address]; recorded != nil {
		stored = recorded.Change.Before
	}
	s := settler{Trials: m.trials}
	if elsewhere := m.elsewhere[c.Address].After; !slices.Equal(c.Change.After, elsewhere) {
		v := views{value(stored), value(c.Change.Before), value(c.Change.After), value(elsewhere), value(m.again[c.Address].After)}
		c.Change.After = encoded(s.settle(nil, v))
	}
	for _, key := range m.keys[declared(c.Address)] {
		if key.isOpaque && m.renamed[key.planned] == c.Address {
			s.opaque = append(s.opaque, opaquePart{path: diff.Path{diff.Key("for_each")}})
		}
	}
	if s.isUnsure || slices.ContainsFunc(s.opaque, func(part opaquePart) bool { return m.mixes(c, part) }) {
		m.hidden = append(m.hidden, c.Address)
	}
	if _, isPaired := m.aside[c.Address]; isPaired || len(s.aside) > 0 {
		m.reconsider(c, s.aside)
	}
}

// mixes reports whether more than the folder, and the changes that come from it, may go into the part.
func (m *mover) mixes(c *resourceChange, part opaquePart) bool {
	modules, local := split(declared(c.Address))
	return m.source.Whole.MixesPath(modules, local, part.path.Names(), part.isWhole, func(source code.Source) bool {
		return m.Moved.inputs[source.Address] != nil && strings.HasPrefix(source.Address, "var.") || m.areSpared([]string{addressOf(source)})
	})
}

// reconsider notes the attributes that are back at their present values, and works out the action for what is left.
func (m *mover) reconsider(c *resourceChange, attributes []string) {
	m.aside[c.Address] = append(m.aside[c.Address], attributes...)
	action, _ := actionOf(c)
	followsFromValues := c.Reason == "" || c.Reason == "replace_because_cannot_update"
	if action != drift.Update && action != drift.Replace || !followsFromValues {
		return
	}
	address := declared(c.Address)
	res := resource{action: action, expression: m.configured[address].expression, declaration: m.source.Whole.Find(split(address))}
	before, after, unknown := value(c.Change.Before), value(c.Change.After), mask(c.Change.AfterUnknown)
	forcing := replacePaths(c)
	left, _ := value(c.Change.Before).(map[string]any)
	leftUnknown := map[string]any{}
	isRekeyed := m.isRekeyed(c.Address)
	isReplaced := isRekeyed // no plan says whether its change could be made in place
	for _, leaf := range diff.Compare(diff.Input{Before: before, After: after, Unknown: unknown, ExactText: true}) {
		leaf.ForcesReplacement = forcing.touches(leaf.Path)
		isIgnored := isRekeyed && res.declaration != nil && res.declaration.IgnoresPath(leaf.Path.Names())
		if strings.HasPrefix(address, outputPrefix) || !res.isSideEffect(leaf) && !isIgnored {
			name := leaf.Path[0].Key
			left[name], leftUnknown[name] = diff.Get(after, name), diff.Get(unknown, name)
			isReplaced = isReplaced || leaf.ForcesReplacement
		}
	}
	switch {
	case len(leftUnknown) == 0:
		m.spare(c)
	case action == drift.Replace && !isReplaced:
		m.spared[c.Address] = true
		c.Reason = ""
		c.Change.Actions, c.Change.ReplacePaths = []string{"update"}, nil
		c.Change.After, c.Change.AfterUnknown = encoded(left), encoded(leftUnknown)
	}
}
