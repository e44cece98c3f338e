package command

import (
	"encoding/json"

	"driftbot/internal/chatops"
	"driftbot/internal/chatops/job"
	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/render"
	"driftbot/internal/resolve/adopt"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Adopt opens a pull request that makes the code say what is live.
type Adopt struct{ chatops.Maintainers }

// Describe implements chatops.Command.
func (Adopt) Describe() chatops.Description {
	return chatops.Description{
		Verb:      "adopt",
		Does:      "Opens a pull request that makes the code say what is live for those items, once a plan has proved it",
		Addresses: chatops.SomeAddresses,
		On:        chatops.OnTargets,
		Job:       &job.Steps{Prepare: adopt.Prepare, Perform: adopt.Offer, Resumes: true},
	}
}

// Decide implements chatops.Command.
func (Adopt) Decide(issue *chatops.Issue, call chatops.Call) chatops.Outcome {
	outcome := issue.Find(call, issue.Record.Report.Items)
	if outcome.Problem != "" && issue.Record.LeftOut.Digest != "" { // it may be one that has no row
		return chatops.Outcome{}
	}
	return outcome
}

// Reply implements chatops.Command.
func (Adopt) Reply(answer chatops.Answer) markdown.Text {
	var offer adopt.Offered
	_ = json.Unmarshal([]byte(answer.Performed), &offer) // Offer wrote it
	adoption := offer.Adoption
	adopted := markdown.Inline(prose.Names(adoption.Adopted, 5))
	pull := markdown.Text("a pull request")
	if offer.Pull > 0 {
		pull = markdown.Reference(offer.Pull)
	}

	var reply markdown.Document
	switch {
	case len(adoption.Adopted)+len(adoption.Left) == 0:
		reply.Say("A new scan no longer finds that, so there is nothing to adopt.")
	case len(adoption.Adopted) == 0:
		reply.Say("I opened no pull request.")
	case offer.Failure != "":
		reply.Paragraph("I made a patch that adopts " + adopted + ", and could not open a pull request: " +
			markdown.Code(prose.Clip(offer.Failure, 500)))
		reply.Say(render.Proof(adoption))
		writePatch(&reply, answer, adoption)
	case offer.Differs:
		reply.Paragraph(pull + " is open for this already, and has other edits than I would make now. " +
			"I left it as it is. To start afresh, close it and ask again.")
	case offer.Earlier:
		reply.Paragraph(pull + " is open for this already, with the same edits.")
	default:
		reply.Paragraph("I opened " + pull + ", which adopts " + adopted + ". " + markdown.Inline(render.Proof(adoption)))
	}
	reply.Paragraph(render.NotAdopted(adoption))
	return reply.Text()
}

func writePatch(reply *markdown.Document, answer chatops.Answer, adoption drift.Adoption) {
	const longest = page.Room / 3
	local := render.AdoptCommands(answer.Record, answer.Call.Job.Addresses, chatops.Offers{})
	shown := markdown.Fenced("diff", adoption.Diff)
	switch {
	case len(shown) > longest:
		reply.Say("The patch is too long for a comment. To make its edits, " + local)
		return
	case adoption.Masked:
		reply.Say("A line that changes has a hidden value, so this is only for reading. To make the edits, " + local)
	default:
		reply.Say("Give it to `git apply --unidiff-zero --ignore-whitespace`, or " + local)
	}
	reply.Paragraph(shown)
}
