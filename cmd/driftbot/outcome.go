package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/fleet"
	"driftbot/internal/notify"
	"driftbot/internal/prose"
	"driftbot/internal/render"
	"driftbot/internal/triage"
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
	notices := notify.Notices(outcome.Repository, outcome.Done)
	for _, settings := range r.operator.Notifications {
		address, err := r.readSecret(settings.URLEnv, settings.URLFile)
		if err == nil && address == "" {
			err = fmt.Errorf("the %s notification has no URL; set %s%s", settings.Kind, settings.URLEnv, settings.URLFile)
		}
		if err == nil {
			err = notify.Channel{Notification: settings, URL: address}.Send(ctx, notices)
		}
		if err != nil { // the issue is the record, and it is written
			r.log.Warn("a notification was not sent", "error", err)
		}
	}
}

// end returns everything that went wrong, and records the sweep.
func (r *run) end(err error) error {
	if err = errors.Join(append(r.problems, err)...); r.sweep {
		r.metrics.Swept(r.now(), time.Since(r.began), err == nil)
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

// syncedDocument is the JSON report with what was done about it.
type syncedDocument struct {
	drift.Document
	Actions  []jsonAction `json:"actions"`
	Deferred []string     `json:"deferred,omitempty"`
	DryRun   bool         `json:"dry_run,omitempty"`
}

type jsonAction struct {
	Action   triage.Verb `json:"action"`
	Target   string      `json:"target"`
	Issue    int         `json:"issue,omitempty"`
	URL      string      `json:"url,omitempty"`
	Title    string      `json:"title,omitempty"`
	Why      string      `json:"why,omitempty"`
	Body     string      `json:"body,omitempty"`
	Comments []string    `json:"comments,omitempty"`
}

func (r *run) printOutcome(outcome fleet.Outcome) error {
	document := outcome.Document
	document.Version, document.Repository = drift.DocumentVersion, outcome.Repository
	document.Reports = append([]drift.Report{}, document.Reports...)
	switch r.flags.format {
	case "json":
		synced := syncedDocument{Document: document, Actions: []jsonAction{}, Deferred: outcome.Deferred, DryRun: r.flags.dryRun}
		for _, done := range outcome.Done {
			action := jsonAction{Action: done.Verb, Target: done.Subject(), Issue: max(done.Number, 0), URL: done.URL, Title: done.Title, Why: done.Why}
			if r.flags.dryRun {
				action.Body, action.Comments = render.Visible(done.Body), done.Comments
			}
			synced.Actions = append(synced.Actions, action)
		}
		return cannotWrite(render.JSON(r.stdout, synced))
	case "markdown":
		return r.print(render.Markdown(document) + "\n" + render.Fenced(r.actionLines(outcome)))
	}
	return r.print(r.actionLines(outcome))
}

func (r *run) actionLines(outcome fleet.Outcome) string {
	past := map[triage.Verb]string{
		triage.Open: "opened", triage.Update: "updated", triage.Reopen: "reopened", triage.Close: "closed", triage.Answer: "answered", triage.Wait: "waiting",
	}
	var out strings.Builder
	line := func(text string) { out.WriteString(strings.TrimRight(prose.OneLine(text), " ") + "\n") }
	written := map[int]bool{}
	for _, done := range outcome.Done {
		verb := past[done.Verb]
		if done.Verb == triage.Wait {
			line(fmt.Sprintf("%-8s %s: %s", verb, done.Subject(), done.Why))
			continue
		}
		if written[done.Number] = true; !r.flags.dryRun {
			line(fmt.Sprintf("%-8s #%d %s  %s", verb, done.Number, done.Title, done.URL))
			continue
		}
		line(strings.Replace(fmt.Sprintf("would %s #%d %s", done.Verb, max(done.Number, 0), done.Title), " #0 ", " ", 1))
		for _, text := range append([]string{render.Visible(done.Body)}, done.Comments...) {
			for quoted := range strings.Lines(text) {
				line("    " + strings.TrimSuffix(quoted, "\n"))
			}
		}
	}
	changed, summary := len(written), outcome.Repository+": "
	if r.sweep || len(outcome.Document.Reports) > 0 {
		summary += render.Summary(outcome.Document) + "; "
	}
	if changed == 0 {
		summary += "nothing to write"
	} else {
		summary += prose.Count(changed, "issue") + map[bool]string{true: " would be written to (dry run)", false: " written to"}[r.flags.dryRun]
	}
	if len(outcome.Deferred) > 0 {
		summary += fmt.Sprintf("; %d wait for the next run, as the write budget is spent", len(outcome.Deferred))
	}
	for _, warning := range outcome.Document.Warnings {
		line("warning: " + render.Plain(warning))
	}
	if outcome.Err == nil || changed > 0 {
		line(summary)
	}
	return out.String()
}
