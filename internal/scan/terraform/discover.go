package terraform

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/scan/terraform/code"
)

// Discover returns the folders under dir that are root modules or Terragrunt units.
func Discover(dir string) ([]string, error) {
	var modules []*code.Module
	var units []string
	called, seen := map[string]bool{}, map[string]bool{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err // a folder that cannot be read could hold a stack, whose issue would be retired
		}
		folder := filepath.Dir(path)
		switch {
		case entry.IsDir() && path != dir && isForeign(path):
			return filepath.SkipDir
		case entry.Name() == code.UnitFile:
			units = append(units, folder)
		case !entry.IsDir() && code.IsSource(entry.Name()) && !seen[folder]:
			module := code.Load(folder)
			modules, seen[folder] = append(modules, module), true
			for _, call := range module.Calls {
				if target, err := filepath.EvalSymlinks(filepath.Join(folder, call.Source)); err == nil && call.IsLocal() && target != folder {
					called[target] = true
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	stacks := slices.DeleteFunc(slices.Clone(units), func(unit string) bool { return isParentFile(unit, units) && !seen[unit] })
	for _, module := range modules {
		relative, _ := filepath.Rel(dir, module.Dir) // it was found under dir
		// Where Terragrunt is in use, it calls the modules, through sources that only it can evaluate.
		library := len(units) > 0 || slices.Contains(strings.Split(filepath.ToSlash(relative), "/"), "modules")
		if !slices.Contains(units, module.Dir) && isRoot(module, called[module.Dir], library) {
			stacks = append(stacks, module.Dir)
		}
	}
	slices.Sort(stacks)
	return stacks, nil
}

// isForeign reports whether a folder holds someone else's code: a tool's own files, or a submodule.
func isForeign(dir string) bool {
	name := filepath.Base(dir)
	return strings.HasPrefix(name, ".") || name == "node_modules" || exists(filepath.Join(dir, ".git"))
}

func isRoot(module *code.Module, called, library bool) bool {
	hasState := exists(filepath.Join(module.Dir, "terraform.tfstate")) || exists(filepath.Join(module.Dir, "terraform.tfstate.d"))
	switch {
	case called:
		return false
	case hasState, module.Backend != "" && !module.PartialBackend:
		return true
	}
	// A folder of shared variables or provider settings declares nothing to plan.
	return !library && (module.Broken || module.Backend != "" || len(module.Resources)+len(module.Calls) > 0)
}

// isParentFile reports whether the folder's terragrunt.hcl only holds settings for the units below it.
func isParentFile(dir string, units []string) bool {
	unit, _ := code.LoadUnit(dir)
	return !unit.Standalone && slices.ContainsFunc(units, func(other string) bool {
		return strings.HasPrefix(other, dir+string(filepath.Separator))
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
