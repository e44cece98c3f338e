package rules

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/text/prose"
)

// This file asks two questions of a resource: what would applying do, and what is wrong now?
// An outside change is judged as if it were a plan, so one test answers both.

type (
	rule  = hazard.Rule[*Resource]
	table = hazard.Rules[*Resource]
)

// An aftermath words a hazard that an outside change has already brought about.
type aftermath struct {
	// Name is for when applying undoes it, and is the hazard's own with "-now" unless given.
	Name        string
	Label, Text prose.Text
	// Explained is the box for when applying undoes it, and Undone for when it does not.
	Explained, Undone prose.Text
}

// eitherSide returns the rows of a hazard: for applying, for an outside change that applying undoes, and for one that it leaves.
func eitherSide(applying rule, done aftermath) table {
	undone := rule{
		Name: cmp.Or(done.Name, applying.Name+"-now"), Risk: applying.Risk, When: "that was done outside", Now: true,
		Label: done.Label, Text: done.Text, Checklist: done.Explained,
		Implies: []string{"reverts-manual-change", "recreate"},
		Applies: func(s *Resource) bool { return s.outsideChange() != nil && applying.Applies(s.outsideChange()) },
	}
	left := rule{
		Name: applying.Name, Risk: applying.Risk, When: "that was done outside, and applying will not undo it", Observed: true,
		Label: done.Label, Text: done.Text + " {fate}", Checklist: done.Undone,
		Implies: []string{"undeclared", "release-edited"},
		Applies: func(s *Resource) bool { return s.Is(drift.Update) && applying.Applies(s) }, Detail: applying.Detail,
	}
	if applying.Detail != nil {
		undone.Detail = func(s *Resource) prose.Text { return applying.Detail(s.outsideChange()) }
	}
	return table{applying, undone, left}
}

// outsideChange returns what was done outside and applying undoes, as a plan that would do it. It is nil when there is no such thing.
func (s *Resource) outsideChange() *Resource {
	if s.outside != nil || s.Observed {
		return s.outside
	}
	if undoes := s.Recreates() || s.Edits() && s.Changes(diff.FromOutside); !undoes {
		return nil
	}
	done := &Resource{Subject: s.Subject, Account: s.Account, isOutsideChange: true, alreadyHad: s.Recorded}
	done.Before, done.After = s.settled(diff.FromOutside), s.Before
	done.Item.Action, done.Item.Changes, done.Leaves = drift.Update, nil, nil
	s.outside = done
	if s.Recreates() {
		done.Item.Action, done.Before, done.alreadyHad = drift.Delete, s.Recorded, nil
		return done
	}
	for i, leaf := range s.Leaves {
		if diff.FromOutside(leaf) {
			change := s.Item.Changes[i]
			change.Before, change.After = change.After, change.Before
			done.Leaves = append(done.Leaves, leaf.Reversed())
			done.Item.Changes = append(done.Item.Changes, change)
		}
	}
	return done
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
	if home := arnHome.FindString(before); strings.HasPrefix(after, home) {
		before, after = before[len(home):], after[len(home):]
	}
	return " from " + prose.Name(before) + " to " + prose.Name(after)
}

// arnHome is an ARN up to its account, which on a phone fills three lines and tells nothing.
var arnHome = regexp.MustCompile(`^arn:([^:]*:){4}`)

// picking returns the test and the detail of a rule that is about some differences in a resource that stays.
func picking(r rule, pick func(*Resource, diff.Leaf) bool) rule {
	test := func(s *Resource) diff.Test {
		return func(leaf diff.Leaf) bool { return leaf.Kind != drift.Computed && pick(s, leaf) }
	}
	r.Applies = func(s *Resource) bool { return s.Edits() && s.Changes(test(s)) }
	r.Detail = func(s *Resource) prose.Text { return inBrackets(s.values(test(s))) }
	return r
}
