package render

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/stakes"
	"driftbot/internal/issue/triage"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file words what was undone. A scan shows that a value is gone, and never who or what took it.

// Undone is the comment about an action's losses. It also says what becomes of an issue whose scan is clean.
func Undone(site Site, action triage.Action) markdown.Text {
	r := action.Record
	d := site.draft(r, record.Room{})
	at := d.at(r.Report.Commit)
	if r.Clean != nil {
		at = d.at(r.Clean.Commit)
	}
	byUnsure := pie.GroupBy(action.Undone.Losses, func(loss triage.Loss) bool { return loss.Unsure })
	if sure := byUnsure[false]; len(sure) > 0 {
		d.losses("**Undone.** The scan"+at+" shows that this is no longer live, and nobody had agreed to that here. "+
			"An apply may have done it, or a person.", sure)
	}
	if unsure := byUnsure[true]; len(unsure) > 0 {
		d.losses("**Perhaps undone.** This is gone from the scan"+at+", and nobody had agreed to undo it. "+
			"I cannot tell whether the code took it over, so check what is live.", unsure)
	}
	d.Paragraph("If it is still needed, make sure that it is in place and in the code, so that the next apply keeps it.")
	switch {
	case r.Clean == nil:
	case action.Verb == triage.Close:
		d.Paragraph("Nothing differs from the code any more, so I am closing this.")
	case r.Closed == nil && !r.Report.Healthy():
		d.Paragraph("This issue stays open until its health checks pass.\n" + markdown.Join(d.failingHealth(), "\n"))
	}
	return d.Text()
}

func (d *draft) losses(lead markdown.Text, losses []triage.Loss) {
	const most = 10
	lines := StakeLines(pie.Map(losses, func(loss triage.Loss) stakes.Stake { return loss.Stake }), d.words)
	d.Paragraph(lead + " The issue said:")
	d.Bullets(pie.Top(lines, most), max(0, len(lines)-most))
}

// UndoneSummary names the worst of the changes that went, and quotes the reason that was given for it.
func UndoneSummary(changes []record.Undoing) prose.Text {
	rank := func(change record.Undoing) int {
		if change.Unsure {
			return 0
		}
		return change.Risk.Rank()
	}
	worst := slices.MaxFunc(changes, func(a, b record.Undoing) int { return rank(a) - rank(b) })
	text := "the live change to " + prose.Name(worst.Address)
	if len(worst.Hosts) > 0 {
		text += " on " + prose.Names(worst.Hosts, 3)
	}
	text += " is gone" + andMore(len(changes)-1) + "."
	if worst.Unsure {
		text += " driftbot cannot tell whether the code took it over."
	}
	if worst.Hold == nil {
		return text + " Nobody had reviewed that."
	}
	return text + " " + HeldWords(*worst.Hold)
}

// UndoneWord is what has happened to the changes, as far as that is known.
func UndoneWord(changes []record.Undoing) prose.Text {
	if pie.All(changes, func(change record.Undoing) bool { return change.Unsure }) {
		return "Perhaps undone"
	}
	return "Undone"
}

// undone is a banner, which stays when the issue closes.
func (d *draft) undone() {
	standing := d.record.Undone.Standing()
	if len(standing) == 0 {
		return
	}
	word := markdown.Inline("**" + UndoneWord(standing) + "**")
	d.Alert(alertFor(drift.High), word+" by "+markdown.Day(pie.Last(standing).At)+": "+markdown.Inline(UndoneSummary(standing)))
}
