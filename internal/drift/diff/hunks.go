package diff

import "strings"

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
