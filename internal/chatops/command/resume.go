package command

import (
	"slices"

	"driftbot/internal/chatops"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
)

// Resume undoes Snooze and Ignore.
type Resume struct{ chatops.Maintainers }

// Describe implements chatops.Command.
func (Resume) Describe() chatops.Description {
	return chatops.Description{
		Verb:      "resume",
		Does:      "Undoes snooze and ignore",
		Addresses: chatops.AnyAddresses,
		On:        chatops.OnTargets,
	}
}

// Decide implements chatops.Command.
func (Resume) Decide(issue *chatops.Issue, call chatops.Call) chatops.Outcome {
	outcome := issue.Find(call, issue.Record.Report.Items)
	if outcome.Problem != "" {
		return outcome
	}
	if len(outcome.Items) == 0 {
		issue.Record.Snooze = nil
		issue.Record.Holds = nil
	}
	issue.Record.Holds = slices.DeleteFunc(slices.Clone(issue.Record.Holds), func(hold record.Hold) bool {
		return slices.ContainsFunc(outcome.Items, hold.IsAbout)
	})
	outcome.Edited = true
	return outcome
}

// Reply implements chatops.Command.
func (Resume) Reply(answer chatops.Answer) markdown.Text {
	return markdown.Inline("I lifted every snooze and ignore on " + subjectOf(answer) + ".")
}
