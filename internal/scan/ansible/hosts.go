package ansible

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/text/prose"
)

// losses maps each host that dropped out to the result that says why.
// An unreachable host counts even with ignore_unreachable: it was not seen.
func (run *recording) losses() map[string]*taskResult {
	lost := map[string]*taskResult{}
	for _, res := range run.results {
		earlier := lost[res.Host]
		switch {
		case earlier != nil && earlier.Status == unreachable:
		case res.Status == unreachable:
			lost[res.Host] = res
		case res.Status != failed || res.Ignored || run.recap == nil || !slices.Contains(run.recap.Failed, res.Host):
		case earlier == nil || earlier.task != res.task: // a failure before the last was rescued
			lost[res.Host] = res
		}
	}
	return lost
}

// unexplained lists the hosts that Ansible counts as failed though no event says why.
func (run *recording) unexplained() []string {
	return drift.Without(run.recap.Failed, pie.Keys(run.losses()))
}

// finishedHosts lists the hosts on which the playbook ran to its end.
func (run *recording) finishedHosts() []string {
	if run.recap == nil {
		return nil
	}
	lost := run.losses()
	for _, res := range lost {
		if res.StopsPlay || run.recap.CutShort {
			return nil
		}
	}
	hosts := pie.Flat(pie.Map(run.plays, func(p *play) []string { return p.Hosts }))
	return drift.Without(drift.SortedSet(hosts), pie.Keys(lost))
}

// addLostHosts says which hosts dropped out and why.
func (r *reporter) addLostHosts() {
	const mostReasons, mostHosts = 8, 20
	var reasons, varying []string
	messages := map[string]string{} // of the first host with each reason
	hosts := map[string][]string{}
	lost := r.run.losses()
	if len(lost) == 0 {
		return
	}
	for _, host := range slices.Sorted(maps.Keys(lost)) {
		res := lost[host]
		what := fmt.Sprintf("%s at the task %q", res.Status, res.task.title)
		if res.StopsPlay {
			what += ", which ends the play for every host"
		}
		if hosts[what] == nil {
			reasons = append(reasons, what)
			messages[what] = r.failureMessage(res)
			if res.Status == unreachable { // a refused connection is at times a broken pipe
				varying = append(varying, messages[what])
			}
		}
		hosts[what] = append(hosts[what], host)
	}

	var lines []string
	for _, what := range pie.Top(reasons, mostReasons) {
		names := hosts[what]
		if len(names) > 1 {
			messages[what] = names[0] + ": " + messages[what]
		}
		if len(names) > mostHosts {
			names = append(names[:mostHosts], fmt.Sprintf("%d more", len(names)-mostHosts))
		}
		lines = append(lines, fmt.Sprintf("%s: %s, so later tasks were not seen there.\n  %s", prose.JoinAnd(names), what, messages[what]))
	}
	if len(reasons) > mostReasons {
		lines = append(lines, fmt.Sprintf("In all, %d hosts dropped out.", len(lost)))
	}
	if r.run.recap != nil && r.run.recap.CutShort {
		lines = append(lines, "Ansible then gave up, so the remaining plays and hosts were not checked either.")
	}
	r.out.Incomplete(strings.Join(lines, "\n"), varying...)
}

// failureMessage returns the module's own words on one line. It leaves out a command's output, which can hold anything.
func (r *reporter) failureMessage(res *taskResult) string {
	const longest = 500
	if res.NoLog || res.Status == failed && (res.hidesItems() || mayYieldSecret(res.task.Inputs)) {
		return "The message is hidden, since the task handles a secret."
	}
	var unnamed redact.Secrets
	if r.labels(res) == "" {
		for _, item := range res.Items {
			pie.Each(diff.Scalars(item.Value), unnamed.AddExactly)
		}
	}
	message := unnamed.Mask(r.out.MaskSecrets(res.Message))
	message = r.out.Text(diagnostics([]byte(message)))
	return cmp.Or(prose.Clip(strings.Join(strings.Fields(message), " "), longest), "It gave no reason.")
}
