package run

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// This file finds the environment that the tool really has, since Terragrunt or a wrapper may add to it.

// harmlessStep changes nothing if it reaches the real tool, and is none that a unit's hooks wait for.
var harmlessStep = []string{"providers", "-help"}

// toolEnvironment falls back on the target's own where a wrapper does not look the tool up on PATH.
func (p *Planning) toolEnvironment(ctx context.Context) []string {
	if p.Target.Engine != program.Terragrunt && len(p.Target.Config.Command) == 0 {
		return p.Target.Env
	}
	environment, err := p.recordEnvironment(ctx)
	if err != nil {
		environment = slices.Clone(p.Target.Env)
	}
	if p.Target.Engine == program.Terragrunt && p.UnitMentions("env_vars") {
		environment = append(environment, p.planVariables(ctx)...)
	}
	return environment
}

// recordEnvironment runs the command once more, with a script in the tool's place.
func (p *Planning) recordEnvironment(ctx context.Context) ([]string, error) {
	scripts, err := os.MkdirTemp(filepath.Dir(p.tool.scriptFile), "environment")
	if err != nil {
		return nil, err
	}
	record := filepath.Join(p.Target.TempDir, "environment")
	defer func() { _, _ = os.RemoveAll(scripts), os.Remove(record) }()

	env := maps.Clone(p.tool.env)
	names := planners
	if p.Target.Engine == program.Terragrunt {
		names = []string{env["TG_TF_PATH"]}
		env["TG_TF_PATH"] = filepath.Join(scripts, filepath.Base(names[0]))
	} else {
		env["PATH"] = scripts + string(os.PathListSeparator) + env["PATH"]
	}
	for _, planner := range names {
		path, err := proc.LookPath(planner, p.Target.Dir(), p.Target.Env)
		if err != nil {
			continue
		}
		if err := proc.WriteProgram(filepath.Join(scripts, filepath.Base(planner)), recorder(path, record), 0o700); err != nil {
			return nil, err
		}
	}
	if _, err := proc.Run(ctx, proc.Command{Args: slices.Concat(p.tool.command, harmlessStep), Dir: p.tool.dir, Env: proc.Entries(env)}); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(record)
	return strings.Split(strings.TrimSuffix(string(text), "\x00"), "\x00"), err
}

// recorder is a script that writes down its environment at the harmless step, and is the tool at any other.
func recorder(tool, record string) []byte {
	return []byte("#!/bin/sh\n" +
		`case " $* " in *" ` + harmlessStep[0] + ` "*) umask 077; exec /usr/bin/env -0 >` + prose.ShellWord(record) + ";; esac\n" +
		"exec " + prose.ShellWord(tool) + ` "$@"` + "\n")
}

// planVariables lists what the unit's extra_arguments set for a plan.
func (p *Planning) planVariables(ctx context.Context) []string {
	rendered, _ := p.tool.render(ctx) // without them the cluster refuses, which fails the scan
	var variables []string
	for _, name := range slices.Sorted(maps.Keys(rendered.Terraform.ExtraArguments)) {
		if block := rendered.Terraform.ExtraArguments[name]; slices.Contains(block.Commands, "plan") {
			variables = append(variables, proc.Entries(block.Variables)...)
		}
	}
	return variables
}
