package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"driftbot/internal/bot"
	"driftbot/internal/bot/fleet"
	"driftbot/internal/bot/notify"
	"driftbot/internal/config"
)

// run gathers what came of each repository: it prints, notifies, counts, and settles the exit code.
type run struct {
	*app
	sweep    bool
	began    time.Time
	drifted  bool
	problems []error
}

func (a *app) beginRun(sweep bool) *run { return &run{app: a, sweep: sweep, began: time.Now()} }

func (r *run) take(ctx context.Context, outcome fleet.Outcome) {
	r.drifted = r.drifted || outcome.Document.Drifted()
	if outcome.Document.Version > 0 || outcome.Err == nil { // otherwise it got nowhere, and the error says why
		r.problems = append(r.problems, r.printOutcome(outcome))
	}
	r.note(ctx, outcome)
}

// note does all that an outcome calls for besides printing it.
func (r *run) note(ctx context.Context, outcome fleet.Outcome) {
	if outcome.Err != nil {
		r.problems = append(r.problems, fmt.Errorf("%s: %w", outcome.Repository, outcome.Err))
	}
	r.logIncomplete(outcome.Document)
	if waiting := outcome.Deferred; len(waiting) > 0 {
		r.log.Warn("the write budget is spent, so the rest waits for the next run", "repository", outcome.Repository, "issues", len(waiting))
	}
	if r.flags.dryRun {
		return
	}
	r.metrics.Scanned(outcome.Repository, outcome.Document)
	notices := notify.Notices(outcome.Repository, outcome.Done, r.Engines.Wording())
	for _, settings := range r.operator.Notifications {
		channel, err := r.channel(settings)
		if err == nil {
			err = channel.Send(ctx, notices)
		}
		if err != nil { // the issue is the record, and it is written
			r.log.Warn("a notification was not sent", "error", err)
		}
	}
}

func (a *app) channel(settings config.Notification) (notify.Channel, error) {
	address, err := a.credentials.Read(settings.URLEnv, settings.URLFile)
	if err == nil && address == "" {
		err = fmt.Errorf("the %s notification has no URL; set %s%s", settings.Kind, settings.URLEnv, settings.URLFile)
	}
	return notify.Channel{Notification: settings, URL: address}, err
}

// announces reports whether a channel wants to hear of it, and this run has that channel's URL.
func (a *app) announces(repository string, done bot.Done) bool {
	notices := notify.Notices(repository, []bot.Done{done}, a.Engines.Wording())
	return slices.ContainsFunc(a.operator.Notifications, func(settings config.Notification) bool {
		channel, err := a.channel(settings)
		return err == nil && slices.ContainsFunc(notices, channel.Wants)
	})
}

// end returns everything that went wrong, and records the sweep.
func (r *run) end(err error) error {
	err = errors.Join(append(r.problems, err)...)
	if r.sweep {
		r.metrics.Swept(r.Now(), time.Since(r.began), err == nil)
	}
	return err
}

// finish ends a one-shot run. Drift is no failure, and neither is a target that now has an issue about its scan.
func (r *run) finish(ctx context.Context, err error) error {
	err = r.end(err)
	if r.sweep && !r.flags.dryRun {
		if err := r.metrics.Publish(ctx, r.operator.Metrics, r.flags.shard); err != nil {
			r.log.Warn("the metrics were not published", "error", err)
		}
	}
	if err == nil && r.drifted && r.flags.detailedExit {
		return errDrift
	}
	return err
}
