package terraform

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/paths"
	"driftbot/internal/scan/terraform/code"
)

// discover returns the folders under dir that are root modules or Terragrunt units, and are wanted.
// The others still count as callers of modules.
func discover(dir string, wanted func(folder string) bool) ([]string, error) {
	var modules []*code.Module
	var units []string
	called, sourced, seen := map[string]bool{}, map[string]bool{}, map[string]bool{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		folder := filepath.Dir(path)
		switch {
		case err != nil && wanted(path):
			return err // a folder that cannot be read could hold a stack, whose issue would be retired
		case err != nil:
			return filepath.SkipDir
		case entry.IsDir() && path != dir && isForeign(path):
			return filepath.SkipDir
		case entry.Name() == code.UnitFile:
			units = append(units, folder)
			if unit, _ := code.LoadUnit(folder); unit.Source != "" {
				sourced[resolved(unit.Source)] = true
			}
		case !entry.IsDir() && code.IsSource(entry.Name()) && !seen[folder]:
			module := code.Load(folder)
			modules, seen[folder] = append(modules, module), true
			for _, call := range module.Calls {
				if target := resolved(filepath.Join(folder, call.Source)); call.IsLocal() && target != folder {
					called[target] = true
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	isUnit, aboveUnit := map[string]bool{}, map[string]bool{}
	for _, unit := range units {
		isUnit[unit] = true
		for folder := unit; folder != dir; {
			folder = filepath.Dir(folder)
			aboveUnit[folder] = true
		}
	}
	stacks := slices.DeleteFunc(slices.Clone(units), func(unit string) bool { return aboveUnit[unit] && !seen[unit] && onlyHoldsSettings(unit) })
	for _, module := range modules {
		relative, _ := filepath.Rel(dir, module.Dir) // it was found under dir
		// Where Terragrunt is in use, it calls the modules, through sources that only it can evaluate.
		library := len(units) > 0 && !isRunByHand(module.Dir) || slices.Contains(strings.Split(filepath.ToSlash(relative), "/"), "modules")
		if !isUnit[module.Dir] && !sourced[module.Dir] && isRoot(module, called[module.Dir], library) {
			stacks = append(stacks, module.Dir)
		}
	}
	slices.Sort(stacks)
	return slices.DeleteFunc(stacks, func(stack string) bool { return !wanted(stack) }), nil
}

// unitsIn lists the folders that have a terragrunt.hcl, as far as they can be read.
func unitsIn(dir string) []string {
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

func isRoot(module *code.Module, called, library bool) bool {
	hasState := paths.Exists(filepath.Join(module.Dir, "terraform.tfstate")) || paths.Exists(filepath.Join(module.Dir, "terraform.tfstate.d"))
	switch {
	case hasState, module.Backend != "" && !module.PartialBackend:
		return true
	case called && module.Backend == "": // a stack's tests may call it too, and a module has no use for a backend
		return false
	}
	// A folder of shared variables or provider settings declares nothing to plan.
	return !library && (module.Broken || module.Backend != "" || len(module.Resources)+len(module.Calls) > 0)
}

// isRunByHand reports whether the folder has files that only a root module needs.
func isRunByHand(dir string) bool {
	entries, _ := os.ReadDir(dir) // it has just been walked
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == lockFile || strings.Contains(e.Name(), ".tfvars") })
}

// onlyHoldsSettings reports whether a terragrunt.hcl that has units below it is no unit itself.
func onlyHoldsSettings(dir string) bool {
	unit, _ := code.LoadUnit(dir)
	return !unit.Standalone
}
