package scan

import (
	"slices"
	"strings"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
)

// Touched names the targets that read one of the files. It returns nil, for all of them, when the configuration is one.
func (p *Project) Touched(files []string, environment []string) []string {
	if slices.ContainsFunc(files, config.IsFile) {
		return nil
	}
	names := []string{}
	folders := p.Folders()
	for _, target := range slices.Concat(p.Targets, p.Unlisted) {
		if slices.ContainsFunc(files, p.readBy(target, folders, environment)) {
			names = append(names, target.Name)
		}
	}
	return names
}

// Reader returns the test for the files that the target of this name reads.
func (p *Project) Reader(name string, environment []string) func(file string) bool {
	for _, target := range slices.Concat(p.Targets, p.Unlisted) {
		if target.Name == name || target.WorkspaceGlobs != nil && strings.HasPrefix(name, target.Name+":") {
			return p.readBy(target, p.Folders(), environment)
		}
	}
	return func(string) bool { return true }
}

func (p *Project) readBy(target engine.Target, folders drift.TargetFolders, environment []string) func(file string) bool {
	read := []string{target.Path}
	if reads := p.engines.Of(target.Engine).Reads; reads != nil {
		target.Env, _ = targetEnvironment(target, environment) // its scan reports what is missing
		read = append(read, reads(target)...)
	}
	return func(file string) bool { return folders.Touches(file, read...) }
}

// Folders returns those of all the repository's targets.
func (p *Project) Folders() drift.TargetFolders {
	folders := drift.TargetFolders{}
	for _, target := range slices.Concat(p.Targets, p.Unlisted) {
		folders[target.Path] = true
	}
	return folders
}
