package config

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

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
	if t.Engine != "" && !t.Engine.Plans() && len(t.Workspaces)+len(t.VarFiles)+len(t.BackendConfig) > 0 {
		found.add(line, "`workspaces`, `var_files` and `backend_config` do not apply to the engine %s; remove them", t.Engine)
	}
}
