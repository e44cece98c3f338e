// Package patch is a change to text files, as it goes from a scan to a pull request.
//
// An edit holds only what it adds, so the code around it, and whatever secrets are
// written there, never travels with it. Edits from anywhere can be applied: one that
// does not fit its file is an error. The package does no I/O.
package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// Bounds on one patch, far above what a person would review.
const (
	MaxFiles = 50
	MaxEdits = 5000
	// MaxAdded is the bytes that its edits add, and MaxFile the size of a file that it edits.
	MaxAdded = 128 << 10
	MaxFile  = 1 << 20
)

// Edit replaces the bytes from Start up to End.
type Edit struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text,omitempty"`
}

// File is the edits to a file that exists. Each one counts its bytes in what the one before it left.
type File struct {
	// Path is relative to the repository's root, with slashes.
	Path  string `json:"path"`
	Edits []Edit `json:"edits"`
}

// Apply returns the text with the edits made.
func (f File) Apply(text []byte) ([]byte, error) {
	if len(text) > MaxFile {
		return nil, fmt.Errorf("%s is larger than %d KiB", f.Path, MaxFile>>10)
	}
	text = slices.Clone(text)
	for _, edit := range f.Edits {
		if edit.Start < 0 || edit.End < edit.Start || edit.End > len(text) {
			return nil, fmt.Errorf("an edit lies outside %s", f.Path)
		}
		text = slices.Replace(text, edit.Start, edit.End, []byte(edit.Text)...)
	}
	if !utf8.Valid(text) {
		return nil, fmt.Errorf("%s would not be UTF-8", f.Path)
	}
	return text, nil
}

// CheckSize says which bound the files are past, or returns nil.
func CheckSize(files []File) error {
	var edits, added int
	for _, file := range files {
		edits += len(file.Edits)
		for _, edit := range file.Edits {
			added += len(edit.Text)
		}
	}
	if len(files) > MaxFiles || edits > MaxEdits || added > MaxAdded {
		return fmt.Errorf("one patch may edit %d files in %d places and add %d KiB, and this one is larger; name fewer addresses", MaxFiles, MaxEdits, MaxAdded>>10)
	}
	return nil
}

// ErrOverlap means that two edits want different things of the same bytes.
var ErrOverlap = errors.New("two edits change the same place")

// InTurn takes edits that all count their bytes in one text, and orders them for a File. Insertions at one place keep their order.
func InTurn(edits []Edit) ([]Edit, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var ordered []Edit
	for _, edit := range edits {
		last := len(ordered) - 1
		switch {
		case last < 0 || edit.Start >= ordered[last].End:
			ordered = append(ordered, edit)
		case edit.Text+ordered[last].Text == "": // neighbours in a list each take the comma between them
			ordered[last].End = max(ordered[last].End, edit.End)
		default:
			return nil, ErrOverlap
		}
	}
	slices.Reverse(ordered)
	return ordered, nil
}

// Respace returns the edits, in turn, that make one text into another which differs only in blanks. It returns none if more differs.
func Respace(text, formatted []byte) []Edit {
	blanksFrom := func(text []byte, at int) int {
		for at < len(text) && (text[at] == ' ' || text[at] == '\t') {
			at++
		}
		return at
	}
	var edits []Edit
	for from, to := 0, 0; from < len(text) || to < len(formatted); {
		fromEnd, toEnd := blanksFrom(text, from), blanksFrom(formatted, to)
		if blanks := string(formatted[to:toEnd]); blanks != string(text[from:fromEnd]) {
			edits = append(edits, Edit{Start: from, End: fromEnd, Text: blanks})
		}
		if string(text[fromEnd:min(fromEnd+1, len(text))]) != string(formatted[toEnd:min(toEnd+1, len(formatted))]) {
			return nil
		}
		from, to = fromEnd+1, toEnd+1
	}
	slices.Reverse(edits)
	return edits
}
