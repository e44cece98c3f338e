package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/scan/terraform/code"
)

// This file finds what decides a change and is in none of its values: what goes into an attribute that is
// known only after the apply or is write-only, and into a provisioner, an action or a provider.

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
	if r.source.Whole == nil || !s.Is(drift.Create, drift.Update, drift.Replace, drift.Delete) {
		return
	}
	r.addDestination(s, res)
	if s.Is(drift.Replace, drift.Delete) && r.runsWhenDestroyed(address) {
		s.Unseen = append(s.Unseen, diff.Plain(res.before)) // its commands can read any of that
		s.Unseen = append(s.Unseen, r.destroyInputs(address)...)
	}
	if s.Is(drift.Delete) {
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

// A destination has the values that go into the providers' settings: those that name a place, and the rest.
type destination struct{ places, others []string }

// addDestination has a decision end when the same change would be made somewhere else.
func (r *reader) addDestination(s *hazard.Subject, res *resource) {
	if res.Type == "terraform_data" { // it exists only in the state
		return
	}
	if r.destination == nil {
		places, others := r.source.Whole.ProviderSources(r.isRead)
		isPlain := func(text string) bool { // or else its hash needs a key
			whole, shows := r.out.Whole(strings.TrimSpace(text))
			return shows && whole == strings.TrimSpace(text) && !strings.Contains(text, "@")
		}
		all := r.valuesOf(places)
		r.destination = &destination{pie.Filter(all, isPlain), append(pie.FilterNot(all, isPlain), r.valuesOf(others)...)}
	}
	s.Covers = append(s.Covers, r.destination.places...)
	s.Unseen = append(s.Unseen, r.destination.others...)
}

func (r *reader) runsWhenDestroyed(address string) bool {
	declaration := r.source.Whole.Find(split(address))
	if declaration != nil {
		return len(declaration.DestroyProvisioners) > 0
	}
	if r.removalsRun == nil {
		r.removalsRun = new(r.source.Whole.DestroyCommands())
	}
	return *r.removalsRun
}

// destroyInputs are those of a resource's provisioners, which a `removed` block in its module or one above may have.
func (r *reader) destroyInputs(address string) []string {
	parts := []string{"provisioner", "connection"}
	inputs := slices.Clone(r.inputsOf(address, parts))
	modules, _ := split(address)
	for depth := range len(modules) + 1 {
		removed := addressOf(code.Source{Module: strings.Join(modules[:depth], "."), Address: "removed"})
		inputs = append(inputs, r.inputsOf(removed, parts)...)
	}
	return inputs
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
		address := declared(c.Address)
		isDestroyed := c.managed() && slices.Contains(c.Change.Actions, "delete") && r.runsWhenDestroyed(address)
		if isDestroyed && slices.Contains(r.destroyInputs(address), code.UnnamedFile) {
			files = append(files, code.UnnamedFile+" for "+address)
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
	r.inputs[key] = r.valuesOf(r.source.Whole.Sources(modules, local, wanted, r.isRead))
	return r.inputs[key]
}

func (r *reader) isRead(source code.Source) bool { return len(r.instancesOf(source)) > 0 }

// valuesOf returns what the plan has read of the sources.
func (r *reader) valuesOf(sources []code.Source) []string {
	var inputs []string
	for _, source := range sources {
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
	return drift.SortedSet(inputs)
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
