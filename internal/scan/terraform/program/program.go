// Package program chooses between OpenTofu, Terraform and Terragrunt, and finds the program to run.
//
// It holds that program's version against what a stack asks for, and installs nothing.
package program

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
	"driftbot/internal/text/prose"
)

// The tools.
const (
	Tofu       drift.Engine = "tofu"
	Terraform  drift.Engine = "terraform"
	Terragrunt drift.Engine = "terragrunt"
)

// Names are the tools' names as their makers write them.
var Names = map[drift.Engine]prose.Text{Tofu: "OpenTofu", Terraform: "Terraform", Terragrunt: "Terragrunt"}

// A Program is OpenTofu or Terraform, or a script in its place.
type Program struct {
	Planner drift.Engine
	Command []string
	Version string
	// wanted is the exact version that a file asks for, and wantedBy that file.
	wanted, wantedBy string
	// required is the stack's required_version.
	required string
}

// Find returns a program's path, or an error that says how to get it.
func Find(target engine.Target, name drift.Engine) (string, error) {
	path, err := proc.LookPath(string(name), target.Dir(), target.Env)
	if err != nil {
		return "", fmt.Errorf("%w; install %s, or set `engine` for this target in .driftbot.yaml", err, Names[name])
	}
	return path, nil
}

// OwnCommand returns the target's `command` with its program's path.
func OwnCommand(target engine.Target) ([]string, error) {
	words := target.Config.Command
	path, err := proc.LookPath(words[0], target.Dir(), target.Env)
	if err != nil {
		return nil, fmt.Errorf("%w; correct the target's `command`, whose path is relative to its folder", err)
	}
	return append([]string{path}, words[1:]...), nil
}

var exactVersion = regexp.MustCompile(`^\d+\.\d+(\.\d+)?$`)

// Needs are what a stack's code says about its program.
type Needs struct {
	// OwnTool is the program that Terragrunt is told to run, if any.
	OwnTool string
	// Version is the stack's required_version, if any.
	Version string
}

// A Finder asks each program once in a run.
type Finder struct {
	answers sync.Map // a question → *answer
}

// Of returns the program that plans the target.
func (f *Finder) Of(ctx context.Context, target engine.Target, needs Needs, env []string) (Program, error) {
	p := Program{Planner: target.Engine, required: needs.Version}
	if target.Engine == Terragrunt {
		p.Planner = choosePlanner(target).Engine
	}
	pinned := nearestPin(target)
	switch {
	case target.Version != "" && target.Prefers == p.Planner:
		p.wanted, p.wantedBy = target.Version, target.Source
	case pinned.tool == p.Planner && exactVersion.MatchString(pinned.version):
		p.wanted, p.wantedBy = pinned.version, pinned.file
	}
	dir := cmp.Or(pinned.dir, target.TempDir)
	if len(target.Config.Command) > 0 {
		dir = target.Dir()
	}
	versionOf := func(command ...string) (string, error) {
		question := strings.Join(append(slices.Clip(command), pinned.dir), "\x00")
		return f.Remembered(question, func() (string, error) { return askVersion(ctx, command, dir, env) })
	}
	var err error
	switch {
	case target.Engine != Terragrunt && len(target.Config.Command) > 0:
		p.Command, err = OwnCommand(target)
	case needs.OwnTool != "":
		p = Program{Planner: Terraform, required: needs.Version}
		if strings.Contains(filepath.Base(needs.OwnTool), "tofu") {
			p.Planner = Tofu
		}
		p.Command = make([]string, 1)
		p.Command[0], err = proc.LookPath(needs.OwnTool, target.Dir(), target.Env)
	default:
		p.Command = make([]string, 1)
		p.Command[0], err = p.installed(target, versionOf)
	}
	if err != nil {
		return p, err
	}
	p.Version, err = versionOf(p.Command...)
	return p, err
}

// installed prefers a program that is named for the wanted version, such as tofu1.9.1. Next comes the plain one, if it fits.
func (p Program) installed(target engine.Target, versionOf func(...string) (string, error)) (string, error) {
	if named := newestRelease(target, p.Planner, p.isWanted); named != "" {
		return named, nil
	}
	plain, err := Find(target, p.Planner)
	suits := func(version string) bool { return Fits(version, p.required) }
	fitting := newestRelease(target, p.Planner, suits)
	if fitting == "" {
		return plain, err
	}
	if err == nil {
		if version, err := versionOf(plain); err == nil && suits(version) {
			return plain, nil
		}
	}
	return fitting, nil
}

// isWanted takes 1.9 for any 1.9.x. With no wanted version it is false.
func (p Program) isWanted(version string) bool { return strings.HasPrefix(version+".", p.wanted+".") }

// Name is the product and its version.
func (p Program) Name() string { return string(Names[p.Planner]) + " " + p.Version }

// Mismatch is "" when the version is the one that a file asks for.
func (p Program) Mismatch() prose.Text {
	if p.wanted == "" || p.isWanted(p.Version) {
		return ""
	}
	return prose.Quote(p.wantedBy) + " asks for version " + prose.Quote(p.wanted) + ", and the installed one is " + prose.Quote(p.Version) +
		". Put a version manager's shims on the PATH, or that version as " + prose.Quote(string(p.Planner)+p.wanted) + "."
}

// Unfit returns an error when the program is not one that the stack's required_version allows.
func (p Program) Unfit() error {
	if Fits(p.Version, p.required) {
		return nil
	}
	return fmt.Errorf("the stack's required_version is %s, and the installed %s does not fit; "+
		"install one that does, or set `engine` for this target", p.required, p.Name())
}

// Remembered calls ask for a key until that has given an answer, and from then on returns that answer.
func (f *Finder) Remembered(key string, ask func() (string, error)) (string, error) {
	entry, _ := f.answers.LoadOrStore(key, &answer{})
	known, _ := entry.(*answer)
	known.Lock()
	defer known.Unlock()
	var err error
	if known.text == "" {
		known.text, err = ask()
	}
	return known.text, err
}

type answer struct {
	sync.Mutex
	text string
}

// askVersion runs in dir, since a version manager's shim can answer differently under each version file.
func askVersion(ctx context.Context, command []string, dir string, env []string) (string, error) {
	result, err := proc.Run(ctx, proc.Command{Args: append(slices.Clip(command), "version", "-json"), Dir: dir, Env: env})
	if err != nil {
		return "", err
	}
	var parsed struct {
		Version string `json:"terraform_version"`
	}
	text, _ := textfile.SkipLogs(result.Stdout, textfile.JSONWith("terraform_version"))
	if json.NewDecoder(bytes.NewReader(text)).Decode(&parsed) != nil || parsed.Version == "" {
		return "", fmt.Errorf("`%s version -json` gave no version; driftbot needs OpenTofu, or Terraform 0.15.4 or later\n%s",
			filepath.Base(command[0]), redact.OnlyWords(string(result.Stderr)))
	}
	return parsed.Version, nil
}

// oldestTerragrunt is the first with `run`.
const oldestTerragrunt = "0.77.22"

var listsRun = regexp.MustCompile(`(?m)^\s+run\s`)

// CheckTerragrunt refuses one that lacks `run`, which it would hand to the tool after an init of its own.
// It goes by the help, since some builds do not know their version.
func (f *Finder) CheckTerragrunt(ctx context.Context, target engine.Target, path string) error {
	help, err := f.Remembered(path, func() (string, error) {
		result, err := proc.Run(ctx, proc.Command{Args: []string{path, "--help"}, Dir: target.Dir(), Env: target.Env})
		return string(result.Stdout), err
	})
	if err == nil && strings.Contains(help, "run-all") && !listsRun.MatchString(help) {
		return errors.New("this Terragrunt has no `run` command; driftbot needs " + oldestTerragrunt + " or later")
	}
	return err
}
