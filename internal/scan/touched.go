package scan

import (
	"slices"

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

// Readers returns what gives, for a target's name, the test for the files that it reads.
func (p *Project) Readers(environment []string) func(name string) func(file string) bool {
	folders := p.Folders()
	byName := map[string]engine.Target{}
	for _, target := range slices.Backward(slices.Concat(p.Targets, p.Unlisted)) {
		byName[target.Name] = target
	}
	return func(name string) func(string) bool {
		target, isKnown := byName[name]
		for end := len(name) - 1; !isKnown && end >= 0; end-- { // a workspace's report is named TARGET:WORKSPACE
			target = byName[name[:end]]
			isKnown = name[end] == ':' && target.WorkspaceGlobs != nil
		}
		if !isKnown {
			return func(string) bool { return true }
		}
		return p.readBy(target, folders, environment)
	}
}

func (p *Project) readBy(target engine.Target, folders drift.TargetFolders, environment []string) func(file string) bool {
	read := p.reads(target, environment)
	return func(file string) bool { return folders.Touches(file, read...) }
}

func (p *Project) reads(target engine.Target, environment []string) []string {
	read := []string{target.Path}
	if reads := p.engines.Of(target.Engine).Reads; reads != nil {
		target.Env, _ = targetEnvironment(target, environment) // its scan reports what is missing
		read = append(read, reads(target)...)
	}
	return read
}

// readsBeside lists what a target reads outside these folders.
func (r *run) readsBeside(target engine.Target, folders []string) []string {
	isWithin := func(place string) bool { return r.folders.Touches(place, folders...) }
	return drift.SortedSet(slices.DeleteFunc(r.project.reads(target, r.Env), isWithin))
}

// Folders returns those of all the repository's targets.
func (p *Project) Folders() drift.TargetFolders {
	folders := drift.TargetFolders{}
	for _, target := range slices.Concat(p.Targets, p.Unlisted) {
		folders[target.Path] = true
	}
	return folders
}
