// Package terraform finds and plans OpenTofu, Terraform and Terragrunt stacks.
//
// Unless it is to be applied, a plan takes no state lock, upgrades no provider, and runs in a mirror of the
// working copy unless the code records its own path. It is read as JSON, never
// as text. No process outlives its step, and errors lose the source lines that
// they quote.
package terraform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/system/git"
	"driftbot/internal/text/prose"
)

// scanner serves a whole run, side by side.
type scanner struct {
	programs  Finder
	links     linkPool
	findUnits sync.Once
	units     []string
	// contents are those of the repository's tracked files.
	listContents sync.Once
	contents     git.Contents
}

// everyUnit searches the repository once.
func (e *scanner) everyUnit(root string) []string {
	e.findUnits.Do(func() { e.units = unitsIn(root) })
	return e.units
}

// planned is what came of planning a stack, however far that got.
type planned struct {
	stack *stack
	// tool is the planner's name and version, and mirrors are the folders that it ran in.
	tool    string
	mirrors []string
	// mismatch says that it is not the version which a file asks for.
	mismatch prose.Text
	// original is the stack in the working copy, when it was planned in a copy.
	original *stack
	// shown is nil when there is no plan.
	shown    *plan.Plan
	clusters plan.Clusters
	// named holds the secrets that are known without the plan that is shown.
	named     redact.Secrets
	log       planLog
	unplanned unplannedWorkspaces
	// recordsPath means that the plan may depend on the mirror's path.
	recordsPath bool
	failed      bool
	// failedStep is set when it was the tool that failed.
	failedStep *stepFailure
	// prepared is nil unless the target has commands or files of its own to add.
	prepared *preparation
	// lineage and statePlace make the stack's own key for hidden values, and modules sums up its downloads.
	lineage, statePlace, modules string
	// keep, if set, is given each resource that the report has.
	keep func(*rules.Resource)
}

// work is what to do with a stack once it has a folder and a tool.
type work func(*planning, context.Context, *planned) error

func (e *scanner) scan(ctx context.Context, target engine.Target) (assess.Evidence, error) {
	return e.do(ctx, target, (*planning).run)
}

func (e *scanner) do(ctx context.Context, target engine.Target, work work) (result *planned, err error) {
	result = &planned{}
	result.stack, err = loadStack(target)
	where := inMirror
	if needsCopy(target) {
		where = inCopy
		result.prepared, err = prepare(ctx, target, &result.named)
		defer func() {
			result.learnDecrypted()
			err = errors.Join(err, result.prepared.undo())
		}()
		if result.original = result.stack; err == nil {
			result.stack, err = loadStack(result.prepared.target)
		}
	}
	if target.Applies { // a local state, and what provisioners write, must land in the working copy
		where = inCheckout
	}
	if err == nil && len(target.Config.Command) == 0 && target.Engine == Terragrunt {
		_, err = find(target, target.Engine)
	}
	if err == nil {
		err = e.planIn(ctx, where, result, work)
	}
	if errors.Is(err, errMirrorShows) {
		err = e.planIn(ctx, inPlace, result, work)
	}
	if result.failed = err != nil; result.failed {
		result.stack.learnLiterals(&result.named)
	}
	result.failedStep, _ = errors.AsType[*stepFailure](err)
	return result, err
}

func (p *planned) Secrets(secrets *redact.Secrets) {
	for _, mirror := range p.mirrors {
		secrets.AddFolder(mirror, "")
	}
	secrets.AddAll(&p.named)
	secrets.Add(p.lineage)
	if p.shown != nil {
		p.shown.Secrets(secrets)
	}
	p.clusters.Secrets(secrets)
}

func (p *planned) Describe(out *assess.Builder) error {
	out.SpareAddresses()
	cmp.Or(p.original, p.stack).describe(&out.Context)
	if p.mismatch != "" {
		out.Warn(p.mismatch)
	}
	out.Context.Tool = p.tool
	out.Context.Modules = p.modules
	if p.lineage != "" {
		out.UseKey(p.lineage + p.statePlace)
	}
	switch {
	case p.recordsPath && p.stack.target.Engine == Terragrunt:
		out.Warn("An input holds an absolute path, which differs wherever the unit is planned. Make it relative, or ignore that attribute.")
	case p.recordsPath:
		out.Warn("The code reads its own absolute path. It was planned in a copy, because a data source may write files. A change that follows from that path is no drift: make the path relative.")
	}
	if p.failedStep != nil {
		p.failedStep.describe(out)
	}
	p.unplanned.describe(out)
	if p.shown == nil {
		return nil
	}
	if p.log.mocked {
		out.Incomplete("The unit was planned with mock outputs, because a dependency lacks the real ones. Apply that dependency first.")
	}
	source := plan.Source{Tree: p.stack.tree, Whole: p.stack.whole, Log: &p.log.Log, Root: p.stack.target.Root, Clusters: p.clusters, Keep: p.keep}
	source.Rescan = "driftbot scan --target " + prose.ShellWord(p.stack.target.Name)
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

func (e *scanner) planIn(ctx context.Context, where place, result *planned, work work) (err error) {
	s := result.stack
	w, err := e.openWorkdir(ctx, s, where)
	if err != nil {
		return fmt.Errorf("cannot set up a folder to plan in: %w", err)
	}
	defer func() { err = errors.Join(err, w.release()) }()
	result.mirrors = append(result.mirrors, w.top)

	t, err := e.newTool(ctx, s, w)
	if err != nil {
		return err
	}
	result.tool, result.mismatch = t.program.name(), t.program.mismatch()
	steps := &planning{stack: s, scanner: e, workdir: w, tool: t, planFile: filepath.Join(s.target.TempDir, string(where)+".plan")}
	steps.original = cmp.Or(result.original, s).target
	err = steps.doWithRelay(ctx, result, work)
	s.learnNamed(&result.named)
	if result.shown != nil {
		s.evaluation.SecretsFrom(result.shown.Recorded(), &result.named)
	}
	if s.target.Engine == Terragrunt && err != nil && result.shown == nil && ctx.Err() == nil {
		t.learnInputs(ctx, s, &result.named)
	}
	return err
}
