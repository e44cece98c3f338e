// Package terraform finds and plans OpenTofu, Terraform and Terragrunt stacks.
//
// A plan takes no state lock, upgrades no provider, and runs in a mirror of the
// working copy. It is read as JSON, never as text. No process outlives its
// step, and errors lose the source lines that they quote.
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

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/assess"
	"driftbot/internal/drift"
	"driftbot/internal/proc"
	"driftbot/internal/scan/job"
	"driftbot/internal/scan/terraform/plan"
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
	w, err := openWorkdir(ctx, j, s.folders, s.tree.Mentions("abspath(", "path.cwd") && j.Engine != drift.Terragrunt)
	if err != nil {
		return fmt.Errorf("cannot set up a folder to plan in: %w", err)
	}
	defer func() {
		if err = errors.Join(err, w.release()); err != nil {
			s.learnLiterals(&out.Redactor.Secrets)
			err = errors.New(strings.NewReplacer(w.top+"/", "", j.Root+"/", "", j.TempDir, "TEMP").Replace(err.Error()))
		}
	}()

	t, err := e.newTool(ctx, j, w, s.workspace)
	if err != nil {
		return err
	}
	out.Report.Tool = t.planner.Name() + " " + t.version
	return (&planning{stack: s, workdir: w, tool: t, planFile: filepath.Join(j.TempDir, "plan")}).run(ctx, out)
}

// planning is one stack on its way through init, plan and show.
type planning struct {
	*stack
	workdir  *workdir
	tool     *tool
	planFile string
}

func (p *planning) run(ctx context.Context, out *assess.Builder) error {
	stamp := p.stamp(p.tool.version)
	warm := p.job.Engine != drift.Terragrunt && p.workdir.resume(stamp)
	if !warm {
		if err := p.init(ctx, stamp); err != nil {
			return err
		}
	}
	changes, log, planErr := p.plan(ctx)
	if warm && log.needsInit() {
		if err := p.init(ctx, stamp); err != nil {
			return err
		}
		changes, log, planErr = p.plan(ctx)
	}
	if planErr != nil && (ctx.Err() != nil || !exists(p.planFile)) {
		return planErr
	}

	p.tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	// `show` costs half a plan, and has nothing to add to a plan that found nothing and has no blind spots.
	if planErr == nil && !changes && log.finished && !log.hints && p.job.Engine != drift.Terragrunt && !p.tree.Mentions("provisioner", "helm_release") {
		return nil
	}
	shown, err := p.show(ctx)
	if err != nil {
		return cmp.Or(planErr, err)
	}
	if shown.CreatesFromNothing() && !p.job.Config.AllowEmptyState {
		return cmp.Or(planErr, p.noState())
	}
	return cmp.Or(planErr, plan.Read(shown, plan.Source{Tree: p.tree, Root: p.job.Root}, out))
}

// sharesCacheSafely is the first OpenTofu that locks the provider cache. No Terraform does.
var sharesCacheSafely = version.Must(version.NewVersion("1.10.0"))

func (p *planning) init(ctx context.Context, stamp string) error {
	if err := p.workdir.reset(p.workspace); err != nil {
		return err
	}
	if own, err := version.NewVersion(p.tool.version); err != nil || p.tool.planner != drift.Tofu || own.LessThan(sharesCacheSafely) {
		unlock, err := proc.Lock(ctx, filepath.Join(p.job.CacheDir, "providers.lock"))
		if err != nil {
			return err
		}
		defer unlock()
	}
	var options []tfexec.InitOption
	for _, setting := range p.backendConfig {
		options = append(options, tfexec.BackendConfig(setting))
	}
	printed, err := p.tool.step(ctx, func(ctx context.Context, _ io.Writer) error { return p.tool.exec.Init(ctx, options...) })
	if err != nil {
		return p.failure("init", err, withoutSource(printed.stderr))
	}
	if p.tree.AddDownloaded(p.workdir.dir, p.workdir.data); !p.tree.Pinned() {
		return nil
	}
	return p.workdir.remember(stamp)
}

func (p *planning) plan(ctx context.Context) (changes bool, log planLog, err error) {
	options := []tfexec.PlanOption{tfexec.Lock(false), tfexec.Out(p.planFile)}
	for _, file := range p.varFiles {
		options = append(options, tfexec.VarFile(file))
	}
	printed, err := p.tool.step(ctx, func(ctx context.Context, stdout io.Writer) (err error) {
		changes, err = p.tool.exec.PlanJSON(ctx, stdout, options...)
		return err
	})
	log = readPlanLog(printed.stdout)
	if err != nil {
		err = p.failure("plan", err, cmp.Or(strings.Join(log.errors, "\n\n"), withoutSource(printed.stderr)))
	}
	return changes, log, err
}

func (p *planning) show(ctx context.Context) (*plan.Plan, error) {
	printed, err := p.tool.step(ctx, func(ctx context.Context, _ io.Writer) error {
		_, err := p.tool.exec.ShowPlanFile(ctx, p.planFile, tfexec.JSONNumber(true))
		return err
	})
	// The library's own reading of the output is not used, so its complaints about it do not count.
	shown, parseErr := plan.Parse(printed.stdout)
	switch {
	case parseErr == nil:
		return shown, ignoreMissing(os.Remove(p.planFile))
	case err != nil:
		return nil, p.failure("show", err, withoutSource(printed.stderr))
	}
	return nil, fmt.Errorf("%s show printed something else than a plan: %w", p.job.Engine, parseErr)
}

// failure words a failed step. terraform-exec's own error repeats standard error, source lines and all.
func (p *planning) failure(step string, err error, diagnostics string) error {
	if diagnostics == "" {
		diagnostics, _, _ = strings.Cut(err.Error(), "\n")
	}
	return fmt.Errorf("%s %s failed:\n%s", p.job.Engine, step, diagnostics)
}
