package scan

import (
	"path"
	"slices"
	"strings"

	"driftbot/internal/config"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/paths"
)

// Touched names the targets that read one of the files. It returns nil, for all of them, when the configuration is one.
func (p *Project) Touched(files []string, environment []string) []string {
	if slices.ContainsFunc(files, isConfiguration) {
		return nil
	}
	names := []string{}
	for _, target := range slices.Concat(p.Targets, p.Unlisted) {
		if slices.ContainsFunc(files, p.readBy(target, environment)) {
			names = append(names, target.Name)
		}
	}
	return names
}

func isConfiguration(file string) bool { return slices.Contains(config.FileNames, path.Base(file)) }

// Reader returns the test for the files that the target of this name reads.
func (p *Project) Reader(name string, environment []string) func(file string) bool {
	for _, target := range slices.Concat(p.Targets, p.Unlisted) {
		if target.Name == name || target.WorkspaceGlobs != nil && strings.HasPrefix(name, target.Name+":") {
			return p.readBy(target, environment)
		}
	}
	return func(string) bool { return true }
}

func (p *Project) readBy(target engine.Target, environment []string) func(file string) bool {
	read := []string{target.Path}
	if reads := p.engines.Of(target.Engine).Reads; reads != nil {
		target.Env, _ = targetEnvironment(target, environment) // its scan reports what is missing
		read = append(read, reads(target)...)
	}
	return func(file string) bool {
		return slices.ContainsFunc(read, func(place string) bool {
			return paths.Inside(file, place) && !isAnothers(file, place, p.Targets) && !isAnothers(file, place, p.Unlisted)
		})
	}
}

// isAnothers reports whether a file lies in a target that is inside the folder.
func isAnothers(file, folder string, targets []engine.Target) bool {
	return slices.ContainsFunc(targets, func(other engine.Target) bool {
		return paths.Inside(file, other.Path) && !paths.Inside(folder, other.Path)
	})
}
