package program

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/hashicorp/go-version"

	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/proc"
)

var namedForVersion = regexp.MustCompile(`^(tofu|terraform)[-_]?v?(\d+\.\d+(?:\.\d+)?)$`)

// newestRelease returns the newest program on PATH that is named for a version which suits, as tofu1.9.1 is, or "".
func newestRelease(target engine.Target, planner drift.Engine, suits func(version string) bool) (newestPath string) {
	var newest *version.Version
	for _, folder := range filepath.SplitList(proc.Getenv(target.Env, "PATH")) {
		for _, name := range releasesIn(folder) {
			match := namedForVersion.FindStringSubmatch(name)
			own, err := version.NewVersion(match[2])
			if err != nil || match[1] != string(planner) || !suits(match[2]) || newest != nil && !own.GreaterThan(newest) {
				continue
			}
			if path, err := proc.LookPath(name, target.Dir(), target.Env); err == nil {
				newestPath, newest = path, own
			}
		}
	}
	return newestPath
}

// releaseNames spares thousands of stacks reading the same folders. A new program changes the key.
var releaseNames sync.Map

func releasesIn(folder string) []string {
	info, err := os.Stat(folder)
	if err != nil || !filepath.IsAbs(folder) {
		return nil
	}
	key := fmt.Sprint(folder, info.ModTime())
	known, _ := releaseNames.Load(key)
	names, isKnown := known.([]string)
	if !isKnown {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if namedForVersion.MatchString(entry.Name()) {
				names = append(names, entry.Name())
			}
		}
		releaseNames.Store(key, names)
	}
	return names
}
