package ansible

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/text/prose"
)

// losses maps each host that dropped out to the result that says why.
// An unreachable host counts even with ignore_unreachable: it was not seen.
func (run *recording) losses() map[string]*result {
	lost := map[string]*result{}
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
	lost := run.losses()
	return slices.DeleteFunc(slices.Clone(run.recap.Failed), func(host string) bool { return lost[host] != nil })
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
	var hosts []string
	for _, p := range run.plays {
		hosts = append(hosts, p.Hosts...)
	}
	return slices.DeleteFunc(sortedSet(hosts), func(host string) bool { return lost[host] != nil })
}

// addLostHosts says which hosts dropped out and why.
func (r *reporter) addLostHosts() {
	const mostReasons, mostHosts = 8, 20
	type reason struct{ what, message string } // the message is that of the first host
	var reasons []reason
	var varying []string
	hosts := map[string][]string{}
	lost := r.run.losses()
	for _, host := range slices.Sorted(maps.Keys(lost)) {
		res := lost[host]
		what := fmt.Sprintf("%s at the task %q", res.Status, r.title(res.task))
		if res.StopsPlay {
			what += ", which ends the play for every host"
		}
		if hosts[what] == nil {
			reasons = append(reasons, reason{what, r.failureMessage(res)})
			if res.Status == unreachable { // a refused connection is at times a broken pipe
				varying = append(varying, reasons[len(reasons)-1].message)
			}
		}
		hosts[what] = append(hosts[what], host)
	}

	var lines []string
	for _, why := range reasons[:min(len(reasons), mostReasons)] {
		names := hosts[why.what]
		if len(names) > 1 {
			why.message = names[0] + ": " + why.message
		}
		if len(names) > mostHosts {
			names = append(names[:mostHosts], fmt.Sprintf("%d more", len(names)-mostHosts))
		}
		lines = append(lines, fmt.Sprintf("%s: %s, so later tasks were not seen there.\n  %s", prose.JoinAnd(names), why.what, why.message))
	}
	if len(reasons) > mostReasons {
		lines = append(lines, fmt.Sprintf("In all, %d hosts dropped out.", len(lost)))
	}
	if len(lost) > 0 && r.run.recap != nil && r.run.recap.CutShort {
		lines = append(lines, "Ansible then gave up, so the remaining plays and hosts were not checked either.")
	}
	if len(lost) > 0 {
		r.out.Incomplete(strings.Join(lines, "\n"), varying...)
	}
}

// failureMessage returns the module's own words on one line. It leaves out a command's output, which can hold anything.
func (r *reporter) failureMessage(res *result) string {
	const longest = 500
	if res.NoLog || res.Status == failed && (res.hidesItems() || mayYieldSecret(res.task.Inputs)) {
		return "The message is hidden, since the task handles a secret."
	}
	var unnamed redact.Secrets
	if r.labels(res) == "" {
		for _, item := range res.Items {
			diff.Walk(item.Value, func(_ diff.Path, scalar any) { unnamed.AddExactly(diff.Text(scalar)) })
		}
	}
	message := unnamed.Mask(r.out.MaskSecrets(res.Message))
	message = r.out.Text(diagnostics([]byte(message)))
	return cmp.Or(prose.Clip(strings.Join(strings.Fields(message), " "), longest), "It gave no reason.")
}
