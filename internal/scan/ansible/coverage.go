package ansible

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/ansible/rules"
	"driftbot/internal/text/prose"
)

// This file says which tasks started and still were not judged, and what a check run did for real.

// asksForCheckMode reports whether the task's condition tells a check run from a real one.
func (t *task) asksForCheckMode() bool {
	return slices.Contains(t.conditionReads, "ansible_check_mode")
}

// unseen reports whether check mode kept the task from running.
func (r *taskResult) unseen() bool {
	return r.Status == skipped || r.Status == excluded && r.task.asksForCheckMode()
}

// failsQuietly reports whether failed_when has turned the module's failure into a success.
func (r *taskResult) failsQuietly() bool {
	return r.Status == ok && r.Verdict.Failed && r.Change == nil
}

// changesQuietly reports whether changed_when has hidden a real difference, and not a change that the module reports every time.
func (r *taskResult) changesQuietly() bool {
	named, _ := object(r.task.module(), r.Args)
	refreshesLists := rules.ManagesPackages(r.task.module()) && named == "" && r.arg("upgrade") == ""
	return r.Status == ok && r.Verdict.Changed && r.Change == nil && !r.task.isPassive() && !r.moduleAlwaysChanges() && !refreshesLists
}

func (r *reporter) addGaps() {
	lost := r.run.losses()
	gaps := map[*taskResult]drift.Gap{}
	judged := map[onHost]bool{}
	ran := r.run.progress()
	for _, res := range r.run.results {
		gap := r.gap(res, lost[res.Host] != nil)
		if probe := ran.probedElsewhere(res); probe != nil && gap.Why == "" {
			gap.Why = "Its condition reads the result of " + prose.Quote(probe.title) + ", which with `run_once` looked at another host."
		}
		if gap.Why != "" {
			gaps[res] = gap
		} else {
			judged[onHost{res.Host, res.task.title}] = true
		}
	}
	var unfollowed []string // the hosts on which an include's tasks are unknown
	for _, res := range r.run.results {
		gap, isGap := gaps[res]
		if !isGap {
			continue
		}
		// A title covers every run of the task, so it serves only where no run was judged, or this one cannot be told from them.
		gap.What = res.task.title
		if judged[onHost{res.Host, gap.What}] && res.hasLastingAddress() {
			gap.What = res.address
		}
		gap.Hosts = []string{res.Host}
		r.addTaskGap(res.task, gap)
		if len(res.Items) == 0 && res.address != gap.What { // a title does not cover its twins
			gap.What = res.address
			r.out.Gap(gap)
		}
		if res.task.isInclude() && !gap.Inside {
			unfollowed = append(unfollowed, res.Host)
		}
	}
	r.addUnfollowed(append(unfollowed, r.addUnreached(ran)...))
}

// addTaskGap records a task that was not checked, under whichever name it had. The tasks that do the same work now answer for themselves.
func (r *reporter) addTaskGap(t *task, gap drift.Gap) {
	gap.Work = t.work
	if t.work != "" {
		gap.Besides = r.addressesByWork[t.work]
	}
	r.out.Gap(gap)
}

// hasLastingAddress reports whether a change would have had this result's address. A loop's
// label comes from the arguments, which are not filled in for a run that stops before its module.
func (r *taskResult) hasLastingAddress() bool {
	if r.task.Loops && !r.IsItem {
		return false
	}
	return len(r.Items) == 0 || !expression.MatchString(strings.Join(diff.Scalars(r.Args), " "))
}

// gap says why a result tells nothing about its host. Its Why is empty for a result that does.
func (r *reporter) gap(res *taskResult, hostLost bool) drift.Gap {
	t := res.task
	switch {
	case t.Handler: // it is listed as a restart
	case res.Change != nil && res.Change.gated:
	case res.Status == failed && res.Ignored && t.canDrift():
		return drift.Gap{Why: "It fails in check mode, and `ignore_errors` lets the play go on.", Inside: t.asksQuestion()}
	case res.Status == failed && !res.Ignored && !hostLost:
		return drift.Gap{Why: "It fails in check mode and is rescued, so the rest of its block was not seen."}
	case !t.canDrift() && t.module() != "include_vars":
	case res.failsQuietly() && !t.asksQuestion():
		return drift.Gap{Why: "It fails in check mode, and `failed_when` lets the play go on."}
	case res.changesQuietly():
		return drift.Gap{Why: "Its module reports a change, which `changed_when` hides."}
	case res.Status == skipped && t.module() == "get_url":
		return drift.Gap{Why: "Its file could not be downloaded, to compare it with the one on the host."}
	case res.Status == skipped && t.isCommand():
		return drift.Gap{Why: "Check mode skips a command, so what it would change is unknown. Give it `creates`, or, if it only reads, `check_mode: false`."}
	case res.Status == skipped:
		return drift.Gap{Why: "Its module skips the task in check mode."}
	case res.unseen():
		return drift.Gap{Why: "Its condition reads `ansible_check_mode`, and leaves it out of a check run."}
	case res.guess.source != nil && !res.reported:
		fate := prose.Text("which check mode skips.")
		if !res.guess.source.unseen() {
			fate = "which fails in check mode."
		}
		return drift.Gap{Why: "It depends on the result of " + prose.Quote(res.guess.source.task.title) + ", " + fate, Inside: res.guess.judged}
	}
	return drift.Gap{}
}

// warnOfRealRuns names the tasks that opt out of check mode: those that ran and could change something,
// and those whose change was held back, since later tasks may count on it.
func (r *reporter) warnOfRealRuns() {
	const mostNamed = 10
	var ran, held []string
	for _, res := range r.run.results {
		if res.ForReal && !res.task.isPassive() && (res.Status == ok || res.Status == failed) {
			ran = append(ran, res.task.title)
		}
		if res.Verdict.Held && (res.Change != nil || res.Status == skipped) {
			held = append(held, res.task.title)
		}
	}
	if titles := drift.SortedSet(ran); len(titles) > 0 {
		r.out.Warn("Every scan **really runs** " + prose.Count(len(titles), "task") + " with `check_mode: false`: " +
			prose.QuoteList(titles, mostNamed) + ". Keep such tasks read-only, or leave them out with `skip_tags`.")
	}
	if titles := drift.SortedSet(held); len(titles) > 0 {
		r.out.Warn("A scan changes no host, so it keeps " + prose.Count(len(titles), "task") + " with `check_mode: false` in check mode: " +
			prose.QuoteList(titles, mostNamed) + ". Give `changed_when: false` to one that is safe to run on every scan.")
	}
}
