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
	"driftbot/internal/drift"
	"driftbot/internal/paths"
	"driftbot/internal/proc"
	"driftbot/internal/scan/job"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/textfile"
)

// Engine plans stacks. One Engine serves a whole run, side by side.
type Engine struct {
	versions sync.Map // program and version file → *knownVersion
}

// Scan plans one stack.
func (e *Engine) Scan(ctx context.Context, j job.Job, out *assess.Builder) (err error) {
	s, err := loadStack(j)
	s.describe(&out.Report)
	if err != nil {
		return err
	}
	if _, err := find(j, j.Engine); err != nil {
		return err
	}
	if err = e.planIn(ctx, s, inMirror, out); errors.Is(err, errMirrorShows) {
		err = e.planIn(ctx, s, inPlace, out)
	}
	if err != nil {
		s.learnLiterals(&out.Redactor.Secrets)
	}
	return err
}

// errMirrorShows means that the changes may come from where the mirror is, and not from drift.
var errMirrorShows = errors.New("the code records the path of its folder")

func (e *Engine) planIn(ctx context.Context, s *stack, where place, out *assess.Builder) (err error) {
	j := s.job
	w, err := openWorkdir(ctx, s, where)
	if err != nil {
		return fmt.Errorf("cannot set up a folder to plan in: %w", err)
	}
	defer func() {
		if err = errors.Join(err, w.release()); err != nil && !errors.Is(err, errMirrorShows) {
			err = errors.New(strings.NewReplacer(w.top+"/", "", j.Root+"/", "", j.CacheDir, "CACHE", j.TempDir, "TEMP").Replace(err.Error()))
		}
	}()

	t, err := e.newTool(ctx, s, w)
	if err != nil {
		return err
	}
	out.Report.Tool = t.planner.Name() + " " + t.version
	return (&planning{stack: s, workdir: w, tool: t, planFile: filepath.Join(j.TempDir, string(where)+".plan")}).run(ctx, out)
}

// planning is one stack on its way through init, plan and show.
type planning struct {
	*stack
	workdir  *workdir
	tool     *tool
	planFile string
}

func (p *planning) run(ctx context.Context, out *assess.Builder) error {
	terragrunt := p.job.Engine == drift.Terragrunt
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
	if shown.CreatesFromNothing() && !p.job.Config.AllowEmptyState {
		return cmp.Or(planErr, p.noState())
	}
	switch recorded := shown.WouldStore(p.workdir.top); {
	case p.workdir.place == inPlace:
	case !terragrunt && (recorded || p.readsOwnPath && (changes || planErr != nil)):
		return errMirrorShows
	case recorded:
		out.Report.Warnings = append(out.Report.Warnings, "An input holds an absolute path, which differs wherever the unit is planned. Make it relative, or ignore that attribute.")
	}
	return cmp.Or(planErr, plan.Read(shown, plan.Source{Tree: p.tree, Root: p.job.Root}, out))
}

// initAndPlan skips init for as long as what the last one left is enough.
func (p *planning) initAndPlan(ctx context.Context) (changes bool, log planLog, err error) {
	stamp := p.stamp(p.tool.version)
	if p.job.Engine != drift.Terragrunt && p.workdir.resume(stamp) {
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
	if p.tool.isAtLeast(drift.Tofu, "1.10.0") { // it locks the cache itself, which no Terraform does
		return func() {}, nil
	}
	wait := longestCacheWait
	if deadline, limited := ctx.Deadline(); limited {
		wait = min(wait, time.Until(deadline)/4)
	}
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	release, err = proc.Lock(waiting, filepath.Join(p.job.CacheDir, "providers.lock"))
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
	options := append(parallelism(p.job.Env), tfexec.Lock(false), tfexec.Out(p.planFile))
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
		return nil, fmt.Errorf("%s show printed something else than a plan: %w", p.job.Engine, err)
	}
	return shown, nil
}

// failure words a failed step.
func (p *planning) failure(step string, err error, diagnostics string) error {
	if diagnostics == "" {
		diagnostics, _, _ = strings.Cut(err.Error(), "\n")
	}
	return fmt.Errorf("%s %s failed:\n%s", p.job.Engine, step, withoutValues(diagnostics))
}
