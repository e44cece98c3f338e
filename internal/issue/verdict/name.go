package verdict

import (
	"maps"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/stakes"
	"driftbot/internal/text/prose"
)

// This file is about a saved plan whose name leads to no target, and so would miss its issue.

func (r Repository) knows(name string) bool {
	_, hasIssue := r.Issues[name]
	isItsStack := func(stack string) bool { return drift.IsOfStack(name, stack) }
	return hasIssue || slices.Contains(r.Targets, name) || slices.ContainsFunc(r.Stacks, isItsStack)
}

// doubtName tries the plan against every issue. A tick there counts for nothing, and drift that only that issue knows of fails the plan.
func (r Repository) doubtName(v *Verdict, keepsState bool) {
	found := addressesOf(v.Drift)
	planned := drift.Addresses(v.Report.Findings())
	var likely []string
	v.IsMisnamed = true
	isInDoubt := len(found) > 0
	for _, name := range slices.Sorted(maps.Keys(r.Issues)) {
		issue := r.Issues[name]
		if issue.Problem != nil {
			v.Problems = append(v.Problems, issue.problems()...)
			continue
		}
		if !issue.isOver() && len(drift.Without(planned, drift.Addresses(issue.Record.Report.Items))) < len(planned) {
			likely = append(likely, name)
		}
		blocking := issue.judge(v.Report, keepsState).Blocking()
		isInDoubt = isInDoubt || len(drift.Without(addressesOf(blocking), found)) > 0
	}
	text := prose.Name(v.Report.Target) + " is no target of this repository and has no issue, so no snooze or tick was looked up. "
	switch targets := slices.Concat(r.Targets, r.Stacks); {
	case len(likely) == 1:
		text += "Give " + prose.Quote("--name "+prose.ShellWord(likely[0])) + " if the plan is of that target, whose issue lists some of the same things."
	case len(likely) > 1:
		text += "Give `--name` the plan's target. The issues of " + prose.Names(likely, 5) + " list some of the same things."
	case len(targets) > 0:
		text += "Give `--name` the plan's target, such as " + prose.Names(targets, 5) + "."
	default:
		text += "Give `--name` the target that `driftbot list` or the issue's title names."
	}
	if isInDoubt {
		v.Problems = append(v.Problems, text)
	} else {
		v.Remarks = append(v.Remarks, text)
	}
}

func addressesOf(all []stakes.Stake) []string {
	return pie.Map(all, func(stake stakes.Stake) string { return stake.Address })
}
