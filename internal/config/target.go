package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"go.yaml.in/yaml/v3"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
)

// Target is one thing to scan. Paths in it are relative to its Path.
type Target struct {
	Name        string            `json:"name,omitempty" jsonschema:"What issues and reports call it. Default: the path."`
	Path        string            `json:"path,omitempty" jsonschema:"Its folder, relative to this file, or a glob of folders. Default: this file's folder."`
	Engine      drift.Engine      `json:"engine,omitempty" jsonschema:"The tool. Default: what the folder's files say."`
	Environment string            `json:"environment,omitempty" jsonschema:"A word for the issue, such as prod."`
	Values      redact.Mode       `json:"values,omitempty" jsonschema:"Which values are shown for this target."`
	Timeout     Duration          `json:"timeout,omitempty" jsonschema:"How long its scan may take."`
	Env         map[string]string `json:"env,omitempty" jsonschema:"Environment variables for the tool, TF_VAR_* included. ${NAME} is read from driftbot's environment."`

	Workspaces      []string `json:"workspaces,omitempty" jsonschema:"Workspaces to plan, each as its own target NAME:WORKSPACE. A glob matches those that have a state."`
	VarFiles        []string `json:"var_files,omitempty" jsonschema:"Variable files. ${workspace} stands for the workspace. A glob makes a target of each file."`
	BackendConfig   Settings `json:"backend_config,omitempty" jsonschema:"Files or KEY=VALUE settings for init -backend-config."`
	AllowEmptyState bool     `json:"allow_empty_state,omitempty" jsonschema:"Report a stack that has no state as things to create, not as a failure."`

	Prepare    [][]string `json:"prepare,omitempty" jsonschema:"Commands, each a list of arguments, that run before init in a copy of the repository."`
	Command    []string   `json:"command,omitempty" jsonschema:"A program with its arguments, which runs in that copy in place of the engine's."`
	Kubernetes Kubernetes `json:"kubernetes,omitzero" jsonschema:"How to look inside a stack's cluster."`

	Puppet  Puppet  `json:"puppet,omitzero" jsonschema:"Settings for the engine puppet."`
	Ansible Ansible `json:"ansible,omitzero" jsonschema:"Settings for the engine ansible."`

	Checks []Probe `json:"checks,omitempty" jsonschema:"Read-only probes for what no plan can see. One that fails is drift."`
	Health []Probe `json:"health,omitempty" jsonschema:"Probes that must pass before the issue closes."`

	Line int `json:"-"`
}

// Settings is a list of KEY=VALUE entries, which may also be written as a mapping.
type Settings []string

// DefaultWorkspace is the workspace that needs no naming.
const DefaultWorkspace = "default"

// WorkspaceList returns the workspaces to scan, where "" is whichever the environment selects.
func (t Target) WorkspaceList() []string {
	if len(t.Workspaces) == 0 {
		return []string{""}
	}
	return t.Workspaces
}

// NameIn returns the target's name for one workspace. base is the folder of the file that lists it.
func (t Target) NameIn(base, workspace string) string {
	name := cmp.Or(t.Name, path.Join(base, t.Path))
	if workspace != "" && workspace != DefaultWorkspace {
		name += ":" + workspace
	}
	return name
}

func (t *Target) validate(line int, found *problems) {
	t.Line = line
	t.Name = strings.TrimSpace(t.Name)
	t.Path = path.Clean(strings.ReplaceAll(strings.TrimSpace(t.Path), `\`, "/"))
	if !filepath.IsLocal(t.Path) {
		found.add(line, "the path %q leaves the repository; write it relative to this file", t.Path)
	}
	t.validateGlobs(line, found)
	t.validateCommands(line, found)
	for _, workspace := range t.Workspaces {
		if workspace == "" || strings.ContainsAny(workspace, "/\\ \n") {
			found.add(line, "%q is not a workspace's name; write several as a list, as in [prod, staging]", workspace)
		}
	}
	for name := range t.Env {
		if name == "" || strings.Contains(name, "=") || strings.HasPrefix(name, "DRIFTBOT_") {
			found.add(line, "env cannot set %q; DRIFTBOT_* is driftbot's own, and a name holds no =", name)
		}
	}
}

// IsGlob reports whether a path or a name is a pattern.
func IsGlob(text string) bool {
	return strings.ContainsAny(strings.ReplaceAll(text, "${workspace}", ""), "*?[{")
}

// VarFileGlob returns the variable file that is a pattern, or "".
func (t Target) VarFileGlob() string {
	if at := slices.IndexFunc(t.VarFiles, IsGlob); at >= 0 {
		return t.VarFiles[at]
	}
	return ""
}

func (t *Target) validateGlobs(line int, found *problems) {
	names := slices.Concat([]string{t.Path}, t.Workspaces, t.VarFiles)
	checkGlobs(line, found, pie.Filter(names, func(name string) bool { return strings.Contains(name, "*") }))
	if t.Name != "" && strings.Contains(t.Path, "*") {
		found.add(line, "a glob makes many targets, and each is named for its folder; remove `name`")
	}
	if t.VarFileGlob() != "" && len(t.Workspaces) > 0 {
		found.add(line, "a glob in `var_files` names the workspaces itself; remove `workspaces`, or write ${workspace} in place of *")
	}
}

func (t *Target) validateCommands(line int, found *problems) {
	for _, words := range append(slices.Clip(t.Prepare), t.Command) {
		if len(words) == 1 && strings.ContainsAny(words[0], " \t\n") {
			found.add(line, "no shell reads %q; write it as a list of arguments, as in [git-crypt, unlock, /keys/repo.key]", words[0])
		}
	}
	if slices.ContainsFunc(t.Prepare, func(words []string) bool { return len(words) == 0 || words[0] == "" }) {
		found.add(line, "`prepare` has an empty command; remove it")
	}
	if len(t.Prepare) > 1 && !slices.ContainsFunc(t.Prepare, func(words []string) bool {
		return len(words) != 1 || strings.Contains(words[0], "/") && words[0][0] != '/'
	}) {
		found.add(line, "`prepare` is a list of commands; "+
			"put one command's arguments in brackets of their own, as in [[git-crypt, unlock]]")
	}
}

// checkEngine lets a block of settings choose its engine, and refuses settings that the engine does not take.
func (t *Target) checkEngine(engines []Engine, found *problems) {
	fields := reflect.ValueOf(*t)
	for _, field := range reflect.VisibleFields(fields.Type()) {
		block := drift.Engine(keyOf(field))
		if !slices.Contains(engineNames(engines), string(block)) || fields.FieldByIndex(field.Index).IsZero() {
			continue
		}
		t.Engine = cmp.Or(t.Engine, block)
		if t.Engine != block {
			found.add(t.Line, "this target has `%s` settings but its engine is %s; keep one", block, t.Engine)
		}
	}
	for _, engine := range engines {
		if engine.Name != t.Engine || engine.TakesWorkspaces {
			continue
		}
		if len(t.Workspaces)+len(t.VarFiles)+len(t.BackendConfig) > 0 {
			found.add(t.Line, "`workspaces`, `var_files` and `backend_config` do not apply to the engine %s; remove them", t.Engine)
		}
		if t.Kubernetes.NamesCluster() || t.Kubernetes.Unmanaged.IsSet() || len(t.Prepare)+len(t.Command) > 0 {
			found.add(t.Line, "`kubernetes`, `prepare` and `command` do not apply to the engine %s; remove them", t.Engine)
		}
	}
}

// Inline writes the target as one line of YAML, with only what is set.
func (t Target) Inline() string {
	text, _ := json.Marshal(t) // plain data
	var node yaml.Node
	_ = yaml.Unmarshal(text, &node) // JSON is YAML
	var unquote func(*yaml.Node)
	unquote = func(n *yaml.Node) {
		n.Style &^= yaml.DoubleQuotedStyle
		for _, child := range n.Content {
			unquote(child)
		}
	}
	unquote(&node)
	text, _ = yaml.Marshal(&node)
	return strings.TrimSpace(string(text))
}

// TargetDefaults are the settings of every target that does not have its own.
type TargetDefaults Target

func (d *TargetDefaults) validate(line int, found *problems) {
	if d.Name != "" || d.Path != "" {
		found.add(line, "`defaults` cannot have a `name` or a `path`; to cover many folders, give a target a glob such as \"envs/*\"")
	}
	(*Target)(d).validate(line, found)
	d.Path = ""
}

// WithDefaults fills in what the target leaves unset and its engine takes. The engine itself is the caller's to choose.
func (t Target) WithDefaults(defaults TargetDefaults, engine Engine) Target {
	d := Target(defaults)
	d.Engine, d.Line = "", 0
	if !engine.TakesWorkspaces {
		d.Workspaces, d.VarFiles, d.BackendConfig, d.Prepare, d.Command, d.Kubernetes = nil, nil, nil, nil, nil, Kubernetes{}
	}
	if t.VarFileGlob() != "" {
		d.Workspaces = nil
	}
	fill(reflect.ValueOf(&t).Elem(), reflect.ValueOf(d))
	if len(d.Env) > 0 {
		own := t.Env
		t.Env = maps.Clone(d.Env)
		maps.Copy(t.Env, own)
	}
	return t
}

func fill(into, from reflect.Value) {
	switch {
	case into.IsZero():
		into.Set(from)
	case into.Kind() == reflect.Struct:
		for i := range into.NumField() {
			if into.Field(i).CanSet() {
				fill(into.Field(i), from.Field(i))
			}
		}
	}
}
