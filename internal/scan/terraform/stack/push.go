package stack

import (
	"strings"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/text/prose"
)

// Unstored describes a state that an apply could not store.
type Unstored struct {
	// Workspace and File are "" where the reader has to supply them.
	Workspace, File string
	IsEncrypted     bool
	// IsSteered means that a wrapper or a hook runs around the tool.
	IsSteered bool
}

// Push returns the lines that store a state as the target's, whichever backend and workspace a checkout has selected.
func Push(target engine.Target, tool string, state Unstored) []string {
	recipe := &engine.Recipe{Target: target}
	isWrapped := len(target.Config.Command) > 0
	workspace := state.Workspace
	if workspace == "" {
		workspace = recipe.Gap("the workspace that your wrapper or hook chooses")
	}
	command := recipe.Environment() + "TF_WORKSPACE=" + prose.ShellWord(workspace) + " "
	if isWrapped { // its arguments may hold a secret
		command += recipe.Gap("the command in .driftbot.yaml")
	} else {
		command += toolCommand(target, tool)
	}
	initialize := command + " init -reconfigure" + initFlags(recipe, tool)
	push := command + " state push" + pushFlags(target, tool) + " " + prose.ShellWord(state.pushable(recipe))
	line := initialize + " && " + push
	if isWrapped {
		line = "(cd " + prose.ShellWord(target.Path) + " && " + line + ")"
	}

	var notes []string
	if len(target.Config.Prepare) > 0 {
		notes = append(notes, "# First run the steps under prepare in .driftbot.yaml.")
	}
	if state.IsSteered { // the tool refuses `workspace select` while that is set
		notes = append(notes, "# If your wrapper or hook then cannot select the workspace, leave out TF_WORKSPACE.")
	}
	return recipe.Lines(append(notes, line)...)
}

// pushable returns the file to push. OpenTofu writes an unstored state encrypted, and yet pushes only one that is in clear.
func (s Unstored) pushable(recipe *engine.Recipe) string {
	switch {
	case s.IsEncrypted:
		return recipe.Gap("a decrypted copy of the state, which state pull prints from a local backend whose path is its file")
	case s.File == "":
		return recipe.Gap("the file that you saved the state in")
	}
	return s.File
}

// pushFlags gives each with a space before it. OpenTofu's backends and encryption can read variables.
func pushFlags(target engine.Target, tool string) string {
	version, isTofu := strings.CutPrefix(tool, string(program.Names[program.Tofu])+" ")
	if !isTofu || !program.Fits(version, ">= 1.8.0") {
		return ""
	}
	var flags string
	for _, name := range target.Config.VarFiles {
		flags += " " + fileFlag(target, "-var-file=", name)
	}
	return flags
}
