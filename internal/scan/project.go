package scan

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/config"
	"driftbot/internal/coverage"
	"driftbot/internal/git"
	"driftbot/internal/paths"
	"driftbot/internal/scan/job"
	"driftbot/internal/scan/terraform"
)

// Project is a folder with its configuration and its targets. Names and paths
// are relative to the Git root, so a target is the same one from any folder.
type Project struct {
	Root   string
	Config config.Repository
	// ConfigFile is empty when there is none.
	ConfigFile string
	// Targets are in the order of their names.
	Targets []job.Job

	// base is the configuration's folder and under is the folder that was asked for, both relative to Root.
	base, under string
}

// OpenConfig finds dir's repository and the nearest configuration at or above dir, and looks for no targets.
func OpenConfig(dir string) (*Project, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if info, statErr := os.Stat(absolute); err != nil || statErr != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; name the repository's folder, or read a saved plan with `driftbot report`", dir)
	}
	p := &Project{Root: cmp.Or(git.Root(absolute), absolute), base: "."}
	p.under = p.relative(absolute)
	for folder := absolute; ; folder = filepath.Dir(folder) {
		if p.ConfigFile, err = config.FindRepository(folder); err != nil {
			return nil, err
		}
		if p.ConfigFile != "" {
			p.base = p.relative(folder)
			p.Config, err = config.LoadRepository(p.ConfigFile)
			return p, err
		}
		if folder == p.Root {
			return p, nil
		}
	}
}

// Open finds the targets in and under dir. environment decides between tools that are installed.
func Open(dir string, environment []string) (*Project, error) {
	p, err := OpenConfig(dir)
	if err != nil {
		return nil, err
	}
	discovered, err := p.discover()
	if err != nil {
		return nil, fmt.Errorf("cannot search for stacks: %w", err)
	}
	byName := map[string]job.Job{}
	add := func(target config.Target, base string) error {
		folder := path.Join(base, target.Path)
		for _, workspace := range target.WorkspaceList() {
			j := job.Job{Name: target.NameIn(base, workspace), Engine: target.Engine, Workspace: workspace, Config: target, Root: p.Root, Path: folder}
			if other, taken := byName[j.Name]; taken {
				return fmt.Errorf("%s:%d: the name %q is also that of the stack in %s; choose another", filepath.Base(p.ConfigFile), other.Config.Line, j.Name, folder)
			}
			if j.Engine == "" {
				j.Engine = terraform.ChooseEngine(p.Root, j.Dir(), environment)
			}
			if j.Engine.Plans() {
				delete(discovered, folder)
			}
			if paths.Inside(folder, p.under) {
				byName[j.Name] = j
			}
		}
		return nil
	}
	for _, target := range p.Config.Targets {
		if err := add(target, p.base); err != nil {
			return nil, err
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(discovered)) {
		if err := add(config.Target{Path: folder}, "."); err != nil {
			return nil, err
		}
	}
	p.Targets = slices.SortedFunc(maps.Values(byName), func(a, b job.Job) int { return cmp.Compare(a.Name, b.Name) })
	return p, nil
}

// discover returns the folders of the stacks that are not excluded.
func (p *Project) discover() (map[string]bool, error) {
	found := map[string]bool{}
	if enabled := p.Config.Discover.Enabled; enabled != nil && !*enabled {
		return found, nil
	}
	under := filepath.Join(p.Root, p.under)
	wanted := func(folder string) bool {
		fromConfig, _ := filepath.Rel(filepath.Join(p.Root, p.base), folder) // both are absolute
		return paths.Inside(folder, under) && !slices.ContainsFunc(p.Config.Discover.Exclude, func(glob string) bool {
			glob = path.Clean(strings.TrimPrefix(glob, "/"))
			return doublestar.MatchUnvalidated(glob, fromConfig) || doublestar.MatchUnvalidated(glob+"/**", fromConfig)
		})
	}
	// Only the whole repository shows which folders are modules. One that is named is searched even so.
	stacks, err := terraform.Discover(p.Root, wanted)
	if err == nil && len(stacks) == 0 && under != p.Root {
		stacks, err = terraform.Discover(under, wanted)
	}
	for _, stack := range stacks {
		found[p.relative(stack)] = true
	}
	return found, err
}

func (p *Project) relative(absolute string) string {
	relative, _ := filepath.Rel(p.Root, absolute) // both are absolute
	return filepath.ToSlash(relative)
}

// Scope says which targets the project has, and which of them the share covers.
func (p *Project) Scope(share coverage.Share) *coverage.Scope {
	scope := &coverage.Scope{Targets: []string{}, Share: share}
	if p.under != "." {
		scope.Under = p.under
	}
	for _, target := range p.Targets {
		scope.Targets = append(scope.Targets, target.Name)
	}
	return scope
}
