// Package discover finds the folders that are stacks, and suggests settings that cover their environments.
//
// It reads files and runs no tool.
package discover

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/config"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/atlantis"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/system/paths"
)

// A survey is every folder with code under one folder, and what they say of each other.
type survey struct {
	engine.Search
	modules map[string]*code.Module
	units   map[string]code.Unit
	stacks  map[string][]code.Generated
	// These hold the sources of module calls, of units, and of the entries of stack files.
	called, sourced, templates map[string]bool
	// linked holds the files that a link leads to, and aboveUnit the folders with a unit below them.
	linked, aboveUnit map[string]bool
}

// Search says of each folder with code whether it is a target. Those that are not wanted still count as callers of modules.
func Search(search engine.Search) (engine.Discovery, error) {
	s := survey{
		Search: search, modules: map[string]*code.Module{}, units: map[string]code.Unit{}, stacks: map[string][]code.Generated{},
		called: map[string]bool{}, sourced: map[string]bool{}, templates: map[string]bool{}, linked: map[string]bool{}, aboveUnit: map[string]bool{},
	}
	if err := filepath.WalkDir(search.Dir, s.visit); err != nil {
		return engine.Discovery{}, err
	}
	var discovery engine.Discovery
	hints, unchecked, err := atlantis.Read(search, slices.AppendSeq(slices.Collect(maps.Keys(s.modules)), maps.Keys(s.units)))
	if err != nil {
		discovery.Problems = []string{err.Error()}
	}
	found := map[string]engine.Found{}
	for dir, module := range s.modules {
		found[dir] = engine.Found{Dir: dir, LeftOut: s.whyNoStack(module)}
	}
	for dir, listed := range hints {
		found[dir] = engine.Found{Dir: dir, Hints: listed}
	}
	for dir, unit := range s.units {
		judged := s.judgeUnit(dir, unit)
		judged.Hints = hints[dir]
		found[dir] = judged
	}
	for dir, units := range s.stacks {
		unchecked = append(unchecked, s.addStack(found, dir, units)...)
	}
	discovery.Found = append(slices.Collect(maps.Values(found)), unchecked...)
	return discovery, nil
}

func (s *survey) visit(path string, entry fs.DirEntry, err error) error {
	folder := filepath.Dir(path)
	switch {
	case err != nil && s.Wanted(path):
		return err // a folder that cannot be read could hold a stack, whose issue would be retired
	case err != nil, entry.IsDir() && path != s.Dir && isForeign(path):
		return filepath.SkipDir
	case entry.Name() == code.UnitFile:
		s.addUnit(folder)
	case entry.Name() == code.StackFile:
		s.stacks[folder] = code.ReadStack(code.Given{Root: s.Root, Dir: folder, Env: s.Env})
		for _, unit := range s.stacks[folder] {
			s.templates[unit.Template] = true
		}
	case !entry.IsDir() && code.IsSource(entry.Name()):
		if entry.Type()&fs.ModeSymlink != 0 {
			s.linked[paths.Resolved(path)] = true
		}
		s.addModule(folder)
	}
	return nil
}

func (s *survey) addUnit(folder string) {
	unit, _ := code.LoadUnit(folder)
	s.units[folder] = unit
	if unit.Source != "" {
		s.sourced[paths.Resolved(unit.Source)] = true
	}
	for folder != s.Dir {
		folder = filepath.Dir(folder)
		s.aboveUnit[folder] = true
	}
}

func (s *survey) addModule(folder string) {
	if s.modules[folder] != nil {
		return
	}
	s.modules[folder] = code.Load(folder)
	for _, call := range s.modules[folder].Calls {
		if target := paths.Resolved(filepath.Join(folder, call.Source)); call.IsLocal() && target != folder {
			s.called[target] = true
		}
	}
}

// whyNoStack returns "" for a root module.
func (s *survey) whyNoStack(module *code.Module) string {
	dir := module.Dir
	relative, _ := filepath.Rel(s.Dir, dir) // it was found under that
	isShared := !slices.ContainsFunc(module.Files, func(file code.File) bool { return !s.linked[file.Path] })
	switch {
	case s.sourced[dir]:
		return "it is the source of a Terragrunt unit"
	case paths.Exists(filepath.Join(dir, "terraform.tfstate")), paths.Exists(filepath.Join(dir, "terraform.tfstate.d")):
		return ""
	case isShared && !isRunByHand(dir):
		return "other folders link to all its files"
	case module.Backend != "" && !module.PartialBackend:
		return ""
	case s.called[dir] && module.Backend == "": // a stack's tests may call it too, and a module has no use for a backend
		return "it is called as a module"
	case slices.Contains(strings.Split(filepath.ToSlash(relative), "/"), "modules"):
		return "it is under a folder named modules"
	case len(s.units)+len(s.stacks) > 0 && !isRunByHand(dir): // Terragrunt calls it, through a source that only it can evaluate
		return "the repository uses Terragrunt, and this folder has no lock file or variable file"
	case !declaresSomething(module):
		return "it declares no resource, module or backend"
	}
	return ""
}

func declaresSomething(module *code.Module) bool {
	return module != nil && (module.Broken || module.Backend != "" || len(module.Resources)+len(module.Calls) > 0)
}

func (s *survey) judgeUnit(dir string, unit code.Unit) engine.Found {
	found := engine.Found{Dir: dir}
	switch {
	case s.aboveUnit[dir] && !unit.Standalone && !declaresSomething(s.modules[dir]):
		found.LeftOut = "it only holds settings for the units below it"
	case s.templates[dir]:
		found.LeftOut = "it is the template of a stack file's units"
	case code.Evaluate(code.Given{Root: s.Root, Dir: dir, Env: s.Env}, true).IsExcluded():
		found.LeftOut = "Terragrunt's `exclude` or `skip` leaves it out"
		found.Unchecked = true
	}
	return found
}

// addStack makes a target of each unit that the stack file generates, and returns those that it cannot name.
func (s *survey) addStack(found map[string]engine.Found, dir string, units []code.Generated) (unchecked []engine.Found) {
	if s.templates[dir] {
		found[dir] = engine.Found{Dir: dir, LeftOut: "it is the template of another stack file's stack"}
		return nil
	}
	stack := engine.Found{Dir: dir, LeftOut: "its stack file has no unit that driftbot can name"}
	for _, unit := range units {
		_, isThere := s.units[filepath.Join(dir, unit.Path)]
		switch {
		case unit.Path == "":
			const why = "it does not parse, or only Terragrunt can tell where some of its units go; try `terragrunt stack generate`"
			unchecked = []engine.Found{{Dir: filepath.Join(dir, code.StackFile), LeftOut: why, Unchecked: true}}
		case unit.Path != "." && !isThere:
			settings := config.Target{Name: paths.Relative(filepath.Join(dir, unit.Path), s.Root), Engine: program.Terragrunt}
			stack.Hints = append(stack.Hints, engine.Hint{Settings: settings, Origin: engine.Origin{Source: code.StackFile, Generated: unit.Path}})
			stack.LeftOut = ""
		}
	}
	found[dir] = stack
	return unchecked
}

// UnitsIn lists the folders that have a terragrunt.hcl, as far as they can be read.
func UnitsIn(dir string) []string {
	var units []string
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && path != dir && isForeign(path) {
			return filepath.SkipDir
		}
		if entry.Name() == code.UnitFile {
			units = append(units, filepath.Dir(path))
		}
		return nil
	})
	return units
}

// isForeign reports whether a folder holds someone else's code: a tool's own files, or a submodule.
func isForeign(dir string) bool {
	name := filepath.Base(dir)
	return strings.HasPrefix(name, ".") || name == "node_modules" || paths.Exists(filepath.Join(dir, ".git"))
}

// isRunByHand reports whether the folder has files that only a root module needs.
func isRunByHand(dir string) bool {
	entries, _ := os.ReadDir(dir) // it has just been walked
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == code.LockFile || strings.Contains(e.Name(), ".tfvars") })
}
