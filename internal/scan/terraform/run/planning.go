package run

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/scan/terraform/toollog"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
)

// Planning is one stack on its way through init, plan and show.
type Planning struct {
	*stack.Stack
	scanner  *Scanner
	workdir  *workdir
	tool     *tool
	planFile string
	// original is the target in the working copy.
	original engine.Target
	// borrowedLock means that its lock file is that of another stack.
	borrowedLock bool
	// lacksState means that the backend was seen to hold none before init.
	lacksState bool
	// downloads are what init has just fetched. modules sums those up, also when init was skipped.
	downloads downloads
	modules   string
	// initializedCheckout keeps an apply's second plan from another init.
	initializedCheckout bool
	// site is where the state lies, once an apply has learned that from its plan.
	site site
}

// Run initializes and plans the stack, and fills in the result as far as it gets.
func (p *Planning) Run(ctx context.Context, result *Planned) error {
	terragrunt := p.Target.Engine == program.Terragrunt
	log, planErr := p.initAndPlan(ctx)
	if terragrunt {
		p.Whole = cmp.Or(p.FetchedTree(), p.Tree)
	}
	if planErr != nil && (ctx.Err() != nil || !paths.Exists(p.planFile)) {
		return planErr
	}

	p.Tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	result.log = log
	result.Unplanned = p.unplannedWorkspaces(ctx)
	shown, err := p.show(ctx)
	if err != nil {
		return cmp.Or(planErr, err)
	}
	if shown.CreatesFromNothing() && !p.Target.Config.AllowEmptyState {
		shown.Secrets(&result.named) // the error may quote them
		return cmp.Or(planErr, p.NoState())
	}
	if p.Target.OnlyState {
		result.Shown = shown
		return planErr
	}
	if log.Changes && planErr == nil && !p.Target.Applies {
		if err := p.checkListings(ctx, shown); err != nil {
			shown.Secrets(&result.named)
			return err
		}
	}
	if (log.Changes || planErr != nil) && !p.Target.Applies {
		p.judgeFolder(shown, result)
	}
	result.Shown = shown
	result.lineage = p.lineage(ctx)
	result.statePlace = p.statePlace()
	result.state = p.plannedVersion()
	result.modules = p.modules
	if log.Changes {
		p.noteUncommitted(ctx, shown)
	}
	result.log.Mocked = log.Mocked || terragrunt && p.usesMergedMock(ctx, shown)
	if planErr == nil {
		result.clusters = p.inspect(ctx, shown)
	}
	return planErr
}

// initAndPlan skips init for as long as what the last one left is enough.
func (p *Planning) initAndPlan(ctx context.Context) (log toollog.Plan, err error) {
	if p.Target.Applies {
		if err := p.initCheckout(ctx); err != nil {
			return log, err
		}
		return p.plan(ctx)
	}
	isDirect := p.tool.relays == nil
	stamp := p.Stamp(fmt.Sprint(p.tool.version, isDirect))
	if p.Target.Engine != program.Terragrunt && p.resume(stamp) && (isDirect || p.resumePackages()) {
		if log, err = p.plan(ctx); !log.NeedsInit() {
			return log, err
		}
	}
	if err := p.init(ctx, stamp); err != nil {
		return toollog.Plan{}, err
	}
	return p.plan(ctx)
}

// claimProviderCache keeps other inits out of the provider cache. When one
// that hangs holds it, this stack does without it, rather than hang as well.
func (p *Planning) claimProviderCache(ctx context.Context) (release func(), err error) {
	if p.tool.isAtLeast(program.Tofu, "1.10.0") { // it locks the cache itself, which no Terraform does
		return func() {}, nil
	}
	waiting, cancel := context.WithTimeout(ctx, longestWait(ctx))
	defer cancel()
	release, err = proc.Lock(waiting, filepath.Join(p.Target.CacheDir, "providers.lock"))
	if err == nil || waiting.Err() == nil {
		return release, err
	}
	return func() {}, p.useOwnProviders()
}

func (p *Planning) useOwnProviders() error {
	own := filepath.Join(p.workdir.data, "driftbot-providers")
	p.tool.env[pluginCacheVariable] = own
	return os.MkdirAll(own, 0o700)
}

// foreignLock is what the tools say of a cached provider when the lock file was made on another platform. Only the download can be verified then.
var foreignLock = regexp.MustCompile(`match any of\s+(│\s+)?the\s+(│\s+)?checksums|checksums\s+(│\s+)?previously`)

func (p *Planning) init(ctx context.Context, stamp string) error {
	initialize := p.runInit
	if p.tool.relays != nil {
		initialize = p.initWithRelay
	}
	if err := initialize(ctx); err != nil {
		return err
	}
	p.downloads = p.downloaded()
	p.modules = p.downloads.sum()
	if !p.Tree.Pinned() {
		return nil
	}
	return p.workdir.remember(stamp, p.modules)
}

func (p *Planning) runInit(ctx context.Context) error {
	if err := p.workdir.reset(p.Workspace); err != nil {
		return err
	}
	release, err := p.claimProviderCache(ctx)
	if err != nil {
		return err
	}
	defer release()
	guards, err := p.guardInit(ctx)
	if err != nil {
		return err
	}
	var options []tfexec.InitOption
	for _, setting := range slices.Concat(p.BackendConfig, guards) {
		options = append(options, tfexec.BackendConfig(setting))
	}
	if p.Target.Applies && !p.hasCloudBlock() { // as in a scan, no backend that an earlier init has left may count
		options = append(options, tfexec.Reconfigure(true))
	}
	initialize := func(ctx context.Context, tf *tfexec.Terraform) error { return tf.Init(ctx, options...) }
	printed, err := p.tool.run(ctx, proc.MaxOutput, initialize)
	if err != nil && foreignLock.Match(printed.Stderr) && p.useOwnProviders() == nil {
		printed, err = p.tool.run(ctx, proc.MaxOutput, initialize)
	}
	if unfit := p.tool.program.Unfit(); err != nil && unfit != nil && bytes.Contains(printed.Stderr, []byte("Unsupported")) {
		return unfit
	}
	if missing := p.missingState(printed, err); missing != nil {
		return missing
	}
	if err != nil {
		return p.failure("init", err, toollog.PrintedErrors(printed.Stderr))
	}
	p.Tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	if p.tool.relays != nil && overridesProviders(printed) {
		p.tool.relays.record.Fault = errOverridden
		return errOverridden
	}
	return nil
}

func (p *Planning) plan(ctx context.Context) (log toollog.Plan, err error) {
	dir, tree := p.fetched()
	if err := p.followHosted(ctx, dir, tree); err != nil {
		return log, err
	}
	if err := p.shieldFromPlan(ctx, dir, tree); err != nil {
		return log, err
	}
	options := []tfexec.PlanOption{tfexec.Lock(p.Target.Applies), tfexec.Out(p.planFile)}
	if p.Target.OnlyState {
		options = append(options, tfexec.Refresh(false))
	}
	for _, count := range parallelisms(p.Target.Env, "plan") {
		options = append(options, tfexec.Parallelism(count))
	}
	for _, file := range p.VarFiles {
		options = append(options, tfexec.VarFile(file))
	}
	exitedWithChanges := false
	printed, err := p.withLock(ctx, func(ctx context.Context) (proc.Result, error) {
		return p.tool.run(ctx, proc.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) (err error) {
			exitedWithChanges, err = tf.PlanJSON(ctx, io.Discard, options...)
			return err
		})
	})
	// An exit code can only add to what the log says. Wrappers turn 2 into 0, and some turn 1 into 0 too.
	log = toollog.ReadPlan(printed)
	log.Changes = log.Changes || exitedWithChanges
	switch {
	case len(log.Errors) > 0:
		return log, p.failure("plan", err, log.Errors)
	case err != nil:
		return log, p.failure("plan", err, toollog.PrintedErrors(printed.Stderr))
	}
	return log, nil
}

func (p *Planning) show(ctx context.Context) (*plan.Plan, error) {
	printed, err := p.tool.runForJSON(ctx, textfile.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) error {
		_, err := tf.ShowPlanFile(ctx, p.planFile)
		return err
	})
	if err != nil {
		return nil, p.failure("show", err, toollog.PrintedErrors(printed.Stderr))
	}
	shown, err := plan.Parse(printed.Stdout)
	if err != nil {
		return nil, fmt.Errorf("%s show printed something else than a plan: %w", p.Target.Engine, err)
	}
	return shown, nil
}

// failure words a failed step. err speaks only when the tool said nothing.
func (p *Planning) failure(step string, err error, diagnostics []string) error {
	if len(diagnostics) == 0 {
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		diagnostics = []string{firstLine}
	}
	for at, text := range diagnostics {
		if len(p.Target.Config.Command) > 0 && p.Target.Engine != program.Terragrunt && !toollog.DiagnosticStart.MatchString(text) { // it is the wrapper's own
			diagnostics[at] = redact.OnlyWords(text)
		}
	}
	return toollog.NewStepFailure(string(p.Target.Engine)+" "+step, diagnostics)
}
