// Package command holds the comment commands, one in each file: its grammar, who may give it, its decision and its reply.
//
// A decision changes only the issue that it is given. The package does no I/O and reads no clock.
package command

import (
	"slices"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/record"
)

// subjectOf names what a command was about.
func subjectOf(answer chatops.Answer) prose.Text {
	if len(answer.Outcome.Items) == 0 {
		return "this issue"
	}
	return prose.Names(drift.Addresses(answer.Outcome.Items), 5)
}

// mostHolds bounds what commands can make an issue remember.
const mostHolds = 200

// hold snoozes the items until the outcome's time, or with none, ignores them.
func hold(issue *chatops.Issue, call chatops.Call, outcome chatops.Outcome) chatops.Outcome {
	r := &issue.Record
	if len(r.Holds)+len(outcome.Items) > mostHolds || r.HasFolded(outcome.Items) {
		return chatops.Outcome{Problem: "One issue can hold back at most " + prose.Number(mostHolds) +
			" items, and only those that it lists. For more, use `ignore` in `.driftbot.yaml`."}
	}
	r.Holds = holdsBesides(r.Holds, outcome.Items)
	for _, item := range outcome.Items {
		r.Holds = append(r.Holds, record.Hold{
			Address: item.Address, ID: item.ID(), Fingerprint: item.Fingerprint(), Risk: item.Risk,
			Until: outcome.Until, By: call.Author, Reason: call.Reason,
		})
	}
	outcome.Edited = true
	return outcome
}

// holdsBesides returns the holds that cover none of the items.
func holdsBesides(holds []record.Hold, items []drift.Item) []record.Hold {
	return slices.DeleteFunc(slices.Clone(holds), func(hold record.Hold) bool { return slices.ContainsFunc(items, hold.Covers) })
}
