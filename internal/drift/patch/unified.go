package patch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// contextLines is how many unchanged lines stand on each side of a change.
const contextLines = 3

// A Side is a file before or after its edits. Shown has the same lines, less what must stay hidden.
type Side struct{ Text, Shown string }

// A diffLine is one line of either side. before and after count the lines that precede it on each.
type diffLine struct {
	sign          byte
	shown         string
	hides         bool
	before, after int
}

// Unified returns a diff for people to read, and whether a changed line hides something, so that the diff does not apply.
// An unchanged line with something to hide ends the context instead.
func Unified(path string, before, after Side) (diff string, masked bool) {
	lines := lineUp(before, after)
	wanted := make([]bool, len(lines))
	for at, line := range lines {
		if line.sign == ' ' {
			continue
		}
		masked = masked || line.hides
		wanted[at] = true
		for _, step := range []int{-1, 1} {
			for near := at + step; near >= 0 && near < len(lines) && (near-at)*step <= contextLines && !lines[near].hides; near += step {
				wanted[near] = true
			}
		}
	}

	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", label("a/"+path), label("b/"+path))
	for start := 0; start < len(lines); start++ {
		end := start
		for end < len(lines) && wanted[end] {
			end++
		}
		if end > start {
			writeHunk(&out, lines[start:end])
		}
		start = end
	}
	return out.String(), masked
}

// label quotes a name as Git does, where it has to be.
func label(name string) string {
	if quoted := strconv.Quote(name); quoted != `"`+name+`"` {
		return quoted
	}
	return name
}

func lineUp(before, after Side) []diffLine {
	shownBefore := slices.Collect(strings.Lines(before.Shown))
	shownAfter := slices.Collect(strings.Lines(after.Shown))
	whole, _ := udiff.ToUnifiedDiff("", "", before.Text, udiff.Lines(before.Text, after.Text), len(before.Text)) // the edits are its own
	var lines []diffLine
	var old, current int
	for _, hunk := range whole.Hunks {
		slideDown(hunk.Lines)
		for _, line := range hunk.Lines {
			next := diffLine{sign: ' ', before: old, after: current}
			switch line.Kind {
			case udiff.Delete:
				next.sign, next.shown = '-', shownBefore[old]
				old++
			case udiff.Insert:
				next.sign, next.shown = '+', shownAfter[current]
				current++
			default:
				next.shown = shownBefore[old]
				old++
				current++
			}
			next.hides = next.shown != line.Content
			lines = append(lines, next)
		}
	}
	return lines
}

func writeHunk(out *strings.Builder, lines []diffLine) {
	span := func(preceding int, without byte) string {
		count := len(slices.DeleteFunc(slices.Clone(lines), func(line diffLine) bool { return line.sign == without }))
		return fmt.Sprintf("%d,%d", preceding+min(count, 1), count)
	}
	fmt.Fprintf(out, "@@ -%s +%s @@\n", span(lines[0].before, '+'), span(lines[0].after, '-'))
	for _, line := range lines {
		out.WriteString(string(line.sign) + line.shown)
		if !strings.HasSuffix(line.shown, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

// slideDown moves a run of added or removed lines past the lines that repeat its start, so that a new block begins with its header.
func slideDown(lines []udiff.Line) {
	start := 0
	for at, line := range lines {
		switch {
		case line.Kind != udiff.Equal:
		case start < at && lines[start].Content == line.Content && !slices.ContainsFunc(lines[start:at], func(l udiff.Line) bool { return l.Kind != lines[start].Kind }):
			lines[start], lines[at] = lines[at], lines[start]
			start++
		default:
			start = at + 1
		}
	}
}
