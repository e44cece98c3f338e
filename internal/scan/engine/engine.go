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

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/hazard"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/prose"
)

// Definition is one way of finding drift. It needs Tools and NewScanner, and may leave out the rest.
type Definition struct {
	// Tools are the values of `engine` that it answers for. Most definitions have one.
	Tools []Tool
	// NewScanner is called once for each run, so that its scans can share what they learn.
	NewScanner func() Scanner
	// Rules describes its safety rules, for the manual.
	Rules []hazard.Entry

	// Discover finds the folders that are its targets without being listed.
	Discover func(Search) (Discovery, error)
	// HoldsCode reports whether a folder that a glob matches can be a target. The first definition needs it.
	HoldsCode func(dir string) bool
	// Choose picks among its Tools for a target.
	Choose func(Target) Choice
	// NewExaminer is for `driftbot doctor`.
	NewExaminer func() Examiner
	// ListWorkspaces returns those that have a state. With an error it returns what evidence it has.
	ListWorkspaces func(context.Context, Target) ([]string, assess.Evidence, error)
	// Suggest returns the targets that `driftbot init` offers. One with an engine is not discovered, and runs only once a person lists it.
	Suggest func(dir string) []config.Target
	// TakesWorkspaces means that `workspaces`, `var_files` and `backend_config` apply.
	TakesWorkspaces bool

	// Inventories is nil unless it can search its targets' accounts.
	Inventories *Inventories

	// Saved reads output that its tool wrote earlier.
	Saved *Reader
	// Compare reads the two files of --before and --after.
	Compare func(target Target, before, after File) (assess.Evidence, error)

	// Adopt scans as a Scanner does, and keeps what it takes to edit the code. It is nil when the engine cannot.
	Adopt func(context.Context, Target) (Adopter, error)
	// MayPatch returns the test for the files that a patch for a folder may edit. It sees the repository only through the Source.
	MayPatch func(source Source, folder string, varFiles []string) func(file string) (bool, error)
	// Apply plans with the state's lock, and applies that plan if the review says so. It is nil when the engine cannot.
	Apply func(context.Context, Target, Review) (Outcome, assess.Evidence, error)
	// Runs says what may run before there is a plan to review. Apply needs it.
	Runs func(Target) Commands

	// Reads lists the files and folders of the repository that a target reads besides its own, as far as its code says.
	Reads func(Target) []string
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

// An Examiner names the program that would scan a target, and says what is wrong with it.
type Examiner func(context.Context, Target) (program string, warning prose.Text, err error)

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
	return pie.Flat(pie.Map(s, func(d Definition) []Tool { return d.Tools }))
}

// Tool returns the tool of this name, or the zero Tool.
func (s Set) Tool(engine drift.Engine) Tool {
	return pie.First(pie.Filter(s.Tools(), func(tool Tool) bool { return tool.Engine == engine }))
}

// Answers reports whether the engine is one of the definition's tools.
func (d Definition) Answers(engine drift.Engine) bool {
	return slices.ContainsFunc(d.Tools, func(tool Tool) bool { return tool.Engine == engine })
}

// ToolFor picks the definition's tool for a target.
func (d Definition) ToolFor(target Target) Choice {
	if d.Choose == nil {
		return Choice{Engine: d.Tools[0].Engine, Why: "it has that tool's files"}
	}
	return d.Choose(target)
}

// Of returns the definition that answers for an engine, or the zero one.
func (s Set) Of(engine drift.Engine) Definition {
	return pie.First(pie.Filter(s, func(d Definition) bool { return d.Answers(engine) }))
}

// Choice is what a configuration may say of one engine.
func (s Set) Choice(engine drift.Engine) config.Engine {
	return config.Engine{Name: engine, Aliases: s.Tool(engine).Aliases, TakesWorkspaces: s.Of(engine).TakesWorkspaces}
}

// Title names the definition's tools in a sentence.
func (d Definition) Title() prose.Text {
	return prose.JoinAnd(pie.Map(d.Tools, func(tool Tool) prose.Text { return tool.Wording.Name }))
}

// Choices is what a configuration may write as a target's `engine`.
func (s Set) Choices() []config.Engine {
	return pie.Map(s.Tools(), func(tool Tool) config.Engine { return s.Choice(tool.Engine) })
}

// Wording is how issues speak of each engine.
func (s Set) Wording() wording.Engines {
	all := wording.Engines{}
	for _, tool := range s.Tools() {
		all[tool.Engine] = tool.Wording
	}
	for _, definition := range s {
		if definition.Inventories != nil {
			all[drift.InventoryEngine] = definition.Inventories.Wording
		}
	}
	return all
}
