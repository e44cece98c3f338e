// Package terraform finds and plans OpenTofu, Terraform and Terragrunt stacks.
//
// A plan takes no state lock, upgrades no provider, and runs in a mirror of the
// working copy unless the code records its own path. It is read as JSON, never
// as text. No process outlives its step, and errors lose the source lines that
// they quote.
package terraform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/assess"
	"driftbot/internal/paths"
	"driftbot/internal/proc"
	"driftbot/internal/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/textfile"
)

// scanner serves a whole run, side by side.
type scanner struct {
	versions sync.Map // program and version file → *knownVersion
}

// planned is what came of planning a stack, however far that got.
type planned struct {
	stack *stack
	// tool is the planner's name and version, and mirrors are the folders that it ran in.
	tool    string
	mirrors []string
	// shown is nil when there is no plan, or it has nothing to tell.
	shown *plan.Plan
	// recordsPath means that a unit's inputs hold the mirror's path.
	recordsPath bool
	failed      bool
}

func (e *scanner) scan(ctx context.Context, target engine.Target) (assess.Evidence, error) {
	s, err := loadStack(target)
	result := &planned{stack: s}
	if err == nil {
		_, err = find(target, target.Engine)
	}
	if err == nil {
		err = e.planIn(ctx, inMirror, result)
	}
	if errors.Is(err, errMirrorShows) {
		err = e.planIn(ctx, inPlace, result)
	}
	result.failed = err != nil
	return result, err
}

func (p *planned) Secrets(secrets *redact.Secrets) {
	for _, mirror := range p.mirrors {
		secrets.AddFolder(mirror, "")
	}
	if p.shown != nil {
		p.shown.Secrets(secrets)
	}
	if p.failed {
		p.stack.learnLiterals(secrets)
	}
}

func (p *planned) Describe(out *assess.Builder) error {
	out.SpareAddresses()
	p.stack.describe(&out.Context)
	out.Context.Tool = p.tool
	if p.recordsPath {
		out.Warn("An input holds an absolute path, which differs wherever the unit is planned. Make it relative, or ignore that attribute.")
	}
	if p.shown == nil {
		return nil
	}
	source := plan.Source{Tree: p.stack.tree, Root: p.stack.target.Root}
	if len(p.stack.target.Config.Checks) == 0 {
		source.AboutProvisioners = " A command or URL under the target's `checks` in `.driftbot.yaml` can watch it."
	}
	err := plan.Evidence{Plan: p.shown, Source: source}.Describe(out)
	if p.failed { // the tool's own error says more
		return nil
	}
	return err
}

// errMirrorShows means that the changes may come from where the mirror is, and not from drift.
var errMirrorShows = errors.New("the code records the path of its folder")

func (e *scanner) planIn(ctx context.Context, where place, result *planned) (err error) {
	s := result.stack
	w, err := openWorkdir(ctx, s, where)
	if err != nil {
		return fmt.Errorf("cannot set up a folder to plan in: %w", err)
	}
	defer func() { err = errors.Join(err, w.release()) }()
	result.mirrors = append(result.mirrors, w.top)

	t, err := e.newTool(ctx, s, w)
	if err != nil {
		return err
	}
	result.tool = string(productNames[t.planner]) + " " + t.version
	steps := &planning{stack: s, workdir: w, tool: t, planFile: filepath.Join(s.target.TempDir, string(where)+".plan")}
	return steps.run(ctx, result)
}

// planning is one stack on its way through init, plan and show.
type planning struct {
	*stack
	workdir  *workdir
	tool     *tool
	planFile string
}

func (p *planning) run(ctx context.Context, result *planned) error {
	terragrunt := p.target.Engine == Terragrunt
	changes, log, planErr := p.initAndPlan(ctx)
	if planErr != nil && (ctx.Err() != nil || !paths.Exists(p.planFile)) {
		return planErr
	}

	p.tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	// `show` costs half a plan, and has nothing to add to a plan that found nothing and has no blind spots.
	if planErr == nil && !changes && log.finished && !log.hints && !terragrunt && !p.tree.Mentions("provisioner", "helm_release") {
		return nil
	}
	shown, err := p.show(ctx)
	if err != nil {
		return cmp.Or(planErr, err)
	}
	if shown.CreatesFromNothing() && !p.target.Config.AllowEmptyState {
		return cmp.Or(planErr, p.noState())
	}
	if p.workdir.place == inMirror {
		recorded := shown.WouldStore(p.workdir.top)
		if !terragrunt && (recorded || p.readsOwnPath && (changes || planErr != nil)) {
			return errMirrorShows
		}
		result.recordsPath = recorded
	}
	result.shown = shown
	return planErr
}

// initAndPlan skips init for as long as what the last one left is enough.
func (p *planning) initAndPlan(ctx context.Context) (changes bool, log planLog, err error) {
	stamp := p.stamp(p.tool.version)
	if p.target.Engine != Terragrunt && p.workdir.resume(stamp) {
		if changes, log, err = p.plan(ctx); !log.needsInit() {
			return changes, log, err
		}
	}
	if err := p.init(ctx, stamp); err != nil {
		return false, planLog{}, err
	}
	return p.plan(ctx)
}

// longestCacheWait is how long one stack's init may keep another from the shared provider cache.
const longestCacheWait = 2 * time.Minute

// claimProviderCache keeps other inits out of the provider cache. When one
// that hangs holds it, this stack does without it, rather than hang as well.
func (p *planning) claimProviderCache(ctx context.Context) (release func(), err error) {
	if p.tool.isAtLeast(Tofu, "1.10.0") { // it locks the cache itself, which no Terraform does
		return func() {}, nil
	}
	wait := longestCacheWait
	if deadline, limited := ctx.Deadline(); limited {
		wait = min(wait, time.Until(deadline)/4)
	}
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	release, err = proc.Lock(waiting, filepath.Join(p.target.CacheDir, "providers.lock"))
	if err == nil || waiting.Err() == nil {
		return release, err
	}
	own := filepath.Join(p.workdir.data, "driftbot-providers")
	p.tool.env[pluginCacheVariable] = own
	return func() {}, os.MkdirAll(own, 0o700)
}

func (p *planning) init(ctx context.Context, stamp string) error {
	if err := p.workdir.reset(p.workspace); err != nil {
		return err
	}
	release, err := p.claimProviderCache(ctx)
	if err != nil {
		return err
	}
	defer release()
	var options []tfexec.InitOption
	for _, setting := range p.backendConfig {
		options = append(options, tfexec.BackendConfig(setting))
	}
	printed, err := p.tool.run(ctx, proc.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) error {
		return tf.Init(ctx, options...)
	})
	if err != nil {
		return p.failure("init", err, withoutSource(printed.Stderr))
	}
	p.tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	if !p.tree.Pinned() {
		return nil
	}
	return p.workdir.remember(stamp)
}

func (p *planning) plan(ctx context.Context) (changes bool, log planLog, err error) {
	options := append(parallelism(p.target.Env), tfexec.Lock(false), tfexec.Out(p.planFile))
	for _, file := range p.varFiles {
		options = append(options, tfexec.VarFile(file))
	}
	printed, err := p.tool.run(ctx, proc.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) (err error) {
		changes, err = tf.PlanJSON(ctx, io.Discard, options...)
		return err
	})
	log = readPlanLog(printed.Stdout)
	if err != nil {
		err = p.failure("plan", err, cmp.Or(strings.Join(log.errors, "\n\n"), withoutSource(printed.Stderr)))
	}
	return changes, log, err
}

func (p *planning) show(ctx context.Context) (*plan.Plan, error) {
	printed, err := p.tool.run(ctx, textfile.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) error {
		_, err := tf.ShowPlanFile(ctx, p.planFile)
		return err
	})
	if err != nil && !errors.Is(err, io.EOF) { // the plan went to a file, so the library saw none
		return nil, p.failure("show", err, withoutSource(printed.Stderr))
	}
	shown, err := plan.Parse(printed.Stdout)
	if err != nil {
		return nil, fmt.Errorf("%s show printed something else than a plan: %w", p.target.Engine, err)
	}
	return shown, nil
}

// failure words a failed step.
func (p *planning) failure(step string, err error, diagnostics string) error {
	if diagnostics == "" {
		diagnostics, _, _ = strings.Cut(err.Error(), "\n")
	}
	return fmt.Errorf("%s %s failed:\n%s", p.target.Engine, step, withoutValues(diagnostics))
}
