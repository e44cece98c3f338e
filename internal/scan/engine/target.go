package engine

import (
	"cmp"
	"log/slog"
	"path/filepath"
	"strings"
	"time"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// Target is one thing to scan, fully resolved.
type Target struct {
	Name      string
	Engine    drift.Engine
	Workspace string
	Config    config.Target
	Origin
	// Why is the reason for its engine. PrefersByDefault means that Prefers is that of the configuration's `defaults`.
	Why              string
	PrefersByDefault bool
	// Variant is the name of its variable file, for one of the targets of a glob over those.
	Variant string
	// WorkspaceGlobs is set on a stack whose workspaces have yet to be listed, and Existing on the targets that come of that.
	WorkspaceGlobs, Existing []string
	// Workspaces are those of all the targets in its folder, where "" stands for one that names none.
	Workspaces []string
	// Values is how much the report may show.
	Values redact.Mode

	// Root is the repository's absolute path, and Path the target's folder in it, with slashes.
	Root, Path string
	// Entered is the folder that the caller named, with its links unresolved.
	Entered string
	// Env is the whole environment for children. It holds none of driftbot's credentials.
	Env []string
	// CacheDir is private and outlives the run. It may be emptied between any two runs.
	CacheDir string
	// RunDir lies in CacheDir, is shared by the run's scans, and is removed when the run ends.
	RunDir string
	// TempDir is private and is removed when the scan ends.
	TempDir string
	// Now is when the run started.
	Now time.Time
	Limits
	// Patched has files, by their paths in the repository, to scan in place of those of the working copy.
	Patched map[string][]byte
	// Applies means that its plan is made to be applied.
	Applies bool
	// FollowsFolder, for an apply, is that of the report which was reviewed.
	FollowsFolder bool
	// AsksClouds has its scan find out which accounts it works in. OnlyState has it read its state, and compare nothing.
	AsksClouds, OnlyState bool
	// DirectProviders has a tool start its plugins itself.
	DirectProviders bool
	Log             *slog.Logger
}

// Limits is what the operator keeps a repository's own file from doing.
type Limits struct {
	// NoCommands forbids running a command that the file names.
	NoCommands bool
	// NoHTTP forbids a request to an address that the file names.
	NoHTTP bool
}

// Dir returns the target's absolute path.
func (t Target) Dir() string { return filepath.Join(t.Root, filepath.FromSlash(t.Path)) }

// WorkspaceName is what ${workspace} stands for.
func (t Target) WorkspaceName() string {
	return cmp.Or(t.Variant, t.Workspace, proc.Getenv(t.Env, "TF_WORKSPACE"), config.DefaultWorkspace)
}

// Fill puts the workspace's name into a setting.
func (t Target) Fill(setting string) string {
	return strings.ReplaceAll(setting, "${workspace}", t.WorkspaceName())
}

// AsEntered returns the path by which the caller reaches a real folder, which may lead through a link.
func (t Target) AsEntered(folder string) string {
	for way := t.Entered; way != filepath.Dir(way); way = filepath.Dir(way) {
		if rest := paths.Relative(folder, paths.Resolved(way)); rest != "" && paths.Resolved(filepath.Join(way, rest)) == folder {
			return filepath.Join(way, rest)
		}
	}
	return folder
}
