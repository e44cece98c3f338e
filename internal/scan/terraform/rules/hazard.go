package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// This file asks two questions of a resource: what would applying do, and what is wrong now?
// An outside change is judged as if it were a plan, so one test answers both.

type (
	rule  = hazard.Rule[*Resource]
	table = hazard.Rules[*Resource]
)

// An aftermath words a hazard that is there already.
type aftermath struct {
	// Name is for when applying undoes it, and is the hazard's own with "-now" unless given.
	Name        string
	Label, Text prose.Text
	// Explained is the box for when applying undoes it, and Undone for when it does not.
	Explained, Undone prose.Text
	// Risk, if set, is higher than that of the same change in code, which somebody has reviewed.
	Risk drift.Risk
	// Raises, if set, picks out the cases that are high for that reason, where the others keep the risk that they have in code.
	Raises func(*Resource) bool
	// Standing, if set, is for when the live resource has the hazard and nothing shows how that came about, as after a refresh.
	Standing prose.Text
	// Stands, if set, limits that to some cases.
	Stands func(*Resource) bool
	// Wakes, if set, picks out the cases that are critical, and WakesWhen says which those are.
	Wakes     func(*Resource) bool
	WakesWhen prose.Text
}

// eitherSide returns the rows of a hazard: for applying, for an outside change that applying undoes, and for one that it leaves.
func eitherSide(applying rule, done aftermath) table {
	now := rule{
		Name: cmp.Or(done.Name, applying.Name+"-now"), Risk: cmp.Or(done.Risk, applying.Risk), When: "that was done outside", Now: true,
		Label: done.Label, Text: done.Text, Checklist: done.Explained,
		Implies: []string{"reverts-manual-change", "recreate", "deleted-now"},
	}
	left := rule{
		Name: applying.Name, Risk: now.Risk, When: "that was done outside, and applying will not undo it", Observed: true,
		Label: done.Label, Text: done.Text + " {fate}", Checklist: done.Undone,
		Implies: []string{"undeclared", "release-edited"},
	}
	standing := now
	standing.When = "the live resource is like that, whatever the state remembers"
	standing.Text = done.Standing
	standing.Implies = nil
	if done.Risk != "" {
		now.When += ", where nobody reviewed it"
	}
	if applying.When == "" {
		now.When = ""
		left.When = ""
	}

	rows := table{applying}
	add := func(row rule, view func(*Resource) *Resource) {
		if done.Wakes != nil {
			grave := seenAs(view, row, applying, done.Wakes)
			grave.Risk = drift.Critical
			grave.When = ""
			if row.When == now.When { // the manual says it once
				grave.When = done.WakesWhen
			}
			rows = append(rows, grave)
		}
		if done.Raises != nil {
			raised := seenAs(view, row, applying, done.Raises)
			raised.Risk = drift.High
			row.When = ""
			if raised.When != "" {
				raised.When += ", unless it is slight"
			}
			rows = append(rows, raised)
		}
		rows = append(rows, seenAs(view, row, applying, nil))
	}
	add(now, (*Resource).outsideChange)
	if done.Standing != "" {
		add(standing, func(s *Resource) *Resource {
			if live := s.liveState(); live != nil && (done.Stands == nil || done.Stands(live)) {
				return live
			}
			return nil
		})
	}
	add(left, (*Resource).observedChange)
	return rows
}

// seenAs gives a row the test and the detail of another, applied to a view of the resource. also may be nil.
func seenAs(view func(*Resource) *Resource, row, applying rule, also func(*Resource) bool) rule {
	row.Applies = func(s *Resource) bool {
		seen := view(s)
		return seen != nil && applying.Applies(seen) && (also == nil || also(seen))
	}
	if applying.Detail != nil {
		row.Detail = func(s *Resource) prose.Text { return applying.Detail(view(s)) }
	}
	return row
}

func (s *Resource) observedChange() *Resource {
	if !s.Is(drift.Update) {
		return nil
	}
	return s
}

// outsideChange returns what was done outside and applying undoes, as a plan that would do it. It is nil when there is no such thing.
func (s *Resource) outsideChange() *Resource {
	switch {
	case s.outside != nil, s.Observed, s.isView:
	case s.Recreates():
		s.outside = s.view(drift.Delete, s.Recorded)
	case s.Edits() && s.Changes(diff.FromOutside):
		s.outside = s.reversed(diff.FromOutside)
		s.outside.alreadyHad = s.Recorded
	}
	return s.outside
}

// liveState returns the plan that would lead from the code to what is live. It is nil for what does not exist.
func (s *Resource) liveState() *Resource {
	switch {
	case s.live != nil, s.Observed, s.isView:
	case s.Is(drift.Delete) && !s.Deposed:
		s.live = s.view(drift.Create, nil)
	case s.Edits():
		s.live = s.reversed(func(leaf diff.Leaf) bool { return leaf.Kind != drift.Computed })
		s.live.Before = s.withForeseenPolicies(s.live.Before)
	}
	return s.live
}

// view returns a plan that ends in the resource as it is now.
func (s *Resource) view(action drift.Action, start any) *Resource {
	seen := &Resource{Subject: s.Subject, Account: s.Account, Stack: s.Stack, isView: true, cachedType: s.known()}
	seen.Before = start
	seen.After = s.Before
	seen.Item.Action = action
	seen.Item.Changes = nil
	seen.Leaves = nil
	return seen
}

// reversed returns the view that takes back the differences which pass the test.
func (s *Resource) reversed(test diff.Test) *Resource {
	seen := s.view(drift.Update, s.settled(test))
	for i, leaf := range s.Leaves {
		if test(leaf) {
			change := s.Item.Changes[i]
			change.Before, change.After = change.After, change.Before
			seen.Leaves = append(seen.Leaves, leaf.Reversed())
			seen.Item.Changes = append(seen.Item.Changes, change)
		}
	}
	if len(seen.Leaves) == len(s.Leaves) {
		seen.reverses = s
	}
	return seen
}

// settled returns the resource with the attributes in which such a difference lies as they will be.
// The others stay as they are, so that what is ignored, or is not known yet, is no change.
func (s *Resource) settled(test diff.Test) any {
	before, _ := s.Before.(map[string]any)
	after, _ := s.After.(map[string]any)
	if before == nil || after == nil {
		return s.After
	}
	values := maps.Clone(before)
	for _, leaf := range s.Leaves {
		if len(leaf.Path) > 0 && test(leaf) && (leaf.Kind != drift.Computed || len(leaf.Path) > 1) {
			values[leaf.Path[0].Key] = after[leaf.Path[0].Key]
		}
	}
	return values
}

// next is the resource after the change.
func (s *Resource) next() any { return s.settled(substantial) }

// inBrackets returns a detail as an aside, or "" for none.
func inBrackets(detail prose.Text) prose.Text {
	if detail == "" {
		return ""
	}
	return " (" + detail + ")"
}

// values names the first differences that pass the test, each with its values if they may be shown.
func (s *Resource) values(test diff.Test) prose.Text {
	const mostNamed = 2
	var parts []prose.Text
	for _, change := range s.Shown(test) {
		part := prose.Quote(change.ShortPath()) + fromTo(change)
		if change.Before == "" && change.After != "" {
			part += " is " + prose.Name(change.After)
		}
		if len(parts) == mostNamed {
			return prose.Join(parts, ", ") + " and more"
		}
		if !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return prose.JoinAnd(parts)
}

// fromTo words a change's values, when they may be shown.
func fromTo(change drift.Change) prose.Text {
	if change.Before == "" || change.After == "" {
		return ""
	}
	before, after := change.Before, change.After
	if home := arnHome().FindString(before); strings.HasPrefix(after, home) {
		before, after = before[len(home):], after[len(home):]
	}
	return " from " + prose.Name(before) + " to " + prose.Name(after)
}

// arnHome is an ARN up to its account, which on a phone fills three lines and tells nothing.
var arnHome = lazy.Regexp(`^arn:([^:]*:){4}`)

// picking returns the test and the detail of a rule that is about some differences in a resource that stays.
func picking(r rule, pick func(*Resource, diff.Leaf) bool) rule {
	test := func(s *Resource) diff.Test {
		return func(leaf diff.Leaf) bool { return leaf.Kind != drift.Computed && pick(s, leaf) }
	}
	r.Applies = func(s *Resource) bool { return s.Edits() && s.Changes(test(s)) }
	r.Detail = func(s *Resource) prose.Text { return inBrackets(s.values(test(s))) }
	return r
}

// orCreating makes such a rule look at a new resource too.
func orCreating(r rule, pick func(*Resource, diff.Leaf) bool) rule {
	r = picking(r, pick)
	r.Applies = func(s *Resource) bool {
		return (s.Edits() || s.Is(drift.Create)) && s.Changes(func(leaf diff.Leaf) bool { return pick(s, leaf) })
	}
	return r
}
