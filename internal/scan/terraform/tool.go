package terraform

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"

	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/drift"
	"driftbot/internal/proc"
	"driftbot/internal/prose"
	"driftbot/internal/scan/engine"
	"driftbot/internal/textfile"
)

// tool is OpenTofu or Terraform, perhaps behind Terragrunt, set up for one stack.
type tool struct {
	planner drift.Engine
	wrapper
	// scriptFile is in the cache, since programs may not be run from every temporary folder.
	scriptFile string
	dir        string
}

// find returns a program's path, or an error that says how to get it.
func find(target engine.Target, name drift.Engine) (string, error) {
	path, err := proc.LookPath(string(name), target.Dir(), target.Env)
	if err != nil {
		return "", fmt.Errorf("%w; install %s, or set `engine` for this target in .driftbot.yaml", err, productNames[name])
	}
	return path, nil
}

func (e *scanner) newTool(ctx context.Context, s *stack, w *workdir) (*tool, error) {
	target := s.target
	t := &tool{planner: target.Engine, scriptFile: filepath.Join(w.home, string(w.place)+".sh"), dir: w.dir}
	if target.Engine == Terragrunt {
		t.planner = choosePlanner(target.Root, target.Dir(), target.Env)
	}
	program, err := find(target, t.planner)
	if err != nil {
		return nil, err
	}
	t.wrapper = wrapper{
		command: []string{program}, env: childEnvironment(target),
		child: proc.Redirected{Program: string(target.Engine), Dir: target.TempDir}, ownGroup: runtime.GOOS == "linux",
	}
	if err := os.MkdirAll(t.env[pluginCacheVariable], 0o700); err != nil {
		return nil, err
	}
	if t.version, err = e.versionOf(ctx, target, program, entries(t.env)); err != nil {
		return nil, err
	}
	if w.data != filepath.Join(w.dir, dataDir) {
		t.env["TF_DATA_DIR"] = w.data
	}
	t.passVariableFiles(s.varFiles)
	if target.Engine == Terragrunt {
		return t, t.putBehindTerragrunt(s)
	}
	return t, nil
}

func (t *tool) putBehindTerragrunt(s *stack) error {
	terragrunt, err := find(s.target, Terragrunt)
	t.env["TG_TF_PATH"] = t.command[0]
	t.env["TG_TF_FORWARD_STDOUT"] = "true"
	t.env["TG_DOWNLOAD_DIR"] = s.downloadDir()
	if s.workspace != "" {
		t.env["TF_WORKSPACE"] = s.workspace
	}
	t.command = []string{terragrunt, "run", "--non-interactive", "--no-color", "--"}
	return err
}

// isAtLeast reports whether the planner is this one, in this version or a later one.
func (t *tool) isAtLeast(planner drift.Engine, oldest string) bool {
	own, err := version.NewVersion(t.version)
	return err == nil && t.planner == planner && !own.Core().LessThan(version.Must(version.NewVersion(oldest)))
}

// passVariableFiles gives the files to the steps besides plan that read variables, for backends,
// module sources and encryption. terraform-exec has no option for that.
func (t *tool) passVariableFiles(files []string) {
	steps := []string{"init"}
	if t.isAtLeast(Tofu, "1.8.0") {
		steps = append(steps, "show", "workspace_list")
	}
	for _, step := range steps {
		for _, file := range files {
			t.env["TF_CLI_ARGS_"+step] += " " + prose.ShellWord("-var-file="+file)
		}
	}
}

var parallelismFlag = regexp.MustCompile(`(?:^|\s)['"]?--?parallelism[= ]+['"]?(\d+)`)

// parallelism returns the user's own -parallelism as an option, since terraform-exec's default would override it.
func parallelism(environment []string) []tfexec.PlanOption {
	var options []tfexec.PlanOption
	arguments := proc.Getenv(environment, "TF_CLI_ARGS") + " " + proc.Getenv(environment, "TF_CLI_ARGS_plan")
	for _, match := range parallelismFlag.FindAllStringSubmatch(arguments, -1) {
		if count, err := strconv.Atoi(match[1]); err == nil {
			options = append(options, tfexec.Parallelism(count))
		}
	}
	return options
}

// A step asks terraform-exec for one command.
type step func(context.Context, *tfexec.Terraform) error

// run runs one step, and returns what it printed, up to the limit.
func (t *tool) run(ctx context.Context, limit int64, call step) (proc.Result, error) {
	script, env := t.script()
	if err := proc.WriteProgram(t.scriptFile, []byte(script), 0o700); err != nil {
		return proc.Result{}, err
	}
	library, err := tfexec.NewTerraform(t.dir, t.scriptFile)
	if err != nil {
		return proc.Result{}, err
	}
	if err := errors.Join(library.SetEnv(env), library.SetWaitDelay(proc.Grace)); err != nil {
		return proc.Result{}, err
	}
	return t.child.Supervise(ctx, limit, func(ctx context.Context) error { return call(ctx, library) })
}

func entries(env map[string]string) []string {
	var list []string
	for name, value := range env {
		list = append(list, name+"="+value)
	}
	return list
}

const pluginCacheVariable = "TF_PLUGIN_CACHE_DIR"

func childEnvironment(target engine.Target) map[string]string {
	env := map[string]string{
		pluginCacheVariable: filepath.Join(target.CacheDir, "providers"),
		// Without this, an init with no lock file downloads over a provider that another plan is running.
		"TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE": "1",
	}
	for _, entry := range target.Env {
		name, value, _ := strings.Cut(entry, "=")
		// An inherited TF_CLI_ARGS could turn the plan into -destroy or -refresh=false; a target may set it knowingly.
		_, chosen := target.Config.Env[name]
		if inheritedTrap := strings.HasPrefix(name, "TF_CLI_ARGS") || strings.HasPrefix(name, "TF_LOG"); (chosen || !inheritedTrap) && (value != "" || env[name] == "") {
			env[name] = value
		}
	}
	delete(env, "TF_WORKSPACE")
	delete(env, "TF_DATA_DIR")
	env["CHECKPOINT_DISABLE"] = "1"
	if env["GITHUB_OUTPUT"] != "" { // the setup actions' wrappers would publish the plan, secrets and all, as the step's output
		env["GITHUB_OUTPUT"] = os.DevNull
	}
	if env["TF_DISABLE_PLUGIN_TLS"] != "" { // then only the folder's mode keeps other users from the providers' sockets
		env["TMPDIR"], env["PLUGIN_UNIX_SOCKET_DIR"] = target.TempDir, target.TempDir
	}
	return env
}

// versionOf asks each program once. A version manager's shim can answer differently under each version file.
func (e *scanner) versionOf(ctx context.Context, target engine.Target, program string, env []string) (string, error) {
	_, pinnedIn := versionFile(target.Root, target.Dir())
	entry, _ := e.versions.LoadOrStore(program+"\x00"+pinnedIn, &knownVersion{})
	known, _ := entry.(*knownVersion)
	known.Lock()
	defer known.Unlock()
	if known.version != "" {
		return known.version, nil
	}

	command := proc.Command{Args: []string{program, "version", "-json"}, Dir: cmp.Or(pinnedIn, target.TempDir), Env: env}
	result, err := proc.Run(ctx, command)
	if err != nil {
		return "", err
	}
	var parsed struct {
		Version string `json:"terraform_version"`
	}
	text, _ := textfile.SkipLogs(result.Stdout, textfile.JSONWith("terraform_version"))
	if json.NewDecoder(bytes.NewReader(text)).Decode(&parsed) != nil || parsed.Version == "" {
		return "", fmt.Errorf("`%s version -json` gave no version; driftbot needs OpenTofu, or Terraform 0.15.4 or later\n%s", filepath.Base(program), result.Stderr)
	}
	known.version = parsed.Version
	return known.version, nil
}

type knownVersion struct {
	sync.Mutex
	version string
}
