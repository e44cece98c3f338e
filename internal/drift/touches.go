package drift

import (
	"path"
	"slices"
	"strings"

	"driftbot/internal/system/paths"
)

// TargetFolders has the folder of each of a repository's targets. All paths here start at its root.
type TargetFolders map[string]bool

// Touches reports whether a file is in one of the places that a target reads.
// A file of another target, whose folder lies inside such a place, is not.
func (t TargetFolders) Touches(file string, places ...string) bool {
	return slices.ContainsFunc(places, func(place string) bool { return paths.Inside(file, place) && !t.IsElsewhere(file, place) })
}

// IsElsewhere reports whether a file is in the folder of a target that holds none of the places.
func (t TargetFolders) IsElsewhere(file string, places ...string) bool {
	for folder := file; folder != "." && folder != "/"; folder = path.Dir(folder) {
		holds := func(place string) bool { return paths.Inside(place, folder) }
		if t[folder] && !slices.ContainsFunc(places, holds) {
			return true
		}
	}
	return false
}

// IsOfStack reports whether a target is the stack itself, or one of its workspaces.
func IsOfStack(name, stack string) bool { return name == stack || strings.HasPrefix(name, stack+":") }

// AllFolders lists those that a report's target is known to read.
func (r Report) AllFolders() []string { return append([]string{r.Path}, r.Folders...) }
