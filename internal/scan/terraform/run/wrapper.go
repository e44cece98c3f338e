package run

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// A wrapper is the short shell script that terraform-exec runs in place of the tool.
// The library refuses TF_VAR_* and other variables, cannot put Terragrunt's arguments
// before its own, holds output without bound, and does not say which process it started.
type wrapper struct {
	// command is the program, and the arguments that go before the library's.
	command []string
	env     map[string]string
	// initFlags go after the library's.
	initFlags string
	// version is known already, and would otherwise be asked for at every stack.
	version string
	child   proc.Redirected
	// ownGroup means that the library starts the script in a process group of its own, as it does on Linux.
	ownGroup bool
}

var shellName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// script returns the script's text, and the environment to run it in. The text holds no variable's value.
func (w wrapper) script() (string, map[string]string) {
	answer := fmt.Sprintf(`{"terraform_version": %q}`, w.version)
	lines := []string{"#!/bin/sh", `if [ "$*" = "version -json" ]; then echo ` + prose.ShellWord(answer) + "; exit; fi"}
	if w.initFlags != "" {
		lines = append(lines, `[ "$1" != init ] || set -- "$@" `+w.initFlags)
	}

	env := maps.Clone(w.env)
	refused := tfexec.ProhibitedEnv(env)
	var removals, assignments string
	for i, name := range slices.Sorted(maps.Keys(env)) {
		carrier := fmt.Sprint("DRIFTBOT_CARRIES_", i)
		switch {
		case !shellName.MatchString(name): // as TF_VAR_db-size, which a shell drops
			removals += " -u " + carrier
			assignments += fmt.Sprintf(` %s="$%s"`, prose.ShellWord(name), carrier)
		case slices.Contains(refused, name):
			lines = append(lines, fmt.Sprintf(`export %s="$%s"; unset %[2]s`, name, carrier))
		default:
			continue
		}
		env[carrier] = env[name]
		delete(env, name)
	}

	command := ""
	if assignments != "" {
		command = "/usr/bin/env" + removals + " --" + assignments + " "
	}
	if assignments != "" && strings.Contains(w.command[0], "=") { // env would take the program for a variable
		command += "nice -n 0 "
	}
	command += strings.Join(pie.Map(w.command, prose.ShellWord), " ")
	command += ` "$@" >>` + prose.ShellWord(w.child.StdoutFile()) + " 2>>" + prose.ShellWord(w.child.StderrFile())
	pidFile := prose.ShellWord(w.child.PIDFile())
	if w.ownGroup {
		lines = append(lines, "echo $$ >"+pidFile, "exec "+command)
	} else {
		lines = append(lines, "set -m", command+" &", "echo $! >"+pidFile, "wait $!")
	}
	return strings.Join(lines, "\n") + "\n", env
}
