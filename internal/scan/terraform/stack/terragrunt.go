package stack

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/textfile"
)

// DownloadDir is where Terragrunt puts the modules that it runs. An apply uses the usual place, since it may leave a state there.
func (s *Stack) DownloadDir() string {
	if s.Target.Applies {
		return cmp.Or(s.DownloadTo, filepath.Join(s.Dir, ".terragrunt-cache"))
	}
	return filepath.Join(s.Target.TempDir, "terragrunt")
}

// FetchedTree returns the module that Terragrunt fetched for the unit, or nil. Terragrunt copies the unit's file into it.
func (s *Stack) FetchedTree() *code.Tree {
	var tree *code.Tree
	_ = filepath.WalkDir(s.DownloadDir(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == code.DataDir || entry.Name() == ".git" {
			return filepath.SkipDir
		}
		if entry.Name() != code.UnitFile {
			return nil
		}
		dir := filepath.Dir(path)
		if text, _ := os.ReadFile(path); !bytes.Equal(text, s.unit.File.Text) {
			return nil
		}
		if found := code.LoadTree(dir); len(found.Root().Files) > 0 {
			found.AddDownloaded(dir, filepath.Join(dir, code.DataDir))
			tree = found
			return filepath.SkipAll
		}
		return nil
	})
	return tree
}

// WrittenUnits lists the units that Terragrunt may write to, if those are known. It puts a lock file into each dependency, and into theirs.
func (s *Stack) WrittenUnits() (units []string, isKnown bool) {
	units = []string{s.Dir}
	for i := 0; i < len(units); i++ { // the list grows
		evaluation := s.Evaluation
		if i > 0 {
			evaluation = code.Evaluate(code.Given{Root: s.Target.Root, Dir: units[i], Env: s.Target.Env}, true)
		}
		dependencies, all := evaluation.Dependencies()
		if !all { // only Terragrunt can tell which they are
			return nil, false
		}
		units = pie.UniqueStable(append(units, pie.Map(dependencies, paths.Resolved)...))
	}
	return units, true
}

// UnitMentions reports whether one of the unit's files, or its module, holds the word.
func (s *Stack) UnitMentions(word string) bool {
	return s.Whole.Mentions(word) || slices.ContainsFunc(s.Evaluation.UnitFiles(), func(file code.File) bool { return bytes.Contains(file.Text, []byte(word)) })
}

var hclName = regexp.MustCompile(`[\w./-]*\.hcl\b`)

// PossibleUnitFiles returns the files that a unit reads, and each that they name in its folder or above, since a condition may choose that.
func (s *Stack) PossibleUnitFiles() []code.File {
	files := s.Evaluation.UnitFiles()
	for at := 0; at < len(files); at++ { // the list grows
		for _, name := range hclName.FindAllString(string(files[at].Text), -1) {
			for dir := s.Dir; paths.Inside(dir, s.Target.Root) && dir != "/"; dir = filepath.Dir(dir) {
				path := filepath.Join(dir, name)
				text, err := textfile.Read(path, textfile.MaxSettings)
				if err == nil && !slices.ContainsFunc(files, func(file code.File) bool { return file.Path == path }) {
					files = append(files, code.File{Path: path, Text: text})
				}
			}
		}
	}
	return files
}
