package scan

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/config"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/paths"
)

// This file turns the configuration and what was discovered into targets.

// targetList is a project's targets in the making.
type targetList struct {
	project     *Project
	environment []string
	// discovered holds the folders that no listed target has taken yet, and finders every one's engine.
	discovered map[string]engine.Found
	finders    map[string]engine.Definition
	byName     map[string]engine.Target
}

func (l *targetList) problem(line int, format string, args ...any) {
	l.project.Problems = append(l.project.Problems, fmt.Sprintf("%s:%d: ", filepath.Base(l.project.ConfigFile), line)+fmt.Sprintf(format, args...))
}

// addListed takes the plain paths first, so that one of them can refine what a glob covers.
func (l *targetList) addListed() error {
	p := l.project
	taken := map[string]bool{}
	var globs []config.Target
	for _, listed := range p.Config.Targets {
		if config.IsGlob(listed.Path) && !paths.IsFolder(filepath.Join(p.Root, p.base, listed.Path)) {
			globs = append(globs, listed)
			continue
		}
		if err := l.addEntry(listed); err != nil {
			return err
		}
		taken[listed.Path] = taken[listed.Path] || l.isStack(listed)
	}
	for _, listed := range globs {
		for _, folder := range l.foldersOf(listed) {
			listed.Path = folder
			if taken[folder] && l.isStack(listed) {
				continue
			}
			if err := l.addEntry(listed); err != nil {
				return err
			}
			taken[folder] = taken[folder] || l.isStack(listed)
		}
	}
	return nil
}

// addEntry lets an entry that names no environment add its settings to the targets that another tool's file makes of its folder.
func (l *targetList) addEntry(entry config.Target) error {
	p := l.project
	folder := path.Join(p.base, entry.Path)
	found := l.discovered[folder]
	if len(found.Hints) == 0 || found.LeftOut != "" || !l.isStack(entry) {
		return l.add(entry, p.base, engine.Origin{})
	}
	if found.Hints[0].Generated == "" && (entry.Name != "" || entry.Env["TF_WORKSPACE"] != "" || len(entry.Workspaces)+len(entry.VarFiles)+len(entry.BackendConfig) > 0) {
		p.LeftOut = append(p.LeftOut, LeftOut{Path: folder, Why: "what " + found.Hints[0].Source + " says of it, since `targets` names its environments"})
		return l.add(entry, p.base, engine.Origin{})
	}
	entry.Name = ""
	found.Hints = slices.Clone(found.Hints)
	for i, hint := range found.Hints {
		found.Hints[i].Settings = hint.Settings.WithDefaults(config.TargetDefaults(entry), config.Engine{TakesWorkspaces: true})
		found.Hints[i].Settings.Engine = cmp.Or(hint.Settings.Engine, entry.Engine)
	}
	return l.addDiscovered(found)
}

func (l *targetList) isStack(settings config.Target) bool {
	return settings.Engine == "" || l.project.engines.Default().Answers(settings.Engine)
}

// foldersOf leaves out hidden and excluded folders, and for stacks those with no code.
func (l *targetList) foldersOf(listed config.Target) []string {
	p := l.project
	base := filepath.Join(p.Root, p.base)
	var folders, modules []string
	_ = doublestar.GlobWalk(os.DirFS(base), listed.Path, func(match string, _ fs.DirEntry) error { // the pattern has been checked
		dir := filepath.Join(base, match)
		isHidden := strings.Contains("/"+match, "/.") && !strings.Contains("/"+listed.Path, "/.")
		hasCode := !l.isStack(listed) || l.discovered[p.relative(dir)].Dir != "" || p.engines.Default().HoldsCode(dir)
		switch found := l.discovered[p.relative(dir)]; {
		case !paths.IsFolder(dir), isHidden, p.isExcluded(dir), !hasCode, found.Unchecked:
		case found.LeftOut != "" && l.isStack(listed):
			modules = append(modules, match)
		default:
			folders = append(folders, match)
		}
		return nil
	}, doublestar.WithNoFollow())
	if len(folders) == 0 { // then the user knows better than discovery
		folders = modules
	}
	if len(folders) == 0 {
		l.problem(listed.Line, "the path %q matches no folder with code; correct it, relative to this file, or remove the target", listed.Path)
	}
	return folders
}

func (l *targetList) addDiscovered(found engine.Found) error {
	folder := l.project.relative(found.Dir)
	if found.LeftOut != "" {
		l.project.LeftOut = append(l.project.LeftOut, LeftOut{Path: folder, Why: found.LeftOut, Unchecked: found.Unchecked})
		return nil
	}
	if len(found.Hints) == 0 {
		return l.add(config.Target{Path: folder}, ".", engine.Origin{})
	}
	for _, hint := range found.Hints {
		hint.Settings.Path = folder
		if err := l.add(hint.Settings, ".", hint.Origin); err != nil {
			return err
		}
	}
	return nil
}

// add adds one target for each workspace or variable file. base is the folder that its path starts from.
func (l *targetList) add(settings config.Target, base string, origin engine.Origin) error {
	p := l.project
	target := engine.Target{Config: settings, Origin: origin, Root: p.Root, Entered: p.entered, Path: path.Join(base, settings.Path)}
	l.choose(&target)
	settings = settings.WithDefaults(p.Config.Defaults, p.engines.Choice(target.Engine))
	if glob := settings.VarFileGlob(); glob != target.Config.VarFileGlob() && len(varFilesOf(target.Dir(), settings)) == 0 { // the default is for other stacks
		settings.VarFiles = nil
	}
	target.Config = settings
	if !paths.Inside(target.Path, p.under) {
		return nil
	}
	if origin.Doubt != "" {
		l.leaveInDoubt(target, base)
		return nil
	}
	if settings.VarFileGlob() != "" {
		return l.addEachVarFile(target, base)
	}
	for _, workspace := range settings.WorkspaceList() {
		if config.IsGlob(workspace) {
			target.WorkspaceGlobs = append(target.WorkspaceGlobs, workspace)
			continue
		}
		one := target
		one.Name, one.Workspace, one.WorkspaceGlobs = settings.NameIn(base, workspace), workspace, nil
		if err := l.keep(one); err != nil {
			return err
		}
	}
	if len(target.WorkspaceGlobs) > 0 {
		target.Name = settings.NameIn(base, "")
		p.Unlisted = append(p.Unlisted, target)
	}
	return nil
}

// leaveInDoubt names a target that could only be planned on a guess.
func (l *targetList) leaveInDoubt(target engine.Target, base string) {
	p := l.project
	out := LeftOut{Path: target.Config.NameIn(base, target.Config.WorkspaceList()[0]), Why: "`discover.exclude` matches it"}
	if !p.isExcluded(filepath.Join(p.Root, out.Path)) {
		out.Why, out.Unchecked = target.Doubt+"; list it in .driftbot.yaml with its `workspaces` and `var_files`", true
	}
	p.LeftOut = append(p.LeftOut, out)
}

// choose sets the target's engine, and takes its folder off those that are discovered.
func (l *targetList) choose(target *engine.Target) {
	p := l.project
	finder, isFound := l.finders[target.Path]
	if !isFound {
		finder = p.engines.Default()
	}
	switch preferred := p.Config.Defaults.Engine; {
	case finder.Answers(preferred):
		target.Prefers, target.PrefersByDefault = preferred, true
	case preferred != "" && !isFound && target.Config.Engine == "":
		target.Engine, target.Why = preferred, "`defaults` says so"
	}
	if target.Config.Engine != "" {
		target.Engine, target.Why = target.Config.Engine, "its settings say so"
	}
	if target.Engine == "" {
		target.Env = l.environment
		choice := finder.ToolFor(*target)
		target.Engine, target.Why, target.Env = choice.Engine, choice.Why, nil
	}
	if finder.Answers(target.Engine) {
		delete(l.discovered, target.Path)
	}
}

// addEachVarFile names each target for its file. That is also its workspace, unless the backend's settings use the name to choose a state.
func (l *targetList) addEachVarFile(target engine.Target, base string) error {
	settings := target.Config
	glob := settings.VarFileGlob()
	files := varFilesOf(target.Dir(), settings)
	if len(files) == 0 {
		l.problem(settings.Line, "no file in %s matches %q; correct `var_files`, relative to the target's folder", target.Path, glob)
		l.project.unsure = true
	}
	for _, file := range files {
		relative, _ := filepath.Rel(target.Dir(), file) // both are absolute
		one := target
		one.Variant = variantOf(glob, filepath.ToSlash(relative))
		one.Name = settings.NameIn(base, one.Variant)
		if !strings.Contains(strings.Join(settings.BackendConfig, " "), "${workspace}") {
			one.Workspace = one.Variant
		}
		one.Config.VarFiles = slices.Clone(settings.VarFiles)
		one.Config.VarFiles[slices.Index(settings.VarFiles, glob)] = relative
		if err := l.keep(one); err != nil {
			return err
		}
	}
	return nil
}

// varFilesOf returns what the glob matches, less the files that all environments share.
func varFilesOf(dir string, settings config.Target) []string {
	files, _ := doublestar.FilepathGlob(filepath.Join(escapeGlob(dir), settings.VarFileGlob()), doublestar.WithFilesOnly()) // the pattern has been checked
	return slices.DeleteFunc(files, func(file string) bool {
		name := filepath.Base(file)
		isAutomatic := filepath.Dir(file) == dir && (strings.HasPrefix(name, "terraform.tfvars") || strings.Contains(name, ".auto.tfvars"))
		return isAutomatic || slices.ContainsFunc(settings.VarFiles, func(shared string) bool { return filepath.Join(dir, shared) == file })
	})
}

var escapeGlob = strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace

// variantOf returns the name of the first folder or file that the glob leaves open.
func variantOf(glob, file string) string {
	parts := strings.Split(file, "/")
	at := slices.IndexFunc(strings.Split(path.Clean(glob), "/"), config.IsGlob)
	name := parts[min(at, len(parts)-1)]
	return cmp.Or(strings.TrimSuffix(strings.TrimSuffix(name, ".json"), ".tfvars"), name)
}

func (l *targetList) keep(target engine.Target) error {
	if other, taken := l.byName[target.Name]; taken {
		return fmt.Errorf("%s:%d: the name %q is also that of the stack in %s; choose another",
			filepath.Base(l.project.ConfigFile), max(other.Config.Line, target.Config.Line), target.Name, target.Path)
	}
	l.byName[target.Name] = target
	return nil
}
