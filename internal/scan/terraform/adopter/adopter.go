// Package adopter decides which edit each kind of finding takes, and which files may be edited.
//
// It writes no file, and no hidden value goes into its patch.
package adopter

import (
	"context"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/attached"
	"driftbot/internal/scan/terraform/edit"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/scan/terraform/run"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/prose"
)

// An adopter is a plan that keeps its findings' raw values.
type adopter struct {
	*run.Planned
	out       *assess.Builder
	resources []*rules.Resource
	code      *edit.Stack
	// proposed holds the edits of each proposal, by its ID.
	proposed [][]edit.Edit
}

// Adopts goes by what a report says. Only an attempt shows whether the code lets it.
func Adopts(item drift.Item) bool {
	isResource := item.Action != drift.Check && item.Action != drift.Output && item.Within == "" && !item.HasRule(rules.DeclaredTwice)
	return isResource && (item.Cause.FromOutside() && !item.HasRule(rules.OnlyRestarted) || item.HasRule("possible-rename"))
}

// Plan scans the target, and keeps what it takes to edit its code.
func Plan(ctx context.Context, target engine.Target) (engine.Adopter, error) {
	result, err := new(run.Scanner).Plan(ctx, target)
	a := &adopter{Planned: result}
	result.Keep = func(resource *rules.Resource) { a.resources = append(a.resources, resource) }
	return a, err
}

func (a *adopter) Describe(out *assess.Builder) error {
	a.out, a.resources = out, nil
	return a.Planned.Describe(out)
}

// resourceOf returns nil for a finding that is no resource.
func (a *adopter) resourceOf(item drift.Item) *rules.Resource {
	for _, r := range a.resources {
		if r.Item.Address == item.Address && r.Item.Action == item.Action && r.Observed == item.OpensIssue {
			return r
		}
	}
	return nil
}

// A draft is one finding's edits, before it is known who else shares them.
type draft struct {
	edit.Draft
	items   []drift.Item
	records func(drift.Item) bool
}

func (a *adopter) Propose(findings []drift.Item, others []engine.Target) ([]engine.Proposal, []drift.Left) {
	a.code = a.editable(others)
	var drafts []*draft
	for _, item := range findings {
		if !slices.ContainsFunc(drafts, func(d *draft) bool { return slices.ContainsFunc(d.items, item.SameChange) }) {
			drafts = append(drafts, a.draft(item, findings))
		}
	}
	withoutShared(drafts)

	var left []drift.Left
	for _, d := range drafts {
		if len(d.Edits)+len(d.Refusals) == 0 {
			d.Refusals = []prose.Text{"I found no edit that would give what is live. Change its code by hand."}
		}
		for _, why := range d.Refusals {
			left = append(left, drift.Left{Address: d.items[0].Address, Why: why})
		}
	}
	var proposals []engine.Proposal
	for _, d := range together(drafts) {
		proposals = append(proposals, engine.Proposal{ID: len(a.proposed), Items: d.items, Records: d.records, Subject: d.Edits[0].Subject})
		a.proposed = append(a.proposed, d.Edits)
	}
	return proposals, left
}

func (a *adopter) draft(item drift.Item, findings []drift.Item) *draft {
	d := &draft{items: []drift.Item{item}, records: func(drift.Item) bool { return false }}
	refuse := func(why prose.Text) { d.Refusals = append(d.Refusals, why) }
	switch r := a.resourceOf(item); {
	case r == nil, item.Action == drift.Check:
		refuse("It is no resource, so there is no value to adopt.")
	case r.Observed && len(r.Undeclared) > 0:
		a.draftImports(d, r)
	case r.Observed:
		refuse("A plan does not act on this change, so no plan can prove an edit. Undo it by hand, or change the code and apply.")
	case item.HasRule(rules.DeclaredTwice):
		refuse("Two declarations fight over it, and adopting would drop one of them. Declare its parts in one way first.")
	case r.RenamedFrom != "":
		a.draftMove(d, r, findings)
	case r.Recreates() && a.isEditedFile(r):
		refuse("Its file was edited, which its provider takes for deleted. Copy the edit into its code by hand.")
	case r.Recreates() && r.PreventDestroy:
		refuse("Its code has `prevent_destroy`, so it was hardly deleted on purpose. If it was, remove it by hand.")
	case r.Recreates():
		d.Draft = a.code.Remove(item.Address)
	case item.HasRule(rules.OnlyRestarted):
		refuse("It was only restarted, and the time of a restart is no setting. There is nothing to adopt.")
	case !item.Cause.FromOutside() || !r.Edits():
		refuse("It is as its state recorded it, so the difference is the code's, and there is nothing to adopt. Apply it, or revert the code.")
	default:
		a.draftUpdate(d, r)
	}
	return d
}

func (a *adopter) draftUpdate(d *draft, r *rules.Resource) {
	wanted, left := edit.OutsidePart(withoutRestarts(r.Subject))
	d.Draft = a.code.Update(r.Item.Address, r.After, wanted, edit.MayWrite(&r.Subject))
	d.Refusals = append(left, d.Refusals...)
	if len(d.Edits)+len(d.Refusals) == 0 && r.Item.Detail != "" {
		d.Refusals = []prose.Text{"It only " + r.Item.Detail + ". Resolve that first."}
	}
	// A kubernetes_manifest keeps its code in the state, where only an apply renews it.
	d.records = func(item drift.Item) bool {
		isNew := func(c drift.Change) bool {
			return c.Attribute() != "manifest" || !slices.ContainsFunc(r.Item.Changes, func(was drift.Change) bool {
				return was.Cause != drift.Code && was.ShortPath() == c.ShortPath() && was.Before == c.After
			})
		}
		return item.Address == r.Item.Address && item.Action == drift.Update && len(item.Changes) > 0 && !slices.ContainsFunc(item.Changes, isNew)
	}
}

// withoutRestarts gives the mark of a restart to the code, so that it stays as planned.
func withoutRestarts(s hazard.Subject) *hazard.Subject {
	s.Leaves = slices.Clone(s.Leaves)
	for i, leaf := range s.Leaves {
		if rules.IsRestart(leaf) {
			s.Leaves[i].Cause = drift.Code
		}
	}
	return &s
}

func (a *adopter) draftMove(d *draft, r *rules.Resource, findings []drift.Item) {
	d.Draft = a.code.Move(r.RenamedFrom, r.RenamedTo)
	for _, other := range a.resources {
		if other != r && other.RenamedTo == r.RenamedTo {
			d.items = append(d.items, other.Item)
		}
	}
	for _, asked := range findings {
		if at := slices.IndexFunc(d.items, func(item drift.Item) bool { return item.ID() == asked.ID() }); at >= 0 {
			d.items[at] = asked
		}
	}
	d.records = func(item drift.Item) bool {
		return item.Address == r.RenamedTo && item.PreviousAddress == r.RenamedFrom && item.Action != drift.Replace
	}
}

func (a *adopter) draftImports(d *draft, r *rules.Resource) {
	var imported []string
	for _, attribute := range slices.Sorted(slices.Values(r.Undeclared)) {
		parts, isList := diff.Get(r.After, attribute).([]any)
		if text := diff.Text(diff.Get(r.After, attribute)); !isList && text != "" {
			parts = []any{text}
		}
		if !slices.ContainsFunc(r.Leaves, func(leaf diff.Leaf) bool { return leaf.Path[0].Key == attribute }) {
			continue // the configuration ignores it
		}
		for _, part := range parts {
			declaration, known := attached.Declare(r.Type, attribute, part, r.After)
			if !known {
				d.Refusals = append(d.Refusals, "I do not know how to import its "+prose.Quote(attribute)+". Declare that by hand, or remove it.")
				break
			}
			result, address := a.code.Import(r.Item.Address, declaration, edit.MayWrite(&r.Subject))
			d.Edits = append(d.Edits, result.Edits...)
			d.Refusals = slices.Compact(append(d.Refusals, result.Refusals...))
			imported = append(imported, address)
		}
	}
	d.records = func(item drift.Item) bool {
		return item.Action == drift.Import && slices.Contains(imported, item.Address)
	}
}

// isEditedFile tells a file that was edited from one that was deleted, which the local provider does not.
func (a *adopter) isEditedFile(r *rules.Resource) bool {
	name := paths.From(a.Original.Dir, diff.Text(diff.Get(r.Recorded, "filename")))
	return strings.HasPrefix(r.Type, "local_") && paths.Exists(name)
}

// withoutShared drops each edit that would change something else, unless that asks for the same edit, or goes too.
func withoutShared(drafts []*draft) {
	agrees := func(user string, e edit.Edit) bool {
		return slices.ContainsFunc(drafts, func(d *draft) bool {
			rest, isUnder := strings.CutPrefix(d.items[0].Address, user)
			isRemoved := d.items[0].Action == drift.Create && len(d.Edits) > 0 && e.Text == ""
			return isUnder && (rest == "" || rest[0] == '[' || rest[0] == '.') && (isRemoved || d.has(e))
		})
	}
	for dropped := true; dropped; {
		dropped = false
		for _, d := range drafts {
			at := slices.IndexFunc(d.Edits, func(e edit.Edit) bool {
				return len(e.Readers) > 0 || slices.ContainsFunc(e.Users, func(user string) bool { return !agrees(user, e) })
			})
			if at >= 0 {
				d.drop(d.Edits[at])
				dropped = true
			}
		}
	}
}

func (d *draft) has(e edit.Edit) bool {
	return slices.ContainsFunc(d.Edits, func(own edit.Edit) bool { return own.Splice == e.Splice })
}

// drop takes out a shared edit with those that belong to it, and says why.
func (d *draft) drop(shared edit.Edit) {
	const mostNamed = 3
	users := prose.Names(slices.Compact(shared.Users), mostNamed)
	why := shared.Subject + " is shared with " + users + ". " + shared.ByHand
	switch {
	case len(shared.Readers) > 0:
		why = shared.Subject + " is also that of " + prose.Names(shared.Readers, mostNamed) + ". " + shared.ByHand
	case d.items[0].Action == drift.Create:
		why = "Removing it from the code would also affect " + users + ". Remove it by hand, and change what depends on it."
	}
	if !slices.Contains(d.Refusals, why) {
		d.Refusals = append(d.Refusals, why)
	}
	d.Edits = slices.DeleteFunc(d.Edits, func(e edit.Edit) bool { return e.Subject == shared.Subject || d.items[0].OpensIssue })
}

// together joins the drafts that need each other, and leaves out those with no edit.
func together(drafts []*draft) []*draft {
	needs := func(one, other *draft) bool {
		return slices.ContainsFunc(one.Edits, func(e edit.Edit) bool {
			return slices.ContainsFunc(other.items, func(item drift.Item) bool {
				return slices.ContainsFunc(e.Users, func(user string) bool { return strings.HasPrefix(item.Address, user) })
			})
		})
	}
	var joined []*draft
	for _, d := range drafts {
		if len(d.Edits) == 0 {
			continue
		}
		joined = slices.DeleteFunc(joined, func(earlier *draft) bool {
			if !needs(d, earlier) && !needs(earlier, d) {
				return false
			}
			one, other := earlier.records, d.records
			d.items = append(earlier.items, d.items...)
			d.Edits = append(earlier.Edits, d.Edits...)
			d.records = func(item drift.Item) bool { return one(item) || other(item) }
			return true
		})
		joined = append(joined, d)
	}
	return joined
}

func (a *adopter) Disturbed(patched assess.Evidence, proposals []engine.Proposal) []string {
	var own []string
	for _, proposal := range proposals {
		own = append(own, drift.Addresses(proposal.Items)...)
	}
	after, isPlan := patched.(*run.Planned)
	if !isPlan || after.Shown == nil {
		return nil
	}
	return after.Shown.Beyond(a.Shown, a.Stack.Whole, own, []string{after.Folder, a.Folder})
}
