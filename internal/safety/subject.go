package safety

import (
	"slices"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
)

// Subject is an item together with the raw evidence behind it.
type Subject struct {
	Engine drift.Engine
	// Item.Changes[i] is what may be shown of Leaves[i].
	Item   drift.Item
	Leaves []diff.Leaf
	// Observed means that the tool will not act on the change. Leaves then lead from what was recorded to what is there now.
	Observed bool

	// Type is the resource's type. PlanType gives a Terraform resource's.
	Type string
	// Before and After are the whole resource, as it is and as it would be.
	Before, After any

	Plan    PlanFacts
	Puppet  PuppetFacts
	Ansible AnsibleFacts
}

// PlanFacts is what a plan and its code say about a resource beyond its values.
type PlanFacts struct {
	Tainted, Deposed, PreventDestroy bool
	// KeepsOld means that the old object is forgotten and not destroyed.
	KeepsOld                          bool
	Provisioners, DestroyProvisioners []string
	// RenamedFrom and RenamedTo are set on both halves of what looks like a rename.
	RenamedFrom, RenamedTo string
	// Dependents lists the resources that depend on this one. It is a function because few rules need it.
	Dependents func() []string
	// Invokes lists the Terraform actions that the change triggers.
	Invokes []string
}

func (s *Subject) is(actions ...drift.Action) bool { return slices.Contains(actions, s.Item.Action) }

func (s *Subject) destroys() bool { return s.is(drift.Delete, drift.Replace) && !s.Plan.KeepsOld }

func (s *Subject) edits() bool { return s.is(drift.Update, drift.Replace) }

func (s *Subject) recreates() bool { return s.is(drift.Create) && s.Item.Cause == drift.Outside }

// A leafTest picks out some of a subject's differences.
type leafTest func(diff.Leaf) bool

func (s *Subject) changes(test leafTest) bool { return slices.ContainsFunc(s.Leaves, test) }

// shown returns what may be shown of the differences that pass the test.
func (s *Subject) shown(test leafTest) []drift.Change {
	var changes []drift.Change
	for i, leaf := range s.Leaves {
		if test(leaf) {
			changes = append(changes, s.Item.Changes[i])
		}
	}
	return changes
}

// paths names, as Prose, the attributes whose differences pass the test.
func (s *Subject) paths(test leafTest) string {
	var names []string
	for _, change := range s.shown(test) {
		if name := change.ShortPath(); !slices.Contains(names, name) && len(names) < 100 {
			names = append(names, name)
		}
	}
	return prose.QuoteList(names, 3)
}

func named(names ...string) leafTest {
	return func(leaf diff.Leaf) bool { return slices.Contains(names, leaf.Path.Name()) }
}

func under(names ...string) leafTest {
	return func(leaf diff.Leaf) bool { return leaf.Path.Has(names...) }
}

func fromOutside(leaf diff.Leaf) bool { return leaf.Cause.FromOutside() }

// substantial leaves out what changes nothing that runs: order, layout, tags and descriptions.
func substantial(leaf diff.Leaf) bool {
	if leaf.Kind == drift.Reordered || leaf.Kind == drift.Reformatted || len(leaf.Path) == 0 {
		return false
	}
	names := leaf.Path.Names()
	if len(names) > 1 && (names[0] == "manifest" || names[0] == "object") {
		names = names[1:]
	}
	return len(names) == 0 || !annotates(leaf) && !slices.Contains([]string{"labels", "metadata", "timeouts"}, names[0])
}

// annotates picks out what only people read.
func annotates(leaf diff.Leaf) bool {
	return len(leaf.Path) > 0 && (leaf.Path[0].Key == "tags" && leaf.Path.Name() != "tags" || leaf.Path[0].Key == "tags_all") ||
		slices.Contains([]string{"description", "comment", "Sid"}, leaf.Path.Name())
}
