// Package command holds the comment commands, one in each file: its grammar, who may give it, its decision and its reply.
//
// A decision changes only the issue that it is given. The package does no I/O and reads no clock.
package command

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// subjectOf names what a command was about.
func subjectOf(answer chatops.Answer) prose.Text {
	if len(answer.Outcome.Items) == 0 {
		return "this issue"
	}
	return prose.Names(pie.UniqueStable(drift.Addresses(answer.Outcome.Items)), 5)
}

// mostHolds bounds what commands can make an issue remember.
const mostHolds = 200

// hold stores the outcome's holds, in place of those that they repeat or that no longer cover anything of these items.
func hold(issue *chatops.Issue, outcome chatops.Outcome) chatops.Outcome {
	r := &issue.Record
	holds := slices.DeleteFunc(slices.Clone(r.Holds), func(old record.Hold) bool {
		stale := slices.ContainsFunc(outcome.Items, old.IsAbout) && !slices.ContainsFunc(r.Report.Items, old.Touches)
		return stale || slices.ContainsFunc(outcome.Holds, func(hold record.Hold) bool { return replaces(hold, old) })
	})
	holds = append(holds, outcome.Holds...)
	if len(holds) > mostHolds || r.HasFolded(outcome.Items) {
		return chatops.Outcome{Problem: "One issue can hold back at most " + prose.Number(mostHolds) +
			" items, and only those that it lists. For more, use `ignore` in `.driftbot.yaml`."}
	}
	r.Holds = holds
	outcome.Edited = true
	return outcome
}

// replaces reports whether a new hold covers all that an old one did.
func replaces(hold, old record.Hold) bool {
	if hold.ID != old.ID || hold.HostsHash == "" && (old.HostsHash != "" || len(drift.Without(old.Hosts, hold.Hosts)) > 0) {
		return false
	}
	if len(old.Attributes) > 0 && len(hold.Attributes) > 0 {
		return !slices.ContainsFunc(old.Attributes, func(a record.Attribute) bool { return !slices.Contains(hold.Attributes, a) })
	}
	return hold.Fingerprint != "" && (hold.Fingerprint == old.Fingerprint || len(old.Attributes) > 0)
}
