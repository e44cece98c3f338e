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
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"driftbot/internal/assess"
	"driftbot/internal/coverage"
	"driftbot/internal/drift"
	"driftbot/internal/git"
	"driftbot/internal/owners"
	"driftbot/internal/prose"
	"driftbot/internal/redact"
	"driftbot/internal/scan/ansible"
	"driftbot/internal/scan/job"
	"driftbot/internal/scan/probe"
	"driftbot/internal/scan/puppet"
	"driftbot/internal/scan/terraform"
)

// DefaultTimeout is long enough for a large cloud stack, and short enough that a hung one does not cost the sweep.
const DefaultTimeout = 30 * time.Minute

// An engine fills the report for one target. An error makes the report a failed one.
type engine func(ctx context.Context, j job.Job, out *assess.Builder) error

// newEngines returns the engines for one run.
func newEngines() map[drift.Engine]engine {
	planner := &terraform.Engine{}
	return map[drift.Engine]engine{
		drift.Tofu:       planner.Scan,
		drift.Terraform:  planner.Scan,
		drift.Terragrunt: planner.Scan,
		drift.Puppet:     puppet.Scan,
		drift.Ansible:    ansible.Scan,
	}
}

// Options is how a run scans.
type Options struct {
	Share coverage.Share
	// Only, if not nil, narrows the run to these names. Such a run answers for nothing else.
	Only []string

	// Values overrides the repository's setting, DefaultValues fills in for it, and MaxValues caps it.
	Values, DefaultValues, MaxValues redact.Mode
	Jobs                             int
	// Timeout applies to each target that sets none of its own.
	Timeout time.Duration
	// Deadline, if set, is when the run stops and reports the rest as not scanned.
	Deadline time.Time
	Limits   job.Limits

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
	project *Project
	engines map[drift.Engine]engine
	head    drift.Commit
	owners  owners.File
	started time.Time

	mutex   sync.Mutex
	running []string
	reports []drift.Report
	matched map[int]bool // the ignores that applied to something
}

// Scan scans the targets that the options select. It fails only when it is cancelled or has nowhere to work.
func (p *Project) Scan(ctx context.Context, options Options) (drift.Document, error) {
	r := &run{Options: options, project: p, engines: newEngines(), started: options.Now(), reports: []drift.Report{}, matched: map[int]bool{}}
	scope := p.Scope(options.Share)
	scope.OnRequest, scope.Requested = options.Only != nil, options.Only
	selected := slices.DeleteFunc(slices.Clone(p.Targets), func(j job.Job) bool {
		return !scope.Scans(j.Name, j.Path)
	})
	if err := os.MkdirAll(options.CacheDir, 0o700); err != nil {
		return drift.Document{}, fmt.Errorf("cannot make the cache folder: %w; choose another with --cache-dir", err)
	}
	if git.Root(p.Root) != "" {
		var err error
		if r.head, err = r.git().Head(ctx); err != nil {
			r.Log.Debug("the reports will name no commit", "error", err)
		}
	}

	r.owners = owners.Load(p.Root)
	history := loadHistory(options.CacheDir, p.Root)
	history.order(selected, options.Deadline)
	var workers errgroup.Group
	workers.SetLimit(cmp.Or(options.Jobs, runtime.GOMAXPROCS(0)))
	for _, target := range selected {
		workers.Go(func() error {
			r.track(target, len(selected), func() *assess.Builder { return r.scan(ctx, target) })
			return nil
		})
	}
	_ = workers.Wait() // a target's failure is in its report
	if ctx.Err() != nil {
		return drift.Document{}, context.Cause(ctx)
	}
	if err := history.save(r.reports); err != nil {
		r.Log.Debug("cannot save the scan times", "error", err)
	}
	pruneCache(options.CacheDir, time.Now())

	slices.SortFunc(r.reports, func(a, b drift.Report) int { return cmp.Compare(a.Target, b.Target) })
	sawEverything := scope.Whole() && !slices.ContainsFunc(r.reports, func(r drift.Report) bool { return !r.Status.Complete() })
	document := drift.Document{
		Version: drift.DocumentVersion, Reports: r.reports, Scope: scope, Policy: p.Config.Policy(),
		Warnings: assess.IgnoreWarnings(p.policy(options, ""), r.matched, sawEverything),
	}
	return document, nil
}

func (r *run) git() git.Repository { return git.Repository{Dir: r.project.Root, Env: r.Env} }

// track runs one scan, keeps its report and tells whoever is watching.
func (r *run) track(target job.Job, total int, scan func() *assess.Builder) {
	update := func(change func()) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if change(); r.Progress != nil {
			r.Progress(len(r.reports), total, slices.Clone(r.running))
		}
	}
	update(func() { r.running = append(r.running, target.Name) })
	out := scan()
	r.Log.Debug("scanned", "target", target.Name, "status", out.Report.Status, "items", len(out.Report.Items), "seconds", out.Report.Seconds)
	update(func() {
		r.running = slices.DeleteFunc(r.running, func(name string) bool { return name == target.Name })
		r.reports = append(r.reports, out.Report)
		maps.Copy(r.matched, out.MatchedIgnores())
	})
}

func (p *Project) policy(options Options, targetValues redact.Mode) assess.Policy {
	policy := assess.Policy{
		Values:         cmp.Or(options.Values, targetValues, p.Config.Values, options.DefaultValues, redact.Safe),
		SafeAttributes: p.Config.SafeAttributes, Ignore: p.Config.Ignore, Rules: p.Config.Rules, Now: options.Now(),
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

var errDeadline = errors.New("the run's deadline came before this target was scanned")

func (r *run) scan(ctx context.Context, j job.Job) *assess.Builder {
	began := time.Now()
	report := drift.Report{Target: j.Name, Engine: j.Engine, Commit: r.head.SHA, Context: drift.Context{
		Path: j.Path, Environment: j.Config.Environment, ScannedAt: r.Now().UTC(), CommittedAt: r.head.At, Folders: []string{j.Path},
	}}
	out := assess.New(report, r.project.policy(r.Options, j.Config.Values))

	limited := ctx
	if !r.Deadline.IsZero() {
		var cancel context.CancelFunc
		limited, cancel = context.WithDeadlineCause(ctx, r.Deadline, errDeadline)
		defer cancel()
	}
	timeout := j.Config.Timeout.Or(cmp.Or(r.Timeout, DefaultTimeout))
	limited, cancel := context.WithTimeoutCause(limited, timeout,
		fmt.Errorf("the scan timed out after %s; raise --timeout or the target's `timeout`, or find what it waits for", timeout))
	defer cancel()

	err := r.runEngine(limited, j, out)
	if limited.Err() != nil && (err != nil || out.Report.Status == drift.Partial) {
		err = context.Cause(limited)
	}
	if errors.Is(err, errDeadline) {
		out = assess.New(report, assess.Policy{})
		out.Report.Status, out.Report.Skipped, out.Report.Error, err = drift.Partial, true, "Not scanned: "+err.Error()+".", nil
	}
	out.Finish(err)
	r.addHistory(ctx, out)
	if out.Report.Status != drift.Clean {
		out.Report.Owners = r.owners.Of(out.Report)
	}
	out.Report.Seconds = time.Since(began).Round(time.Millisecond).Seconds()
	return out
}

func (r *run) runEngine(ctx context.Context, j job.Job, out *assess.Builder) (err error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if info, err := os.Stat(j.Dir()); err != nil || !info.IsDir() {
		return fmt.Errorf("the folder %s does not exist; correct or remove the target in .driftbot.yaml", j.Path)
	}
	j.Now, j.Limits = r.started, r.Limits
	if j.CacheDir, err = filepath.Abs(r.CacheDir); err != nil { // children run in other folders
		return err
	}
	if j.Env, err = targetEnvironment(j, r.Env, &out.Redactor.Secrets); err != nil {
		return err
	}
	for _, credential := range r.Credentials {
		out.Redactor.Secrets.Add(credential)
	}
	if j.TempDir, err = os.MkdirTemp("", "driftbot-"); err != nil {
		return err
	}
	defer func() {
		if cause := recover(); cause != nil { // one odd target must not cost the sweep
			err = fmt.Errorf("driftbot itself failed on this target, which is a bug: %v", cause)
		}
		err = errors.Join(err, os.RemoveAll(j.TempDir))
	}()
	err = r.engines[j.Engine](ctx, j, out)
	return errors.Join(err, probe.Run(ctx, j, out))
}

// addHistory adds the commits that may explain the drift.
func (r *run) addHistory(ctx context.Context, out *assess.Builder) {
	const latest = 3
	report := &out.Report
	slices.Sort(report.Folders)
	report.Folders = slices.Compact(report.Folders)
	if r.head.SHA == "" || report.Status == drift.Clean || report.Skipped {
		return
	}
	commits, err := r.git().Touching(ctx, report.Folders, latest)
	if err != nil {
		r.Log.Debug("cannot read the target's history", "target", report.Target, "error", err)
	}
	for _, commit := range commits {
		commit.Subject = prose.Clip(out.Redactor.Text(commit.Subject), 100)
		report.Commits = append(report.Commits, commit)
	}
}
