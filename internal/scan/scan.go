// Package scan finds a repository's targets and scans them side by side.
//
// Every target that a run answers for gets a report. One that failed, timed
// out or was not reached says so and stops no other. Raw output ends here: a
// report holds nothing secret.
package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/owners"
	"driftbot/internal/system/git"
	"driftbot/internal/system/proc"
)

// DefaultTimeout is long enough for a large cloud stack, and short enough that a hung one does not cost the sweep.
const DefaultTimeout = 30 * time.Minute

// latestCommits is how many of a target's commits its report lists.
const latestCommits = 3

// Options is how a run scans.
type Options struct {
	Share drift.Share
	// Only, if not nil, narrows the run to these names. Such a run answers for nothing else.
	Only []string

	// Values overrides the repository's setting, DefaultValues fills in for it, and MaxValues caps it.
	Values, DefaultValues, MaxValues redact.Mode
	Jobs                             int
	// Timeout applies to each target that sets none of its own.
	Timeout time.Duration
	// Deadline, if set, is when the run stops and reports the rest as not scanned.
	Deadline time.Time
	Limits   engine.Limits
	// DirectProviders has a tool start its plugins itself.
	DirectProviders bool
	// NoInventory keeps the run from searching accounts.
	NoInventory bool

	// FingerprintKey keys the hashes of hidden values, for a target that has no key of its own.
	FingerprintKey string
	// Known is by target, and nil in a run that has not read the issues. With CallersAsReviewed no cloud is asked who made a change.
	Known             map[string]drift.Known
	CallersAsReviewed bool

	// Env is the environment for children, already without Credentials, which are scrubbed from all output too.
	Env, Credentials []string
	CacheDir         string
	Now              func() time.Time
	Log              *slog.Logger
	// Progress, if set, hears how many targets are done and which are running.
	Progress func(done, total int, running []string)
}

// run is one sweep over a project.
type run struct {
	Options
	project  *Project
	folders  drift.TargetFolders
	scanners map[drift.Engine]engine.Scanner
	head     drift.Commit
	commits  *git.History
	owners   owners.File
	history  history
	started  time.Time
	scope    *drift.Scope
	found    expansion
	// inventory is nil unless the run searches accounts.
	inventory *inventory
	// folder is the run's own, in the cache.
	folder *proc.Scratch

	mutex   sync.Mutex
	running []string
	results []assess.Assessment
	// second has the reports of the targets that were scanned again.
	second map[string]drift.Report
}

// begin sets up a run, and lists the workspaces that it needs. The caller has to end it.
func (p *Project) begin(ctx context.Context, options Options) (*run, error) {
	r := &run{Options: options, project: p, folders: p.Folders(), scanners: newScanners(p.engines), started: options.Now(), scope: p.Scope(options.Share)}
	r.second = map[string]drift.Report{}
	r.scope.OnRequest = options.Only != nil
	r.scope.Requested = options.Only
	if err := r.makeFolder(); err != nil {
		return nil, err
	}
	if git.Root(p.Root) != "" {
		var err error
		r.head, err = r.git().Head(ctx)
		if err != nil {
			r.Log.Debug("the reports will name no commit", "error", err)
		}
		r.scope.Sparse = r.scope.Sparse || r.git().IsSparse(ctx)
	}
	r.found = r.expand(ctx, r.scope)
	r.commits = &git.History{Repository: r.git(), Limit: latestCommits}
	r.owners = owners.Load(p.Root)
	r.history = loadHistory(options.CacheDir, p.Root)
	return r, nil
}

func (r *run) end() {
	_ = r.folder.Remove() // the next run tries again
}

// Scan scans the targets that the options select. It fails only when it is cancelled or has nowhere to work.
func (p *Project) Scan(ctx context.Context, options Options) (drift.Document, error) {
	r, err := p.begin(ctx, options)
	if err != nil {
		return drift.Document{}, err
	}
	defer r.end()
	scope, found := r.scope, r.found
	selected := pie.Filter(found.targets, func(target engine.Target) bool { return scope.Scans(target.Name, target.Path) })
	for _, failure := range found.failures { // a target that has the stack's own name speaks for itself
		if !slices.ContainsFunc(selected, func(target engine.Target) bool { return target.Name == failure.Target }) {
			r.results = append(r.results, failure)
		}
	}
	r.history.order(selected, options.Deadline)
	r.inventory = r.beginInventory()
	workers := r.workers()
	for _, target := range selected {
		workers.Go(func() error {
			r.update(len(selected), func() { r.running = append(r.running, target.Name) })
			result := r.scan(ctx, target, r.scanners[target.Engine])
			r.update(len(selected), func() { r.keep(result) })
			return nil
		})
	}
	_ = workers.Wait() // a target's failure is in its report
	results := slices.Concat(r.results, r.searchAccounts(ctx))
	discount(results, r.history.claimsOf(found.targets, r.results))
	r.callers().Name(ctx, results)
	if ctx.Err() != nil {
		return drift.Document{}, context.Cause(ctx)
	}
	reports, matched := reportsOf(results)
	for at, report := range reports {
		if second, found := r.second[report.Target]; found {
			reports[at] = r.Known[report.Target].Hidden.Steadied(report, second)
		}
	}
	if err := r.history.save(r.results); err != nil {
		r.Log.Debug("cannot save the scan times", "error", err)
	}
	pruneCache(options.CacheDir, time.Now())

	slices.SortFunc(reports, func(a, b drift.Report) int { return cmp.Compare(a.Target, b.Target) })
	sawEverything := scope.Whole() && pie.All(reports, func(r drift.Report) bool { return r.Status.Complete() })
	document := drift.Document{
		Version: drift.DocumentVersion, Reports: reports, Scope: scope, Policy: p.Config.Policy(),
		Warnings: append(found.warnings(p.Problems), assess.IgnoreWarnings(p.policy(options, ""), matched, sawEverything)...),
	}
	return document, nil
}

// makeFolder makes the run's folder, and removes what killed runs left behind: a plan file holds the state's secrets.
func (r *run) makeFolder() (err error) {
	r.CacheDir, err = filepath.Abs(r.CacheDir) // children run in other folders
	if err != nil {
		return err
	}
	runs := filepath.Join(r.CacheDir, ".runs") // hidden from discovery
	if err := errors.Join(proc.RemoveAbandoned(os.TempDir()), proc.RemoveAbandoned(runs)); err != nil {
		r.Log.Warn("cannot remove what a killed run left behind", "error", err)
	}
	err = os.MkdirAll(runs, 0o700)
	if err == nil {
		r.folder, err = proc.NewScratch(runs)
	}
	if err != nil {
		return fmt.Errorf("cannot make the cache folder: %w; choose another with --cache-dir", err)
	}
	return nil
}

func (r *run) git() git.Repository { return git.Repository{Dir: r.project.Root, Env: r.Env} }

func newScanners(engines engine.Set) map[drift.Engine]engine.Scanner {
	scanners := map[drift.Engine]engine.Scanner{}
	for _, definition := range engines {
		scanner := definition.NewScanner()
		for _, tool := range definition.Tools {
			scanners[tool.Engine] = scanner
		}
	}
	return scanners
}

// update changes how the run stands, and tells whoever is watching.
func (r *run) update(total int, change func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	change()
	if r.Progress != nil {
		r.Progress(len(r.results), total, slices.Clone(r.running))
	}
}

func (r *run) keep(result assess.Assessment) {
	r.Log.Debug("scanned", "target", result.Target, "status", result.Status, "items", len(result.Items), "seconds", result.Seconds)
	r.running = slices.DeleteFunc(r.running, func(name string) bool { return name == result.Target })
	r.results = append(r.results, result)
}

// discount lets the targets account for each other's findings. known has the claims of targets that made none in this run.
func discount(results []assess.Assessment, known []string) {
	claimed := map[string]bool{}
	for _, result := range results {
		known = append(known, result.Claims...)
	}
	for _, claim := range known {
		claimed[claim] = true
	}
	for at := range results {
		results[at].Discount(claimed)
	}
}

// reportsOf also returns the ignores that applied to something.
func reportsOf(results []assess.Assessment) ([]drift.Report, map[int]bool) {
	reports := []drift.Report{}
	matched := map[int]bool{}
	for _, result := range results {
		reports = append(reports, result.Report)
		maps.Copy(matched, result.MatchedIgnores)
	}
	return reports, matched
}

// heading names the engine as its notes will.
func (p *Project) heading(target string, tool drift.Engine) assess.Heading {
	return assess.Heading{Target: target, Engine: tool, ToolName: p.engines.Wording().Of(drift.Report{Engine: tool}).Name}
}

func (p *Project) policy(options Options, targetValues redact.Mode) assess.Policy {
	policy := assess.Policy{
		Values:         cmp.Or(options.Values, targetValues, p.Config.Values, options.DefaultValues, redact.Safe),
		SafeAttributes: p.Config.SafeAttributes, Ignore: p.Config.Ignore, Rules: p.Config.Rules, Now: options.Now(),
		Key: options.FingerprintKey,
	}
	if most := options.MaxValues; most != "" && most != redact.All {
		// A pattern of * would make safe show what all does.
		policy.SafeAttributes = nil
		if slices.Index(redact.Modes, policy.Values) > slices.Index(redact.Modes, most) {
			policy.Values = most
		}
	}
	return policy
}
