package puppet

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/config"
	"driftbot/internal/system/paths"
)

// suggest returns a target for each control repository in or under dir, with
// paths relative to dir. Which ref is deployed is a guess for the user to correct.
func suggest(dir string) []config.Target {
	const deepest = 4
	notSearched := []string{"modules", "site-modules", "node_modules", "vendor", "spec", "testdata"}
	var targets []config.Target
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error { // a folder that cannot be read suggests nothing
		has := func(file string) bool { return paths.Exists(filepath.Join(dir, name, file)) }
		switch {
		case entry == nil || !entry.IsDir():
			return nil
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || slices.Contains(notSearched, entry.Name()) || strings.Count(name, "/") >= deepest):
			return fs.SkipDir
		case !has("environment.conf") && !has("manifests/site.pp"):
			return nil
		}
		target := config.Target{Path: name, Engine: puppet, Puppet: config.Puppet{Facts: "facts", Baseline: config.PuppetBaseline{Ref: "deployed"}}}
		if name == "." {
			target.Name = "puppet"
		}
		targets = append(targets, target)
		return fs.SkipDir
	})
	return targets
}
