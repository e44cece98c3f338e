package scan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/elliotchance/pie/v2"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/git"
	"driftbot/internal/system/paths"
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
	// Unlisted are the stacks whose targets are known only once their workspaces have been listed.
	Unlisted []engine.Target
	LeftOut  []LeftOut
	// Problems kept some targets from being found, and the others are still scanned.
	Problems []string
	// withCode lists the folders in which discovery found code, whatever it made of them.
	withCode []string
	// unsure means that a target which is missing may exist all the same.
	unsure bool

	engines engine.Set
	// base is the configuration's folder and under is the folder that was asked for, both relative to Root.
	base, under string
	// entered is the latter as the caller named it, with its links unresolved.
	entered string
}

// OpenConfig finds dir's repository and the nearest configuration at or above dir, and looks for no targets.
func OpenConfig(dir string, engines engine.Set) (*Project, error) {
	entered, err := filepath.Abs(dir)
	absolute := paths.Resolved(entered)
	if err != nil || !paths.IsFolder(absolute) {
		return nil, fmt.Errorf("%s is not a folder; name the repository's folder, or read a saved plan with `driftbot report`", dir)
	}
	p := &Project{Root: cmp.Or(git.Root(absolute), absolute), entered: entered, engines: engines, base: "."}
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
	list := targetList{project: p, environment: environment, discovered: map[string]engine.Found{}, finders: map[string]engine.Definition{}, byName: map[string]engine.Target{}}
	if err := p.discover(&list); err != nil {
		return nil, fmt.Errorf("cannot search for stacks: %w", err)
	}
	if err := list.addListed(); err != nil {
		return nil, err
	}
	for _, folder := range slices.Sorted(maps.Keys(list.discovered)) {
		if err := list.addDiscovered(list.discovered[folder]); err != nil {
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

// discover notes the folders under the one that was asked for, each with the first engine that found it.
func (p *Project) discover(list *targetList) error {
	if enabled := p.Config.Discover.Enabled; enabled != nil && !*enabled {
		return nil
	}
	under := filepath.Join(p.Root, p.under)
	search := engine.Search{Root: p.Root, Env: list.environment, Wanted: func(folder string) bool { return paths.Inside(folder, under) && !p.isExcluded(folder) }}
	isTarget := func(found engine.Found) bool { return found.LeftOut == "" && search.Wanted(found.Dir) }
	for _, definition := range slices.Backward(p.engines) {
		if definition.Discover == nil {
			continue
		}
		// Only the whole repository shows which folders are modules. One that is named is searched even so.
		search.Dir = p.Root
		discovery, err := definition.Discover(search)
		if err == nil && under != p.Root && !slices.ContainsFunc(discovery.Found, isTarget) {
			search.Dir = under
			discovery, err = definition.Discover(search)
		}
		if err != nil {
			return err
		}
		p.Problems = append(p.Problems, discovery.Problems...)
		p.unsure = p.unsure || len(discovery.Problems) > 0
		for _, found := range discovery.Found {
			if p.isExcluded(found.Dir) {
				found = engine.Found{Dir: found.Dir, LeftOut: "`discover.exclude` matches it"}
			} else if definition.HoldsCode != nil && paths.Inside(found.Dir, under) && definition.HoldsCode(found.Dir) {
				p.withCode = append(p.withCode, p.relative(found.Dir))
			}
			if folder := p.relative(found.Dir); paths.Inside(found.Dir, under) {
				if _, isTaken := list.discovered[folder]; found.LeftOut == "" || !isTaken {
					list.discovered[folder], list.finders[folder] = found, definition
				}
			}
		}
	}
	return nil
}

func (p *Project) isExcluded(folder string) bool {
	fromConfig, _ := filepath.Rel(filepath.Join(p.Root, p.base), folder) // both are absolute
	return slices.ContainsFunc(p.Config.Discover.Exclude, func(glob string) bool {
		glob = path.Clean(strings.TrimPrefix(glob, "/"))
		return doublestar.MatchUnvalidated(glob, fromConfig) || doublestar.MatchUnvalidated(glob+"/**", fromConfig)
	})
}

func (p *Project) relative(absolute string) string {
	relative, _ := filepath.Rel(p.Root, absolute) // both are absolute
	return filepath.ToSlash(relative)
}

// Scope says which targets the project has, and which of them the share covers.
func (p *Project) Scope(share drift.Share) *drift.Scope {
	scope := &drift.Scope{Targets: []string{}, Share: share, Sparse: p.unsure}
	if p.under != "." {
		scope.Under = p.under
	}
	for _, target := range p.Targets {
		scope.Targets = append(scope.Targets, target.Name)
	}
	for _, out := range p.LeftOut {
		if out.Unchecked {
			scope.Unchecked = append(scope.Unchecked, out.Path)
		}
	}
	scope.Stacks = pie.Sort(pie.Map(p.Unlisted, func(stack engine.Target) string { return stack.Name }))
	scope.Unlisted = slices.Clone(scope.Stacks)
	scope.Folders = p.standingFolders()
	for _, glob := range p.Config.Discover.Exclude {
		if strings.Contains(glob, ":") {
			scope.Excluded = append(scope.Excluded, path.Join(p.base, glob))
		}
	}
	return scope
}

// standingFolders leaves out those where something else shows that a target is gone: a new name, a list of workspaces, or a glob over files.
func (p *Project) standingFolders() []string {
	explained := map[string]bool{}
	for _, target := range slices.Concat(p.Targets, p.Unlisted) {
		if target.Source == "" && (target.Config.Name != "" || target.Variant != "" || len(target.WorkspaceGlobs) > 0) {
			explained[target.Path] = true
		}
	}
	return drift.SortedSet(pie.FilterNot(p.withCode, func(folder string) bool { return explained[folder] }))
}

// Refs lists the Git refs that the listed targets need besides the checked-out one.
func (p *Project) Refs() []string {
	var refs []string
	for _, target := range p.Config.Targets {
		target.Engine = cmp.Or(target.Engine, p.Config.Defaults.Engine)
		target = target.WithDefaults(p.Config.Defaults, p.engines.Choice(target.Engine))
		for _, definition := range p.engines {
			if definition.Refs != nil && definition.Answers(target.Engine) {
				refs = append(refs, definition.Refs(target)...)
			}
		}
	}
	return refs
}

// Err joins the problems, and is nil without any.
func (p *Project) Err() error {
	if len(p.Problems) == 0 {
		return nil
	}
	return errors.New(strings.Join(p.Problems, "\n"))
}
