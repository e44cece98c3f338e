package diff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
)

// DiffersOnlyIn reports whether some line comes or goes, and each that does passes the test.
// For a value inside a document, those are its own lines or else the document's.
func (l Leaf) DiffersOnlyIn(passes func(line string) bool) bool {
	allPass := func(before, after string) bool {
		lines := differingLines(before, after)
		return len(lines) > 0 && pie.All(lines, passes)
	}
	isText := func(value any) bool { return Text(value) != "" || IsEmpty(value) }
	if l.Kind == drift.Computed {
		return false
	}
	return isText(l.Before) && isText(l.After) && allPass(Text(l.Before), Text(l.After)) || allPass(l.document[Was], l.document[WillBe])
}

// differingLines lists the lines that go and those that come, without their endings. One that moves does both.
func differingLines(before, after string) []string {
	var lines []string
	for _, edit := range udiff.Lines(before, after) {
		for _, text := range []string{before[edit.Start:edit.End], edit.New} {
			for line := range strings.Lines(text) {
				lines = append(lines, strings.TrimRight(line, "\r\n"))
			}
		}
	}
	return lines
}

// SetHunks makes the leaf a difference that a tool has already written as a unified diff,
// which has the file's real line numbers. Its two sides become the old and the new lines.
func (l *Leaf) SetHunks(hunks string) {
	var older, newer strings.Builder
	for line := range strings.Lines(hunks) {
		if line[0] == '@' || line[0] == '\\' {
			continue
		}
		if line[0] != '+' {
			older.WriteString(line[1:])
		}
		if line[0] != '-' {
			newer.WriteString(line[1:])
		}
	}
	l.Before = older.String()
	l.After = newer.String()
	l.hunks = hunks
}

// Hunks returns what SetHunks was given.
func (l Leaf) Hunks() string { return l.hunks }
