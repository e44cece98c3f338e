package config

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"driftbot/internal/drift"
	"driftbot/internal/redact"
)

// Target is one thing to scan. Paths in it are relative to its Path.
type Target struct {
	Name        string            `json:"name,omitempty" jsonschema:"What issues and reports call it. Default: the path."`
	Path        string            `json:"path,omitempty" jsonschema:"Its folder, relative to this file. Default: this file's folder."`
	Engine      drift.Engine      `json:"engine,omitempty" jsonschema:"The tool. Default: what the folder's files say."`
	Environment string            `json:"environment,omitempty" jsonschema:"A word for the issue, such as prod."`
	Values      redact.Mode       `json:"values,omitempty" jsonschema:"Which values are shown for this target."`
	Timeout     Duration          `json:"timeout,omitempty" jsonschema:"How long its scan may take."`
	Env         map[string]string `json:"env,omitempty" jsonschema:"Environment variables for the tool, TF_VAR_* included. ${NAME} is read from driftbot's environment."`

	Workspaces      []string `json:"workspaces,omitempty" jsonschema:"Workspaces to plan, each as its own target NAME:WORKSPACE."`
	VarFiles        []string `json:"var_files,omitempty" jsonschema:"Variable files. ${workspace} stands for the workspace."`
	BackendConfig   Settings `json:"backend_config,omitempty" jsonschema:"Files or KEY=VALUE settings for init -backend-config."`
	AllowEmptyState bool     `json:"allow_empty_state,omitempty" jsonschema:"Report a stack that has no state as things to create, not as a failure."`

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
	t.Kubernetes.validate(line, found)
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
		if engine.Name == t.Engine && !engine.TakesWorkspaces && len(t.Workspaces)+len(t.VarFiles)+len(t.BackendConfig) > 0 {
			found.add(t.Line, "`workspaces`, `var_files` and `backend_config` do not apply to the engine %s; remove them", t.Engine)
		}
		if engine.Name == t.Engine && !engine.TakesWorkspaces && (t.Kubernetes.NamesCluster() || t.Kubernetes.Unmanaged.IsSet()) {
			found.add(t.Line, "`kubernetes` does not apply to the engine %s; remove it", t.Engine)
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
