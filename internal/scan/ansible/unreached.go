package ansible

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// This file says which tasks of the playbook never started on a host, and why.

// progress says what ran where.
type progress struct {
	run     *recording
	results map[taskOnHost]*taskResult // of a loop, one that ran if any did
	// anywhere holds the tasks with a result on some host, and failures those that failed on each.
	anywhere map[*task]bool
	failures map[string][]*task
	// lines holds where each task with a result is written, by host. Line 0 stands for its whole file.
	lines map[lineOnHost]bool
}

type lineOnHost struct {
	host, file string
	line       int
}

func (run *recording) progress() progress {
	p := progress{
		run: run, results: map[taskOnHost]*taskResult{}, anywhere: map[*task]bool{},
		failures: map[string][]*task{}, lines: map[lineOnHost]bool{},
	}
	for _, res := range run.results {
		if last := p.results[taskOnHost{res.Host, res.task}]; last == nil || last.Status != ok {
			p.results[taskOnHost{res.Host, res.task}] = res
		}
		p.anywhere[res.task] = true
		p.lines[lineOnHost{res.Host, res.task.File, res.task.Line}] = true
		p.lines[lineOnHost{host: res.Host, file: res.task.File}] = true
		if res.Status == failed && !res.Ignored {
			p.failures[res.Host] = append(p.failures[res.Host], res.task)
		}
	}
	return p
}

// missed reports whether the task was the host's to run, and did not start.
func (p progress) missed(t *task, host string) bool {
	if p.results[taskOnHost{host, t}] != nil {
		return false
	}
	if t.IncludeID == nil {
		return true
	}
	include := p.run.tasks[*t.IncludeID]
	if own := p.results[taskOnHost{host, include}]; own != nil {
		return own.Status == ok
	}
	return p.ranOnceElsewhere(include) && p.missed(include, host)
}

// ranOnceElsewhere reports whether another host ran the task, or the include around it, for them all.
func (p progress) ranOnceElsewhere(t *task) bool {
	return t.Once && p.anywhere[t] || t.IncludeID != nil && p.ranOnceElsewhere(p.run.tasks[*t.IncludeID])
}

// probedElsewhere returns the `run_once` task whose result, from another host, has kept a task from this one.
func (p progress) probedElsewhere(res *taskResult) *task {
	if res.Status != excluded || !res.task.canDrift() || res.task.Handler {
		return nil
	}
	for _, probe := range p.run.tasks {
		isRead := probe.Register != "" && slices.Contains(res.task.conditionReads, probe.Register)
		if isRead && p.ranOnceElsewhere(probe) && p.results[taskOnHost{res.Host, probe}] == nil && !p.run.sameForEveryHost(probe) {
			return probe
		}
	}
	return nil
}

// hostVariables start the names of what Ansible itself sets for each host.
var hostVariables = []string{"ansible_", "inventory_", "group_names", "hostvars", "groups"}

// sameForEveryHost reports whether a task acts on one named machine, with nothing that depends on the host that it is run for.
func (run *recording) sameForEveryHost(t *task) bool {
	if t.Delegate == "" || expression.MatchString(t.Delegate) {
		return false
	}
	return !slices.ContainsFunc(slices.Concat(t.inputReads, t.conditionReads), func(name string) bool {
		isBuiltIn := slices.ContainsFunc(hostVariables, func(start string) bool { return strings.HasPrefix(name, start) })
		isRegistered := slices.ContainsFunc(run.tasks, func(other *task) bool { return other.Register == name })
		return isBuiltIn || isRegistered || run.variables.varies(name)
	})
}

// addUnreached names the tasks that did not start. It returns the hosts on which one of them is an include.
func (r *reporter) addUnreached(ran progress) (unfollowed []string) {
	finished := r.run.finishedHosts()
	add := func(t *task, host string, why prose.Text) {
		if !t.canDrift() || t.Handler {
			return
		}
		for _, address := range r.addressesByTitle[t.title] {
			r.addTaskGap(t, drift.Gap{What: address, Why: why, Hosts: []string{host}})
		}
		followedElsewhere := ran.ranOnceElsewhere(t) && ran.anywhere[t]
		if t.isInclude() && !followedElsewhere {
			unfollowed = append(unfollowed, host)
		}
	}
	for _, p := range r.run.plays {
		r.namePlay(p)
		byTags := r.whyFiltered(p)
		for _, host := range finished {
			stopped := r.whyStopped(p, ran.failures[host])
			inPlay := slices.Contains(p.Hosts, host)
			for _, planned := range p.Planned {
				switch t := r.run.tasks[planned.TaskID]; {
				case !inPlay:
					// The host may have been meant. A role that another play gave it was seen all the same.
					if (len(p.Unknown) > 0 || len(p.WithoutLimit) == 0) && !ran.lines[lineOnHost{host, t.File, t.Line}] {
						add(t, host, "Its play names hosts that the inventory does not have.")
					}
				case !ran.missed(t, host):
				case planned.Filtered:
					add(t, host, byTags)
				case ran.ranOnceElsewhere(t):
					if !ran.anywhere[t] || !r.run.sameForEveryHost(t) {
						add(t, host, "With `run_once`, it is checked only on the play's first host.")
					}
				case stopped != "":
					add(t, host, stopped)
				case ran.lines[lineOnHost{host, t.File, t.Line}]: // Ansible passes over a role that has already run
				case t.IncludeID != nil && !ran.lines[lineOnHost{host: host, file: t.File}]: // the include chose another file for this host
				default:
					add(t, host, "The play did not start it.")
				}
			}
		}
	}
	return unfollowed
}

// namePlay says what kept a play from hosts. These gaps hide nothing, since the tasks have their own.
func (r *reporter) namePlay(p *play) {
	const mostNamed = 5
	name := "play " + r.sourceText(p.Name)
	if len(p.WithoutLimit) == 0 {
		r.out.NotChecked(name, "No host in the inventory matches the play.")
	} else if len(p.Unknown) > 0 {
		r.out.NotChecked(name, "No host or group in the inventory matches "+prose.QuoteList(pie.Map(p.Unknown, r.out.Name), mostNamed)+".")
	}
	if len(p.Hosts) < len(p.WithoutLimit) {
		leftOut := drift.Without(p.WithoutLimit, p.Hosts)
		r.out.Gap(drift.Gap{What: "other hosts", Why: "The target's `limit` leaves them out.", Hosts: leftOut})
	}
	for _, planned := range p.Planned {
		if t := r.run.tasks[planned.TaskID]; t.endsEarly() && t.asksForCheckMode() && !planned.Filtered && len(p.Hosts) > 0 {
			r.out.NotChecked(t.title, "It ends the play early on a condition that reads `ansible_check_mode`, so later tasks may not have been seen.")
		}
	}
}

func (r *reporter) whyFiltered(p *play) prose.Text {
	const mostNamed = 5
	var settings []prose.Text
	if len(p.Tags) > 0 {
		settings = append(settings, "takes only "+prose.QuoteList(pie.Map(p.Tags, r.out.Name), mostNamed))
	}
	if len(p.SkipTags) > 0 {
		settings = append(settings, "skips "+prose.QuoteList(pie.Map(p.SkipTags, r.out.Name), mostNamed))
	}
	if len(settings) == 0 {
		return "It has the tag `never`."
	}
	return "Tags leave it out: the run " + prose.JoinAnd(settings) + "."
}

// whyStopped says what can have kept a host from the rest of a play. It is empty where nothing is known to.
func (r *reporter) whyStopped(p *play, failures []*task) prose.Text {
	var causes []prose.Text
	for _, planned := range p.Planned {
		switch t := r.run.tasks[planned.TaskID]; {
		case slices.Contains(failures, t):
			causes = append(causes, "a failure that is rescued")
		case t.endsEarly() && !planned.Filtered:
			causes = append(causes, prose.Quote(t.metaAction()))
		}
	}
	if len(causes) == 0 {
		return ""
	}
	return "The play did not reach it, because of " + prose.Join(slices.Compact(pie.Sort(causes)), " or ") + "."
}

// addUnfollowed covers the tasks of includes that were not read. They can have any address but those that were seen.
func (r *reporter) addUnfollowed(hosts []string) {
	seen := map[string][]string{}
	for _, host := range hosts {
		seen[host] = nil
	}
	for _, res := range r.run.results {
		address := res.task.title
		if res.task.IncludeID != nil { // another include of the same file may be the one that was not read
			address = res.address
		}
		if addresses, wanted := seen[res.Host]; wanted {
			seen[res.Host] = append(addresses, address)
		}
	}
	for host, addresses := range seen {
		r.out.Gap(drift.Gap{
			What: "included tasks", Why: "An include was not followed, so the tasks in it are unknown.",
			Hosts: []string{host}, Wide: true, Besides: addresses,
		})
	}
}
