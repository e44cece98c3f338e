package run

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/config"
	"driftbot/internal/scan/terraform/hosted"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// This file keeps a scan's init from writing to the backend, and from choosing another workspace than the target's.

// unwritable is no valid label or key. A backend sends those only when it writes, so the server refuses each write and serves each read.
const unwritable = "driftbot only reads"

// backendGuards lists the backends whose init is known, with the settings that keep it from writing.
var backendGuards = map[string][]string{
	// These store an empty state only for a workspace that does not exist, and init never stays in one.
	"": nil, "local": nil, "inmem": nil, "http": nil, "s3": nil, "cos": nil, "oss": nil, "oci": nil,
	"consul": {"lock=false"},
	"pg":     {"skip_schema_creation=true", "skip_table_creation=true", "skip_index_creation=true"},
	// These store one for the default workspace too.
	"kubernetes": {`labels={driftbot="` + unwritable + `"}`},
	"gcs":        {"kms_encryption_key=" + unwritable},
	"azurerm":    nil, // no setting stops it, so only a read-only role does
	// These create a workspace, so driftbot looks for it first.
	"cloud": nil, "remote": nil,
}

// guards are those of backendGuards that suit the stack and its tool.
func (t *tool) guards(s *stack.Stack) map[string][]string {
	guards := maps.Clone(backendGuards)
	const key = "encryption_key"
	if t.env["GOOGLE_ENCRYPTION_KEY"] != "" || s.UnitMentions(key) || bytes.Contains(s.BackendOf(s.Tree).Settings, []byte(key)) {
		guards["gcs"] = nil // it refuses two kinds of key
	}
	if t.program.Planner == program.Terraform {
		guards["kubernetes"] = nil // it reads by the labels too, so driftbot looks for the state first
	}
	return guards
}

// lookedUp matches a unit's words for the backends in which driftbot looks before init.
var lookedUp = regexp.MustCompile(`backend\W+(remote|kubernetes)\b|\bcloud\s*\{`)

// declaredBackend has Terragrunt generate a unit's files, where it matters what they say.
func (p *Planning) declaredBackend(ctx context.Context) stack.Backend {
	if p.Target.Engine != program.Terragrunt {
		return p.BackendOf(p.Tree)
	}
	files := slices.Concat(p.Evaluation.UnitFiles(), p.Tree.Root().Files)
	if !anyMatches(files, lookedUp) && !p.unitHasLocalState() {
		return stack.Backend{}
	}
	// What fails here fails again at the real init.
	_, _ = p.tool.run(ctx, proc.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) error { return tf.Init(ctx, tfexec.Backend(false)) })
	_, tree := p.initialized()
	declared := p.BackendOf(tree)
	if tree.Root().PartialBackend {
		rendered, _ := p.tool.render(ctx)
		declared.Settings = rendered.RemoteState.Config
	}
	return declared
}

// guardInit returns the backend settings to add, or why init must not run.
func (p *Planning) guardInit(ctx context.Context) ([]string, error) {
	if err := p.shieldFromHooks(ctx); err != nil {
		return nil, err
	}
	declared := p.declaredBackend(ctx)
	if err := p.clearUnit(ctx, declared); err != nil {
		return nil, err
	}
	settings, isKnown := p.tool.guards(p.Stack)[declared.Kind]
	switch {
	case hosted.IsBackend(declared.Kind):
		return nil, p.findHosted(ctx, declared)
	case p.Target.Applies:
		return nil, nil
	case !isKnown:
		return nil, fmt.Errorf("driftbot does not know whether init writes to the backend %q, so it does not run it; give `driftbot report` a plan that was made elsewhere", declared.Kind)
	case declared.Kind == "kubernetes" && settings == nil:
		return p.findInCluster(ctx, declared)
	case p.Target.Engine == program.Terragrunt: // its script adds them
		return nil, nil
	}
	return settings, nil
}

// findInCluster returns the guard only if the state's Secret is missing. init then fails, and leaves enough to list the workspaces.
func (p *Planning) findInCluster(ctx context.Context, declared stack.Backend) ([]string, error) {
	var settings struct {
		providerSettings
		Namespace string
		Suffix    string `json:"secret_suffix"`
	}
	if json.Unmarshal(declared.Settings, &settings) != nil || settings.Suffix == "" {
		return nil, errors.New("init would store an empty state on the `kubernetes` backend if there were none, and driftbot cannot read the backend's settings to look first; " +
			"give them in the code or in `backend_config`")
	}
	name := "tfstate-" + cmp.Or(p.Workspace, config.DefaultWorkspace) + "-" + settings.Suffix
	own := inspection{p, p.Target.Env} // before a plan, the tool's own environment is not known
	namespace := cmp.Or(settings.Namespace, own.getenv("KUBE_NAMESPACE"), "default")
	exists, err := own.connect(settings.providerSettings).HasSecret(ctx, namespace, name)
	if err != nil {
		return nil, fmt.Errorf("cannot look for the state: %w", err)
	}
	if p.lacksState = !exists; p.lacksState {
		return backendGuards["kubernetes"], nil
	}
	return nil, nil
}

// switchedWorkspace is what the guard of a unit prints when init has left the workspace.
const switchedWorkspace = "driftbot: no such workspace"

// guardScript does for each init that Terragrunt runs, a dependency's too, what guardInit and missingState do.
// With TF_WORKSPACE set, init would create a workspace that does not exist.
const guardScript = `[ "$1" = init ] || exec TOOL "$@"
uses() { cat ./*.tf ./*.tofu 2>/dev/null | grep -Eq "^[[:space:]]*$1[[:space:]]*[{]"; }
GUARDS
if [ "${TF_WORKSPACE:-default}" = default ] || uses cloud; then exec TOOL "$@"; fi
wanted=$TF_WORKSPACE data=${TF_DATA_DIR:-.terraform}
unset TF_WORKSPACE
mkdir -p "$data" && printf %s "$wanted" >"$data/environment" || exit
TOOL "$@"
status=$?
[ "$(cat "$data/environment")" = "$wanted" ] && exit $status
echo "Error: ` + switchedWorkspace + `" >&2
exit 1
`

// onceScript keeps Terragrunt's retries from applying a plan again.
const onceScript = `if [ "$isRepeated" ]; then
  echo "Error: driftbot applies a plan only once" >&2
  exit 1
fi
exec TOOL "$@"
`

// guardUnits puts the gate and a script between Terragrunt and the tool, since only there is a generated backend or a retry to be seen.
func (t *tool) guardUnits(s *stack.Stack) error {
	script := guardScript
	if s.Target.Applies {
		script = onceScript
	}
	var lines []string
	guards := t.guards(s)
	for _, backend := range slices.Sorted(maps.Keys(guards)) {
		for _, setting := range guards[backend] {
			lines = append(lines, fmt.Sprintf(`uses 'backend[[:space:]]+"?%s"?' && set -- "$@" %s`, backend, prose.ShellWord("-backend-config="+setting)))
		}
	}
	tool, marks := prose.ShellWord(t.program.Command[0]), prose.ShellWord(s.Target.TempDir)
	script = strings.NewReplacer("TOOL", tool, "GUARDS", strings.Join(lines, "\n"), "MARKS", marks).Replace(gateScript + script)
	t.env["TG_TF_PATH"] = strings.TrimSuffix(t.scriptFile, ".sh") + "-" + string(t.program.Planner)
	return proc.WriteProgram(t.env["TG_TF_PATH"], []byte(script), 0o700)
}

var refusedWrite = regexp.MustCompile(unwritable + `|Failed to upload state to gs://`)

var errNoState = errors.New("the stack has no state, so there is nothing to compare")

// missingState returns an error when init found no such state or workspace. Where a backend has only one workspace, init silently moves to that.
func (p *Planning) missingState(printed proc.Result, initErr error) error {
	workspace := cmp.Or(p.Workspace, config.DefaultWorkspace)
	words := bytes.Join(bytes.Fields(bytes.ReplaceAll(printed.Stderr, []byte("│"), nil)), []byte(" "))
	switch {
	case workspace != config.DefaultWorkspace && (bytes.Contains(words, []byte(switchedWorkspace)) || p.Target.Engine != program.Terragrunt && p.selectedIn(p.workdir.data) != workspace):
		return fmt.Errorf("the backend has no workspace %s; correct the target's `workspaces`, or the backend's settings", workspace)
	case initErr != nil && (p.lacksState || refusedWrite.Match(words)):
		return fmt.Errorf("%w: its backend holds none for the workspace %s, and init was kept from storing an empty one. Check the backend's settings. "+
			"If it has never been applied, run init by hand, or leave it out with `discover.exclude`", errNoState, workspace)
	}
	return nil
}

// selectedIn returns the workspace that the tool uses with this data folder.
func (p *Planning) selectedIn(data string) string {
	stored, _ := os.ReadFile(filepath.Join(data, "environment"))
	return cmp.Or(p.tool.env["TF_WORKSPACE"], strings.TrimSpace(string(stored)), config.DefaultWorkspace)
}
