package applier

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"driftbot/internal/bot/fleet"
	"driftbot/internal/drift"
	"driftbot/internal/render"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/prose"
)

// This file says what came of an apply. The issue gets addresses, counts and the result, and a tool's own words go only to the caller.

// patiently gives a write the time to reach the issue after an interrupt.
func patiently(ctx context.Context, write func(context.Context) error) error {
	patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	return write(patient)
}

// notApplied words an error for the caller.
func notApplied(err error) error {
	if refusal, isRefusal := errors.AsType[*engine.Refusal](err); isRefusal {
		return errors.New(strings.TrimSpace("nothing was applied. " + refusalText(refusal) + "\n" + refusal.Detail))
	}
	return fmt.Errorf("nothing was applied: %w", err)
}

// giveUp tells whoever asked by a comment, since they are not watching this log.
func (a *application) giveUp(ctx context.Context, failure error) error {
	if a.order.Digest == nil || errors.Is(failure, errUsed) || errors.Is(failure, errNotDispatched) {
		return notApplied(failure)
	}
	var why string
	if refusal, isRefusal := errors.AsType[*engine.Refusal](failure); isRefusal {
		why = refusalText(refusal)
	}
	return errors.Join(notApplied(failure), patiently(ctx, func(ctx context.Context) error {
		_, err := a.bot.Writer.CreateComment(ctx, a.issue.Number, a.keyed(a.record.Refused(why)))
		return err
	}))
}

var fates = map[engine.Fate]prose.Text{
	engine.NotKnown: render.StateNotKnown, engine.Untouched: render.StateUntouched, engine.Saved: render.StateSaved, engine.NotStored: render.StateNotStored,
	engine.NotKept: render.StateNotKept,
}

const leftPlan prose.Text = "The tool **acted on resources that the plan lacked**, which may be snoozed or ignored ones. "

// noteOutcome comes before any request, so that a state reaches the caller whatever else fails.
func (a *application) noteOutcome(ctx context.Context, done engine.Outcome, failure error) {
	a.record.HasFailed = failure != nil
	a.record.Interrupted = failure != nil && ctx.Err() != nil
	a.record.Done = len(done.Done)
	a.record.State = fates[done.State]
	a.record.RanAgain = done.RanAgain
	if done.State != engine.Saved { // nothing else shows what the tool has spared
		a.record.LeftOut = nil
	}
	keepFile := "keep this file, and store it before anyone applies again"
	keepDump := "save it, and store it before anyone applies again"
	if done.RanAgain {
		a.record.State = render.StateRanAgain
		keepFile = "keep this file, which has the state of one try, and compare it with the stored one"
		keepDump = "save it, and compare it with the stored one"
	}
	if done.LeftPlan {
		a.record.State = leftPlan + a.record.State
	}
	// An address that the plan showed holds no secret.
	a.record.Failed = slices.DeleteFunc(done.Failed, func(address string) bool { return !slices.Contains(a.record.Applied, address) })
	// A flag can send a first state elsewhere, which no plan shows.
	a.record.IsFileMissing = done.State == engine.Saved && !paths.Exists(filepath.Join(a.project.Root, a.record.StateFile))
	if a.record.IsOnlyInFile && done.State != engine.Untouched {
		a.Log.Warn(prose.Plain(a.record.OnlyInFile()))
	}
	if failure == nil {
		return
	}
	if done.State.IsWhole() {
		a.Log.Info(prose.Plain(a.record.State))
	} else {
		a.Log.Error(prose.Plain(a.record.State))
	}
	if done.Earlier != "" {
		a.Log.Warn("kept the errored.tfstate of an earlier apply", "file", done.Earlier)
	}
	if done.Rescued != "" {
		a.record.Kept = paths.Relative(done.Rescued, a.project.Root)
		a.Log.Error(keepFile, "file", done.Rescued)
	}
	if done.Dump != nil {
		a.Log.Error("no file can hold the state, so it follows, with its secrets; " + keepDump)
		a.order.Print(done.Dump)
	}
	if done.State == engine.NotStored && done.Rescued == "" && done.Dump == nil {
		a.Log.Error("the tool has left no copy of that state; if a hook or a wrapper cleans up, have it spare errored.tfstate")
	}
	if done.Push != nil {
		a.Log.Error("to store it in its own workspace and backend, run this at the repository's root, with this run's environment")
		a.order.Print([]byte(strings.Join(done.Push, "\n")))
	}
}

// finish records what came of it, and brings the issue up to date unless nothing has changed.
func (a *application) finish(ctx context.Context, r fleet.Repository, done engine.Outcome, failure error) (fleet.Outcome, error) {
	name := a.page.Record.Key
	var unrecorded error
	note := func(context.Context) error { return nil }
	if a.claim == nil {
		a.Log.Info("the plan has nothing left to apply", "target", name)
	} else {
		a.noteOutcome(ctx, done, failure)
		// The marker goes first, or the bot could take a comment that has ended for one that somebody has edited.
		unrecorded = patiently(ctx, func(ctx context.Context) error { return a.rememberEnded(ctx, done) })
		a.stopBeating()
		note = func(ctx context.Context) error {
			return a.bot.Writer.EditComment(ctx, a.claim.ID, a.keyed(a.record.Ended(a.bot.Site().Links)))
		}
	}
	if done.RanAgain {
		failure = fmt.Errorf("the apply did not succeed: %w", failure)
	} else if failure != nil {
		failure = fmt.Errorf("the apply did not succeed, and is not tried again: %w", failure)
	}
	err := errors.Join(unrecorded, patiently(ctx, note))
	isInDoubt := a.claim != nil && !done.State.IsWhole()
	if isInDoubt {
		err = errors.Join(err, patiently(ctx, a.sayBlocked))
	}
	// A scan of such a state could report what was just made as missing, or close the issue over what was destroyed.
	if err != nil || ctx.Err() != nil || isInDoubt {
		return fleet.Outcome{}, errors.Join(failure, err, ctx.Err())
	}

	options := a.Scan
	options.Only = []string{name}
	if failure == nil {
		a.project.AwaitHealth(ctx, options, name)
	}
	document, err := a.project.Scan(ctx, options)
	if err != nil || len(document.Reports) == 0 {
		return fleet.Outcome{}, errors.Join(failure, err)
	}
	if a.hasOtherCode(ctx, document.Reports[0].Folders) {
		a.Log.Warn("the checkout's code has changed since the apply began, so the issue waits for the bot's next scan")
		return fleet.Outcome{}, errors.Join(failure, a.unhealthy(document.Reports[0].Health))
	}
	a.record.After = new(document.Reports[0].Watching(a.page.Record.Watched()))
	outcome := fleet.Outcome{Repository: r.Name, Document: document}
	noted := patiently(ctx, note)
	outcome.Synced, err = a.bot.SyncIssue(ctx, a.issue, document, a.claim != nil && failure == nil)
	return outcome, errors.Join(failure, noted, err, a.unhealthy(a.record.After.Health))
}

// sayBlocked has the issue say that it cannot be applied again, which must not wait for a scan.
func (a *application) sayBlocked(ctx context.Context) error {
	_, err := a.bot.SyncIssue(ctx, a.issue, drift.Document{Policy: a.project.Config.Policy()}, false)
	return err
}

// unhealthy is an error for a configured check. A rollout has no timeout of its own, and only keeps the issue open.
func (a *application) unhealthy(checks []drift.Health) error {
	var problems []error
	for _, health := range checks {
		switch {
		case health.Passed:
		case health.OfWorkload:
			a.Log.Warn("a workload is not ready yet, so the issue stays open", "workload", health.Name)
		default:
			problems = append(problems, fmt.Errorf("a health check fails, so the issue stays open: %s", health.Name))
		}
	}
	return errors.Join(problems...)
}
