package stack

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/system/paths"
)

// MayBeSourceOf reports whether a unit, whose source only Terragrunt can work out, names one of this stack's modules.
func (s *Stack) MayBeSourceOf(other *Stack) bool {
	if other.Target.Engine != program.Terragrunt || other.unit.Source != "" {
		return false
	}
	return slices.ContainsFunc(s.Tree.Distinct(), func(module *code.Module) bool {
		return slices.ContainsFunc(other.Evaluation.UnitFiles(), func(file code.File) bool {
			return bytes.Contains(file.Text, []byte("/"+filepath.Base(module.Dir)))
		})
	})
}

// Reads lists a stack's modules, the folders that it names, its variable files, the files that a unit includes or names, and where links among those lead.
func Reads(target engine.Target) []string {
	s, _ := Load(target) // what is missing may have just been deleted
	places := slices.Concat(s.Folders, s.Neighbours(), s.VarFiles, s.BackendConfig)
	if target.WorkspaceGlobs != nil { // whose files are not known by name
		places = append(places, pie.Map(s.VarFiles, filepath.Dir)...)
	}
	places = slices.Concat(places, code.PathsOf(s.Evaluation.UnitFiles()), s.Evaluation.NamedFiles())
	for _, folder := range s.Folders {
		entries, _ := os.ReadDir(folder) // what cannot be read has no links
		for _, entry := range entries {
			if entry.Type() == fs.ModeSymlink {
				places = append(places, filepath.Join(folder, entry.Name()))
			}
		}
	}
	places = append(places, pie.Map(places, paths.Resolved)...)
	places = pie.Map(places, func(place string) string { return paths.Relative(place, target.Root) })
	return slices.DeleteFunc(places, func(place string) bool { return place == "" })
}
