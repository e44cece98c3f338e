package plan

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/scan/terraform/code"
)

// This file finds what decides a change and is in none of its values: what goes into an attribute that is
// known only after the apply or is write-only, and into a provisioner or an action.

// addUnseen tells the subject of a planned change about those.
func (r *reader) addUnseen(s *hazard.Subject, res *resource) {
	address := declared(res.Address)
	if redact.IsMasked(s.Item.Address) {
		s.Unseen = append(s.Unseen, res.Address)
	}
	if s.Is(drift.Delete, drift.Replace, drift.Forget) {
		s.Identity = diff.Text(diff.Get(res.before, "id")) + res.Deposed
	}
	if res.Change.Importing != nil {
		s.Identity += diff.Text(diff.Get(res.after, "id"))
	}
	if r.source.Whole == nil || !s.Is(drift.Create, drift.Update, drift.Replace) {
		return
	}
	modules, local := split(address)
	s.FromClock = func(leaf diff.Leaf) bool {
		return r.hasClock() && r.source.Whole.ReadsClock(modules, local, leaf.Path.Names())
	}

	open := workedOutLate(res.unknown, s.Is(drift.Update))
	for _, leaf := range res.leaves {
		if len(leaf.Path) > 0 && (strings.Contains(diff.Text(leaf.After), timeOfPlan) || s.FromClock(leaf)) {
			open = append(open, leaf.Path[0].Key)
		}
	}
	s.Unseen = append(s.Unseen, r.inputsOf(address, open)...)
	for _, action := range r.invokes[res.Address] {
		s.Unseen = append(s.Unseen, r.inputsOf(action, []string{"config"})...)
	}
}

// workedOutLate names the attributes and blocks of a resource that get their values only during the apply.
func workedOutLate(unknown any, isUpdate bool) []string {
	var names []string
	attributes, _ := unknown.(map[string]any)
	for name, marks := range attributes {
		if diff.Marked(marks) {
			names = append(names, name)
		}
	}
	if !isUpdate {
		names = append(names, "provisioner", "connection")
	}
	return names
}

// UnnamedFiles describes those that go into such a value, and whose paths cannot be worked out. No review covers what is in them.
func (p *Plan) UnnamedFiles(tree *code.Tree) []string {
	r := newReader(p, Source{Whole: tree}, nil)
	var files []string
	note := func(address string, names []string) {
		if slices.Contains(r.inputsOf(address, names), code.UnnamedFile) {
			files = append(files, code.UnnamedFile+" for "+address)
		}
	}
	for _, c := range p.Changes {
		isUpdate := slices.Contains(c.Change.Actions, "update")
		if c.managed() && (isUpdate || slices.Contains(c.Change.Actions, "create")) {
			note(declared(c.Address), workedOutLate(mask(c.Change.AfterUnknown), isUpdate))
		}
		for _, action := range r.invokes[c.Address] {
			note(action, []string{"config"})
		}
	}
	return drift.SortedSet(files)
}

// hasClock spares most stacks the search for it.
func (r *reader) hasClock() bool {
	if r.clock == nil {
		r.clock = new(r.source.Whole.MayReadClock())
	}
	return *r.clock
}

// inputsOf returns the values that go into those attributes and blocks of a declaration, and into its write-only ones.
func (r *reader) inputsOf(address string, names []string) []string {
	slices.Sort(names)
	key := address + " " + strings.Join(names, " ")
	if inputs, known := r.inputs[key]; known {
		return inputs
	}
	modules, local := split(address)
	wanted := func(name string) bool { return slices.Contains(names, name) || code.IsWriteOnly(name) }
	isKnown := func(source code.Source) bool { return len(r.instancesOf(source)) > 0 }
	var inputs []string
	for _, source := range r.source.Whole.Sources(modules, local, wanted, isKnown) {
		if source.Text != "" {
			inputs = append(inputs, source.Text)
			continue
		}
		for _, instance := range r.instancesOf(source) {
			text := diff.Plain(partOf(value(instance), source))
			if source.FromClock || r.holdsRecentMinute(text) {
				text = varying.ReplaceAllString(text, "")
			}
			if text != "" {
				inputs = append(inputs, source.Module+" "+source.Address+" "+text)
			}
		}
	}
	slices.Sort(inputs)
	r.inputs[key] = slices.Compact(inputs)
	return r.inputs[key]
}

// varying is what a time, a UUID or a hash of either puts into a text.
var varying = regexp.MustCompile(`[0-9a-f-]{32,}|\d`)

// instancesOf returns what the plan has read of a source. An ephemeral variable is meant to differ, and has nothing.
func (r *reader) instancesOf(source code.Source) []raw {
	if name, isVariable := strings.CutPrefix(source.Address, "var."); isVariable {
		if r.plan.rootModule().Variables[name].Ephemeral {
			return nil
		}
		return []raw{r.source.Moved.input(source.Address, r.plan.Variables[name].Value)}
	}
	if r.instances == nil {
		r.instances = map[string][]raw{}
		for address, resource := range r.state {
			modules, local := split(declared(address))
			key := strings.Join(modules, ".") + " " + local
			r.instances[key] = append(r.instances[key], r.source.Moved.input(address, resource.Values))
		}
	}
	return r.instances[source.Module+" "+source.Address]
}

// partOf narrows a value to what is read of it. Much of the rest differs by who plans, as a caller's own ARN does.
func partOf(whole any, source code.Source) any {
	for _, name := range source.Names {
		if members, isMap := whole.(map[string]any); isMap {
			if member, found := members[name]; found {
				whole = member
			}
		}
	}
	members, _ := whole.(map[string]any)
	picked := map[string]any{}
	for _, name := range source.Picks {
		if member, found := members[name]; found {
			picked[name] = member
		}
	}
	if len(picked) == 0 || len(source.Names) > 0 || strings.HasPrefix(source.Address, "var.") {
		return whole
	}
	return picked
}
