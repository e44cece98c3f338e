package ansible

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
)

// This file finds the commands that check mode skips, and that a real run would run because of what it finds on the host.

// predictGatedCommands turns each of them into the change that a real run would report.
func (run *recording) predictGatedCommands() {
	// probed holds the variables that say how a host is, and opened the includes that one of those led to.
	probed, opened := map[onHost]bool{}, map[taskOnHost]bool{}
	for _, res := range run.results {
		t := res.task
		readsProbe := func(names []string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return probed[onHost{res.Host, name}] || probed[onHost{"", name}] })
		}
		isSure := res.guess.source == nil
		isGated := isSure && (readsProbe(t.conditionReads) || readsProbe(t.loopReads) ||
			t.IncludeID != nil && opened[taskOnHost{res.Host, run.tasks[*t.IncludeID]}])
		learn := func(name string, isProbe bool) {
			probed[onHost{res.Host, name}] = isProbe
			if t.Once {
				probed[onHost{"", name}] = isProbe
			}
		}
		for _, name := range res.facts() {
			learn(name, t.module() != "set_fact" || isGated || isSure && readsProbe(t.inputReads))
		}
		if t.Register != "" && (res.Status != excluded || !res.IsItem) {
			learn(t.Register, isSure && res.isProbe())
		}
		if isGated && t.isInclude() {
			opened[taskOnHost{res.Host, t}] = true
		}
		if isGated && res.wouldReportChange() {
			res.Change = &change{gated: true}
			run.notifyFor(res)
		}
	}
}

// isProbe reports whether the result tells how the host is, and not what check mode predicts.
func (r *taskResult) isProbe() bool {
	return r.Status != excluded && !r.saysNothing() && (r.ForReal || r.Change == nil || r.task.isPassive())
}

// facts names the variables that the task sets, other than those that describe the machine, such as its distribution.
func (r *taskResult) facts() []string {
	switch module := r.task.module(); {
	case r.Status != ok:
	case module == "set_fact":
		return pie.Keys(r.Args)
	case module == "getent":
		return []string{"getent_" + r.arg("database")}
	case module == "package_facts", module == "service_facts":
		return []string{strings.TrimSuffix(module, "_facts") + "s"}
	}
	return nil
}

// wouldReportChange reports whether check mode skipped a command that reports a change whenever it runs.
func (r *taskResult) wouldReportChange() bool {
	t := r.task
	changesAlways := len(t.ChangedWhen) == 0 || t.changedWhenIs("true")
	return r.Status == skipped && t.isCommand() && !t.Handler && !t.asksForCheckMode() && changesAlways && r.arg("creates")+r.arg("removes") == ""
}

// notifyFor records the handlers that Ansible would have notified, had the task reported its change.
func (run *recording) notifyFor(res *taskResult) {
	for _, p := range run.plays {
		if !slices.ContainsFunc(p.Planned, func(planned plannedTask) bool { return planned.TaskID == res.TaskID }) {
			continue
		}
		for _, n := range p.Handlers {
			if slices.ContainsFunc(n.Names, func(name string) bool { return slices.Contains(res.Notify, name) }) {
				n.Host, n.handler = res.Host, run.tasks[n.TaskID]
				run.notified[res.Host] = append(run.notified[res.Host], &n)
			}
		}
	}
}
