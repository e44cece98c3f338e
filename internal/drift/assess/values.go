package assess

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/text/prose"
)

// This file decides what an item shows of its raw values.

// changesOf returns one change for each leaf, and whether the mode or its kind of attribute shows it whole.
func (b *Builder) changesOf(s *hazard.Subject) (changes []drift.Change, vouched []bool) {
	redactor := b.names.redactor
	changes = make([]drift.Change, len(s.Leaves))
	vouched = make([]bool, len(s.Leaves))
	var last diff.Block
	var entry drift.Entry
	for i, leaf := range s.Leaves {
		changes[i] = redactor.Change(leaf, s.HoldsSecrets)
		vouched[i] = isShownWhole(changes[i], leaf)
		changes[i] = redactor.Deciding(changes[i], leaf, s.HoldsSecrets)
		if changes[i].IsHidden() && !leaf.Sensitive && !s.HoldsSecrets {
			changes[i].Lines = editedLines(leaf)
		}
		if s.Is(drift.Create) || s.HoldsSecrets && redact.InPayload(leaf.Path) {
			continue
		}
		if block, found := redact.EntryAround(leaf); found {
			if !slices.Equal(block.Path, last.Path) || block.Kind() != last.Kind() {
				last, entry = block, redactor.Entry(block)
			}
			changes[i].Entry = entry
		}
	}
	return changes, vouched
}

// entriesOf names the entries of lists that the differences lie in, since a path has only their numbers.
func (b *Builder) entriesOf(s *hazard.Subject) prose.Text {
	const mostNamed, mostTried = 3, 100
	if !s.Edits() || s.HoldsSecrets {
		return ""
	}
	var names []string
	for _, leaf := range s.Leaves[:min(len(s.Leaves), mostTried)] {
		if name := b.names.redactor.NameAround(leaf); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "in " + prose.QuoteList(names, mostNamed)
}

// showable returns the test for the values that a note may quote: those that could be shown somewhere in the thing, and are marked nowhere in it.
func (b *Builder) showable(s *hazard.Subject) func(value string) bool {
	places := sync.OnceValue(func() map[string][]diff.Leaf {
		places := map[string][]diff.Leaf{}
		for _, side := range []any{s.Before, s.After} {
			for _, leaf := range diff.Compare(diff.Input{After: side, Sensitive: s.Sensitive}) {
				for _, text := range diff.Scalars(leaf.After) {
					places[text] = append(places[text], leaf)
				}
			}
		}
		return places
	})
	return func(value string) bool {
		isShown := func(leaf diff.Leaf) bool { return b.names.redactor.Whole(leaf, s.HoldsSecrets).After != "" }
		isMarked := func(leaf diff.Leaf) bool { return leaf.Sensitive }
		return !slices.ContainsFunc(places()[value], isMarked) && slices.ContainsFunc(places()[value], isShown)
	}
}

// settingsWorthShowing keeps a new resource's telling values. Every one of its paths is new, which says nothing.
func settingsWorthShowing(changes []drift.Change, telling []string) []drift.Change {
	const most = 12
	changes = slices.DeleteFunc(changes, func(c drift.Change) bool {
		return c.Diff == "" && slices.Contains([]string{"", "true", "false", "0"}, c.After) && (c.After == "" || !slices.Contains(telling, c.Path))
	})
	slices.SortStableFunc(changes, func(a, b drift.Change) int { return cmp.Compare(tagRank(a), tagRank(b)) })
	return slices.Clone(changes[:min(len(changes), most)])
}

func tellingPaths(s *hazard.Subject) []string {
	var paths []string
	for i, leaf := range s.Leaves {
		if s.Telling != nil && s.Telling(leaf) {
			paths = append(paths, s.Item.Changes[i].Path)
		}
	}
	return paths
}

// withoutOwnName lets new instances that differ only in their names share a row. The item's object has the name.
func withoutOwnName(item drift.Item) []drift.Change {
	if item.Family == "" {
		return item.Changes
	}
	name, _, _ := strings.Cut(item.Object.Name, " ") // a DNS record's type follows it
	return slices.DeleteFunc(item.Changes, func(c drift.Change) bool {
		isName := c.After == item.Object.Name || c.Path == "name" && c.After == name
		return c.After != "" && isName || tagRank(c) > 0 && strings.HasSuffix(c.Path, ".Name")
	})
}

// tagRank puts tags last.
func tagRank(c drift.Change) int {
	if c.Attribute() == "tags" || c.Attribute() == "tags_all" || strings.HasSuffix(c.Attribute(), "labels") {
		return 1
	}
	return 0
}

// editedLines says how many lines of a text come and go, and where that starts. It is "" for a value of one line.
func editedLines(leaf diff.Leaf) string {
	before, _ := leaf.Before.(string)
	after, _ := leaf.After.(string)
	if leaf.Kind == drift.Modified && redact.OnlyLineEndingsDiffer(leaf) {
		return "only the line endings differ"
	}
	if leaf.Kind == drift.Computed || !strings.Contains(strings.TrimSpace(before), "\n") && !strings.Contains(strings.TrimSpace(after), "\n") {
		return ""
	}
	old := slices.Collect(strings.Lines(before))
	surplus := map[string]int{}
	for _, line := range old {
		surplus[line]++
	}
	var added, kept, sameStart int
	for at, line := range slices.Collect(strings.Lines(after)) {
		if at == sameStart && at < len(old) && old[at] == line {
			sameStart++
		}
		if surplus[line] == 0 {
			added++
			continue
		}
		surplus[line]--
		kept++
	}
	if leaf.Kind != drift.Modified {
		return fmt.Sprintf("%d lines", added+len(old))
	}
	return fmt.Sprintf("+%d -%d lines, from line %d", added, len(old)-kept, sameStart+1)
}
