package command

import (
	"cmp"
	"slices"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Ack ticks review boxes in its author's name.
type Ack struct{ chatops.Maintainers }

// Describe implements chatops.Command.
func (Ack) Describe() chatops.Description {
	return chatops.Description{
		Verb:        "ack",
		Does:        "Ticks the review boxes and records who reviewed",
		Addresses:   chatops.AnyAddresses,
		TakesReason: true,
		On:          chatops.OnTargets,
	}
}

// Decide implements chatops.Command.
func (Ack) Decide(issue *chatops.Issue, call chatops.Call) chatops.Outcome {
	outcome := issue.FindSeen(call)
	if outcome.Problem != "" {
		return outcome
	}
	r := &issue.Record
	count := cmp.Or(len(outcome.Items), r.Total())
	hasChanges := slices.ContainsFunc(r.Report.Items, func(item drift.Item) bool { return item.Action != drift.Check })
	if (count == 0 || !hasChanges) && !r.IsBlocked() {
		return chatops.Outcome{Problem: "This issue has no changes to review."}
	}
	for _, approvals := range []record.Approvals{issue.Approved, issue.Shown} {
		if len(outcome.Items) == 0 {
			approvals.ApproveAll(*r)
		}
		approvals.Approve(outcome.Items)
	}
	*r = r.Acknowledging(call.Comment, outcome.Items)
	latest := r.Acks[max(0, len(r.Acks)-mostAcks+1):]
	ack := record.Ack{By: call.Author, At: issue.Now, Items: count, Reason: call.Reason}
	if len(outcome.Items) == 0 {
		ack.Comment = call.Comment
	}
	r.Acks = append(slices.Clone(latest), ack)
	outcome.Edited = true
	return outcome
}

// Reply implements chatops.Command.
func (Ack) Reply(answer chatops.Answer) markdown.Text {
	return markdown.Inline("I recorded that " + prose.Quote(answer.Call.Author) + " reviewed " + subjectOf(answer) +
		". A box is ticked once all that it covers is reviewed.")
}

// mostAcks is how many reviews an issue remembers.
const mostAcks = 10
