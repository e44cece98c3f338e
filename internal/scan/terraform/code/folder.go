package code

import (
	"os"
	"path/filepath"
	"slices"

	"driftbot/internal/config"
	"driftbot/internal/system/paths"
)

const DataDir = ".terraform"

const LockFile = ".terraform.lock.hcl"

func IsToolFolder(name string) bool { return name == DataDir || name == ".terragrunt-cache" }

func LocalWorkspaces(dir string) ([]string, error) {
	const stateFile = "terraform.tfstate"
	var names []string
	if paths.Exists(filepath.Join(dir, stateFile)) {
		names = append(names, config.DefaultWorkspace)
	}
	entries, err := os.ReadDir(filepath.Join(dir, stateFile+".d"))
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, paths.IgnoreMissing(err)
}

// HoldsCode reports whether a tool could plan the folder.
func HoldsCode(dir string) bool {
	entries, _ := os.ReadDir(dir) // a file has none
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return IsSource(e.Name()) || e.Name() == UnitFile })
}
