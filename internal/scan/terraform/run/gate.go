package run

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/workcopy"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// This file puts a gate before the tool: a script that gets the arguments after a wrapper or Terragrunt has had its say.
// No init that passes it migrates a state, and no apply has any other plan than the reviewed one.

// neverMigrate goes last among init's flags, where it overrules the others and the environment.
const neverMigrate = "-force-copy=false -input=false"

// The gate's files, in the target's temporary folder. It makes the marks itself.
const (
	reviewedPlan = "reviewed.plan"
	markPlanned  = "gate-planned"
	markApplied  = "gate-applied"
	markRefused  = "gate-refused"
)

const gateScript = `#!/bin/sh
for step; do case $step in -*) ;; *) break;; esac; done
for last; do :; done
isRepeated=
isReviewed() { [ -f "$1" ] && sum=$(cksum <"$1") && [ "$sum" = "$(cksum <MARKS/` + reviewedPlan + `)" ]; }
case $step in
init) set -- "$@" ` + neverMigrate + `;;
plan) mkdir -p MARKS/` + markPlanned + `;;
apply | destroy)
  if ! isReviewed "$last" 2>/dev/null; then
    mkdir -p MARKS/` + markRefused + `
    echo "Error: driftbot applies only the saved plan" >&2
    exit 1
  fi
  mkdir MARKS/` + markApplied + ` 2>/dev/null || isRepeated=yes;;
esac
`

// leavePath ends a wrapper's gate. What the tool starts, such as a provisioner, does not pass it.
const leavePath = `while case :$PATH in *:GATES:*) ;; *) false;; esac; do
  PATH=${PATH%%GATES:*}${PATH#*GATES:}
done
exec TOOL "$@"
`

var planners = []string{string(program.Tofu), string(program.Terraform)}

// gateWrapper has a wrapper find the gate when it looks the tool up on PATH.
func (t *tool) gateWrapper(target engine.Target) error {
	gates := strings.TrimSuffix(t.scriptFile, ".sh") + "-gates"
	if err := os.RemoveAll(gates); err != nil {
		return err
	}
	if err := os.Mkdir(gates, 0o700); err != nil {
		return err
	}
	for _, name := range planners {
		if _, err := proc.LookPath(name, target.Dir(), target.Env); err != nil { // a wrapper may take whichever is installed
			continue
		}
		words := strings.NewReplacer("TOOL", name, "GATES", prose.ShellWord(gates), "MARKS", prose.ShellWord(target.TempDir))
		if err := proc.WriteProgram(filepath.Join(gates, name), []byte(words.Replace(gateScript+leavePath)), 0o700); err != nil {
			return err
		}
	}
	t.env["PATH"] = gates + string(os.PathListSeparator) + t.env["PATH"]
	return nil
}

// openGate lets the saved plan pass. The gate goes by a copy, since a command can plan again into the same file.
func (p *Planning) openGate() error {
	return workcopy.File(p.planFile, filepath.Join(p.Target.TempDir, reviewedPlan))
}

func (p *Planning) hasMark(mark string) bool {
	return paths.Exists(filepath.Join(p.Target.TempDir, mark))
}

// neverApplied reports whether the gate shows that no apply has reached the tool. Only Terragrunt has no way round it.
func (p *Planning) neverApplied() bool {
	isOnlyWay := p.Target.Engine == program.Terragrunt && p.hasMark(markPlanned)
	return (isOnlyWay || p.hasMark(markRefused)) && !p.hasMark(markApplied)
}

// handsPlanOn reports whether something shows that the tool will get the saved plan: there is no wrapper, or the gate stands behind it.
func (p *Planning) handsPlanOn() bool {
	planner := p.tool.program.Command
	hasCommand := len(p.Target.Config.Command) > 0
	if hasCommand && p.Target.Engine != program.Terragrunt {
		return p.hasMark(markPlanned) || isToolItself(planner)
	}
	if p.isInRoot(planner) && !isToolItself(planner) {
		return false
	}
	return !hasCommand || p.hasMark(markPlanned)
}

// isToolItself is true of a program that has the tool's name, and is no script.
func isToolItself(command []string) bool {
	if len(command) != 1 || !slices.Contains(planners, filepath.Base(command[0])) {
		return false
	}
	file, err := os.Open(command[0])
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it is only read

	start, err := io.ReadAll(io.LimitReader(file, 2))
	return err == nil && string(start) != "#!"
}
