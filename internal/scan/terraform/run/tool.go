package run

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/inventory"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/relay"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// tool is OpenTofu or Terraform, perhaps behind Terragrunt, set up for one stack.
type tool struct {
	program program.Program
	wrapper
	// scriptFile is in the cache, since programs may not be run from every temporary folder.
	scriptFile string
	dir        string
	// terragrunt is the command that runs it, if any does.
	terragrunt []string
	// relays is nil when the tool starts its providers itself.
	relays *relays
}

func (e *Scanner) newTool(ctx context.Context, s *stack.Stack, w *workdir) (*tool, error) {
	target := s.Target
	t := &tool{scriptFile: filepath.Join(w.home, string(w.kind)+".sh"), dir: w.dir}
	t.wrapper = wrapper{env: childEnvironment(target), child: proc.Redirected{Program: string(target.Engine), Dir: target.TempDir}, ownGroup: runtime.GOOS == "linux"}
	err := os.MkdirAll(t.env[pluginCacheVariable], 0o700)
	if err != nil {
		return nil, err
	}
	if target.Engine != program.Terragrunt {
		t.initFlags = neverMigrate
	}
	if target.Engine != program.Terragrunt && len(target.Config.Command) > 0 {
		if err := t.gateWrapper(target); err != nil {
			return nil, err
		}
	}
	if t.program, err = e.programs.Of(ctx, target, s.Needs(), proc.Entries(t.env)); err != nil {
		return nil, err
	}
	t.command, t.version = t.program.Command, t.program.Version
	if s.Tree.Root().Backend == "cloud" && s.Workspace != "" { // there it is a part of the backend's settings
		t.env["TF_WORKSPACE"] = s.Workspace
	}
	if w.kind == inCheckout { // the tools give the code this path, as a shell would have set it
		t.env["PWD"] = target.AsEntered(w.dir)
	}
	t.passVariableFiles(s.VarFiles)
	if target.Engine == program.Terragrunt {
		return t, e.putBehindTerragrunt(ctx, t, s)
	}
	return t, nil
}

func (e *Scanner) putBehindTerragrunt(ctx context.Context, t *tool, s *stack.Stack) (err error) {
	t.env["TG_TF_PATH"] = t.command[0]
	t.env["TG_TF_FORWARD_STDOUT"] = "true"
	t.env["TG_DOWNLOAD_DIR"] = s.DownloadDir()
	// Before 0.87, --non-interactive answers yes when Terragrunt offers to create or change the state's bucket.
	t.env["TG_DISABLE_BUCKET_UPDATE"] = "true"
	t.env["TG_BACKEND_REQUIRE_BOOTSTRAP"] = "true"
	delete(t.env, "TG_BACKEND_BOOTSTRAP")
	if s.Workspace != "" {
		t.env["TF_WORKSPACE"] = s.Workspace
	}
	if len(s.Target.Config.Command) > 0 {
		t.terragrunt, err = program.OwnCommand(s.Target)
	} else {
		t.terragrunt = make([]string, 1)
		if t.terragrunt[0], err = program.Find(s.Target, program.Terragrunt); err == nil {
			err = e.programs.CheckTerragrunt(ctx, s.Target, t.terragrunt[0])
		}
	}
	t.command = append(slices.Clip(t.terragrunt), "run", "--non-interactive", "--no-color", "--")
	return errors.Join(err, t.guardUnits(s))
}

// dataDir is the folder that init fills when the tool runs in dir.
func (t *tool) dataDir(dir string) string {
	return cmp.Or(t.env["TF_DATA_DIR"], filepath.Join(dir, code.DataDir))
}

// isAtLeast reports whether the planner is this one, in this version or a later one.
func (t *tool) isAtLeast(planner drift.Engine, oldest string) bool {
	return t.program.Planner == planner && program.Fits(t.version, ">= "+oldest)
}

// takesVariablesAtApply reports whether the tool has ephemeral variables, which a saved plan lacks.
func (t *tool) takesVariablesAtApply() bool {
	return t.isAtLeast(program.Tofu, "1.11.0") || t.isAtLeast(program.Terraform, "1.10.0")
}

// passVariableFiles gives the files to the steps besides plan that read variables, for backends,
// module sources and encryption. terraform-exec has no option for that.
func (t *tool) passVariableFiles(files []string) {
	steps := []string{"init"}
	if t.isAtLeast(program.Tofu, "1.8.0") {
		steps = append(steps, "show", "workspace_list", "state_pull")
	}
	if t.isAtLeast(program.Terraform, "1.15.0") { // for `const` variables. Its `workspace list` needs none, and refuses the flag
		steps = append(steps, "show", "state_pull")
	}
	if t.takesVariablesAtApply() {
		steps = append(steps, "apply")
	}
	for _, step := range steps {
		for _, file := range files {
			t.env["TF_CLI_ARGS_"+step] += " " + prose.ShellWord("-var-file="+file)
		}
	}
}

var parallelismFlag = regexp.MustCompile(`(?:^|\s)['"]?--?parallelism[= ]+['"]?(\d+)`)

// parallelisms returns the user's own -parallelism for a step, since terraform-exec's default would override it.
func parallelisms(environment []string, step string) []int {
	var counts []int
	arguments := proc.Getenv(environment, "TF_CLI_ARGS") + " " + proc.Getenv(environment, "TF_CLI_ARGS_"+step)
	for _, match := range parallelismFlag.FindAllStringSubmatch(arguments, -1) {
		if count, err := strconv.Atoi(match[1]); err == nil {
			counts = append(counts, count)
		}
	}
	return counts
}

// A step asks terraform-exec for one command.
type step func(context.Context, *tfexec.Terraform) error

// run runs one step, and returns what it printed, up to the limit. It starts a relay if there is a package for one.
func (t *tool) run(ctx context.Context, limit int64, call step) (proc.Result, error) {
	r := t.relays
	if r == nil || len(r.Packages) == 0 {
		return t.runWith(ctx, limit, call, t.wrapper)
	}
	running, err := relay.Start(ctx, r.Options)
	if err != nil {
		r.record.Add(relay.Record{Fault: err})
		return proc.Result{}, err
	}
	relayed := t.wrapper
	relayed.env = maps.Clone(t.env)
	relayed.env[relay.Variable] = running.Setting
	printed, err := t.runWith(ctx, limit, call, relayed)
	if r.identifies {
		r.access = append(r.access, inventory.Identify(ctx, running.Clients())...)
	}
	r.record.Add(running.Close())
	if overridesProviders(printed) {
		r.record.Add(relay.Record{Fault: errOverridden})
	}
	return printed, err
}

// runForJSON is run for a step whose answer the library would decode. That goes to a file, so the library finding none is no error.
func (t *tool) runForJSON(ctx context.Context, limit int64, call step) (proc.Result, error) {
	printed, err := t.run(ctx, limit, call)
	if errors.Is(err, io.EOF) {
		return printed, nil
	}
	return printed, err
}

func (t *tool) runWith(ctx context.Context, limit int64, call step, w wrapper) (proc.Result, error) {
	script, env := w.script()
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
		isRisky := strings.HasPrefix(name, "TF_CLI_ARGS") || strings.HasPrefix(name, "TF_LOG")
		keepsDefault := value == "" && strings.HasPrefix(name, "TF_PLUGIN_CACHE_") && env[name] != ""
		if (chosen || !isRisky) && !keepsDefault {
			env[name] = value
		}
	}
	delete(env, "TF_WORKSPACE")
	delete(env, "TF_DATA_DIR")
	forbidPrompts(env)
	env["CHECKPOINT_DISABLE"] = "1"
	env["TF_FORCE_LOCAL_BACKEND"] = "1" // or else HCP Terraform would keep the plan, as a run that anyone could apply
	if env["GITHUB_OUTPUT"] != "" {     // the setup actions' wrappers would publish the plan, secrets and all, as the step's output
		env["GITHUB_OUTPUT"] = os.DevNull
	}
	if env["TF_DISABLE_PLUGIN_TLS"] != "" { // then only the folder's mode keeps other users from the providers' sockets
		env["TMPDIR"], env["PLUGIN_UNIX_SOCKET_DIR"] = target.TempDir, target.TempDir
	}
	return env
}

// forbidPrompts makes a download with no credential fail. The tool runs in the background, so nobody could answer.
func forbidPrompts(env map[string]string) {
	env["GIT_TERMINAL_PROMPT"] = "0"
	env["GCM_INTERACTIVE"] = "never" // Git Credential Manager
	// A pipeline's GIT_ASKPASS hands over a token. That of an editor's terminal opens a dialog.
	if editors := env["VSCODE_GIT_ASKPASS_MAIN"]; editors != "" && filepath.Dir(editors) == filepath.Dir(env["GIT_ASKPASS"]) {
		delete(env, "GIT_ASKPASS")
	}
	// ssh then asks this program, and not the terminal, about passphrases and unknown hosts. Git falls back on it too.
	if env["SSH_ASKPASS_REQUIRE"] != "force" || env["SSH_ASKPASS"] == "" {
		env["SSH_ASKPASS"], env["SSH_ASKPASS_REQUIRE"] = "false", "force"
	}
}
