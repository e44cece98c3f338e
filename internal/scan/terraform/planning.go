package terraform

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/paths"
	"driftbot/internal/proc"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/textfile"
)

// planning is one stack on its way through init, plan and show.
type planning struct {
	*stack
	workdir  *workdir
	tool     *tool
	planFile string
}

func (p *planning) run(ctx context.Context, result *planned) error {
	terragrunt := p.target.Engine == Terragrunt
	log, planErr := p.initAndPlan(ctx)
	if terragrunt {
		p.whole = cmp.Or(p.fetchedTree(), p.tree)
	}
	if planErr != nil && (ctx.Err() != nil || !paths.Exists(p.planFile)) {
		return planErr
	}

	p.tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	result.log = log
	result.unplanned = p.unplannedWorkspaces(ctx)
	if planErr == nil && p.logIsEnough(log) {
		return nil
	}
	shown, err := p.show(ctx)
	if err != nil {
		return cmp.Or(planErr, err)
	}
	if shown.CreatesFromNothing() && !p.target.Config.AllowEmptyState {
		shown.Secrets(&result.named) // the error may quote them
		return cmp.Or(planErr, p.noState())
	}
	if p.workdir.place == inMirror {
		recorded := shown.WouldStore(p.workdir.top)
		if !terragrunt && (recorded || p.readsOwnPath && (log.changes || planErr != nil)) {
			return errMirrorShows
		}
		result.recordsPath = recorded
	}
	result.shown = shown
	if planErr == nil {
		result.clusters = p.inspect(ctx, shown)
	}
	return planErr
}

// logIsEnough reports whether `show`, which costs half a plan, would have nothing to add: the
// log says that a whole plan found nothing, and the code has no blind spots and nothing that an apply could have absorbed.
func (p *planning) logIsEnough(log planLog) bool {
	ownArguments := p.tool.env["TF_CLI_ARGS"]+p.tool.env["TF_CLI_ARGS_plan"] != "" // the log does not tell -refresh-only
	logsEverything := p.tool.program.planner == Tofu || p.tool.isAtLeast(Terraform, "1.5.0")
	searches := p.target.Config.Kubernetes.Unmanaged.IsSet()
	return log.foundNothing() && logsEverything && !ownArguments && !searches && p.target.Engine != Terragrunt && !p.tree.Mentions(plan.WordsWorthReading()...)
}

// initAndPlan skips init for as long as what the last one left is enough.
func (p *planning) initAndPlan(ctx context.Context) (log planLog, err error) {
	stamp := p.stamp(p.tool.version)
	if p.target.Engine != Terragrunt && p.workdir.resume(stamp) {
		if log, err = p.plan(ctx); !log.needsInit() {
			return log, err
		}
	}
	if err := p.init(ctx, stamp); err != nil {
		return planLog{}, err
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
	return func() {}, p.useOwnProviders()
}

func (p *planning) useOwnProviders() error {
	own := filepath.Join(p.workdir.data, "driftbot-providers")
	p.tool.env[pluginCacheVariable] = own
	return os.MkdirAll(own, 0o700)
}

// foreignLock is what the tools say of a cached provider when the lock file was made on another platform. Only the download can be verified then.
var foreignLock = regexp.MustCompile(`match any of\s+(│\s+)?the\s+(│\s+)?checksums|checksums\s+(│\s+)?previously`)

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
	initialize := func(ctx context.Context, tf *tfexec.Terraform) error { return tf.Init(ctx, options...) }
	printed, err := p.tool.run(ctx, proc.MaxOutput, initialize)
	if err != nil && foreignLock.Match(printed.Stderr) && p.useOwnProviders() == nil {
		printed, err = p.tool.run(ctx, proc.MaxOutput, initialize)
	}
	if unfit := p.tool.program.unfit(p.stack); err != nil && unfit != nil && bytes.Contains(printed.Stderr, []byte("Unsupported")) {
		return unfit
	}
	if err != nil {
		return p.failure("init", err, printedErrors(printed.Stderr))
	}
	p.tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	if !p.tree.Pinned() {
		return nil
	}
	return p.workdir.remember(stamp)
}

func (p *planning) plan(ctx context.Context) (log planLog, err error) {
	options := append(parallelism(p.target.Env), tfexec.Lock(false), tfexec.Out(p.planFile))
	for _, file := range p.varFiles {
		options = append(options, tfexec.VarFile(file))
	}
	exitedWithChanges := false
	printed, err := p.tool.run(ctx, proc.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) (err error) {
		exitedWithChanges, err = tf.PlanJSON(ctx, io.Discard, options...)
		return err
	})
	// An exit code can only add to what the log says. Wrappers turn 2 into 0, and some turn 1 into 0 too.
	log = readPlanLog(printed)
	log.changes = log.changes || exitedWithChanges
	switch {
	case len(log.errors) > 0:
		return log, p.failure("plan", err, log.errors)
	case err != nil:
		return log, p.failure("plan", err, printedErrors(printed.Stderr))
	}
	return log, nil
}

func (p *planning) show(ctx context.Context) (*plan.Plan, error) {
	printed, err := p.tool.run(ctx, textfile.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) error {
		_, err := tf.ShowPlanFile(ctx, p.planFile)
		return err
	})
	if err != nil && !errors.Is(err, io.EOF) { // the plan went to a file, so the library saw none
		return nil, p.failure("show", err, printedErrors(printed.Stderr))
	}
	shown, err := plan.Parse(printed.Stdout)
	if err != nil {
		return nil, fmt.Errorf("%s show printed something else than a plan: %w", p.target.Engine, err)
	}
	return shown, nil
}

// failure words a failed step. err speaks only when the tool said nothing.
func (p *planning) failure(step string, err error, diagnostics []string) error {
	if len(diagnostics) == 0 {
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		diagnostics = []string{firstLine}
	}
	return newStepFailure(string(p.target.Engine)+" "+step, diagnostics)
}
