package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"driftbot/internal/apply"
	"driftbot/internal/bot"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/page"
	"driftbot/internal/prose"
	"driftbot/internal/render"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
)

// This file takes one issue through `driftbot apply`: check, plan, apply, scan again, and record.

// ApplyOrder is what a person or their pipeline asks for.
type ApplyOrder struct {
	Dir string
	// Issue is a number, an issue's address or a target's name.
	Issue string
	// Branch and Bot, if set, name the scanned branch and the account that writes the issues.
	Branch, Bot string
	// Digest, if set, is that of the comment which asked for it.
	Digest *apply.Digest
	// Confirm is shown the plan, and what else there is to know of it. It returns an error to stop.
	Confirm func(plan drift.Report, remarks []prose.Text) error
}

// Refusal says why nothing was applied.
type Refusal struct {
	Why   prose.Text
	Items []prose.Text
}

func (r *Refusal) Error() string {
	const most = 50
	text := "nothing was applied. " + prose.Plain(r.Why)
	for _, line := range r.Items[:min(len(r.Items), most)] {
		text += "\n- " + prose.Plain(line)
	}
	if len(r.Items) > most {
		text += fmt.Sprintf("\n- and %d more", len(r.Items)-most)
	}
	return text
}

func refuse(why prose.Text, items ...prose.Text) error { return &Refusal{Why: why, Items: items} }

// An application is one apply in progress.
type application struct {
	*Fleet
	order   ApplyOrder
	bot     *bot.Bot
	project *scan.Project
	issue   forge.Issue
	page    page.Page
	// whole is the first plan, and aside what the next one leaves out of it.
	whole *drift.Report
	aside []drift.Item
	// claim is the comment that says that the apply has begun.
	claim  *forge.Comment
	record render.Application
}

// Apply applies what an issue shows. Its outcome is that of the scan afterwards, and its error says why the apply was refused or failed.
func (f *Fleet) Apply(ctx context.Context, order ApplyOrder) (Outcome, error) {
	repositories, err := f.Repositories(ctx)
	if err != nil {
		return Outcome{}, err
	}
	r := repositories[0]
	r.Branch = cmp.Or(order.Branch, r.Branch)
	a := &application{Fleet: f, order: order}
	if a.bot, err = f.open(ctx, r); err != nil {
		return Outcome{}, err
	}
	if a.project, err = scan.Open(order.Dir, f.Engines, f.Scan.Env); err != nil {
		return Outcome{}, err
	}
	if err := a.findIssue(ctx); err != nil {
		return Outcome{}, err
	}
	if err := a.checkUnused(ctx); err != nil {
		return Outcome{}, err
	}
	if err = a.checkIssue(); err == nil {
		err = a.checkCheckout(ctx, r)
	}
	if err == nil {
		err = a.project.Apply(ctx, f.Scan, a.page.Record.Key, func(plan drift.Report) (engine.Verdict, error) { return a.review(ctx, plan) })
	}
	return a.finish(ctx, r, err)
}

// review is asked about the whole plan, and then about the one that leaves out what is set aside.
func (a *application) review(ctx context.Context, plan drift.Report) (engine.Verdict, error) {
	planned, _ := apply.Planned(plan)
	switch {
	case plan.Status == drift.Failed, plan.Status == drift.Partial && a.whole == nil: // one that leaves something out is partial
		return engine.Verdict{}, refuse("The plan is not complete: " + prose.Quote(plan.Error))
	case a.whole != nil:
		if beyond := apply.Beyond(*a.whole, plan, a.aside); len(beyond) > 0 {
			return engine.Verdict{}, refuse("What is snoozed or ignored cannot be left out: the plan without it still acts on " + prose.Names(beyond, 10) + ".")
		}
		if len(planned) == 0 {
			return engine.Verdict{}, refuse("All that was reviewed depends on what is snoozed or ignored. Resume that and review it, or apply by hand.")
		}
	default:
		isRead := a.project.Reader(a.page.Record.Key, a.Scan.Env)
		// An empty plan leads to a scan that closes the issue, so that too has to be of the commit.
		if err := a.checkUntracked(ctx, plan.Folders, isRead); err != nil || len(planned) == 0 {
			return engine.Verdict{}, err
		}
		a.whole = &plan
		if err := a.checkPlan(ctx, plan, isRead); err != nil || len(a.aside) > 0 {
			return engine.Verdict{LeaveOut: a.aside}, err
		}
	}

	plan.Status, plan.Error, plan.NotChecked = drift.Drifted, "", a.whole.NotChecked
	all, ignored := apply.Planned(*a.whole)
	a.record.Applied = drift.Addresses(planned)
	a.record.LeftOut = drift.Without(drift.Addresses(slices.Concat(all, ignored)), a.record.Applied)
	if err := a.order.Confirm(plan, a.record.Remarks()); err != nil {
		return engine.Verdict{}, err
	}
	if err := a.checkAgain(ctx); err != nil {
		return engine.Verdict{}, err
	}
	a.Log.Info("applying", "target", plan.Target, "changes", len(planned))
	return engine.Verdict{Apply: true}, a.begin(ctx)
}

// recording is how long the result may take to reach the issue after an interrupt.
const recording = time.Minute

// finish records what came of it, and brings the issue up to date unless nothing has changed.
func (a *application) finish(ctx context.Context, r Repository, failure error) (Outcome, error) {
	links := a.bot.Site().Links
	write := func(do func(context.Context) error) error {
		patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), recording)
		defer cancel()
		return do(patient)
	}
	if _, isRefusal := errors.AsType[*Refusal](failure); failure != nil && a.claim == nil && !isRefusal {
		failure = fmt.Errorf("nothing was applied: %w", failure)
	}
	a.record.Interrupted = ctx.Err() != nil && failure != nil
	if failure != nil {
		a.record.Error = failure.Error()
	}
	if a.claim == nil && failure != nil {
		if a.order.Digest == nil || errors.Is(failure, errUsed) {
			return Outcome{}, failure
		}
		return Outcome{}, errors.Join(failure, write(func(ctx context.Context) error { // whoever asked is not watching this log
			_, err := a.bot.Writer.CreateComment(ctx, a.issue.Number, a.keyed(a.record.Refused()))
			return err
		}))
	}
	note := func(ctx context.Context) error {
		if a.claim == nil {
			return nil
		}
		return a.bot.Writer.EditComment(ctx, a.claim.ID, a.keyed(a.record.Ended(links)))
	}
	if failure != nil {
		failure = fmt.Errorf("the apply did not succeed, and is not tried again: %w", failure)
	}
	if err := write(note); err != nil || ctx.Err() != nil {
		return Outcome{}, errors.Join(failure, err, ctx.Err())
	}
	if a.claim == nil {
		a.Log.Info("the plan has nothing left to apply", "target", a.page.Record.Key)
	}

	options := a.Scan
	options.Only = []string{a.page.Record.Key}
	document, err := a.project.Scan(ctx, options)
	if err != nil || len(document.Reports) == 0 {
		return Outcome{}, errors.Join(failure, err)
	}
	a.record.After = new(document.Reports[0].Watching(a.page.Record.Watched()))
	for _, health := range a.record.After.Health {
		if !health.Passed {
			a.Log.Warn("a health check fails, so the issue stays open", "check", health.Name)
		}
	}
	outcome := Outcome{Repository: r.Name, Document: document}
	noted := write(note)
	outcome.Result, err = a.bot.SyncIssue(ctx, a.issue, document, a.claim != nil && failure == nil)
	return outcome, errors.Join(failure, noted, err)
}
