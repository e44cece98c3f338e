package plan

import (
	"maps"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/kube"
	"driftbot/internal/scan/terraform/attached"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/text/prose"
)

// This file reports what differs from the code, and applying leaves as it is.

// addObserved reports what the planned differences do not undo. c has the resource as it is now.
func (r *reader) addObserved(c *resourceChange, planned []diff.Leaf) {
	recorded := r.drift[c.Address]
	if recorded == nil && !attached.Concerns(c.Type) && !canBeSwapped(c.Type) && c.Type != helmRelease && c.Type != "kubernetes_manifest" {
		return
	}
	var stored, live any
	if recorded != nil {
		stored, live = value(recorded.Change.Before), value(recorded.Change.After)
	} else {
		live = value(c.Change.Before)
		stored = live
	}
	if stored == nil {
		return
	}
	s := &rules.Resource{Subject: hazard.Subject{
		Item:     drift.Item{Address: r.shown(c.Address), Family: family(c.Address), Action: drift.Update, Cause: drift.Outside},
		Observed: true, Type: typeOf(c.Type, live, stored), Before: stored, After: live, Sensitive: sensitivity(c, recorded),
	}}
	r.locate(&s.Item, c.Address)
	switch {
	case live != nil:
		r.compareObserved(s, c, indexLeaves(planned))
		if action, _ := actionOf(c); action != drift.Update {
			s.Leaves = append(s.Leaves, r.valuesByHand(c, live)...)
		}
		if len(s.Leaves) > 0 {
			r.noteWhoChanged(s, c, diff.WillBe)
			if c.Type == helmRelease {
				s.Item.Workload = r.shownName(releaseRef(live).Name)
			}
			r.add(s)
		}
	case recorded != nil:
		s.Item.Action = drift.Delete
		r.add(s)
	}
}

// compareObserved sets the resource's sides to what it should be and what it is, and keeps the differences that matter.
func (r *reader) compareObserved(s *rules.Resource, c *resourceChange, undone leafIndex) {
	stored, _ := s.Before.(map[string]any)
	live, _ := s.After.(map[string]any)
	if stored == nil || live == nil {
		return
	}
	wanted, found := maps.Clone(stored), maps.Clone(live)
	for attribute, undeclared := range r.undeclaredParts(c, stored, live, undone) {
		wanted[attribute], found[attribute] = nil, undeclared
		s.Undeclared = append(s.Undeclared, attribute)
	}
	if !undone.touchesAny(codeAttributes...) {
		s.Swapped = r.restoreSwapped(c, wanted, live)
	}
	ownTaints := !undone.touches(diff.Path{diff.Key("object"), diff.Key("spec"), diff.Key("taints")}) && restoreTaints(wanted, found)
	s.Before, s.After = wanted, found
	for _, leaf := range withoutRepeats(diff.Compare(diff.Input{Before: wanted, After: found, Sensitive: s.Sensitive})) {
		if len(leaf.Path) == 0 || leaf.Kind == drift.Reordered {
			continue
		}
		top := leaf.Path[0].Key
		isNoise := isRefreshNoise(leaf) || isDefaultTag(leaf, wanted, found) || undone.touches(leaf.Path) || ownTaints && leaf.Path.Has("taints")
		if slices.Contains(s.Undeclared, top) || top == s.Swapped || top == "taints" && ownTaints || !isNoise && r.caresAbout(c, leaf) && !r.codeAgrees(c, leaf) {
			leaf.Cause = drift.Outside
			s.Leaves = append(s.Leaves, leaf)
		}
	}
}

// caresAbout leaves out what the code does not set. That belongs to the server, or to another resource, and changes all the time.
func (r *reader) caresAbout(c *resourceChange, leaf diff.Leaf) bool {
	top := leaf.Path[0].Key
	if c.Type == helmRelease && top == "metadata" { // its values are compared with the code's instead
		return false
	}
	configured := r.configured[declared(c.Address)]
	declaration := r.declarationOf(c.Address)
	return configured == nil || top == "object" || top == "tags" || configured.expression(leaf.Path[:1]).set || declaration != nil && declaration.HasDynamic(top)
}

// codeAgrees reports whether the code has taken over a live value that the state has yet to. The plan would otherwise undo it.
func (r *reader) codeAgrees(c *resourceChange, leaf diff.Leaf) bool {
	address := declared(c.Address)
	declaration := r.source.Whole.Find(split(address))
	top := leaf.Path[0].Key
	switch {
	case c == r.drift[c.Address], declaration == nil, c.Type == helmRelease: // the plan, or the code, says nothing of it
		return false
	case top == "object":
		keys := []string{"manifest"}
		for _, step := range leaf.Path[1:] {
			keys = append(keys, step.Key)
		}
		return leaf.After != nil && diff.Text(diff.Get(value(c.Change.After), keys...)) == diff.Text(leaf.After)
	case declaration.IgnoresPath(leaf.Path.Names()):
		return false
	}
	return r.configured[address].expression(leaf.Path).set || declaration.HasDynamic(top) || leaf.Within[diff.Was] == nil || diff.IsZero(leaf.After)
}

// undeclaredParts returns each attribute that the resource's own code leaves to other resources, with the parts that none of them declares.
func (r *reader) undeclaredParts(c *resourceChange, stored, live map[string]any, undone leafIndex) map[string]any {
	undeclared := map[string]any{}
	configured := r.configured[declared(c.Address)]
	declaration := r.declarationOf(c.Address)
	for _, slot := range attached.Slots {
		if !slices.Contains(slot.Holders, c.Type) || undone.touchesAny(slot.Attribute) {
			continue
		}
		if configured.expression(diff.Path{diff.Key(slot.Attribute)}).set || declaration != nil && declaration.IgnoresChangesTo(slot.Attribute) {
			continue
		}
		// Dynamic blocks may have made what the state knew, and the plan does not show them.
		mayBeInline := configured == nil || slot.Blocks && (declaration == nil || declaration.HasDynamic(slot.Attribute))
		var known any
		if mayBeInline && !r.attached.Serves(slot, live) {
			known = stored
		}
		undeclared[slot.Attribute] = r.attached.Undeclared(slot, live, known)
		if known != nil && configured != nil && declaration == nil && undeclared[slot.Attribute] == nil && r.attached.Undeclared(slot, live, nil) != nil {
			r.out.NotChecked(r.shown(c.Address), "Without its code, I cannot tell whether dynamic blocks declare its "+prose.Quote(slot.Attribute)+", or someone added to that by hand.")
		}
	}
	return undeclared
}

// indexAttached records what the stack declares. Its code counts, and so does its state, whose parts applying removes.
func (r *reader) indexAttached() {
	r.attached = &attached.Stack{Account: r.account, Elsewhere: r.out.IsClaimedElsewhere}
	hasEntry := map[string]bool{}
	for i := range r.plan.Changes {
		if c := &r.plan.Changes[i]; c.managed() && attached.Concerns(c.Type) {
			r.attached.Add(c.Type, value(c.Change.Before))
			r.attached.Add(c.Type, value(c.Change.After))
			hasEntry[c.Address] = true
		}
	}
	for address, resource := range r.state { // a narrowed plan leaves some out
		if resource.Mode == "managed" && attached.Concerns(resource.Type) && !hasEntry[address] {
			r.attached.Add(resource.Type, value(resource.Values))
		}
	}
	r.out.Claim(r.attached.ForOthers())
}

// restoreTaints compares a node's taints with those of its manifest, and not with the state, which an apply would overwrite.
// The manifest has to leave them to `computed_fields`, since controllers add their own.
// It reports whether the resource is such a node.
func restoreTaints(wanted, found map[string]any) bool {
	declared, hasTaints := diff.Get(found, "manifest", "spec", "taints").([]any)
	if diff.Get(found, "manifest", "kind") != "Node" || !hasTaints || found["object"] == nil {
		return false
	}
	present, _ := diff.Get(found, "object", "spec", "taints").([]any)
	wanted["taints"] = kube.ChosenTaints(declared)
	found["taints"] = kube.ChosenTaints(present)
	return true
}
