package discover

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/config"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/lazy"
)

// This file works out the few lines that cover stacks with a variable file for each environment.

// Suggest returns one target for all the stacks in a folder that are laid out alike.
func Suggest(dir string) []config.Target {
	dir, _ = filepath.Abs(dir) // it has been opened
	dir = paths.Resolved(dir)
	discovery, _ := Search(engine.Search{Root: dir, Dir: dir, Wanted: func(string) bool { return false }})
	siblings := map[string][]config.Target{}
	for _, found := range discovery.Found {
		if found.LeftOut == "" {
			var target config.Target
			if len(found.Hints) == 0 && !paths.Exists(filepath.Join(found.Dir, code.UnitFile)) {
				target = layoutOf(found.Dir)
			}
			target.Path = cmp.Or(paths.Relative(found.Dir, dir), ".")
			siblings[path.Dir(target.Path)] = append(siblings[path.Dir(target.Path)], target)
		}
	}
	var suggested []config.Target
	for _, parent := range slices.Sorted(maps.Keys(siblings)) {
		stacks := siblings[parent]
		slices.SortFunc(stacks, func(a, b config.Target) int { return cmp.Compare(a.Path, b.Path) })
		all := stacks[0]
		all.Path = path.Join(parent, "*")
		differs := func(other config.Target) bool {
			other.Path = all.Path
			return other.Inline() != all.Inline()
		}
		folders, _ := filepath.Glob(filepath.Join(dir, all.Path))
		folders = slices.DeleteFunc(folders, func(folder string) bool { return !code.HoldsCode(folder) })
		if len(stacks) > 1 && len(folders) == len(stacks) && !slices.ContainsFunc(stacks, differs) {
			stacks = []config.Target{all}
		}
		suggested = append(suggested, stacks...)
	}
	return slices.DeleteFunc(suggested, func(t config.Target) bool { return len(t.Workspaces)+len(t.VarFiles)+len(t.BackendConfig) == 0 })
}

// layoutOf returns no settings for a stack with one environment.
func layoutOf(dir string) config.Target {
	pattern, names := commonest(dir, "{*,*/*}.tfvars")
	workspaces, _ := code.LocalWorkspaces(dir)
	hasOneState := paths.Exists(filepath.Join(dir, "terraform.tfstate")) && len(workspaces) < 2
	lacking := lackingSettings(dir)
	if len(names) < 2 || hasOneState {
		if len(lacking) > 0 {
			return config.Target{BackendConfig: lacking}
		}
		if slices.ContainsFunc(workspaces, func(name string) bool { return name != config.DefaultWorkspace }) {
			return config.Target{Workspaces: []string{"*"}}
		}
		return config.Target{}
	}
	eachFile := []string{strings.Replace(pattern, "${workspace}", "*", 1)}
	backends, backendNames := commonest(dir, "{*,*/*}.{tfbackend,hcl,conf}")
	if slices.Equal(names, backendNames) {
		return config.Target{VarFiles: eachFile, BackendConfig: []string{backends}}
	}
	if len(lacking) > 0 { // the last one names the state, and a state for each environment is the likeliest reason to leave it out
		lacking[len(lacking)-1] += "-${workspace}"
		return config.Target{VarFiles: eachFile, BackendConfig: lacking}
	}
	return config.Target{Workspaces: []string{"*"}, VarFiles: []string{pattern}}
}

// neededSettings are those without which a backend finds no state, and which it does not read from the environment.
var neededSettings = map[string][]string{
	"s3": {"bucket", "key"}, "azurerm": {"storage_account_name", "container_name", "key"}, "gcs": {"bucket"}, "oss": {"bucket"}, "cos": {"bucket"},
	"oci": {"namespace", "bucket"}, "consul": {"path"}, "kubernetes": {"secret_suffix"}, "remote": {"organization"},
}

// lackingSettings returns the needed settings that the code leaves out, each for a person to fill in.
func lackingSettings(dir string) (lacking []string) {
	module := code.Load(dir)
	for _, name := range neededSettings[module.Backend] {
		if !module.BackendSets(name) {
			lacking = append(lacking, name+"="+engine.FillIn)
		}
	}
	return lacking
}

// sharedFile is the name of a variable file that is no environment's.
var sharedFile = lazy.Match(`^(terraform|common|shared|globals?|base|defaults|secrets?|variables|vars|example|sample)$`)

// commonest returns the pattern that most of the files fit, and their names in it. It leaves out those that the tools read by themselves.
func commonest(dir, glob string) (pattern string, names []string) {
	files, _ := doublestar.Glob(os.DirFS(dir), glob) // the pattern is sound
	byPattern := map[string][]string{}
	for _, file := range files {
		name := strings.TrimSuffix(path.Base(file), path.Ext(file))
		if !sharedFile(name) && !strings.HasSuffix(name, ".auto") && !strings.Contains("/"+file, "/.") {
			own := path.Join(path.Dir(file), "${workspace}"+path.Ext(file))
			byPattern[own] = append(byPattern[own], name)
		}
	}
	for _, own := range slices.Sorted(maps.Keys(byPattern)) {
		if len(byPattern[own]) > len(byPattern[pattern]) {
			pattern = own
		}
	}
	return pattern, slices.Sorted(slices.Values(byPattern[pattern]))
}
