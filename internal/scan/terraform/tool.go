package terraform

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/drift"
	"driftbot/internal/proc"
	"driftbot/internal/scan/job"
	"driftbot/internal/textfile"
)

// tool is OpenTofu or Terraform, perhaps behind Terragrunt, set up for one stack.
type tool struct {
	planner drift.Engine
	version string

	exec   *tfexec.Terraform
	launch proc.Launch
}

// find returns a program's path, or an error that says how to get it.
func find(j job.Job, engine drift.Engine) (string, error) {
	path, err := proc.LookPath(string(engine), j.Dir(), j.Env)
	if err != nil {
		return "", fmt.Errorf("%w; install %s, or set `engine` for this target in .driftbot.yaml", err, engine.Name())
	}
	return path, nil
}

func (e *Engine) newTool(ctx context.Context, j job.Job, w *workdir, workspace string) (*tool, error) {
	t := &tool{planner: j.Engine, launch: proc.Launch{Dir: j.TempDir}}
	if j.Engine == drift.Terragrunt {
		t.planner = choosePlanner(j.Root, j.Dir(), j.Env)
	}
	program, err := find(j, t.planner)
	if err != nil {
		return nil, err
	}
	env := childEnvironment(j)
	if err := os.MkdirAll(env[pluginCacheVariable], 0o700); err != nil {
		return nil, err
	}
	if t.launch.VersionJSON, t.version, err = e.versionOf(ctx, j, program, entries(env)); err != nil {
		return nil, err
	}

	t.launch.Args = []string{program}
	if w.data != filepath.Join(w.dir, dataDir) {
		env["TF_DATA_DIR"] = w.data
	}
	if j.Engine == drift.Terragrunt {
		terragrunt, err := find(j, drift.Terragrunt)
		if err != nil {
			return nil, err
		}
		t.launch.Args = []string{terragrunt, "run", "--non-interactive", "--no-color", "--"}
		maps.Copy(env, map[string]string{"TG_TF_PATH": program, "TG_TF_FORWARD_STDOUT": "true", "TG_DOWNLOAD_DIR": filepath.Join(j.TempDir, "terragrunt")})
		if workspace != "" {
			env["TF_WORKSPACE"] = workspace
		}
	}
	// terraform-exec refuses TF_VAR_* and others, so the whole environment travels with the launcher.
	t.launch.Env = entries(env)

	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if t.exec, err = tfexec.NewTerraform(w.dir, self); err != nil {
		return nil, err
	}
	return t, t.exec.SetWaitDelay(proc.Grace)
}

// run runs the one command that call asks of terraform-exec, and returns what it printed, up to the limit.
func (t *tool) run(ctx context.Context, limit int, call func(context.Context) error) (stdout, stderr []byte, err error) {
	if err := t.exec.SetEnv(t.launch.Environment()); err != nil {
		return nil, nil, err
	}
	return t.launch.Run(ctx, limit, call)
}

func entries(env map[string]string) []string {
	var list []string
	for name, value := range env {
		list = append(list, name+"="+value)
	}
	return list
}

const pluginCacheVariable = "TF_PLUGIN_CACHE_DIR"

func childEnvironment(j job.Job) map[string]string {
	env := map[string]string{
		pluginCacheVariable: filepath.Join(j.CacheDir, "providers"),
		// Without this, an init with no lock file downloads over a provider that another plan is running.
		"TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE": "1",
	}
	for _, entry := range j.Env {
		name, value, _ := strings.Cut(entry, "=")
		// An inherited TF_CLI_ARGS could turn the plan into -destroy or -refresh=false; a target may set it knowingly.
		_, chosen := j.Config.Env[name]
		if inheritedTrap := strings.HasPrefix(name, "TF_CLI_ARGS") || strings.HasPrefix(name, "TF_LOG"); (chosen || !inheritedTrap) && (value != "" || env[name] == "") {
			env[name] = value
		}
	}
	delete(env, "TF_WORKSPACE")
	delete(env, "TF_DATA_DIR")
	env["CHECKPOINT_DISABLE"] = "1"
	if env["TF_DISABLE_PLUGIN_TLS"] != "" { // then only the folder's mode keeps other users from the providers' sockets
		env["TMPDIR"], env["PLUGIN_UNIX_SOCKET_DIR"] = j.TempDir, j.TempDir
	}
	return env
}

// versionOf asks each program once. A version manager's shim can answer differently under each version file.
func (e *Engine) versionOf(ctx context.Context, j job.Job, program string, env []string) (answer, version string, err error) {
	_, pinnedIn := versionFile(j.Root, j.Dir())
	entry, _ := e.versions.LoadOrStore(program+"\x00"+pinnedIn, &knownVersion{})
	known, _ := entry.(*knownVersion)
	known.Lock()
	defer known.Unlock()
	if known.version != "" {
		return known.answer, known.version, nil
	}

	command := proc.Command{Args: []string{program, "version", "-json"}, Dir: cmp.Or(pinnedIn, j.TempDir), Env: env}
	result, err := proc.Run(ctx, command)
	if err != nil {
		return "", "", err
	}
	var parsed struct {
		Version string `json:"terraform_version"`
	}
	text, _ := textfile.SkipLogs(result.Stdout, textfile.JSONWith("terraform_version"))
	if json.NewDecoder(bytes.NewReader(text)).Decode(&parsed) != nil || parsed.Version == "" {
		return "", "", fmt.Errorf("`%s version -json` gave no version; driftbot needs OpenTofu, or Terraform 0.15.4 or later\n%s", filepath.Base(program), result.Stderr)
	}
	encoded, err := json.Marshal(parsed)
	known.answer, known.version = string(encoded), parsed.Version
	return known.answer, known.version, err
}

type knownVersion struct {
	sync.Mutex
	answer, version string
}
