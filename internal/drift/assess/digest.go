package assess

import (
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
)

// This file tells apart changes that read the same. It needs no key, and so uses no hidden value.

func digestOf(changes []drift.Change) string {
	seals := make([]string, len(changes))
	for i, change := range changes {
		seals[i] = change.Seal()
	}
	return drift.Hash(seals...)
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
