package command

import (
	"driftbot/internal/chatops"
	"driftbot/internal/chatops/job"
	"driftbot/internal/issue/record"
	"driftbot/internal/render"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Rescan has the issue's targets scanned again. Its job has no step besides that.
type Rescan struct{ chatops.Maintainers }

// Describe implements chatops.Command.
func (Rescan) Describe() chatops.Description {
	return chatops.Description{
		Verb: "rescan",
		Does: "Scans this target now, or on the dashboard all of them, and says what it found",
		On:   []record.Kind{record.Target, record.Failures, record.Dashboard},
		Job:  &job.Steps{},
	}
}

// Decide implements chatops.Command.
func (Rescan) Decide(issue *chatops.Issue, _ chatops.Call) chatops.Outcome {
	return chatops.Outcome{Redraws: issue.Open && issue.Words.Applies}
}

// Reply implements chatops.Command.
func (Rescan) Reply(answer chatops.Answer) markdown.Text {
	report := answer.Scan
	if answer.Record.Kind == record.Dashboard {
		return markdown.Inline("I scanned " + render.Summary(*answer.Sweep) + ". The dashboard shows how they stand.")
	}
	if report == nil {
		return "I scanned these targets again, and this issue shows how they stand."
	}
	var reply markdown.Document
	scanned := "I scanned " + markdown.Inline(prose.Name(report.Target)) + answer.Links.At(report.Commit)
	switch {
	case !report.Status.Complete():
		reply.Paragraph(scanned + ", and the scan was **not complete**:")
		reply.Paragraph(markdown.Fenced("text", report.Error))
	case answer.Record.Clean == nil && len(answer.Record.Report.Items) > 0 && !answer.Outdated:
		reply.Paragraph(scanned + ". It is **still drifted**: " + markdown.Inline(render.Standing(answer.Record, answer.Words)) + ".")
	case report.HasFindings():
		reply.Paragraph(scanned + ". It is **still drifted**: " + markdown.Inline(render.Headline(*report, answer.Words)) + ".")
	case !report.Healthy():
		reply.Paragraph(scanned + " and found **no drift**, but a health check fails.")
	default:
		reply.Paragraph(scanned + " and found **no drift**.")
	}
	switch r := answer.Record; {
	case answer.Outdated:
		reply.Paragraph("This issue shows a later commit than the one that I scanned, so I left it as it is.")
	case r.Clean != nil && r.Closed == nil && r.Flaps.Any():
		reply.Paragraph("It has come back before, so I am not closing this yet. You can.")
	}
	return reply.Text()
}
