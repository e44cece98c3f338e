package ansible

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/config"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard/host"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/workcopy"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
	"driftbot/internal/text/prose"
)

const program = "ansible-playbook"

//go:embed *.py
var plugin embed.FS

// The files in the job's temporary folder.
const (
	pluginFile    = "callback_plugins/driftbot.py"
	settingsFile  = "settings.json"
	eventsFile    = "events.jsonl"
	variablesFile = "variables.yml"
	// Ansible looks for plugins beside each playbook. A second playbook that does nothing
	// adds this plugin to the repository's own, which ANSIBLE_CALLBACK_PLUGINS would replace.
	anchorFile     = "driftbot.yml"
	anchorPlaybook = "- {hosts: 'all:!all', gather_facts: false}\n"
)

func checkPlaybook(target engine.Target) error {
	playbook := target.Config.Ansible.Playbook
	if playbook == "" {
		return errors.New("this target names no playbook; add `ansible: {playbook: site.yml}` to it in .driftbot.yaml")
	}
	file := path.Join(target.Path, playbook)
	if !filepath.IsLocal(file) {
		return fmt.Errorf("the playbook %s is outside the repository; write it relative to the target's `path`", playbook)
	}
	if info, err := os.Stat(filepath.Join(target.Root, file)); err != nil || info.IsDir() {
		return fmt.Errorf("the playbook %s does not exist; write it relative to the target's `path`", file)
	}
	return nil
}

// pluginSettings is what the plugin is told.
type pluginSettings struct {
	// Prefix comes before each real path in the private copy.
	Prefix string `json:"prefix"`
	// Harmless are the modules that may leave check mode, and Probes those that may if the task itself says so.
	Harmless []string `json:"harmless"`
	Probes   []string `json:"probes"`
	// AccessFiles matches the files that are read before a task would remove them.
	AccessFiles string `json:"access_files"`
}

// writeFiles writes the run's own files.
func writeFiles(dir, variables string, private *workcopy.Copy) error {
	settings, err := json.Marshal(pluginSettings{
		Prefix: private.Prefix, Harmless: harmlessModules, Probes: probeModules, AccessFiles: host.AccessFiles,
	})
	return errors.Join(err, os.CopyFS(dir, plugin),
		os.Mkdir(filepath.Join(dir, filepath.Dir(pluginFile)), 0o700),
		os.Rename(filepath.Join(dir, "callback.py"), filepath.Join(dir, pluginFile)),
		os.WriteFile(filepath.Join(dir, settingsFile), settings, 0o600),
		os.WriteFile(filepath.Join(dir, anchorFile), []byte(anchorPlaybook), 0o600),
		os.WriteFile(filepath.Join(dir, variablesFile), []byte(variables), 0o600))
}

// prepare writes the run's own files, learns the secrets in its settings, and returns the command.
func prepare(target engine.Target, private *workcopy.Copy, secrets *redact.Secrets) (proc.Command, error) {
	settings := target.Config.Ansible
	variables, err := extraVariables(target, secrets)
	if err != nil {
		return proc.Command{}, err
	}
	if err := writeFiles(target.TempDir, variables, private); err != nil {
		return proc.Command{}, err
	}
	settings.VaultPasswordFile, err = passwordFiles(target, secrets)
	if err != nil {
		return proc.Command{}, err
	}
	for _, file := range slices.Concat(settings.Inventory, settings.VaultPasswordFile) {
		if target.NoCommands && isScript(inTarget(target, file)) {
			return proc.Command{}, fmt.Errorf("%s is a script, and this driftbot's operator allows no commands in a repository's file; name a plain file", file)
		}
	}
	args := append(options(settings), "--extra-vars=@"+filepath.Join(target.TempDir, variablesFile),
		private.Path(inTarget(target, settings.Playbook)), filepath.Join(target.TempDir, anchorFile))
	return private.Enter(proc.Command{Args: args, Dir: target.Dir(), Env: environment(target, private)}), nil
}

// options returns the program and the options that hold no secret. Each is one word, so no value can pass for an option.
func options(settings config.Ansible) []string {
	args := []string{program, "--check", "--diff"}
	add := func(option string, values ...string) {
		for _, value := range values {
			if value != "" {
				args = append(args, option+value)
			}
		}
	}
	add("--inventory=", settings.Inventory...)
	add("--limit=", strings.Join(settings.Limit, ","))
	add("--tags=", strings.Join(settings.Tags, ","))
	add("--skip-tags=", strings.Join(settings.SkipTags, ","))
	add("--vault-password-file=", settings.VaultPasswordFile...)
	add("--extra-vars=@", settings.ExtraVarsFiles...)
	if settings.Forks > 0 {
		add("--forks=", strconv.Itoa(settings.Forks))
	}
	return args
}

func environment(target engine.Target, private *workcopy.Copy) []string {
	given := slices.Clone(target.Env)
	for i, variable := range given {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "ANSIBLE_") {
			given[i] = name + "=" + private.Path(value)
		}
	}
	// An inventory that cannot be read is otherwise a warning, and its hosts go missing. The target's env may undo this.
	defaults := []string{"ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=true"}
	return slices.Concat(defaults, given, []string{
		"ANSIBLE_STDOUT_CALLBACK=driftbot", "ANSIBLE_NOCOLOR=true", "ANSIBLE_FORCE_COLOR=false", "ANSIBLE_VERBOSITY=0",
		"ANSIBLE_ENABLE_TASK_DEBUGGER=false",
		// Whatever ansible.cfg says, nothing is left behind, and no earlier run's facts stand in for the host's.
		"ANSIBLE_RETRY_FILES_ENABLED=false", "ANSIBLE_CACHE_PLUGIN=memory", "ANSIBLE_INVENTORY_CACHE=false",
		"ANSIBLE_LOG_PATH=" + os.DevNull, "PYTHONDONTWRITEBYTECODE=1",
		"ANSIBLE_LOCAL_TEMP=" + filepath.Join(target.TempDir, "local"),
		// One target must not ride on the SSH connections that another has opened.
		"ANSIBLE_SSH_CONTROL_PATH_DIR=" + target.TempDir,
	})
}

// passwordFiles returns the vault's password files. The plugin records the
// passwords too, but Ansible can fail before it loads the plugin.
func passwordFiles(target engine.Target, secrets *redact.Secrets) ([]string, error) {
	var files []string
	for _, setting := range target.Config.Ansible.VaultPasswordFile {
		file, err := config.Expand(setting, func(name string) (string, bool) { return proc.LookupEnv(target.Env, name) })
		if err != nil {
			return nil, fmt.Errorf("`vault_password_file`: %w", err)
		}
		content, err := textfile.Read(inTarget(target, file), textfile.MaxSettings)
		if err != nil { // the error would quote the path, which is the password when the variable is the wrong one
			return nil, fmt.Errorf("cannot read the vault password file %s; give its path, absolute or relative to the target's `path`", setting)
		}
		if !isScript(inTarget(target, file)) {
			secrets.Add(string(content))
		}
		files = append(files, file)
	}
	return files, nil
}

// inTarget resolves a path as Ansible does.
func inTarget(target engine.Target, file string) string {
	if rest, inHome := strings.CutPrefix(file, "~/"); inHome {
		return filepath.Join(proc.Getenv(target.Env, "HOME"), rest)
	}
	return paths.From(target.Dir(), file)
}

func isScript(file string) bool {
	_, err := proc.LookPath(file, "", nil)
	return err == nil
}

// reproduce returns the shell lines with which a person would make the same check run.
func reproduce(target engine.Target, out *assess.Builder) []string {
	recipe := &engine.Recipe{Target: target, Out: out}
	settings := target.Config.Ansible
	var words []string
	for _, arg := range options(settings) {
		word := prose.ShellWord(arg)
		if strings.HasPrefix(arg, "--vault-password-file=") {
			word, _ = recipe.Expand(arg)
		}
		words = append(words, word)
	}
	for _, name := range slices.Sorted(maps.Keys(settings.ExtraVars)) {
		words = append(words, "--extra-vars="+extraVariable(recipe, name))
	}
	command := recipe.Environment() + strings.Join(append(words, prose.ShellWord(settings.Playbook)), " ")
	if target.Path != "." {
		command = "(cd " + prose.ShellWord(target.Path) + " && " + command + ")"
	}
	return recipe.Lines(command)
}

// extraVariable writes YAML, since NAME=false would give a text, which counts as true.
func extraVariable(recipe *engine.Recipe, name string) string {
	value := recipe.Target.Config.Ansible.ExtraVars[name]
	_, shows := recipe.Out.Whole(value)
	switch {
	case !shows || recipe.Out.Values() != redact.All || strings.Contains(value, "${"):
		value = recipe.Gap("the value of " + name + " under extra_vars in .driftbot.yaml")
	case !typed.MatchString(value):
		value = strconv.QuoteToASCII(value)
	}
	return prose.ShellWord("{" + name + ": " + value + "}")
}
