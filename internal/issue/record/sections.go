package record

import "driftbot/internal/drift"

// A Section is a part of the acceptance criteria. It is an action, or one of the constants.
type Section string

// The sections that are no action.
const (
	// Left has the outside changes that applying leaves, and Undone those that an upgrade of their release undoes.
	Left   Section = "left"
	Undone Section = "undone"
	// Incidental has the findings that only hold others.
	Incidental Section = "incidental"
	// Closing has the steps that follow the reviews.
	Closing Section = ""
)

// Sections returns what tells the section of each of the record's findings.
func (r Record) Sections() func(drift.Item) Section {
	setsApart := r.Incidental() > 0
	return func(item drift.Item) Section {
		switch {
		case item.Undone:
			return Undone
		case item.OpensIssue:
			return Left
		case setsApart && item.IsIncidental():
			return Incidental
		}
		return Section(item.Action)
	}
}

// LeftOutOf counts the findings of a section that have no row.
func (r Record) LeftOutOf(section Section) int {
	counts := map[Section]int{}
	for action, count := range r.LeftOut.Counts {
		counts[Section(action)] = count
	}
	if len(r.LeftOut.Incidental) > 0 && r.Incidental() > 0 {
		for action, count := range r.LeftOut.Incidental {
			counts[Section(action)] -= count
			counts[Incidental] += count
		}
	}
	return counts[section]
}
