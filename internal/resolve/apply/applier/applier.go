// Package applier takes one issue through `driftbot apply`: check, plan, apply, scan again, and record.
//
// It applies only a plan that the issue's reviewers saw, from the commit that they saw, and only once it has said so on the issue.
// No text of a tool's reaches the issue.
package applier

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"driftbot/internal/bot"
	"driftbot/internal/bot/fleet"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/render"
	"driftbot/internal/resolve/apply"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
	"driftbot/internal/text/prose"
)

// Order is what a person or their pipeline asks for.
type Order struct {
	Dir string
	// Issue is a number, an issue's address or a target's name.
	Issue string
	// Branch and Bot, if set, name the scanned branch and the account that writes the issues.
	Branch, Bot string
	// Digest, if set, is that of the comment which asked for it.
	Digest *apply.Digest
	// Unattended means that nobody looks at the plan.
	Unattended bool
	// ForgetSerial, if set, is that of a state which a person has gone back from on purpose.
	ForgetSerial int
	// Throwaway means that the checkout's files are lost after this run.
	Throwaway bool
	// Print is given what the caller has to copy as it is: a state that could be stored nowhere, or a command.
	Print func(text []byte)
	// Confirm is shown the plan, and what else there is to know of it. It returns an error to stop.
	Confirm func(plan drift.Report, remarks []prose.Text) error
}

func refuse(why prose.Text, items ...prose.Text) error {
	return &engine.Refusal{Why: why, Items: items}
}

// refusalText has only driftbot's own words, and addresses.
func refusalText(r *engine.Refusal) string {
	const most = 50
	text := prose.Plain(r.Why)
	for _, line := range r.Items[:min(len(r.Items), most)] {
		text += "\n- " + prose.Plain(line)
	}
	if len(r.Items) > most {
		text += fmt.Sprintf("\n- and %d more", len(r.Items)-most)
	}
	return text
}

// An application is one apply in progress.
type application struct {
	*fleet.Fleet
	order   Order
	bot     *bot.Bot
	project *scan.Project
	issue   forge.Issue
	page    page.Page
	// whole is the first plan, and aside what the next one leaves out of it.
	whole *drift.Report
	aside []drift.Item
	// start is the state that the plan was made from.
	start apply.Start
	// planned is what the latest plan acts on, and made has what earlier applies made that is still there after it.
	planned []drift.Item
	made    []drift.Made
	// untracked and ignored are the files that were in no commit before anything ran.
	untracked, ignored []string
	// claim is the comment that says that the apply has begun, and stopBeating ends its signs of life.
	claim       *forge.Comment
	stopBeating func()
	record      render.Application
}

// Apply applies what an issue shows. Its outcome is that of the scan afterwards, and its error says why the apply was refused or failed.
func Apply(ctx context.Context, f *fleet.Fleet, order Order) (fleet.Outcome, error) {
	repositories, err := f.Repositories(ctx)
	if err != nil {
		return fleet.Outcome{}, err
	}
	r := repositories[0]
	r.Branch = cmp.Or(order.Branch, r.Branch)
	a := &application{Fleet: f, order: order}
	if a.bot, err = f.Open(ctx, r); err != nil {
		return fleet.Outcome{}, err
	}
	// The lock comes before the checkout is read. Its refusal comes later, since the issue may have more to say.
	release, turnErr := takeTurn(ctx, order.Dir, f.Scan.Env)
	defer release()
	if a.project, err = scan.Open(order.Dir, f.Engines, f.Scan.Env); err != nil {
		return fleet.Outcome{}, err
	}
	if err := a.findIssue(ctx); err != nil {
		return fleet.Outcome{}, notApplied(err)
	}
	f.Scan.Known = map[string]drift.Known{a.page.Record.Key: {Callers: a.page.Record.Report.Attributions()}}
	f.Scan.CallersAsReviewed = true
	// This comes before the plan, in which a wrapper could overwrite the only new state.
	if err = cmp.Or(a.checkComments(ctx, nil), a.checkIssue(), turnErr); err == nil {
		err = a.checkCheckout(ctx, r)
	}
	var done engine.Outcome
	if err == nil {
		done, err = a.project.Apply(ctx, f.Scan, a.page.Record.Key, a)
	}
	if a.claim == nil && err != nil {
		return fleet.Outcome{}, a.giveUp(ctx, err)
	}
	return a.finish(ctx, r, done, err)
}

// Review is asked about the whole plan, and then about the one that leaves out what is set aside.
func (a *application) Review(ctx context.Context, plan drift.Report, reach engine.Reach) (engine.Verdict, error) {
	code := apply.Code{Modules: plan.Modules, Runs: reach.Runs, Own: reach.Code, Named: reach.Named, Targets: a.project.Folders()}
	planned, _ := apply.Planned(plan)
	a.start = apply.Start{StateVersion: reach.State, Target: a.page.Record.Key, Place: reach.StatePlace, Planned: drift.Addresses(planned)}
	a.start.Held = reach.Held
	a.start.Creates = reach.Creates
	a.planned = planned
	a.record.StateFile = reach.StateFile
	a.record.IsOnlyInFile = reach.StateFile != "" && reach.FleetingFile != ""
	if len(planned) > 0 && a.whole == nil {
		if err := a.checkState(ctx, reach); err != nil {
			return engine.Verdict{}, err
		}
	}
	switch {
	case plan.Status == drift.Failed, plan.Status == drift.Partial && a.whole == nil: // one that leaves something out is partial
		return engine.Verdict{}, &engine.Refusal{Why: "The plan is not complete.", Detail: plan.Error}
	case a.whole != nil:
		if beyond := apply.Beyond(*a.whole, plan, a.aside); len(beyond) > 0 {
			return engine.Verdict{}, refuse("What is snoozed or ignored cannot be left out: the plan without it still acts on " + prose.Names(beyond, 10) + ".")
		}
		if len(planned) == 0 {
			return engine.Verdict{}, refuse("All that was reviewed depends on what is snoozed or ignored. Resume that and review it, or apply by hand.")
		}
	default:
		// An empty plan leads to a scan that closes the issue, so that too has to be of the commit.
		if err := a.checkUntracked(slices.Concat(plan.Folders, code.Own)); err != nil || len(planned) == 0 {
			return engine.Verdict{}, err
		}
		a.whole = &plan
		if err := a.checkPlan(ctx, plan, code); err != nil || len(a.aside) > 0 {
			return engine.Verdict{LeaveOut: a.aside}, err
		}
	}

	plan.Status, plan.Error, plan.NotChecked = drift.Drifted, "", a.whole.NotChecked
	all, _ := apply.Planned(*a.whole)
	a.record.Applied = drift.Addresses(planned)
	a.record.LeftOut = drift.Without(drift.SortedSet(drift.Addresses(slices.Concat(all, a.aside))), a.record.Applied)
	if err := a.checkHidden(plan, reach); err != nil {
		return engine.Verdict{}, err
	}
	if err := a.order.Confirm(plan, a.record.Remarks()); err != nil {
		return engine.Verdict{}, err
	}
	if err := a.checkAgain(ctx, reach); err != nil {
		return engine.Verdict{}, err
	}
	a.Log.Info("applying", "target", plan.Target, "changes", len(planned))
	return engine.Verdict{Apply: true}, a.begin(ctx)
}
