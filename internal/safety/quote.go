package safety

import (
	"slices"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/prose"
)

// Quote lists those of the raw values that the item shows, and counts the rest. It returns "" when it shows none.
func (s *Subject) Quote(values ...string) prose.Text {
	const mostNamed, mostTried = 3, 20
	var shown []string
	for _, value := range values[:min(len(values), mostTried)] {
		if s.shows(value) {
			shown = append(shown, prose.ClipName(value))
		}
	}
	if len(shown) == 0 {
		return ""
	}
	return prose.QuoteSome(shown[:min(len(shown), mostNamed)], mostNamed, len(values))
}

func (s *Subject) shows(value string) bool {
	if value == "" || s.Changes(func(leaf diff.Leaf) bool { return isMarkedIn(leaf, value) }) {
		return false
	}
	for _, change := range s.Item.Changes {
		if hasWhole(change.Before, value) || hasWhole(change.After, value) {
			return true
		}
	}
	return false
}

// isMarkedIn keeps a marked value from being named because an equal one is shown elsewhere.
func isMarkedIn(leaf diff.Leaf, value string) bool {
	return leaf.Sensitive && slices.Contains(diff.Scalars([]any{leaf.Before, leaf.After}), value)
}

// hasWhole reports whether the value is the text, or one of the values that the text lists.
func hasWhole(text, value string) bool {
	const separators = ` ,"[]{}()=`
	for from := 0; ; from++ {
		found := strings.Index(text[from:], value)
		if found < 0 {
			return false
		}
		from += found
		end := from + len(value)
		starts := from == 0 || strings.ContainsAny(text[from-1:from], separators)
		ends := end == len(text) || strings.ContainsAny(text[end:end+1], separators)
		if starts && ends {
			return true
		}
	}
}
