package terraform

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"driftbot/internal/config"
	"driftbot/internal/paths"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/textfile"
)

// This file reads which projects Atlantis plans.

const atlantisFile = "atlantis.yaml"

type atlantis struct {
	Projects  []atlantisProject
	Workflows map[string]struct {
		Plan struct{ Steps []yaml.Node }
	}
}

type atlantisProject struct {
	Name, Dir, Workspace, Workflow string
	Version                        string `yaml:"terraform_version"`
	Distribution                   string `yaml:"terraform_distribution"`
}

// readAtlantis returns the targets of each folder that the file lists.
func readAtlantis(root string) (byDir map[string][]engine.Hint, unchecked []engine.Found, err error) {
	text, err := textfile.Read(filepath.Join(root, atlantisFile), textfile.MaxSettings)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	var file atlantis
	if err == nil {
		err = yaml.Unmarshal(text, &file)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read %s (%w); correct it, or list its projects under `targets` in .driftbot.yaml", atlantisFile, err)
	}
	projects := map[string][]atlantisProject{}
	for _, project := range file.Projects {
		folders, _ := doublestar.Glob(os.DirFS(root), path.Clean(cmp.Or(project.Dir, "."))) // a bad pattern matches nothing
		if len(folders) == 0 {
			unchecked = append(unchecked, engine.Found{Dir: filepath.Join(root, project.Dir), LeftOut: atlantisFile + " lists it, and there is no such folder"})
		}
		for _, folder := range folders {
			// A unit's own files say all that there is to say.
			if dir := filepath.Join(root, folder); holdsCode(dir) && !paths.Exists(filepath.Join(dir, code.UnitFile)) {
				project.Dir, project.Workspace = folder, cmp.Or(project.Workspace, config.DefaultWorkspace)
				projects[dir] = append(projects[dir], project)
			}
		}
	}
	byDir = map[string][]engine.Hint{}
	for dir, listed := range projects {
		hints, unknown := file.hintsOf(dir, listed)
		byDir[dir] = hints
		unchecked = append(unchecked, unknown...)
	}
	return byDir, unchecked, nil
}

func (a atlantis) hintsOf(dir string, projects []atlantisProject) (hints []engine.Hint, unchecked []engine.Found) {
	sharing := map[string]int{}
	for _, project := range projects {
		sharing[project.Workspace]++
	}
	named := map[string]bool{}
	for _, project := range projects {
		hint := engine.Hint{Origin: engine.Origin{Source: atlantisFile, Prefers: Terraform, Version: strings.TrimPrefix(project.Version, "v")}}
		if project.Distribution == "opentofu" {
			hint.Prefers = Tofu
		}
		hint.Settings, hint.Doubt = a.settingsOf(dir, project)
		name := project.Workspace
		if sharing[project.Workspace] > 1 { // several states in one workspace, told apart by their backends
			name = cmp.Or(project.Name, project.Workflow, name)
			hint.Settings.Name = project.Dir + ":" + name
		}
		if len(projects) == 1 && name == config.DefaultWorkspace { // the user's own choice of a workspace holds
			hint.Settings.Workspaces = nil
		}
		switch {
		case named[name]:
		case hint.Doubt == "":
			hints = append(hints, hint)
		case name == config.DefaultWorkspace: // as it is planned without the file
			hints = append(hints, engine.Hint{Settings: config.Target{Workspaces: hint.Settings.Workspaces}, Origin: hint.Origin})
		default:
			unchecked = append(unchecked, engine.Found{Dir: dir + ":" + name, LeftOut: hint.Doubt + "; list it in .driftbot.yaml with its `var_files`", Unchecked: true})
		}
		named[name] = true
	}
	if sharing[config.DefaultWorkspace] == 0 || len(hints) == 0 { // it stays a target for as long as it has a state
		origin := engine.Origin{Source: atlantisFile, Prefers: Terraform}
		hints = append(hints, engine.Hint{Settings: config.Target{Workspaces: []string{"{" + config.DefaultWorkspace + "}"}}, Origin: origin})
	}
	return hints, unchecked
}
