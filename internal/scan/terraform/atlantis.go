package terraform

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"driftbot/internal/config"
	"driftbot/internal/paths"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/textfile"
)

// This file reads how Atlantis plans a repository. It takes arguments and variables from a workflow, and runs none of its commands.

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

// A step is a word such as "init", or a map with one of these.
type atlantisStep struct {
	Init, Plan struct {
		Arguments []string `yaml:"extra_args"`
	}
	Env struct{ Name, Value, Command string }
	Run yaml.Node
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
	seen := map[string]bool{}
	for at, project := range projects {
		hint := engine.Hint{Origin: engine.Origin{Source: atlantisFile, Prefers: Terraform, Version: strings.TrimPrefix(project.Version, "v")}}
		if project.Distribution == "opentofu" {
			hint.Prefers = Tofu
		}
		var doubt string
		hint.Settings, doubt = a.settingsOf(dir, project)
		if seen[project.Workspace] { // two states in one workspace, told apart by their backends
			hint.Settings.Name = project.Dir + ":" + cmp.Or(project.Name, fmt.Sprint(at+1))
		}
		seen[project.Workspace] = true
		switch {
		case doubt == "":
			hints = append(hints, hint)
		case project.Workspace == config.DefaultWorkspace && hint.Settings.Name == "": // as it is planned without the file
			hints = append(hints, engine.Hint{Origin: hint.Origin})
		default:
			name := cmp.Or(strings.TrimPrefix(hint.Settings.Name, project.Dir), ":"+project.Workspace)
			unchecked = append(unchecked, engine.Found{Dir: dir + name, LeftOut: doubt + "; list it in .driftbot.yaml with its `var_files`", Unchecked: true})
		}
	}
	if !seen[config.DefaultWorkspace] { // it stays a target for as long as it has a state
		origin := engine.Origin{Source: atlantisFile, Prefers: Terraform}
		hints = append(hints, engine.Hint{Settings: config.Target{Workspaces: []string{"{" + config.DefaultWorkspace + "}"}}, Origin: origin})
	}
	return hints, unchecked
}

// argument finds a flag and its value, in a list of arguments or in a command line.
var argument = regexp.MustCompile(`(?:^|\s)["']?--?(var-file|backend-config|var)[= ]+["']?([^\s"']+)`)

// settingsOf also says what it cannot know, if that is anything.
func (a atlantis) settingsOf(dir string, project atlantisProject) (settings config.Target, doubt string) {
	settings = config.Target{Workspaces: []string{project.Workspace}, Env: map[string]string{}}
	if own := "env/" + project.Workspace + ".tfvars"; paths.Exists(filepath.Join(dir, own)) { // Atlantis adds it by itself
		settings.VarFiles = []string{own}
	}
	workflow, isKnown := a.Workflows[cmp.Or(project.Workflow, "default")]
	if !isKnown && project.Workflow != "" && len(settings.VarFiles) == 0 {
		return settings, "its Atlantis workflow " + project.Workflow + " is defined on the server"
	}
	toRoot, _ := filepath.Rel(project.Dir, ".") // both are relative
	known := map[string]string{"WORKSPACE": project.Workspace, "PROJECT_NAME": project.Name, "DIR": ".", "REPO_REL_DIR": project.Dir, "REPO_ROOT": toRoot}
	fill := func(text string) string {
		return os.Expand(text, func(name string) string {
			if known[name] == "" {
				doubt = "its Atlantis workflow uses $" + name
			}
			return known[name]
		})
	}
	for _, node := range workflow.Plan.Steps {
		var step atlantisStep
		_ = node.Decode(&step) // a plain word has no arguments
		if env := step.Env; env.Name != "" && env.Command == "" && !strings.Contains(env.Value, "$(") && !strings.HasPrefix(env.Name, "DRIFTBOT_") {
			known[env.Name] = os.Expand(env.Value, func(name string) string { return known[name] })
			if strings.HasPrefix(env.Name, "TF_VAR_") || strings.HasPrefix(env.Name, "AWS_") {
				settings.Env[env.Name] = strings.ReplaceAll(fill(env.Value), "${", "$${")
			}
		}
		var run struct{ Command string }
		_ = step.Run.Decode(&run) // or else it is the command itself
		line := strings.Join(slices.Concat(step.Init.Arguments, step.Plan.Arguments, []string{step.Run.Value, run.Command}), " ")
		for _, match := range argument.FindAllStringSubmatch(line, -1) {
			switch value := fill(match[2]); {
			case strings.ContainsAny(value, "$`("):
				doubt = "its Atlantis workflow computes an argument"
			case match[1] == "var-file" && !slices.Contains(settings.VarFiles, value):
				settings.VarFiles = append(settings.VarFiles, value)
			case match[1] == "backend-config":
				settings.BackendConfig = append(settings.BackendConfig, value)
			case match[1] == "var":
				name, text, _ := strings.Cut(value, "=")
				settings.Env["TF_VAR_"+name] = text
			}
		}
	}
	return settings, doubt
}
