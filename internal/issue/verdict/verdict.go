// Package verdict decides whether a pipeline may apply a plan, given the issues.
//
// It splits the plan into what the change does and what drift rides along. The plan passes only if it is whole, its issue can be read,
// and all that drift is ticked as it stands, and neither snoozed nor ignored. The package does no I/O and reads no clock.
package verdict

import (
	"errors"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/stakes"
	"driftbot/internal/text/prose"
)

// An Issue is the one that stands for a target. The zero Issue is none.
type Issue struct {
	Number   int
	Record   record.Record
	Approved record.Approvals
	// Problem is nil, or why its marker cannot be read.
	Problem error
}

// Blocks reports whether a plan that finds just what the issue lists would fail.
func (i Issue) Blocks(keepsState bool) bool {
	return !i.isOver() && len(i.judge(i.Record.Report, keepsState).Blocking()) > 0
}

// A Repository is what plans are held against.
type Repository struct {
	// Issues is by the target's name.
	Issues map[string]Issue
	// Targets names those in the checkout. Each of the Stacks also has any target STACK:WORKSPACE.
	Targets, Stacks []string
}

// A Verdict is one target's judged plan.
type Verdict struct {
	Report drift.Report
	// Issue is 0 if the target has none.
	Issue int
	// IsMisnamed means that the plan's name is no target's, so its issue is not known.
	IsMisnamed bool
	// Own is what the change does, and Drift what rides along. One resource can have a part in each.
	Own   []drift.Item
	Drift []stakes.Stake
	// Outdated has the addresses in Drift whose tick is for another change than the plan's.
	Outdated []string
	// Problems say why the plan cannot be judged. Remarks say what the verdict does not cover.
	Problems, Remarks []prose.Text
}

// Blocking lists the drift that nobody has agreed to undo.
func (v Verdict) Blocking() []stakes.Stake { return pie.FilterNot(v.Drift, stakes.Stake.IsAgreed) }

// Passes reports whether the plan may be applied.
func (v Verdict) Passes() bool { return len(v.Problems) == 0 && len(v.Blocking()) == 0 }

// Judge gives the verdict on one plan. A tool that keeps a state knows the cause of each change.
func (r Repository) Judge(plan drift.Report, keepsState bool) Verdict {
	issue := r.Issues[plan.Target]
	v := issue.judge(plan, keepsState)
	v.Problems = slices.Concat(planProblems(plan), issue.problems())
	if plan.Status != drift.Failed && !r.knows(plan.Target) {
		r.doubtName(&v, keepsState)
	}
	return v
}

func (i Issue) judge(plan drift.Report, keepsState bool) Verdict {
	v := Verdict{Report: plan}
	if i.Problem != nil || i.isOver() {
		i = Issue{}
	}
	v.Issue = i.Number
	var unverified, uncaused []string
	for _, item := range pie.Filter(plan.Findings(), drift.Item.IsTouched) {
		p := i.split(item, keepsState)
		if p.own != nil {
			v.Own = append(v.Own, *p.own)
		}
		if p.riding == nil {
			if item.Cause == drift.Unknown {
				uncaused = append(uncaused, item.Address)
			}
			continue
		}
		stake := i.stakeOf(p)
		v.Drift = append(v.Drift, stake)
		if !stake.IsReviewed && !stake.IsHeld() && len(i.reviewed(p.listed)) > 0 {
			v.Outdated = append(v.Outdated, item.Address)
		}
		if stake.IsAgreed() && p.hidesUnverified() {
			unverified = append(unverified, item.Address)
		}
	}
	i.addIgnored(&v)
	if len(unverified) > 0 {
		v.Remarks = append(v.Remarks, "The hidden values of "+prose.Names(unverified, 5)+" were not compared with those that were ticked, "+
			"since the plan and the issue have no fingerprint key in common.")
	}
	if len(uncaused) > 0 {
		v.Remarks = append(v.Remarks, "The tool does not say why "+prose.Names(drift.SortedSet(uncaused), 5)+" would change, "+
			"so drift that is newer than the last scan would count as this change's.")
	}
	return v
}

// isOver reports whether the issue's findings are only history.
func (i Issue) isOver() bool {
	return i.Record.Clean != nil || i.Record.Closed != nil && i.Record.State(false) == record.Over
}

// addIgnored adds what the configuration hides, since applying acts on it all the same.
func (i Issue) addIgnored(v *Verdict) {
	for _, entry := range v.Report.Ignored {
		wasOutside := func(known drift.Ignored) bool {
			return known.Address == entry.Address && known.Action == entry.Action && known.Cause.FromOutside() &&
				slices.Equal(known.Attributes, entry.Attributes)
		}
		if entry.Cause == drift.Code && slices.ContainsFunc(i.Record.Report.Ignored, wasOutside) { // the state has been refreshed since
			entry.Cause = drift.Outside
		}
		undone := stakes.OfIgnored([]drift.Ignored{entry}, false)
		v.Drift = append(v.Drift, undone...)
		item := drift.Item{Address: entry.Address, Action: entry.Action, Cause: entry.Cause, Risk: entry.Risk, Detail: "`.driftbot.yaml` hides its values"}
		if len(undone) == 0 && len(entry.Attributes) == 0 && entry.Action != "" && item.IsApplied() {
			v.Own = append(v.Own, item)
		}
	}
}

func planProblems(plan drift.Report) []prose.Text {
	switch {
	case plan.Status == drift.Failed:
		return []prose.Text{"The plan could not be made or read."}
	case !plan.Status.Complete():
		return []prose.Text{"The plan is incomplete."}
	}
	var problems []prose.Text
	for _, gap := range plan.NotChecked {
		if gap.Wide && slices.Contains(gap.Causes, drift.Outside) {
			problems = append(problems, gap.Why)
		}
	}
	return problems
}

func (i Issue) problems() []prose.Text {
	number := prose.Number(i.Number)
	switch {
	case i.Problem == nil:
		return nil
	case errors.Is(i.Problem, record.ErrNewer):
		return []prose.Text{"A newer driftbot wrote issue " + number + ", so its snoozes and ticks cannot be read. Upgrade this one."}
	}
	return []prose.Text{"The marker of issue " + number + " is damaged, so its snoozes and ticks cannot be read. Restore its text from its edit history."}
}
