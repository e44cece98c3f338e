package adopter

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/system/paths"
)

// This file says which files a patch may edit, from nothing that the patch's maker has said.

func isVarFile(name string) bool {
	return strings.HasSuffix(name, ".tfvars") || strings.HasSuffix(name, ".tfvars.json")
}

func isPatchable(name string) bool {
	return code.IsSource(path.Base(name)) || isVarFile(name) || path.Base(name) == code.UnitFile
}

// mostModules bounds the requests that one patch can cause.
const mostModules = 100

// MayPatch allows the folder's own code and variable files, and the code of the local modules that it calls.
// It reads a module only when a file is asked about that none so far has.
func MayPatch(source engine.Source, folder string, varFiles []string) func(file string) (bool, error) {
	folders := []string{folder}
	read := 0
	return func(file string) (bool, error) {
		namesFile := func(glob string) bool {
			return doublestar.MatchUnvalidated(path.Join(folder, strings.ReplaceAll(glob, "${workspace}", "*")), file)
		}
		switch {
		case isVarFile(file) && slices.ContainsFunc(varFiles, namesFile):
			return true, nil
		case isVarFile(file):
			return isOfStack(source, file, folder)
		case !code.IsSource(path.Base(file)):
			return file == path.Join(folder, code.UnitFile), nil
		}
		for ; !slices.Contains(folders, path.Dir(file)) && read < min(len(folders), mostModules); read++ {
			called, err := localModules(source, folders[read])
			if err != nil {
				return false, fmt.Errorf("cannot tell which modules %s calls: %w", folders[read], err)
			}
			for _, module := range called {
				if filepath.IsLocal(module) && !slices.Contains(folders, module) {
					folders = append(folders, module)
				}
			}
		}
		return slices.Contains(folders, path.Dir(file)), nil
	}
}

// isOfStack reports whether the file is under the folder, with no other stack between the two.
func isOfStack(source engine.Source, file, folder string) (bool, error) {
	if !fs.ValidPath(file) || !paths.Inside(file, folder) {
		return false, nil
	}
	for between := path.Dir(file); between != folder && between != "."; between = path.Dir(between) {
		files, err := source.Files(between)
		if err != nil || slices.ContainsFunc(files, isCode) {
			return false, err
		}
	}
	return true, nil
}

func isCode(name string) bool { return isPatchable(name) && !isVarFile(name) }

func localModules(source engine.Source, folder string) ([]string, error) {
	files, err := source.Files(folder)
	var modules []string
	for _, file := range files {
		if !isCode(file) {
			continue
		}
		text, err := source.Read(file)
		if err != nil {
			return nil, err
		}
		for _, relative := range code.LocalSources(code.File{Path: file, Text: text}) {
			modules = append(modules, path.Join(folder, relative))
		}
	}
	return modules, err
}
