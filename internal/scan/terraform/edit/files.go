package edit

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftbot/internal/drift/patch"
)

// This file turns edits into a patch.

// Patch is some edits, made.
type Patch struct {
	Files []patch.File
	// Before and After hold the files' texts, by their paths in the repository.
	Before, After map[string][]byte
}

// Patch makes the edits. A file that was formatted is formatted again, and any other keeps its layout.
func (s *Stack) Patch(edits []Edit) (Patch, error) {
	byFile := map[string][]Splice{}
	for _, edit := range edits {
		if !slices.Contains(byFile[edit.File], edit.Splice) {
			byFile[edit.File] = append(byFile[edit.File], edit.Splice)
		}
	}
	made := Patch{Before: map[string][]byte{}, After: map[string][]byte{}}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		var first, closing []patch.Edit
		for _, splice := range byFile[name] {
			if splice.Closes {
				closing = append(closing, splice.Edit)
			} else {
				first = append(first, splice.Edit)
			}
		}
		inTurn, err := patch.InTurn(append(first, closing...))
		if err != nil {
			return made, err
		}
		file, before := patch.File{Path: s.Name(name), Edits: inTurn}, s.texts[name]
		after, err := file.Apply(before)
		if err != nil {
			return made, err
		}
		if !strings.HasSuffix(name, ".json") && bytes.Equal(hclwrite.Format(before), before) {
			file.Edits = append(file.Edits, patch.Respace(after, hclwrite.Format(after))...)
			after, _ = file.Apply(before) // blanks fit wherever the edits did
		}
		if _, problems := hclsyntax.ParseConfig(after, name, hcl.InitialPos); problems.HasErrors() && !strings.HasSuffix(name, ".json") {
			return made, errors.New("my edit would not be valid code")
		}
		made.Files = append(made.Files, file)
		made.Before[file.Path], made.After[file.Path] = before, after
	}
	return made, nil
}

// FitTo checks that each file is saved as it was read, and counts the edits' bytes past a byte order mark.
func (p Patch) FitTo(read func(path string) ([]byte, error)) error {
	for _, file := range p.Files {
		saved, err := read(file.Path)
		mark, isSame := bytes.CutSuffix(saved, p.Before[file.Path])
		if err != nil || !isSame || len(mark) > 0 && string(mark) != "\ufeff" {
			return fmt.Errorf("%s is encrypted, is not UTF-8, or has just been changed", file.Path)
		}
		for i := range file.Edits {
			file.Edits[i].Start += len(mark)
			file.Edits[i].End += len(mark)
		}
		p.Before[file.Path] = saved
		p.After[file.Path] = slices.Concat(mark, p.After[file.Path])
	}
	return nil
}

// Diff returns the patch for people, and whether it had to hide something in a changed line.
func (p Patch) Diff(shows Judge) (diff string, masked bool) {
	side := func(text []byte) patch.Side { return patch.Side{Text: string(text), Shown: conceal(text, shows)} }
	for _, file := range p.Files {
		own, hides := patch.Unified(file.Path, side(p.Before[file.Path]), side(p.After[file.Path]))
		diff += own
		masked = masked || hides
	}
	return diff, masked
}
