// Package engine says what an engine is: one Definition, with its scan, discovery, wording and rules.
//
// The rest of driftbot knows engines only through a Set of these. A scan leaves the
// working copy as it found it, passes its target's Env and nothing else to its
// children, and returns once its context ends.
package engine

import (
	"context"
	"path/filepath"
	"slices"

	"driftbot/internal/assess"
	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/safety"
	"driftbot/internal/wording"
)

// Definition is one way of finding drift. It needs Tools and NewScanner, and may leave out the rest.
type Definition struct {
	// Tools are the values of `engine` that it answers for. Most definitions have one.
	Tools []Tool
	// NewScanner is called once for each run, so that its scans can share what they learn.
	NewScanner func() Scanner
	// Rules describes its safety rules, for the manual.
	Rules []safety.Entry

	// Discover returns the wanted folders under root that are its targets without being listed.
	Discover func(root string, wanted func(folder string) bool) ([]string, error)
	// Choose picks among its Tools for a folder.
	Choose func(root, dir string, environment []string) drift.Engine
	// Suggest returns the targets that `driftbot init` offers. Unlike discovered ones, they run only once a person lists them.
	Suggest func(dir string) []config.Target
	// TakesWorkspaces means that `workspaces`, `var_files` and `backend_config` apply.
	TakesWorkspaces bool

	// Saved reads output that its tool wrote earlier.
	Saved *Reader
	// Compare reads the two files of --before and --after.
	Compare func(target Target, before, after File) (assess.Evidence, error)

	// Refs lists the Git refs that a target needs besides the checked-out one.
	Refs func(config.Target) []string
	// ModuleFiles are the endings of the files in which its code names other Git repositories.
	ModuleFiles []string
}

// Tool is one value of `engine`.
type Tool struct {
	Engine drift.Engine
	// Aliases are other spellings of it.
	Aliases []string
	// Program, if there is one, must be installed and answer to --version.
	Program string
	// MainFile is a file that a target's folder usually has, by which CODEOWNERS is asked who owns it.
	MainFile string
	Wording  wording.Engine
}

// A Scanner scans one target, and may be called side by side. With an error it still
// returns what evidence it has, if any: its secrets are kept out of the error.
type Scanner func(context.Context, Target) (assess.Evidence, error)

// Reader reads one kind of saved output.
type Reader struct {
	// Kind names it in a message, as in "a plan".
	Kind string
	// Recognizes tells it from other kinds. A reader without it gets what no other recognizes.
	Recognizes func(data []byte) bool
	// Read also says which tool wrote it. Of the target, only Name, Root, Env and Values are set.
	Read func(target Target, file File, data []byte) (drift.Engine, assess.Evidence, error)
}

// File is saved output.
type File struct {
	// Path is the file's path, or "-" for standard input.
	Path string
	Read func() ([]byte, error)
}

// Name is what a message calls the file.
func (f File) Name() string {
	if f.Path == "-" {
		return "standard input"
	}
	return filepath.Base(f.Path)
}

// Set is the engines of one build of driftbot.
type Set []Definition

// Default is the definition for a listed target that names no engine and that none discovers: the first.
func (s Set) Default() Definition { return s[0] }

// Tools lists every definition's tools.
func (s Set) Tools() []Tool {
	var tools []Tool
	for _, definition := range s {
		tools = append(tools, definition.Tools...)
	}
	return tools
}

// Tool returns the tool of this name, or the zero Tool.
func (s Set) Tool(engine drift.Engine) Tool {
	for _, tool := range s.Tools() {
		if tool.Engine == engine {
			return tool
		}
	}
	return Tool{}
}

// Answers reports whether the engine is one of the definition's tools.
func (d Definition) Answers(engine drift.Engine) bool {
	return slices.ContainsFunc(d.Tools, func(tool Tool) bool { return tool.Engine == engine })
}

// ToolFor picks the definition's tool for a folder.
func (d Definition) ToolFor(root, dir string, environment []string) drift.Engine {
	if d.Choose == nil {
		return d.Tools[0].Engine
	}
	return d.Choose(root, dir, environment)
}

// Title names the definition's tools in a sentence.
func (d Definition) Title() prose.Text {
	var names []prose.Text
	for _, tool := range d.Tools {
		names = append(names, tool.Wording.Name)
	}
	return prose.JoinAnd(names)
}

// Choices is what a configuration may write as a target's `engine`.
func (s Set) Choices() []config.Engine {
	var choices []config.Engine
	for _, definition := range s {
		for _, tool := range definition.Tools {
			choices = append(choices, config.Engine{Name: tool.Engine, Aliases: tool.Aliases, TakesWorkspaces: definition.TakesWorkspaces})
		}
	}
	return choices
}

// Wording is how issues speak of each engine.
func (s Set) Wording() wording.Engines {
	all := wording.Engines{}
	for _, tool := range s.Tools() {
		all[tool.Engine] = tool.Wording
	}
	return all
}
