package scan

import (
	"path"
	"slices"

	"driftbot/internal/config"
	"driftbot/internal/paths"
	"driftbot/internal/scan/engine"
)

// Touched names the targets that read one of the files. It returns nil, for all of them, when the configuration is one.
func (p *Project) Touched(files []string, environment []string) []string {
	if slices.ContainsFunc(files, func(file string) bool { return slices.Contains(config.FileNames, path.Base(file)) }) {
		return nil
	}
	all := slices.Concat(p.Targets, p.Unlisted)
	names := []string{}
	for _, target := range all {
		read := []string{target.Path}
		if reads := p.engines.Of(target.Engine).Reads; reads != nil {
			target.Env, _ = targetEnvironment(target, environment) // its scan reports what is missing
			read = append(read, reads(target)...)
		}
		isRead := func(file string) bool {
			return slices.ContainsFunc(read, func(place string) bool { return paths.Inside(file, place) && !isAnothers(file, place, all) })
		}
		if slices.ContainsFunc(files, isRead) {
			names = append(names, target.Name)
		}
	}
	return names
}

// isAnothers reports whether a file lies in a target that is inside the folder.
func isAnothers(file, folder string, targets []engine.Target) bool {
	return slices.ContainsFunc(targets, func(other engine.Target) bool {
		return paths.Inside(file, other.Path) && !paths.Inside(folder, other.Path)
	})
}
