package atlantis

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// This file turns the arguments of a workflow's init and plan into a target's settings.

var (
	// harmlessFlag matches those that change neither what is compared nor with what.
	harmlessFlag = lazy.Match(`^--?((terragrunt-)?(no-color|non-interactive|log-\S+|(tf-)?forward-\S+|no-auto-init)|backend=true|` +
		`(input|lock|refresh|compact-warnings|concise|detailed-exitcode|json|reconfigure|upgrade|get|force-copy|migrate-state|lockfile)(=\S*)?|)$`)
	valueFlag = lazy.Regexp(`(?s)^--?(var-file|backend-config|var|out|lock-timeout|parallelism)(=.*)?$`)
)

func (w *workflow) takeArguments(step string, own []string, env map[string]string) error {
	inherited, err := w.newShell().split(env["TF_CLI_ARGS"] + " " + env["TF_CLI_ARGS_"+step])
	for words := slices.Concat(inherited, own); err == nil && len(words) > 0; words = words[1:] {
		flag := valueFlag().FindStringSubmatch(words[0])
		switch {
		case harmlessFlag(words[0]):
		case flag == nil || flag[2] == "" && len(words) == 1:
			name, _, _ := strings.Cut(words[0], "=") // the value may be a credential
			if !strings.HasPrefix(name, "-") {
				name = "an argument that is no flag"
			}
			return fmt.Errorf("gives %s %s", step, name)
		case flag[2] == "":
			words = words[1:]
			err = w.takeValue(step, flag[1], words[0])
		default:
			err = w.takeValue(step, flag[1], flag[2][1:])
		}
	}
	return err
}

func (w *workflow) takeValue(step, flag, value string) error {
	switch {
	case flag == "backend-config":
		w.settings.BackendConfig = append(w.settings.BackendConfig, value)
	case flag == "var-file" && step == "plan": // init gets the plan's files
		w.settings.VarFiles = append(slices.DeleteFunc(w.settings.VarFiles, func(file string) bool { return file == value }), value)
	case flag == "var":
		return w.setVariable(step, value)
	}
	return nil
}

// setVariable refuses one that a variable file sets too: driftbot passes the flag ahead of the files, so the file would win.
func (w *workflow) setVariable(step, setting string) error {
	if strings.Contains(setting, "${") {
		return errComputed
	}
	w.settings.Env["TF_CLI_ARGS_"+step] += " " + prose.ShellWord("-var="+setting)
	name, _, _ := strings.Cut(setting, "=")
	setsIt := func(file string) bool { return slices.Contains(code.SetBy(filepath.Join(w.dir, file)), name) }
	if slices.ContainsFunc(w.settings.VarFiles, setsIt) {
		return errors.New("overrides a variable file with -var")
	}
	return nil
}

var automaticFile = lazy.Match(`^(terraform|[^/]*\.auto)\.tfvars(\.json)?$`)

// copyVariables follows a copy to a file that the tool reads by itself. Naming the source is the same only if the copy would be read last.
func (w *workflow) copyVariables(from, to string) bool {
	to = filepath.Clean(to)
	entries, _ := os.ReadDir(w.dir)
	outranks := func(entry os.DirEntry) bool {
		name := entry.Name()
		return name == to || automaticFile(name) && strings.Contains(name, ".auto.") && (name > to || !strings.Contains(to, ".auto."))
	}
	isSameFormat := strings.HasSuffix(from, ".json") == strings.HasSuffix(to, ".json")
	isReadLast := automaticFile(to) && len(w.settings.VarFiles) == 0 && !slices.ContainsFunc(entries, outranks)
	if !isReadLast || !isSameFormat || !paths.Exists(filepath.Join(w.dir, from)) {
		return false
	}
	w.settings.VarFiles = []string{from}
	return true
}
