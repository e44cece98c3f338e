// Package toycommand is the smallest comment command with an outside effect: an example to copy, and proof that one package is enough.
package toycommand

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"driftbot/internal/chatops"
	"driftbot/internal/chatops/job"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Ticket opens a plain issue from the repository's template. Only the users under `chatops` may ask for it.
type Ticket struct{}

// Describe implements chatops.Command.
func (Ticket) Describe() chatops.Description {
	return chatops.Description{
		Verb:      "ticket",
		Does:      "Opens a ticket about those items",
		Addresses: chatops.SomeAddresses,
		On:        chatops.OnTargets,
		Job:       &job.Steps{Prepare: fillTemplate, Perform: openTicket},
	}
}

// Who implements chatops.Command.
func (Ticket) Who(policy drift.Policy) chatops.Permission {
	return chatops.Permission{Users: policy.Users, Rule: "Tickets are for the users under `chatops`."}
}

// Decide implements chatops.Command.
func (Ticket) Decide(issue *chatops.Issue, call chatops.Call) chatops.Outcome {
	return issue.Find(call, issue.Record.Report.Items)
}

// Reply implements chatops.Command.
func (Ticket) Reply(answer chatops.Answer) markdown.Text {
	return markdown.Inline("I opened the ticket " + prose.Quote(answer.Performed) + ".")
}

func fillTemplate(_ context.Context, checkout job.Checkout, _ drift.Job) (string, error) {
	template, err := os.ReadFile(filepath.Join(checkout.Root, "TICKET.md"))
	return fmt.Sprintf("%s: %d", template, len(checkout.Reports[0].Items)), err
}

func openTicket(ctx context.Context, site job.Site, work job.Order) (string, error) {
	draft := forge.Draft{Title: "Ticket for " + strings.Join(work.Addresses, ", "), Body: string(markdown.Fenced("text", work.Output))}
	ticket, err := site.Writer.CreateIssue(ctx, draft)
	return ticket.Title, err
}
