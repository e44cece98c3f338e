// Package stack reads a target's code and settings, before any tool runs.
//
// It writes nothing, and says what it knows also of a stack that cannot be planned.
package stack

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
)

// Stack is a target's code and settings, read before any tool runs.
type Stack struct {
	Target engine.Target
	// Dir is the target's folder with its links resolved, as the tool sees it.
	Dir  string
	Tree *code.Tree
	// Whole is the tree, or for a unit the module that Terragrunt fetched, once it has.
	Whole      *code.Tree
	unit       code.Unit
	Evaluation *code.Evaluation
	// Folders are those that the tool reads as code, and may write to.
	Folders   []string
	Workspace string
	// DownloadTo, if set, is where an apply has Terragrunt download to.
	DownloadTo string
	// VarFiles, and the files among backendConfig, are absolute.
	VarFiles, BackendConfig []string
}

// Load always returns a stack, so that a failed scan can still say what it was about.
func Load(target engine.Target) (*Stack, error) {
	dir := paths.Resolved(target.Dir())
	s := &Stack{Target: target, Dir: dir, Workspace: workspaceOf(target), Folders: []string{dir}}
	if target.Engine == program.Terragrunt {
		s.unit, _ = code.LoadUnit(dir)
		s.addDependencies(s.unit)
	}
	s.Tree = code.LoadTree(cmp.Or(s.unit.Source, dir))
	s.Whole = s.Tree
	for _, module := range s.Tree.Distinct() {
		if len(module.Files) > 0 {
			s.Folders = append(s.Folders, module.Dir)
		}
	}
	missing := s.findFiles()
	s.Evaluation = s.Evaluate(s.Tree, nil)
	if len(s.Tree.Root().Files) == 0 && s.unit.File.Path == "" {
		return s, fmt.Errorf("%s has no .tf, .tofu or %s file; correct the target's `path` or `engine` in .driftbot.yaml", target.Path, code.UnitFile)
	}
	return s, missing
}

// Unit returns the Terragrunt unit, which is empty for any other stack.
func (s *Stack) Unit() code.Unit { return s.unit }

// Evaluate works out the modules afresh, with the target's settings. values are those of a plan's variables, or nil.
func (s *Stack) Evaluate(modules *code.Tree, values map[string]any) *code.Evaluation {
	evaluation := code.Evaluate(code.Given{
		Root: paths.Resolved(s.Target.Root), Dir: s.Dir, Workspace: cmp.Or(s.Workspace, config.DefaultWorkspace),
		Env: s.Target.Env, VarFiles: s.VarFiles, Values: values,
	}, s.Target.Engine == program.Terragrunt)
	evaluation.Use(&code.Tree{Modules: modules.Modules}) // Use changes the tree that it is given
	return evaluation
}

// findFiles resolves the variable files and backend settings that the target names.
func (s *Stack) findFiles() error {
	target := s.Target
	var missing []error
	file := func(name string) string {
		path := paths.From(target.Dir(), target.Fill(name))
		if !paths.Exists(path) {
			missing = append(missing, fmt.Errorf("the file %s does not exist; paths in .driftbot.yaml are relative to the target's `path`", s.Target.Fill(name)))
		}
		return path
	}
	for _, name := range target.Config.VarFiles {
		s.VarFiles = append(s.VarFiles, file(name))
	}
	for _, setting := range target.Config.BackendConfig {
		if strings.Contains(setting, "=") {
			s.BackendConfig = append(s.BackendConfig, s.Target.Fill(setting))
		} else {
			s.BackendConfig = append(s.BackendConfig, file(setting))
		}
	}
	return errors.Join(missing...)
}

// Neighbours lists the folders beside the stack that its code names. A plan may read them, or write an archive there.
func (s *Stack) Neighbours() []string {
	var folders []string
	for _, module := range s.Tree.Distinct() {
		for _, relative := range module.OutwardPaths() {
			for _, base := range []string{s.Dir, module.Dir} { // with and without path.module in front
				folder := filepath.Join(base, relative)
				if !paths.IsFolder(folder) {
					folder = filepath.Dir(folder)
				}
				if folder = paths.Resolved(folder); paths.IsFolder(folder) && !paths.Inside(base, folder) && !slices.Contains(folders, folder) {
					folders = append(folders, folder)
				}
			}
		}
	}
	return folders
}

func (s *Stack) addDependencies(unit code.Unit) {
	for _, dir := range unit.Dependencies {
		if dependency, found := code.LoadUnit(dir); found && !slices.Contains(s.Folders, dir) {
			s.Folders = append(s.Folders, dir)
			if paths.Exists(dependency.Source) {
				s.Folders = append(s.Folders, dependency.Source)
			}
			s.addDependencies(dependency)
		}
	}
}

// Describe fills in what the report says about the stack.
func (s *Stack) Describe(report *drift.Context) {
	report.Workspace = cmp.Or(s.Workspace, config.DefaultWorkspace)
	for _, folder := range s.Folders {
		if relative := paths.Relative(folder, s.Target.Root); relative != "" {
			report.Folders = append(report.Folders, relative)
		}
	}
	if s.Target.Engine != program.Terragrunt {
		report.Backend = cmp.Or(s.Tree.Root().Backend, "local")
	}
}

func workspaceOf(target engine.Target) string {
	return cmp.Or(target.Workspace, proc.Getenv(target.Env, "TF_WORKSPACE"))
}

// Stamp changes whenever init might give another result: with the code, its variables and backend settings, the lock file or the tool.
func (s *Stack) Stamp(toolVersion string) string {
	lock, _ := os.ReadFile(filepath.Join(s.Target.Dir(), code.LockFile))
	parts := []string{toolVersion, s.Workspace, string(lock)}
	for _, file := range s.Tree.Files() {
		parts = append(parts, file.Path, string(file.Text))
	}
	for _, setting := range s.BackendConfig {
		content, _ := os.ReadFile(setting) // empty for KEY=VALUE
		parts = append(parts, setting, string(content))
	}
	for _, entry := range s.Target.Env {
		if strings.HasPrefix(entry, "TF_") { // OpenTofu's variables can choose the backend and the modules
			parts = append(parts, entry)
		}
	}
	for _, file := range s.variableFiles() {
		parts = append(parts, string(file.Text))
	}
	return drift.Hash(parts...)
}

func (s *Stack) variableFiles() []code.File {
	paths := slices.Clone(s.VarFiles)
	entries, _ := os.ReadDir(s.Target.Dir())
	for _, entry := range entries {
		if strings.Contains(entry.Name(), ".tfvars") {
			paths = append(paths, filepath.Join(s.Target.Dir(), entry.Name()))
		}
	}
	var files []code.File
	for _, path := range paths {
		if text, err := textfile.Read(path, textfile.MaxSettings); err == nil {
			files = append(files, code.File{Path: path, Text: text})
		}
	}
	return files
}

// NoState returns the error for a stack that has no state, with what to do about it.
func (s *Stack) NoState() error {
	where := "its backend holds none for the workspace " + cmp.Or(s.Workspace, config.DefaultWorkspace) + ". Check the backend's settings and the workspace"
	if backend := s.Tree.Root().Backend; (backend == "" || backend == "local") && s.Workspace == "" && s.Target.Engine != program.Terragrunt {
		where = "it keeps local state, and this checkout has none. Move the state to a remote backend"
	}
	if others, _ := code.LocalWorkspaces(s.Dir); len(others) > 0 && s.Workspace == "" {
		return fmt.Errorf("the stack has no state in the workspace default, and has the workspaces %s, whose variables are not guessed. "+
			"`driftbot init` writes the lines that cover them", strings.Join(others, ", "))
	}
	return fmt.Errorf("the stack has no state, so there is nothing to compare: %s. "+
		"If it has never been applied, set `allow_empty_state: true` for it, or leave it out with `discover.exclude`", where)
}

// Needs says what the code asks of the program that plans it.
func (s *Stack) Needs() program.Needs {
	needs := program.Needs{Version: code.RequiredVersion(s.Tree.Root().Dir)}
	if s.Target.Engine == program.Terragrunt {
		needs.OwnTool = cmp.Or(proc.Getenv(s.Target.Env, "TG_TF_PATH"), proc.Getenv(s.Target.Env, "TERRAGRUNT_TFPATH"), s.Evaluation.Binary())
	}
	return needs
}

// NeedsCopy reports whether commands or edits have to make the code before it can be planned.
func NeedsCopy(target engine.Target) bool {
	return len(target.Config.Prepare)+len(target.Config.Command) > 0 || target.Generated != "" || len(target.Patched) > 0
}

// A Backend is one as it is known before init. Its settings are JSON, or nil where only the tool can tell.
type Backend struct {
	Kind     string
	Settings []byte
}

// BackendOf works out the backend that a tree of modules declares, with the target's settings.
func (s *Stack) BackendOf(tree *code.Tree) Backend {
	evaluation := code.Evaluate(code.Given{Root: s.Target.Root, Dir: s.Dir, Env: s.Target.Env, VarFiles: s.VarFiles}, false)
	evaluation.Use(&code.Tree{Modules: tree.Modules})
	return Backend{Kind: tree.Root().Backend, Settings: evaluation.BackendSettings(s.BackendConfig)}
}
