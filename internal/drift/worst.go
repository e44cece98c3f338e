package drift

import "slices"

// IsWrongNow reports whether the note is about harm that exists already. All that is said of an observed change is.
func (i Item) IsWrongNow(note Note) bool { return note.When == Now || i.OpensIssue }

// Worst returns the findings that a person should hear of first: the most urgent, and of the rest the most urgent that is badly wrong now.
// Among the riskiest, harm that exists comes before what applying would do, and what applying leaves before that.
func Worst(items []Item) []Item {
	if len(items) == 0 {
		return nil
	}
	first, second := 0, -1
	for at := range items {
		if items[at].urgency() > items[first].urgency() {
			first = at
		}
	}
	for at := range items {
		isBad := items[at].Risk.Rank() >= High.Rank() && items[at].isWorstNow()
		if isBad && at != first && (second < 0 || items[at].urgency() > items[second].urgency()) {
			second = at
		}
	}
	if second < 0 {
		return []Item{items[first]}
	}
	return []Item{items[first], items[second]}
}

// isWorstNow reports whether the finding has its risk from what is wrong now.
func (i Item) isWorstNow() bool {
	return slices.ContainsFunc(i.Notes, func(note Note) bool { return note.Risk == i.Risk && i.IsWrongNow(note) })
}

func (i Item) urgency() int {
	return 8*i.Risk.Rank() + 4*rankOf(!i.Indirect) + 2*rankOf(i.isWorstNow()) + rankOf(i.OpensIssue)
}
