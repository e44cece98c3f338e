package plan

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/text/prose"
)

// This file takes out of a plan the changes that come only from the folder that it was made in.

// Moved has the attributes that were set aside, by address. With none, it is the whole resource or output.
type Moved map[string][]string

// PlansTheSame reports whether the other plan leaves each resource and output as this one does.
func (p *Plan) PlansTheSame(other *Plan) bool {
	return maps.EqualFunc(p.plannedValues(), other.plannedValues(), slices.Equal)
}

const outputPrefix = "output."

// entries lists the managed resources, and the outputs as resources whose one attribute is "value".
func (p *Plan) entries() []*resourceChange {
	var entries []*resourceChange
	for at := range p.Changes {
		if c := &p.Changes[at]; c.managed() && c.Deposed == "" {
			entries = append(entries, c)
		}
	}
	named := func(text raw) raw { return encoded(map[string]any{"value": value(text)}) }
	for name, c := range p.Outputs {
		c.Before, c.After, c.AfterUnknown = named(c.Before), named(c.After), named(c.AfterUnknown)
		entries = append(entries, &resourceChange{Address: outputPrefix + name, Change: c})
	}
	return entries
}

func (p *Plan) plannedValues() map[string]raw {
	values := map[string]raw{}
	for _, c := range p.entries() {
		values[c.Address] = c.Change.After
	}
	return values
}

func encoded(parsed any) raw {
	text, _ := json.Marshal(parsed) // it came from JSON
	return text
}

// SetAsideMoved takes out the changes that depend on the folder, and those that only follow from them.
func (p *Plan) SetAsideMoved(trials Trials, tree *code.Tree) Moved {
	m := &mover{reader: newReader(p, Source{Whole: tree}, nil), moved: Moved{}, spared: map[string]bool{}, entries: p.entries()}
	elsewhere := trials.Elsewhere.plannedValues()
	again := trials.Again.plannedValues()
	m.setAsideKeys(func(address string) bool { return elsewhere[address] == nil && again[address] != nil })
	for _, c := range m.entries {
		if !isNoOp(c) && elsewhere[c.Address] != nil && !slices.Equal(c.Change.After, elsewhere[c.Address]) {
			v := views{value(c.Change.Before), value(c.Change.After), value(elsewhere[c.Address]), value(again[c.Address])}
			m.setAsideValues(c, trials, v)
		}
	}
	for hasMore := len(m.moved) > 0; hasMore; { // a follower may have followers
		hasMore = false
		for _, c := range m.entries {
			hasMore = !isNoOp(c) && m.setAsideFollower(c) || hasMore
		}
	}
	for _, c := range m.entries {
		if name, isOutput := strings.CutPrefix(c.Address, outputPrefix); isOutput {
			output := p.Outputs[name]
			output.Actions = c.Change.Actions
			output.After = encoded(diff.Get(value(c.Change.After), "value"))
			output.AfterUnknown = encoded(diff.Get(value(c.Change.AfterUnknown), "value"))
			p.Outputs[name] = output
		}
	}
	return m.moved
}

type mover struct {
	*reader
	entries []*resourceChange
	moved   Moved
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

// setAsideKeys deals with instances whose keys depend on the folder. Each seems to take the place of one that is deleted.
func (m *mover) setAsideKeys(dependsOnFolder func(address string) bool) {
	for address, instances := range m.changing {
		var created, deleted []*resourceChange
		for _, c := range instances {
			switch action, _ := actionOf(c); {
			case action == drift.Create && dependsOnFolder(c.Address):
				created = append(created, c)
			case action == drift.Delete && c.Deposed == "":
				deleted = append(deleted, c)
			}
		}
		if len(deleted) > len(created) { // some really go
			deleted = nil
		}
		for _, c := range slices.Concat(created, deleted) {
			m.spare(c)
			m.moved[address] = nil
		}
	}
}

func (m *mover) setAsideValues(c *resourceChange, trials Trials, v views) {
	planned, _ := v.planned.(map[string]any)
	var attributes []string
	for name := range planned {
		var isAside bool
		planned[name], isAside = trials.settle(v.at(name))
		if isAside {
			attributes = append(attributes, name)
		}
	}
	c.Change.After = encoded(v.planned)
	if len(attributes) > 0 {
		m.reconsider(c, attributes)
	}
}

// setAsideFollower takes out what is unknown, or replaced, only because of a change that was set aside.
func (m *mover) setAsideFollower(c *resourceChange) bool {
	action, _ := actionOf(c)
	before, _ := value(c.Change.Before).(map[string]any)
	after, _ := value(c.Change.After).(map[string]any)
	if action != drift.Update && action != drift.Replace || after == nil {
		return false
	}
	unknown, _ := value(c.Change.AfterUnknown).(map[string]any)
	var attributes []string
	for name, marks := range unknown {
		if diff.Marked(marks) && m.areSpared(m.upstreamOf(c, name)) {
			after[name] = withKnown(before[name], after[name], marks)
			delete(unknown, name)
			attributes = append(attributes, name)
		}
	}
	if c.Reason == "replace_by_triggers" && m.areSpared(m.recordedDependencies(c)) {
		c.Reason = ""
	} else if len(attributes) == 0 {
		return false
	}
	c.Change.After, c.Change.AfterUnknown = encoded(after), encoded(unknown)
	m.reconsider(c, attributes)
	return true
}

// withKnown puts the present values where the planned ones are unknown.
func withKnown(before, after, unknown any) any {
	switch marks := unknown.(type) {
	case bool:
		if marks {
			return before
		}
	case map[string]any:
		members, _ := after.(map[string]any)
		for key, inner := range marks {
			if members != nil && diff.Marked(inner) {
				members[key] = withKnown(diff.Get(before, key), members[key], inner)
			}
		}
	case []any:
		elements, _ := after.([]any)
		for at := range min(len(marks), len(elements)) {
			elements[at] = withKnown(diff.Child(before, diff.Index(at)), elements[at], marks[at])
		}
	}
	return after
}

// upstreamOf lists the declarations that an attribute's value is made from.
func (m *mover) upstreamOf(c *resourceChange, attribute string) []string {
	addressOf := func(source code.Source) string {
		if source.Module == "" {
			return source.Address
		}
		return "module." + strings.ReplaceAll(source.Module, ".", ".module.") + "." + source.Address
	}
	modules, local := split(declared(c.Address))
	isRead := func(source code.Source) bool { return len(m.instancesOf(source)) > 0 }
	var upstream []string
	for _, source := range m.source.Whole.Sources(modules, local, func(name string) bool { return name == attribute }, isRead) {
		upstream = append(upstream, addressOf(source))
		if strings.HasPrefix(source.Address, "data.") && !isRead(source) { // `depends_on` may be what holds it back
			upstream = append(upstream, m.recordedDependencies(c)...)
		}
	}
	return upstream
}

func (m *mover) recordedDependencies(c *resourceChange) []string {
	if m.state[c.Address] == nil {
		return nil
	}
	return m.state[c.Address].DependsOn
}

// areSpared reports whether some of the declarations had changes, and all of those came from the folder.
func (m *mover) areSpared(addresses []string) bool {
	var changes []*resourceChange
	for _, address := range addresses {
		changes = append(changes, m.changing[address]...)
	}
	return len(changes) > 0 && !slices.ContainsFunc(changes, func(c *resourceChange) bool { return !m.spared[c.Address] })
}

// reconsider notes the attributes that are back at their present values, and works out the action for what is left.
func (m *mover) reconsider(c *resourceChange, attributes []string) {
	m.moved[c.Address] = append(m.moved[c.Address], attributes...)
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
	isReplaced := false
	for _, leaf := range diff.Compare(diff.Input{Before: before, After: after, Unknown: unknown, ExactText: true}) {
		leaf.ForcesReplacement = forcing.touches(leaf.Path)
		if strings.HasPrefix(address, outputPrefix) || !res.isSideEffect(leaf) {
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

// addMoved lists what was set aside as not checked.
func (r *reader) addMoved(moved Moved) {
	byWhy := map[prose.Text][]string{}
	for address, attributes := range moved {
		what := prose.Text("It")
		if len(attributes) > 0 && !strings.HasPrefix(address, outputPrefix) {
			what = "A value in " + prose.QuoteList(drift.SortedSet(attributes), 5)
		}
		why := what + " follows from the path of a folder, which differs by where it is planned. Make it independent of that."
		byWhy[why] = append(byWhy[why], address)
	}
	for _, why := range slices.Sorted(maps.Keys(byWhy)) {
		r.addGaps(byWhy[why], why)
	}
}
