package drift

// IsWrongNow reports whether the note is about harm that exists already. All that is said of an observed change is.
func (i Item) IsWrongNow(note Note) bool { return note.When == Now || i.OpensIssue }

// Worst returns the finding that a person should hear of first, or the zero Item.
// Among the riskiest, harm that exists comes before what applying would do, and what applying leaves before that.
func Worst(items []Item) Item {
	var worst Item
	most := -1
	for _, item := range items {
		if urgency := item.Urgency(); urgency > most {
			worst, most = item, urgency
		}
	}
	return worst
}

// Urgency is higher for a finding that a person should hear of sooner.
func (i Item) Urgency() int {
	isWrongNow := false
	for _, note := range i.Notes {
		isWrongNow = isWrongNow || note.Risk == i.Risk && i.IsWrongNow(note)
	}
	return 8*i.Risk.Rank() + 4*rankOf(!i.Indirect) + 2*rankOf(isWrongNow) + rankOf(i.OpensIssue)
}
