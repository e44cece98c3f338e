package code

import (
	"os"
	"path/filepath"
	"slices"

	"driftbot/internal/config"
	"driftbot/internal/system/paths"
)

// DataDir is the folder that init fills.
const DataDir = ".terraform"

// LockFile pins a stack's providers.
const LockFile = ".terraform.lock.hcl"

// IsToolFolder reports whether a tool keeps its downloads under this name.
func IsToolFolder(name string) bool { return name == DataDir || name == ".terragrunt-cache" }

// LocalWorkspaces lists the workspaces that have a state in the folder.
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
