package terraform

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"driftbot/internal/config"
	"driftbot/internal/paths"
	"driftbot/internal/prose"
	"driftbot/internal/textfile"
)

// This file takes arguments and variables from an Atlantis workflow, and runs none of its commands.

// A step is a word such as "init", or a map with one of these.
type atlantisStep struct {
	Init, Plan struct {
		Arguments []string `yaml:"extra_args"`
	}
	Env           struct{ Name, Value, Command string }
	Run, Multienv yaml.Node
}

// workflowReader follows one project's steps. doubt says what it cannot know.
type workflowReader struct {
	dir      string
	known    map[string]string
	settings config.Target
	doubt    string
	plans    bool
}

func (a atlantis) settingsOf(dir string, project atlantisProject) (settings config.Target, doubt string) {
	toRoot, _ := filepath.Rel(project.Dir, ".") // both are relative
	w := workflowReader{
		dir:      dir,
		known:    map[string]string{"WORKSPACE": project.Workspace, "PROJECT_NAME": project.Name, "DIR": ".", "REPO_REL_DIR": project.Dir, "REPO_ROOT": toRoot},
		settings: config.Target{Workspaces: []string{project.Workspace}, Env: map[string]string{}},
	}
	workflow, isKnown := a.Workflows[cmp.Or(project.Workflow, "default")]
	for _, node := range workflow.Plan.Steps {
		w.read(node)
	}
	own := "env/" + project.Workspace + ".tfvars" // Atlantis adds it by itself, last
	hasOwn := paths.Exists(filepath.Join(dir, own))
	if hasOwn && !slices.Contains(w.settings.VarFiles, own) {
		w.settings.VarFiles = append(w.settings.VarFiles, own)
	}
	switch {
	case !isKnown && project.Workflow != "" && !hasOwn:
		w.doubt = "its Atlantis workflow " + project.Workflow + " is defined on the server"
	case len(workflow.Plan.Steps) > 0 && !w.plans:
		w.doubt = "its Atlantis workflow plans through a script"
	}
	return w.settings, w.doubt
}

var (
	shellWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"';\\])+`)
	quoted    = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
	runsPlan  = regexp.MustCompile(`(?:terraform|tofu)\S* +(?:-\S+ +)*plan\b`)
	valueFlag = regexp.MustCompile(`(?s)^--?(var-file|backend-config|var)(?:[= ]+(.*))?$`)
)

func (w *workflowReader) read(node yaml.Node) {
	var word, line string
	var step atlantisStep
	var keys map[string]yaml.Node
	var run struct{ Command string }
	_, _, _ = node.Decode(&word), node.Decode(&step), node.Decode(&keys) // it is a word or a map
	_, _ = step.Run.Decode(&line), step.Run.Decode(&run)                 // and so is this
	line += run.Command
	_, isPlan := keys["plan"]
	w.plans = w.plans || isPlan || word == "plan" || runsPlan.MatchString(line)

	switch env := step.Env; {
	case strings.HasPrefix(env.Name, "TF_") && env.Command != "", !step.Multienv.IsZero():
		w.doubt = "its Atlantis workflow computes a variable"
	case strings.HasPrefix(env.Name, "TF_CLI_ARGS"):
		line = env.Value
	case env.Command != "":
	case strings.HasPrefix(env.Name, "TF_VAR_"), strings.HasPrefix(env.Name, "AWS_"):
		w.known[env.Name] = w.fill(env.Value)
		w.settings.Env[env.Name] = w.known[env.Name]
	case env.Name != "":
		w.known[env.Name] = os.Expand(env.Value, func(name string) string { return cmp.Or(w.known[name], "$") })
	}
	w.takeArguments(slices.Concat(step.Init.Arguments, step.Plan.Arguments, shellWord.FindAllString(line, -1)))
}

func (w *workflowReader) fill(text string) string {
	filled := os.Expand(text, func(name string) string { return cmp.Or(w.known[name], "$") })
	if strings.ContainsAny(filled, "$`") {
		w.doubt = "its Atlantis workflow computes an argument"
	}
	return filled
}

func (w *workflowReader) takeArguments(words []string) {
	words = mapTo(words, func(word string) string { return quoted.ReplaceAllString(word, "$1$2") })
	for at, word := range words {
		flag := valueFlag.FindStringSubmatch(word)
		if flag == nil {
			continue
		}
		switch value := w.fill(cmp.Or(flag[2], words[min(at+1, len(words)-1)])); {
		case flag[1] == "backend-config":
			w.settings.BackendConfig = append(w.settings.BackendConfig, value)
		case flag[1] == "var":
			w.setVariable(value)
		case !slices.Contains(w.settings.VarFiles, value):
			w.settings.VarFiles = append(w.settings.VarFiles, value)
		}
	}
}

// setVariable can only put the flag ahead of the variable files, which then win.
func (w *workflowReader) setVariable(setting string) {
	w.settings.Env["TF_CLI_ARGS_plan"] += " " + prose.ShellWord("-var="+setting)
	name, _, _ := strings.Cut(setting, "=")
	assigns := regexp.MustCompile(`(?m)^[\s{]*"?` + regexp.QuoteMeta(name) + `"?\s*[=:]`)
	for _, file := range w.settings.VarFiles {
		if text, _ := textfile.Read(filepath.Join(w.dir, file), textfile.MaxSettings); assigns.Match(text) {
			w.doubt = "its Atlantis workflow overrides a variable file with -var"
		}
	}
}
