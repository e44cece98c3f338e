package render

import (
	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Reply words the answer to one comment's commands.
func Reply(site Site, r record.Record, reply triage.Reply, commands chatops.Set) markdown.Text {
	var out markdown.Document
	for _, result := range reply.Results {
		if result.Call.Line != "" { // one run can answer many comments, far below them
			out.Paragraph("> " + markdown.Code(result.Call.Line))
		}
		switch outcome := result.Outcome; {
		case outcome.Elsewhere > 0:
			out.Paragraph(markdown.Inline(outcome.Problem) + " Give the command on " + markdown.Reference(outcome.Elsewhere) + ".")
		case outcome.Problem != "":
			out.Say(outcome.Problem)
		default:
			answer := chatops.Answer{
				CallResult: result, Record: r, Words: site.Engines.Of(r.Report), Links: site.Links, Commands: commands,
				Number: reply.Issue, Offers: site.Offers, Sweep: site.Sweep,
			}
			out.Paragraph(result.Call.Command.Reply(answer))
		}
		if later := result.Outcome.Later; len(later) > 0 {
			out.Say("I left out " + prose.Names(drift.Addresses(later), 5) +
				", which the issue did not show as it is now when you wrote. Look at that, and give the command again if you mean it too.")
		}
	}
	return out.Text()
}

// Working stands in for a reply while its job is performed.
const Working markdown.Text = "I am working on this. If this comment stays as it is, I was interrupted: " +
	"see whether the work was done, and if not, give the command again."

// Refusal tells someone why their command was not carried out.
func Refusal(author string, why prose.Text) markdown.Text {
	return markdown.Inline("I did not carry out this command from " + prose.Quote(author) + ": " + why)
}
