package render

import (
	"driftbot/internal/drift"
	"driftbot/internal/markdown"
	"driftbot/internal/prose"
)

// Application is what an issue records of one apply, in one comment that is edited as it goes.
type Application struct {
	// By is the account that runs it, and AskedBy whose comment started that, if any did.
	By, AskedBy, Commit string
	Applied, LeftOut    []string
	// OwnSettings names the caller's variables and uncommitted files that may have set a hidden value.
	OwnSettings []string
	// Error is scrubbed already.
	Error       string
	Interrupted bool
	// After is the scan that followed, once there is one.
	After *drift.Report
}

func (a Application) who() markdown.Text {
	if a.AskedBy == "" || a.AskedBy == a.By {
		return markdown.Code(a.By)
	}
	return markdown.Code(a.By) + ", for " + markdown.Code(a.AskedBy) + ","
}

func (a Application) what(links markdown.Links) markdown.Text {
	const mostNamed = 5
	return links.Commit(a.Commit) + " to " + markdown.Inline(prose.Names(a.Applied, mostNamed))
}

// Begun stands until the apply has ended.
func (a Application) Begun(links markdown.Links) markdown.Text {
	return a.who() + " is applying " + a.what(links) + ". If this comment stays as it is, that run was killed: look at the state and its lock before anyone applies again."
}

// Refused is for a request that got no further than its checks.
func (a Application) Refused() markdown.Text {
	return "The apply that " + markdown.Code(a.AskedBy) + " asked for **did not start**:\n\n" + markdown.Fenced("text", prose.Clip(a.Error, 6000))
}

// Ended says what came of it.
func (a Application) Ended(links markdown.Links) markdown.Text {
	var out markdown.Document
	switch {
	case a.Interrupted:
		out.Paragraph(a.who() + " was applying " + a.what(links) + ", and was **interrupted**. The tool was left to save its state. Some changes may have been made, and the next scan shows the rest.")
	case a.Error != "":
		out.Paragraph(a.who() + " tried to apply " + a.what(links) + ", and it **failed**. Some changes may have been made, and it is not tried again.")
		out.Paragraph(markdown.Fenced("text", a.Error))
	default:
		out.Paragraph(a.who() + " applied " + a.what(links) + ", and it **succeeded**.")
	}
	for _, remark := range a.Remarks() {
		out.Say(remark)
	}
	if a.After != nil {
		out.Say(afterwards(*a.After))
	}
	return out.Text()
}

// Remarks says how the plan may be other than the issue reads.
func (a Application) Remarks() []prose.Text {
	var remarks []prose.Text
	if len(a.LeftOut) > 0 {
		remarks = append(remarks, "Left out, as snoozed or ignored or as depending on that: "+prose.Names(a.LeftOut, 20)+".")
	}
	if len(a.OwnSettings) > 0 {
		remarks = append(remarks, "Planned with variables or files that are in no commit, and that may change a hidden value: "+prose.Names(a.OwnSettings, 10)+".")
	}
	return remarks
}

func afterwards(report drift.Report) prose.Text {
	text := prose.Text("A scan afterwards finds no drift.")
	if !report.Status.Complete() {
		text = "A scan afterwards was not complete."
	} else if report.HasFindings() {
		text = "A scan afterwards still finds " + prose.Names(drift.Addresses(report.Findings()), 5) + "."
	}
	for _, health := range report.Health {
		if !health.Passed {
			text += " **Not healthy yet:** " + healthWords(health) + "."
		}
	}
	if len(report.Health) > 0 && report.Healthy() {
		text += " Its health checks pass."
	}
	return text
}
