package terraform

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"driftbot/internal/scan/terraform/code"
)

// downloadDir is where Terragrunt puts the modules that it runs. An apply uses the usual place, since it may leave a state there.
func (s *stack) downloadDir() string {
	if s.target.Applies {
		return cmp.Or(s.downloadTo, filepath.Join(s.dir, ".terragrunt-cache"))
	}
	return filepath.Join(s.target.TempDir, "terragrunt")
}

// fetchedTree returns the module that Terragrunt fetched for the unit, or nil. Terragrunt copies the unit's file into it.
func (s *stack) fetchedTree() *code.Tree {
	var tree *code.Tree
	_ = filepath.WalkDir(s.downloadDir(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == dataDir || entry.Name() == ".git" {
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
			found.AddDownloaded(dir, filepath.Join(dir, dataDir))
			tree = found
			return filepath.SkipAll
		}
		return nil
	})
	return tree
}

// writtenUnits lists the units that Terragrunt may write to. It puts a lock file into each dependency, and into theirs.
func (s *stack) writtenUnits(everyUnit func() []string) []string {
	units, seen := []string{s.dir}, map[string]bool{s.dir: true}
	for i := 0; i < len(units); i++ { // the list grows
		evaluation := s.evaluation
		if i > 0 {
			evaluation = code.Evaluate(code.Given{Root: s.target.Root, Dir: units[i], Env: s.target.Env}, true)
		}
		dependencies, all := evaluation.Dependencies()
		if !all { // only Terragrunt can tell which they are
			return everyUnit()
		}
		for _, dependency := range dependencies {
			if dependency = resolved(dependency); !seen[dependency] {
				units, seen[dependency] = append(units, dependency), true
			}
		}
	}
	return units
}

// unitMentions reports whether one of the unit's files, or its module, holds the word.
func (s *stack) unitMentions(word string) bool {
	return s.whole.Mentions(word) || slices.ContainsFunc(s.evaluation.UnitFiles(), func(file code.File) bool { return bytes.Contains(file.Text, []byte(word)) })
}
