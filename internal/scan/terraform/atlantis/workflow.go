package atlantis

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"driftbot/internal/config"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/lazy"
)

// This file follows an Atlantis workflow up to its plan, and runs none of its commands. A step that is not understood is an error.

// A workflow is what one project's steps have come to so far.
type workflow struct {
	dir     string
	project listedProject
	isUnit  bool
	// given are the variables that Atlantis gives a step, and env those that the steps have set.
	given, env map[string]string
	// initEnv is env as init saw it.
	initEnv map[string]string
	// selected is the workspace that a command has chosen, if any has.
	selected string
	settings config.Target
	planned  bool
}

// planFile stands for the files that Atlantis names for a plan.
const planFile = "/tmp/atlantis-plan"

// follow returns the settings that plan the project as its steps do.
func (p listedProject) follow(dir string, branches func() []string, steps []yaml.Node, isUnit bool) (config.Target, error) {
	w := &workflow{dir: dir, project: p, isUnit: isUnit, env: map[string]string{}, settings: config.Target{Env: map[string]string{}}}
	w.given = map[string]string{
		"WORKSPACE": p.Workspace, "PROJECT_NAME": p.Name, "DIR": ".", "REPO_REL_DIR": p.Dir, "COMMENT_ARGS": "",
		"PLANFILE": planFile, "SHOWFILE": planFile + ".json", "ATLANTIS_TERRAFORM_VERSION": "", "ATLANTIS_TERRAFORM_DISTRIBUTION": "terraform",
	}
	if steps != nil && len(branches()) == 1 {
		w.given["BASE_BRANCH_NAME"] = branches()[0]
	}
	if steps == nil {
		steps = []yaml.Node{{Kind: yaml.ScalarNode, Value: "plan"}}
	}
	for _, node := range steps {
		if err := w.step(node); err != nil {
			return config.Target{}, err
		}
	}
	if !w.planned {
		return config.Target{}, errors.New("has no step that plans")
	}
	return w.settings, nil
}

// A listedStep is a word such as "init", or a map with one key.
type listedStep struct {
	kind                 string
	Arguments            []string `yaml:"extra_args"`
	Name, Value, Command string
}

func stepOf(node yaml.Node) (step listedStep) {
	var byKind map[string]yaml.Node
	if node.Decode(&step.kind) == nil || node.Decode(&byKind) != nil || len(byKind) != 1 {
		return step
	}
	for kind, body := range byKind {
		if body.Decode(&step.Command) == nil || body.Decode(&step) == nil {
			step.kind = kind
		}
	}
	return step
}

var plansAgain = lazy.Match(`(terraform|tofu|terragrunt)\S*\s+((-\S*|run\S*)\s+)*plan\b`)

func (w *workflow) step(node yaml.Node) error {
	step := stepOf(node)
	switch {
	case w.planned && (step.kind == "plan" || plansAgain(step.Command)):
		return errPlansTwice
	case w.planned: // what comes after the plan can only report on it
		return nil
	}
	switch step.kind {
	case "init", "plan":
		return w.builtIn(step)
	case "env":
		return w.setEnv(step)
	case "run":
		_, err := w.newShell().run(step.Command)
		return err
	case "multienv":
		return errors.New("computes its variables")
	}
	return fmt.Errorf("has a step that driftbot does not know, at line %d", node.Line)
}

func (w *workflow) builtIn(step listedStep) error {
	arguments, err := w.newShell().extraArguments(step.Arguments)
	if err != nil {
		return err
	}
	if step.kind == "init" {
		return w.init(arguments, w.env)
	}
	if chosen := w.env["TF_WORKSPACE"]; chosen != "" && chosen != w.project.Workspace {
		return errors.New("sets TF_WORKSPACE to another workspace than the project's")
	}
	w.selected = w.project.Workspace
	if own := "env/" + w.project.Workspace + ".tfvars"; paths.Exists(filepath.Join(w.dir, own)) { // Atlantis adds it by itself, last
		arguments = append(arguments, "-var-file="+own)
	}
	return w.plan(arguments, w.env)
}

// unknownValue is that of a variable which only the Atlantis server can work out.
const unknownValue = "$unknown"

func (w *workflow) setEnv(step listedStep) error {
	if step.Value != "" || step.Command == "" {
		w.env[step.Name] = step.Value
		return nil
	}
	printed, err := w.newShell().perhaps().run(step.Command)
	w.env[step.Name] = printed
	return err
}

var (
	// aboutTheServer matches the variables that change nothing in a plan.
	aboutTheServer = lazy.Match(`^(TF_(IN_AUTOMATION|INPUT|LOG\w*|DATA_DIR|PLUGIN_CACHE\w+|CLI_ARGS_(apply|show))|CHECKPOINT_DISABLE|NO_COLOR|INFRACOST_\w+|` +
		`TERRAGRUNT_TFPATH|TG_TF_PATH|(TG|TERRAGRUNT)_(NON_INTERACTIVE|NO_COLOR|LOG\w+|PROVIDER_CACHE\w*|DOWNLOAD\w*|(TF_)?FORWARD_\w+))$`)
	// choosesPrograms matches those that mean something else on another machine.
	choosesPrograms = lazy.Match(`^(PATH|HOME|ENV|BASH_ENV|LD_\w+|DYLD_\w+|DRIFTBOT_\w+|)$`)
)

func (w *workflow) init(arguments []string, env map[string]string) error {
	w.initEnv = maps.Clone(env)
	return w.takeArguments("init", arguments, env)
}

func (w *workflow) plan(arguments []string, env map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(w.initEnv)) {
		if w.initEnv[name] != env[name] && !aboutTheServer(name) {
			return fmt.Errorf("changes %s between init and plan", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		switch {
		case aboutTheServer(name):
		case strings.Contains(env[name], "$"):
			return fmt.Errorf("computes %s", name)
		case choosesPrograms(name):
			return fmt.Errorf("sets %s", name)
		case name != "TF_WORKSPACE" && !strings.HasPrefix(name, "TF_CLI_ARGS"):
			w.settings.Env[name] = env[name]
		}
	}
	w.planned = true
	w.chooseWorkspace(cmp.Or(env["TF_WORKSPACE"], w.selected))
	return w.takeArguments("plan", arguments, env)
}

// chooseWorkspace takes "" for a `run` step that selects none, where the project's workspace may be only a name.
func (w *workflow) chooseWorkspace(selected string) {
	switch own := w.project.Workspace; {
	case selected == "" && w.isUnit:
	case selected == "" && own != config.DefaultWorkspace && len(w.settings.BackendConfig) > 0:
		w.settings.Name = w.project.Dir + ":" + own
		w.settings.Workspaces = []string{config.DefaultWorkspace}
	default:
		w.settings.Workspaces = []string{cmp.Or(selected, own)}
	}
}
