package scan

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/config"
	"driftbot/internal/coverage"
	"driftbot/internal/git"
	"driftbot/internal/paths"
	"driftbot/internal/scan/engine"
)

// Project is a folder with its configuration and its targets. Names and paths
// are relative to the Git root, so a target is the same one from any folder.
type Project struct {
	Root   string
	Config config.Repository
	// ConfigFile is empty when there is none.
	ConfigFile string
	// Targets are in the order of their names.
	Targets []engine.Target

	engines engine.Set
	// base is the configuration's folder and under is the folder that was asked for, both relative to Root.
	base, under string
}

// OpenConfig finds dir's repository and the nearest configuration at or above dir, and looks for no targets.
func OpenConfig(dir string, engines engine.Set) (*Project, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil || !paths.IsFolder(absolute) {
		return nil, fmt.Errorf("%s is not a folder; name the repository's folder, or read a saved plan with `driftbot report`", dir)
	}
	p := &Project{Root: cmp.Or(git.Root(absolute), absolute), engines: engines, base: "."}
	p.under = p.relative(absolute)
	for folder := absolute; ; folder = filepath.Dir(folder) {
		if p.ConfigFile, err = config.FindRepository(folder); err != nil {
			return nil, err
		}
		if p.ConfigFile != "" {
			p.base = p.relative(folder)
			p.Config, err = config.LoadRepository(p.ConfigFile, engines.Choices())
			return p, err
		}
		if folder == p.Root {
			return p, nil
		}
	}
}

// Open finds the targets in and under dir. environment decides between tools that are installed.
func Open(dir string, engines engine.Set, environment []string) (*Project, error) {
	p, err := OpenConfig(dir, engines)
	if err != nil {
		return nil, err
	}
	discovered, err := p.discover()
	if err != nil {
		return nil, fmt.Errorf("cannot search for stacks: %w", err)
	}
	list := targetList{project: p, environment: environment, discovered: discovered, byName: map[string]engine.Target{}}
	for _, listed := range p.Config.Targets {
		if err := list.add(listed, p.base); err != nil {
			return nil, err
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(discovered)) {
		if err := list.add(config.Target{Path: folder}, "."); err != nil {
			return nil, err
		}
	}
	p.Targets = slices.SortedFunc(maps.Values(list.byName), func(a, b engine.Target) int { return cmp.Compare(a.Name, b.Name) })
	shareWorkspaces(p.Targets)
	return p, nil
}

// shareWorkspaces tells each target which workspaces of its folder are planned.
func shareWorkspaces(targets []engine.Target) {
	byPath := map[string][]string{}
	for _, target := range targets {
		byPath[target.Path] = append(byPath[target.Path], cmp.Or(target.Workspace, target.Config.Env["TF_WORKSPACE"]))
	}
	for i := range targets {
		targets[i].Workspaces = byPath[targets[i].Path]
	}
}

// targetList is a project's targets in the making.
type targetList struct {
	project     *Project
	environment []string
	// discovered holds the folders that no listed target has taken yet.
	discovered map[string]engine.Definition
	byName     map[string]engine.Target
}

// add adds one target for each workspace. base is the folder that its path starts from.
func (l *targetList) add(settings config.Target, base string) error {
	p := l.project
	target := engine.Target{Engine: settings.Engine, Config: settings, Root: p.Root, Path: path.Join(base, settings.Path)}
	finder, found := l.discovered[target.Path]
	if !found {
		finder = p.engines.Default()
	}
	if target.Engine == "" {
		target.Engine = finder.ToolFor(p.Root, target.Dir(), l.environment)
	}
	if finder.Answers(target.Engine) {
		delete(l.discovered, target.Path)
	}
	for _, workspace := range settings.WorkspaceList() {
		target.Name = settings.NameIn(base, workspace)
		target.Workspace = workspace
		if other, taken := l.byName[target.Name]; taken {
			return fmt.Errorf("%s:%d: the name %q is also that of the stack in %s; choose another",
				filepath.Base(p.ConfigFile), other.Config.Line, target.Name, target.Path)
		}
		if paths.Inside(target.Path, p.under) {
			l.byName[target.Name] = target
		}
	}
	return nil
}

// discover returns the folders that are targets and are not excluded, each with the first engine that found it.
func (p *Project) discover() (map[string]engine.Definition, error) {
	found := map[string]engine.Definition{}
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
	for _, definition := range slices.Backward(p.engines) {
		if definition.Discover == nil {
			continue
		}
		// Only the whole repository shows which folders are modules. One that is named is searched even so.
		folders, err := definition.Discover(p.Root, wanted)
		if err == nil && len(folders) == 0 && under != p.Root {
			folders, err = definition.Discover(under, wanted)
		}
		if err != nil {
			return nil, err
		}
		for _, folder := range folders {
			found[p.relative(folder)] = definition
		}
	}
	return found, nil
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

// Refs lists the Git refs that the listed targets need besides the checked-out one.
func (p *Project) Refs() []string {
	var refs []string
	for _, target := range p.Config.Targets {
		for _, definition := range p.engines {
			if definition.Refs != nil && definition.Answers(target.Engine) {
				refs = append(refs, definition.Refs(target)...)
			}
		}
	}
	return refs
}
