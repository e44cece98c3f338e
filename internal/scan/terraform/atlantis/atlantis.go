// Package atlantis reads which projects Atlantis plans, and with which settings.
//
// It runs none of a workflow's commands. A project with a step that it does not understand is left unchecked.
package atlantis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"driftbot/internal/config"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/system/git"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/textfile"
	"driftbot/internal/text/lazy"
)

const fileName = "atlantis.yaml"

type repoConfig struct {
	Projects  []listedProject
	Workflows map[string]struct {
		Plan struct{ Steps []yaml.Node }
	}
	// branches are those whose code is checked out.
	branches func() []string
}

type listedProject struct {
	Name, Dir, Workspace, Workflow, Branch string
	Version                                string `yaml:"terraform_version"`
	Distribution                           string `yaml:"terraform_distribution"`
}

// Read returns the targets of each folder that atlantis.yaml lists. folders are all those of the repository that have code.
func Read(search engine.Search, folders []string) (byDir map[string][]engine.Hint, missing []engine.Found, err error) {
	root := search.Root
	text, err := textfile.Read(filepath.Join(root, fileName), textfile.MaxSettings)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	file := repoConfig{branches: sync.OnceValue(func() []string {
		return git.BranchesHere(context.Background(), git.Repository{Dir: root, Env: search.Env})
	})}
	if err == nil {
		err = yaml.Unmarshal(text, &file)
	}
	if err != nil {
		err = fmt.Errorf("cannot read %s (%w); correct it, or list its projects under `targets` in .driftbot.yaml", fileName, err)
		return seemListed(string(text), root, folders), nil, err
	}
	projects := map[string][]listedProject{}
	for _, project := range file.Projects {
		project.Workspace = cmp.Or(project.Workspace, config.DefaultWorkspace)
		matches, _ := doublestar.Glob(os.DirFS(root), path.Clean(cmp.Or(project.Dir, "."))) // a bad pattern matches nothing
		if len(matches) == 0 {
			missing = append(missing, engine.Found{Dir: filepath.Join(root, project.Dir), LeftOut: fileName + " lists it, and there is no such folder"})
		}
		for _, folder := range matches {
			if dir := filepath.Join(root, folder); code.HoldsCode(dir) {
				project.Dir = folder
				projects[dir] = append(projects[dir], project)
			}
		}
	}
	byDir = map[string][]engine.Hint{}
	for dir, listed := range projects {
		byDir[dir] = file.hintsOf(dir, listed)
	}
	return byDir, missing, nil
}

var listedDir = lazy.Regexp(`\bdir:\s*["']?([^\s"',}]+)`)

// seemListed gives a doubt to each folder that a broken file seems to list, so that none is planned without its settings.
func seemListed(text, root string, folders []string) map[string][]engine.Hint {
	byDir := map[string][]engine.Hint{}
	for _, match := range listedDir().FindAllStringSubmatch(text, -1) {
		if dir := filepath.Join(root, match[1]); slices.Contains(folders, dir) {
			byDir[dir] = []engine.Hint{{Origin: engine.Origin{Source: fileName, Doubt: fileName + " cannot be read"}}}
		}
	}
	return byDir
}

// isForThisBranch reports whether Atlantis plans the project with the code that is checked out.
func (c repoConfig) isForThisBranch(project listedProject) bool {
	pattern, err := regexp.Compile(strings.TrimSuffix(strings.TrimPrefix(project.Branch, "/"), "/"))
	return err == nil && (pattern.MatchString("") && pattern.MatchString("any") || slices.ContainsFunc(c.branches(), pattern.MatchString))
}

// hintOf has a doubt unless the project can be planned as Atlantis would.
func (c repoConfig) hintOf(dir string, project listedProject, isUnit bool) engine.Hint {
	hint := engine.Hint{Origin: engine.Origin{Source: fileName}}
	if !isUnit { // a unit's own files say which tool it runs
		hint.Prefers = program.Terraform
		hint.Version = strings.TrimPrefix(project.Version, "v")
		hint.Settings.Workspaces = []string{project.Workspace}
		if project.Distribution == "opentofu" {
			hint.Prefers = program.Tofu
		}
	}
	// A project that names no workflow gets the server's default, and never this file's.
	workflow, isKnown := c.Workflows[project.Workflow]
	switch {
	case !c.isForThisBranch(project):
		hint.Doubt = "its Atlantis project is for the branches " + project.Branch + ", and none of those is checked out"
	case isUnit && workflow.Plan.Steps == nil: // the server has a workflow that runs Terragrunt
	case !isKnown && project.Workflow != "" && project.Workflow != "default":
		hint.Doubt = "its Atlantis workflow " + project.Workflow + " is defined on the server"
	default:
		if settings, err := project.follow(dir, c.branches, workflow.Plan.Steps, isUnit); err != nil {
			hint.Doubt = "its Atlantis workflow " + err.Error()
		} else {
			hint.Settings = settings
		}
	}
	return hint
}

func (c repoConfig) hintsOf(dir string, projects []listedProject) (hints []engine.Hint) {
	isUnit := paths.Exists(filepath.Join(dir, code.UnitFile))
	nameOf := func(hint engine.Hint) string {
		return hint.Settings.NameIn(projects[0].Dir, hint.Settings.WorkspaceList()[0])
	}
	sharing := map[string]int{}
	var all []engine.Hint
	for _, project := range projects {
		hint := c.hintOf(dir, project, isUnit)
		all = append(all, hint)
		sharing[nameOf(hint)]++
	}
	isAlike := !slices.ContainsFunc(all, func(hint engine.Hint) bool {
		return hint.Doubt != "" || len(hint.Settings.Env)+len(hint.Settings.VarFiles)+len(hint.Settings.BackendConfig) > 0
	})
	for at, hint := range all {
		project := projects[at]
		if sharing[nameOf(hint)] > 1 && (!isUnit || !isAlike) { // several states in one workspace, told apart by their backends
			hint.Settings.Name = project.Dir + ":" + cmp.Or(project.Name, project.Workflow, project.Workspace)
		}
		if len(projects) == 1 && nameOf(hint) == projects[0].Dir { // the user's own choice of a workspace holds
			hint.Settings.Workspaces = nil
		}
		switch same := slices.IndexFunc(hints, func(other engine.Hint) bool { return nameOf(other) == nameOf(hint) }); {
		case same < 0:
			hints = append(hints, hint)
		case !c.isForThisBranch(project):
		case hints[same].Doubt != "":
			hints[same] = hint
		}
	}
	hasOwnWay := func(hint engine.Hint) bool { return hint.Doubt != "" || len(hint.Settings.BackendConfig) > 0 }
	// No project is for the default workspace, which stays a target for as long as it has a state.
	if !isUnit && sharing[projects[0].Dir] == 0 && !slices.ContainsFunc(hints, hasOwnWay) {
		origin := engine.Origin{Source: fileName, Prefers: program.Terraform}
		hints = append(hints, engine.Hint{Settings: config.Target{Workspaces: []string{"{" + config.DefaultWorkspace + "}"}}, Origin: origin})
	}
	return hints
}
