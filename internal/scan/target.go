package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/blame"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/probe"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// This file scans one target.

var errDeadline = errors.New("the run's deadline came before this target was scanned")

func (r *run) scan(ctx context.Context, target engine.Target, scanner engine.Scanner) assess.Assessment {
	began := time.Now()
	heading := r.headingOf(target)
	limited, cancel := r.limit(ctx, target)
	defer cancel()

	result := r.assess(limited, target, heading, scanner)
	switch cause := context.Cause(limited); {
	case cause == nil || result.Status.Complete():
	case errors.Is(cause, errDeadline):
		result = skipped(heading)
	default:
		result.Fail(cause.Error())
		result.ErrorCause = "" // what the tool said as it was stopped is no cause
	}
	if r.Known[target.Name].Hidden.DifferIn(result.Report) {
		r.scanAgain(limited, target, heading, scanner)
	}
	if result.Status != drift.Clean {
		r.addHistory(ctx, &result)
		result.Owners = r.owners.Of(result.Report, r.project.engines.Tool(target.Engine).MainFile)
	}
	if result.HasFindings() || len(result.Ignored) > 0 {
		result.Reads = r.readsBeside(target, result.Folders)
	}
	result.Seconds = time.Since(began).Round(time.Millisecond).Seconds()
	return result
}

func skipped(heading assess.Heading) assess.Assessment {
	result := assess.Report(heading, assess.Policy{})
	result.Status = drift.Partial
	result.Skipped = true
	result.Error = "Not scanned: " + errDeadline.Error() + "."
	return result
}

// scanAgain tells a hidden value that has changed from one that differs at every run.
func (r *run) scanAgain(ctx context.Context, target engine.Target, heading assess.Heading, scanner engine.Scanner) {
	select {
	case <-time.After(time.Second): // so that a clock reads differently
	case <-ctx.Done():
	}
	target.Config.Checks = nil
	target.Config.Health = nil
	second := r.assess(ctx, target, heading, scanner)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if second.Status != drift.Failed {
		r.second[target.Name] = second.Report
	}
}

// limit ends a scan at its own timeout or at the run's deadline, and says which.
func (r *run) limit(ctx context.Context, target engine.Target) (context.Context, context.CancelFunc) {
	timeout := target.Config.Timeout.Or(cmp.Or(r.Timeout, DefaultTimeout))
	if !r.Deadline.IsZero() && time.Until(r.Deadline) <= timeout {
		return context.WithDeadlineCause(ctx, r.Deadline, errDeadline)
	}
	timedOut := fmt.Errorf("the scan timed out after %s; raise --timeout or the target's `timeout`, or find what it waits for", timeout)
	return context.WithTimeoutCause(ctx, timeout, timedOut)
}

func (r *run) assess(ctx context.Context, target engine.Target, heading assess.Heading, scanner engine.Scanner) (result assess.Assessment) {
	policy := r.project.policy(r.Options, target.Config.Values)
	policy.Followed = r.Known[target.Name].Followed
	target.Values = policy.Values
	target.AsksClouds = r.asksClouds()
	defer func() {
		if cause := recover(); cause != nil { // one odd target must not cost the sweep
			err := fmt.Errorf("driftbot itself failed on this target, which is a bug: %v", cause)
			result = assess.Report(heading, policy, r.around(target), assess.Failure(err))
		}
	}()
	var found, probed assess.Evidence
	err := r.workOn(ctx, &target, func() error {
		var scanErr, probeErr error
		found, scanErr = scanner(ctx, target)
		probed, probeErr = probe.Run(ctx, target)
		return errors.Join(scanErr, probeErr)
	})
	result = assess.Report(heading, policy, r.around(target), assess.Failure(err), found, probed)
	if result.Status != drift.Failed {
		r.inventory.take(target, found)
	}
	return result
}

// workOn gives the target its environment and its folders, and removes the temporary one when the work is done.
func (r *run) workOn(ctx context.Context, target *engine.Target, work func() error) (err error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if !paths.IsFolder(target.Dir()) {
		return fmt.Errorf("the folder %s does not exist; correct or remove the target in .driftbot.yaml", target.Path)
	}
	target.Now = r.started
	target.Limits = r.Limits
	target.CacheDir = r.CacheDir
	target.RunDir = r.folder.Dir
	target.DirectProviders = r.DirectProviders
	target.Log = r.Log
	target.Env, err = targetEnvironment(*target, r.Env)
	if err != nil {
		return err
	}
	temporary, err := proc.NewScratch(os.TempDir())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, temporary.Remove()) }()
	target.TempDir = temporary.Dir
	return work()
}

// addHistory adds the commits that may explain the drift, and those that certainly do.
func (r *run) addHistory(ctx context.Context, result *assess.Assessment) {
	if r.head.SHA == "" || result.Skipped {
		return
	}
	commits, err := r.commits.Touching(ctx, result.Folders)
	if err != nil {
		r.Log.Debug("cannot read the target's history", "target", result.Target, "error", err)
	}
	result.AddCommits(commits)
	blame.Run(ctx, r.git(), result.AddAuthors)
}

func (r *run) headingOf(target engine.Target) assess.Heading {
	heading := r.project.heading(target.Name, target.Engine)
	heading.Commit = r.head.SHA
	heading.Context = drift.Context{
		Path: target.Path, Environment: target.Fill(target.Config.Environment), Folders: []string{target.Path},
		ScannedAt: r.Now().UTC(), CommittedAt: r.head.At,
	}
	return heading
}
