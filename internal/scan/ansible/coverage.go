package ansible

import (
	"slices"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/prose"
)

// This file says what a check run did not see, and what it did for real.

// asksForCheckMode reports whether the task's condition tells a check run from a real one.
func (t *task) asksForCheckMode() bool {
	return slices.ContainsFunc(t.When, func(condition string) bool { return strings.Contains(condition, "ansible_check_mode") })
}

// unseen reports whether check mode kept the task from running.
func (r *result) unseen() bool {
	return r.Status == skipped || r.Status == excluded && r.task.asksForCheckMode()
}

// guesses maps each result that read what a skipped task registered to that task.
// A skipped command registers success and no output, so what follows from it may be wrong.
func (run *recording) guesses() map[*result]*task {
	type onHost struct{ host, variable string }
	blank, guesses := map[onHost]*task{}, map[*result]*task{}
	reads := map[*task][]string{}
	for _, t := range run.tasks {
		reads[t] = sortedSet(identifier.FindAllString(strings.Join(slices.Concat(t.When, expression.FindAllString(t.Inputs, -1)), " "), -1))
	}
	for _, res := range run.results {
		for _, name := range reads[res.task] {
			if source := blank[onHost{res.Host, name}]; source != nil && source != res.task {
				guesses[res] = source
			}
		}
		if registered := (onHost{res.Host, res.task.Register}); res.unseen() {
			blank[registered] = res.task
		} else if blank[registered] != res.task {
			delete(blank, registered)
		}
		if source := guesses[res]; source != nil && res.task.module() == "set_fact" {
			for name := range res.Args {
				blank[onHost{res.Host, name}] = source
			}
		}
	}
	return guesses
}

func (r *reporter) addGaps(guesses map[*result]*task) {
	lost := r.run.losses()
	for _, res := range r.run.results {
		if why := r.gap(res, guesses[res], lost[res.Host] != nil); why != "" {
			r.out.NotChecked(r.title(res.task), why)
		}
	}
	for _, t := range r.run.tasks { // one that ends a play has no result
		if t.module() == "meta" && strings.HasPrefix(diff.Text(t.Written["_raw_params"]), "end_") && t.asksForCheckMode() {
			r.out.NotChecked(r.title(t), "It ends the play early on a condition that reads `ansible_check_mode`, so later tasks may not have been seen.")
		}
	}
	if len(r.target.Config.Ansible.Limit) > 0 {
		return // a limit is meant to leave plays out
	}
	for _, play := range r.run.emptyPlays {
		r.out.NotChecked("play "+r.sourceText(play), "No host in the inventory matches the play.")
	}
}

// gap says why a result tells nothing about its host, or returns "".
func (r *reporter) gap(res *result, guessedFrom *task, hostLost bool) prose.Text {
	t := res.task
	switch {
	case t.Handler:
		return "" // it is listed as a restart
	case res.Status == failed && res.Ignored && !t.isPassive():
		return "It fails in check mode, and `ignore_errors` lets the play go on."
	case res.Status == failed && !res.Ignored && !hostLost:
		return "It fails in check mode and is rescued, so the rest of its block was not seen."
	case t.isPassive() && !strings.HasPrefix(t.module(), "include"):
		return ""
	case res.Status == skipped && t.isCommand():
		return "Check mode skips a command, so what it would change is unknown. Give it `creates`, or, if it only reads, `check_mode: false`."
	case res.Status == skipped:
		return "Its module skips the task in check mode."
	case res.unseen():
		return "Its condition reads `ansible_check_mode`, and leaves it out of a check run."
	case guessedFrom != nil && !res.reported:
		return "It depends on the result of " + prose.Quote(r.title(guessedFrom)) + ", which check mode skips."
	}
	return ""
}

// warnOfRealRuns names the tasks that opt out of check mode and could change something.
func (r *reporter) warnOfRealRuns() {
	const mostNamed = 10
	var titles []string
	for _, res := range r.run.results {
		if res.ForReal && !res.task.isPassive() && (res.Status == ok || res.Status == failed) {
			titles = append(titles, r.title(res.task))
		}
	}
	titles = sortedSet(titles)
	if len(titles) > 0 {
		r.out.Warn("Every scan **really runs** " + prose.Count(len(titles), "task") + " with `check_mode: false`: " +
			prose.QuoteList(titles, mostNamed) + ". Keep such tasks read-only, or leave them out with `skip_tags`.")
	}
}
