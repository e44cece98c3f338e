// Package run plans and applies OpenTofu, Terraform and Terragrunt stacks.
//
// Unless it is to be applied, a plan takes no state lock, upgrades no provider, and runs in a mirror of the
// working copy. What depends on the path of that mirror is set aside. A plan is read as JSON, never as text.
// No process outlives its step, and errors lose the source lines that
// they quote.
package run

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/inventory"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/scan/terraform/toollog"
	"driftbot/internal/scan/workcopy"
	"driftbot/internal/system/git"
	"driftbot/internal/text/prose"
)

// Scanner serves a whole run, side by side.
type Scanner struct {
	programs program.Finder
	links    workcopy.Pool
	// units are all those of the repository.
	findUnits sync.Once
	units     []string
	// contents are those of the repository's tracked files.
	listContents sync.Once
	contents     git.Contents
}

// Planned is what came of planning a stack, however far that got.
type Planned struct {
	Stack *stack.Stack
	// tool is the planner's name and version, and mirrors are the folders that it ran in.
	tool    string
	mirrors []string
	// mismatch says that it is not the version which a file asks for.
	mismatch prose.Text
	// Original is the stack in the working copy. It is Stack, unless that lies in a copy.
	Original *stack.Stack
	// Shown is nil when there is no plan.
	Shown    *plan.Plan
	clusters plan.Clusters
	// named holds the secrets that are known without the plan that is shown.
	named     redact.Secrets
	log       toollog.Plan
	Unplanned unplannedWorkspaces
	// Folder is the repository's root as the tool saw it, and toolFolder is where that ran.
	Folder, toolFolder string
	// mayShowFolder means that some of the changes may come from that folder, and not from drift.
	mayShowFolder bool
	// moved, if set, is what to describe in place of Shown.
	moved *plan.Moved
	// roots and oldRoot are set with it. The latter is where the last apply ran, if that is known.
	roots   *rootEvidence
	oldRoot string
	failure error
	// prepared is nil unless the target has commands or files of its own to add.
	prepared *preparation
	// lineage and statePlace make the stack's own key for hidden values, and modules sums up its downloads.
	lineage, statePlace, modules string
	state                        drift.StateVersion
	// Access has its configured providers of the clouds that are searched.
	Access []inventory.Access
	// Keep, if set, is given each resource that the report has.
	Keep func(*rules.Resource)
}

// work is what to do with a stack once it has a folder and a tool.
type work func(*Planning, context.Context, *Planned) error

// Scan plans one target.
func (e *Scanner) Scan(ctx context.Context, target engine.Target) (assess.Evidence, error) {
	if target.OnlyState {
		return e.readState(ctx, target)
	}
	return e.Plan(ctx, target)
}

// Do gives the work a folder and a tool for the target. It returns a result also when that fails.
func (e *Scanner) Do(ctx context.Context, target engine.Target, work work) (*Planned, error) {
	return e.doIn(ctx, target, place{kind: inMirror}, work)
}

// doIn starts in that place, unless the target needs a copy or the checkout.
func (e *Scanner) doIn(ctx context.Context, target engine.Target, where place, work work) (result *Planned, err error) {
	result = &Planned{}
	result.Stack, err = stack.Load(target)
	result.Original = result.Stack
	if stack.NeedsCopy(target) {
		where.kind = inCopy
		result.prepared, err = prepare(ctx, target, where, &result.named)
		defer func() {
			result.learnDecrypted()
			err = errors.Join(err, result.prepared.undo())
		}()
		if err == nil {
			result.Stack, err = stack.Load(result.prepared.target)
		}
	}
	if target.Applies { // a local state, and what provisioners write, must land in the working copy
		where.kind = inCheckout
	}
	if err == nil && len(target.Config.Command) == 0 && target.Engine == program.Terragrunt {
		_, err = program.Find(target, target.Engine)
	}
	if err == nil {
		err = e.planIn(ctx, where, result, work)
	}
	result.failure = err
	if err != nil {
		result.Stack.LearnLiterals(&result.named)
	}
	return result, err
}

// Secrets implements assess.Evidence.
func (p *Planned) Secrets(secrets *redact.Secrets) {
	for _, mirror := range p.mirrors {
		secrets.AddFolder(mirror, "")
	}
	secrets.AddAll(&p.named)
	secrets.Add(p.lineage)
	if p.Shown != nil {
		p.Shown.Secrets(secrets)
	}
	if p.moved != nil {
		p.moved.Plan.Secrets(secrets)
	}
	p.clusters.Secrets(secrets)
}

// Describe implements assess.Evidence.
func (p *Planned) Describe(out *assess.Builder) error {
	out.SpareAddresses()
	p.Original.Describe(&out.Context)
	out.Context.Reproduce = stack.Reproduce(p.Original.Target, p.tool, out)
	if p.mismatch != "" {
		out.Warn(p.mismatch)
	}
	out.Context.Tool = p.tool
	out.Context.Modules = p.modules
	out.Context.State = p.state
	if p.lineage != "" {
		out.UseKey(p.lineage + p.statePlace)
	}
	if p.failure != nil && p.mayShowFolder && p.Shown.WouldStore(p.Folder) {
		out.Warn("An input holds an absolute path, which differs in the copy that is planned. That may be why it fails, so make it relative.")
	}
	if step, isStep := errors.AsType[*toollog.StepFailure](p.failure); isStep {
		step.Describe(out)
	}
	p.Unplanned.describe(out)
	if p.Shown == nil {
		return nil
	}
	if p.log.Mocked {
		out.Incomplete("The unit was planned with mock outputs, because a dependency lacks the real ones. Apply that dependency first.")
	}
	for _, access := range pie.Filter(p.Access, inventory.Access.IsIdentified) {
		out.ReadsLogs(access.Log(p.Original.Target.Dir()))
	}
	source := plan.Source{Tree: p.Stack.Tree, Whole: p.Stack.Whole, Log: &p.log.Log, Root: p.Stack.Target.Root, Clusters: p.clusters, Keep: p.Keep}
	source.Evaluation = p.Stack.Evaluation
	source.Searched = inventory.Searched(p.Access)
	source.Unit = p.Stack.Unit()
	source.Rescan = "driftbot scan --target " + prose.ShellWord(p.Stack.Target.Name)
	if len(p.Stack.Target.Config.Checks) == 0 {
		source.AboutProvisioners = " A command or URL under the target's `checks` in `.driftbot.yaml` can watch it."
	}
	shown := p.Shown
	if p.moved != nil {
		shown, source.Moved = p.moved.Plan, p.moved
		out.Context.FollowsFolder = true
	}
	err := plan.Evidence{Plan: shown, Source: source}.Describe(out)
	if p.moved != nil && p.moved.HidesDrift() && p.roots.neededHistory {
		out.Incomplete("This clone is shallow, and the whole history may settle it. " +
			"Fetch that first, with `git fetch --unshallow` or a workflow's `fetch-depth: 0`.")
	}
	if p.failure != nil {
		return nil //nolint:nilerr // the tool's own error says more, and is reported already
	}
	return err
}

func (e *Scanner) planIn(ctx context.Context, where place, result *Planned, work work) (err error) {
	s := result.Stack
	w := &workdir{place: where, dir: s.Dir, data: filepath.Join(s.Dir, code.DataDir), top: s.Target.Root}
	defer func() { err = errors.Join(err, w.release()) }()
	if err := w.open(ctx, s, e); err != nil {
		return fmt.Errorf("cannot set up a folder to plan in: %w", err)
	}
	result.mirrors = append(result.mirrors, w.top)
	result.Folder = w.top
	if err := w.clear(ctx, s.Target, straysOf(s, w.dir)); err != nil { // a wrapper may run init at any step
		return err
	}

	t, err := e.newTool(ctx, s, w)
	if err != nil {
		return err
	}
	result.tool = t.program.Name()
	result.mismatch = t.program.Mismatch()
	steps := &Planning{Stack: s, scanner: e, workdir: w, tool: t, planFile: filepath.Join(s.Target.TempDir, string(where.kind)+".plan")}
	steps.original = result.Original.Target
	err = steps.doWithRelay(ctx, result, work)
	s.LearnNamed(&result.named)
	if result.Shown != nil {
		s.Evaluation.SecretsFrom(result.Shown.Recorded(), &result.named)
	}
	if s.Target.Engine == program.Terragrunt && err != nil && result.Shown == nil && ctx.Err() == nil {
		t.learnInputs(ctx, s, &result.named)
	}
	return err
}
