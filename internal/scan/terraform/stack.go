package terraform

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
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
	"driftbot/internal/text/prose"
)

// stack is a target's code and settings, read before any tool runs.
type stack struct {
	target engine.Target
	// dir is the target's folder with its links resolved, as the tool sees it.
	dir  string
	tree *code.Tree
	// whole is the tree, or for a unit the module that Terragrunt fetched, once it has.
	whole      *code.Tree
	unit       code.Unit
	evaluation *code.Evaluation
	// folders are those that the tool reads as code, and may write to.
	folders   []string
	workspace string
	// readsOwnPath means that the code can tell a mirror from the working copy.
	readsOwnPath bool
	// downloadTo, if set, is where an apply has Terragrunt download to.
	downloadTo string
	// varFiles, and the files among backendConfig, are absolute.
	varFiles, backendConfig []string
}

// loadStack always returns a stack, so that a failed scan can still say what it was about.
func loadStack(target engine.Target) (*stack, error) {
	dir := resolved(target.Dir())
	s := &stack{target: target, dir: dir, workspace: cmp.Or(target.Workspace, proc.Getenv(target.Env, "TF_WORKSPACE")), folders: []string{dir}}
	if target.Engine == Terragrunt {
		s.unit, _ = code.LoadUnit(dir)
		s.addDependencies(s.unit)
	}
	s.tree = code.LoadTree(cmp.Or(s.unit.Source, dir))
	s.whole = s.tree
	s.readsOwnPath = s.tree.Mentions("abspath(", "path.cwd")
	for _, module := range s.tree.Distinct() {
		if len(module.Files) > 0 {
			s.folders = append(s.folders, module.Dir)
		}
	}
	missing := s.findFiles()
	given := code.Given{Root: target.Root, Dir: dir, Workspace: cmp.Or(s.workspace, config.DefaultWorkspace), Env: target.Env, VarFiles: s.varFiles}
	s.evaluation = code.Evaluate(given, target.Engine == Terragrunt)
	if len(s.tree.Root().Files) == 0 && s.unit.File.Path == "" {
		return s, fmt.Errorf("%s has no .tf, .tofu or %s file; correct the target's `path` or `engine` in .driftbot.yaml", target.Path, code.UnitFile)
	}
	return s, missing
}

// findFiles resolves the variable files and backend settings that the target names.
func (s *stack) findFiles() error {
	target := s.target
	var missing []error
	file := func(name string) string {
		path := s.target.Fill(name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(target.Dir(), path)
		}
		if !paths.Exists(path) {
			missing = append(missing, fmt.Errorf("the file %s does not exist; paths in .driftbot.yaml are relative to the target's `path`", s.target.Fill(name)))
		}
		return path
	}
	for _, name := range target.Config.VarFiles {
		s.varFiles = append(s.varFiles, file(name))
	}
	for _, setting := range target.Config.BackendConfig {
		if strings.Contains(setting, "=") {
			s.backendConfig = append(s.backendConfig, s.target.Fill(setting))
		} else {
			s.backendConfig = append(s.backendConfig, file(setting))
		}
	}
	return errors.Join(missing...)
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// neighbours lists the folders beside the stack that its code names. A plan may read them, or write an archive there.
func (s *stack) neighbours() []string {
	var folders []string
	for _, module := range s.tree.Distinct() {
		for _, relative := range module.OutwardPaths() {
			for _, base := range []string{s.dir, module.Dir} { // with and without path.module in front
				folder := filepath.Join(base, relative)
				if !paths.IsFolder(folder) {
					folder = filepath.Dir(folder)
				}
				if folder = resolved(folder); paths.IsFolder(folder) && !paths.Inside(base, folder) && !slices.Contains(folders, folder) {
					folders = append(folders, folder)
				}
			}
		}
	}
	return folders
}

func (s *stack) addDependencies(unit code.Unit) {
	for _, dir := range unit.Dependencies {
		if dependency, found := code.LoadUnit(dir); found && !slices.Contains(s.folders, dir) {
			s.folders = append(s.folders, dir)
			if paths.Exists(dependency.Source) {
				s.folders = append(s.folders, dependency.Source)
			}
			s.addDependencies(dependency)
		}
	}
}

// describe fills in what the report says about the stack, and how a person would plan it.
func (s *stack) describe(report *drift.Context) {
	report.Workspace = cmp.Or(s.workspace, config.DefaultWorkspace)
	for _, folder := range s.folders {
		if relative := paths.Relative(folder, s.target.Root); relative != "" {
			report.Folders = append(report.Folders, relative)
		}
	}
	command := "terragrunt run --working-dir " + prose.ShellWord(s.target.Path) + " --"
	if s.target.Engine != Terragrunt {
		report.Backend = cmp.Or(s.tree.Root().Backend, "local")
		if command = string(s.target.Engine); s.target.Path != "." {
			command += " " + prose.ShellWord("-chdir="+s.target.Path)
		}
	}
	initialize, plan := command+" init", command+" plan"
	for _, setting := range s.target.Config.BackendConfig {
		if key, _, isSetting := strings.Cut(setting, "="); isSetting {
			setting = key + "=..." // the value may be a credential
		}
		initialize += " " + prose.ShellWord("-backend-config="+s.target.Fill(setting))
	}
	for _, name := range s.target.Config.VarFiles {
		plan += " " + prose.ShellWord("-var-file="+s.target.Fill(name))
	}
	if report.Workspace != config.DefaultWorkspace {
		plan = "TF_WORKSPACE=" + prose.ShellWord(s.workspace) + " " + plan
	}
	report.Reproduce = []string{initialize, plan + `   # expected: "No changes"`}
	if needsCopy(s.target) { // those would lack its own commands
		report.Reproduce = []string{"driftbot scan --target " + prose.ShellWord(s.target.Name)}
	}
}

// stamp changes whenever init might give another result.
func (s *stack) stamp(toolVersion string) string {
	lock, _ := os.ReadFile(filepath.Join(s.target.Dir(), lockFile))
	parts := []string{toolVersion, s.workspace, string(lock)}
	for _, module := range s.tree.Distinct() {
		for _, file := range module.Files {
			parts = append(parts, file.Path, string(file.Text))
		}
	}
	for _, setting := range s.backendConfig {
		content, _ := os.ReadFile(setting) // empty for KEY=VALUE
		parts = append(parts, setting, string(content))
	}
	for _, entry := range s.target.Env {
		if strings.HasPrefix(entry, "TF_") { // OpenTofu's variables can choose the backend and the modules
			parts = append(parts, entry)
		}
	}
	for _, file := range s.variableFiles() {
		parts = append(parts, string(file.Text))
	}
	return drift.Hash(parts...)
}

func (s *stack) variableFiles() []code.File {
	paths := slices.Clone(s.varFiles)
	entries, _ := os.ReadDir(s.target.Dir())
	for _, entry := range entries {
		if strings.Contains(entry.Name(), ".tfvars") {
			paths = append(paths, filepath.Join(s.target.Dir(), entry.Name()))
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

func (s *stack) noState() error {
	where := "its backend holds none for the workspace " + cmp.Or(s.workspace, config.DefaultWorkspace) + ". Check the backend's settings and the workspace"
	if backend := s.tree.Root().Backend; (backend == "" || backend == "local") && s.workspace == "" && s.target.Engine != Terragrunt {
		where = "it keeps local state, and this checkout has none. Move the state to a remote backend"
	}
	if backend := s.tree.Root().Backend; backend == "azurerm" || backend == "gcs" {
		where += ". Unless the scan's role only reads, init may have left an empty state there"
	}
	if others, _ := localWorkspaces(s.dir); len(others) > 0 && s.workspace == "" {
		return fmt.Errorf("the stack has no state in the workspace default, and has the workspaces %s, whose variables are not guessed. "+
			"`driftbot init` writes the lines that cover them", strings.Join(others, ", "))
	}
	return fmt.Errorf("the stack has no state, so there is nothing to compare: %s. "+
		"If it has never been applied, set `allow_empty_state: true` for it, or leave it out with `discover.exclude`", where)
}

// needs says what the code asks of the program that plans it.
func (s *stack) needs() Needs {
	needs := Needs{Version: code.RequiredVersion(s.tree.Root().Dir)}
	if s.target.Engine == Terragrunt {
		needs.OwnTool = cmp.Or(proc.Getenv(s.target.Env, "TG_TF_PATH"), proc.Getenv(s.target.Env, "TERRAGRUNT_TFPATH"), s.evaluation.Binary())
	}
	return needs
}
