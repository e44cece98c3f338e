package plan

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
)

// This file sets aside what changes only because something does that depends on the folder.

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
			m.checkFollower(c, name, marks)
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

// checkFollower notes a value that is taken for unchanged, unless it plainly repeats what it follows.
func (m *mover) checkFollower(c *resourceChange, attribute string, unknown any) {
	var followed []string
	for _, source := range m.sourcesOf(c, attribute) {
		for _, instance := range m.instancesOf(source) {
			followed = append(followed, diff.Scalars(partOf(value(instance), source))...)
		}
	}
	before := value(c.Change.Before)
	diff.Walk(map[string]any{attribute: unknown}, func(path diff.Path, mark any) {
		present := before
		for _, step := range path {
			present = diff.Child(present, step)
		}
		if mark == true && (present == nil || len(drift.Without(diff.Scalars(present), followed)) > 0 || m.mixes(c, opaquePart{path, true})) {
			m.hidden = append(m.hidden, c.Address)
		}
	})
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

func addressOf(source code.Source) string {
	if source.Module == "" {
		return source.Address
	}
	return "module." + strings.ReplaceAll(source.Module, ".", ".module.") + "." + source.Address
}

func (m *mover) sourcesOf(c *resourceChange, attribute string) []code.Source {
	modules, local := split(declared(c.Address))
	return m.source.Whole.Sources(modules, local, func(name string) bool { return name == attribute }, m.isRead)
}

// upstreamOf lists the declarations that an attribute's value is made from.
func (m *mover) upstreamOf(c *resourceChange, attribute string) []string {
	var upstream []string
	for _, source := range m.sourcesOf(c, attribute) {
		upstream = append(upstream, addressOf(source))
		if strings.HasPrefix(source.Address, "data.") && !m.isRead(source) { // `depends_on` may be what holds it back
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
