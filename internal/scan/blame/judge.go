package blame

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/system/git"
)

// This file decides whether one commit fits a clue.

type verdict int

const (
	// passed means that the commit changed nothing that matters, so an older one may be the cause.
	passed verdict = iota
	caused
	unclear
)

// judge gets what a commit did to the clue's lines, all that it did, and the text of the clue's frame.
func judge(clue drift.Clue, patch, whole git.Patch, frame []string) verdict {
	edit := git.Patch{Added: without(patch.Added, whole.Removed), Removed: without(patch.Removed, whole.Added)}
	isMove := len(patch.Removed) == 0 && len(without(patch.Added, nil)) > len(edit.Added)
	switch {
	case len(without(frame, edit.Added)) < len(without(frame, nil)):
		return unclear
	case len(edit.Added)+len(edit.Removed) == 0 && isMove: // the history of the lines ends here
		return unclear
	case len(edit.Added)+len(edit.Removed) == 0:
		return passed
	case len(clue.Adds) == 0 && len(clue.Drops) == 0:
		return caused
	case len(clue.Adds) == 0 && drops(edit, clue.Drops):
		return caused
	case len(clue.Adds) == 0: // what is gone now went with the last commit that dropped it
		return passed
	case adds(edit, clue.Adds) && (len(clue.Drops) == 0 || len(edit.Removed) == 0 || drops(edit, clue.Drops)):
		return caused
	}
	return unclear
}

func adds(patch git.Patch, ways [][]string) bool {
	return slices.ContainsFunc(ways, func(words []string) bool { return count(patch.Added, words) > count(patch.Removed, words) })
}

func drops(patch git.Patch, words []string) bool {
	return count(patch.Removed, words) > count(patch.Added, words)
}

// count counts the lines that have all the words.
func count(lines, words []string) int {
	found := 0
	for _, line := range lines {
		if !slices.ContainsFunc(words, func(word string) bool { return !hasWord(line, word) }) {
			found++
		}
	}
	return found
}

func hasWord(line, word string) bool {
	if !strings.Contains(line, word) {
		return false
	}
	pattern, err := regexp.Compile(`(^|[^\w.-])` + regexp.QuoteMeta(word) + `($|[^\w.-])`)
	return err == nil && pattern.MatchString(meaningOf(line))
}

// without returns the lines that mean something, and that none of the others means.
func without(lines, others []string) []string {
	squeezed := func(line string) string { return strings.Join(strings.Fields(meaningOf(line)), "") }
	known := map[string]bool{"": true}
	for _, other := range others {
		known[squeezed(other)] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return known[squeezed(line)] })
}

// meaningOf is a line less its comment and its last comma.
func meaningOf(line string) string {
	var quote byte
	for at := 0; at < len(line); at++ {
		switch c := line[at]; {
		case quote != 0 && c == '\\':
			at++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '#' || strings.HasPrefix(line[at:], "//"):
			line = line[:at]
		}
	}
	return strings.TrimSuffix(strings.TrimSpace(line), ",")
}

// endOfBlock returns the line on which the braces close that this one opens.
func endOfBlock(lines []string, from int) int {
	depth := 0
	for at, line := range lines[from-1:] {
		depth += strings.Count(meaningOf(line), "{") - strings.Count(meaningOf(line), "}")
		if depth <= 0 {
			return from + at
		}
	}
	return from
}
