package command

import (
	"fmt"
	"strconv"
	"strings"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/markdown"
)

// Ignore accepts items for as long as their change stays the same.
type Ignore struct{ chatops.Maintainers }

// Describe implements chatops.Command.
func (Ignore) Describe() chatops.Description {
	return chatops.Description{
		Verb:        "ignore",
		Does:        "Accepts those items until their change is different",
		Addresses:   chatops.SomeAddresses,
		TakesReason: true,
		On:          chatops.OnTargets,
	}
}

// Decide implements chatops.Command.
func (Ignore) Decide(issue *chatops.Issue, call chatops.Call) chatops.Outcome {
	outcome := issue.Find(call, issue.Record.Report.Items)
	if outcome.Problem != "" {
		return outcome
	}
	return hold(issue, call, outcome)
}

// Reply implements chatops.Command.
func (Ignore) Reply(answer chatops.Answer) markdown.Text {
	var reply markdown.Document
	reply.Say("I will ignore " + subjectOf(answer) + " until the change is different. To make that permanent, add this to `.driftbot.yaml`:")
	reply.Paragraph(markdown.Fenced("yaml", ignoreYAML(answer.Record.Key, answer.Outcome.Items, answer.Call.Reason)))
	return reply.Text()
}

// ignoreYAML is as narrow as the items: an update by its attributes, anything else by its action.
func ignoreYAML(target string, items []drift.Item, reason string) string {
	const mostEntries, mostAttributes = 20, 10
	var out strings.Builder
	out.WriteString("ignore:\n")
	groups := drift.Groups(items)
	for _, group := range groups[:min(len(groups), mostEntries)] {
		item := group.Items[0]
		// A JSON string is a YAML string, whatever is in it.
		fmt.Fprintf(&out, "  - target: %s\n    address: %s\n", strconv.Quote(target), strconv.Quote(group.Address()))
		if count := item.ChangeCount(); item.Action == drift.Update && count > 0 && count <= mostAttributes && count == len(item.Changes) {
			var paths []string
			for _, change := range item.Changes {
				paths = append(paths, strconv.Quote(change.Path))
			}
			fmt.Fprintf(&out, "    attributes: [%s]\n", strings.Join(paths, ", "))
		} else {
			fmt.Fprintf(&out, "    actions: [%s]\n", item.Action)
		}
		if reason != "" {
			fmt.Fprintf(&out, "    reason: %s\n", strconv.Quote(reason))
		}
	}
	if len(groups) > mostEntries {
		fmt.Fprintf(&out, "  # and %d more, which one address with * could cover\n", len(groups)-mostEntries)
	}
	return out.String()
}
