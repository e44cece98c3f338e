package render

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Event words an action's event, or returns "" when it has none.
func Event(site Site, action triage.Action) markdown.Text {
	event := action.Event
	r := action.Record
	if event == nil {
		return ""
	}
	d := site.draft(r, record.Room{})
	d.varying = varying{cause: true} // a comment names the hosts itself, and has no heading to say the cause
	switch {
	case r.Closed != nil:
		d.closingWords(*event)
	case r.Kind == record.Failures:
		d.Paragraph("Scans fail for this reason again, or more of them do.")
		d.flapWords(*event)
	case r.Clean != nil && r.Failure == nil:
		d.Paragraph("The drift is gone" + d.at(r.Clean.Commit) + ", but this issue stays open until its health checks pass.\n" +
			markdown.Join(d.failingHealth(), "\n"))
	default:
		d.news(action)
	}
	return d.Text()
}

func (d *draft) closingWords(event triage.Event) {
	r := d.record
	switch {
	case r.Closed.Outcome == record.Duplicate:
		d.Paragraph("Duplicate of " + markdown.Reference(event.Original) + ", which has taken over the ticks.")
	case r.Closed.Outcome == record.Retired:
		d.Paragraph("The repository no longer has this target, so I am closing this as retired. Whatever it managed may still exist.")
	case r.Closed.Outcome == record.Accepted:
		d.Paragraph("Every item is now accepted, so I am closing this. " +
			"I will reopen it when a change is different or new. `/driftbot resume` undoes that.")
	case r.Kind == record.Failures:
		d.Paragraph("None of these targets fails this way any more.")
	case len(r.Report.Health) > 0:
		d.Paragraph("The scan" + d.at(r.Clean.Commit) + " is clean and the health checks pass, so I am closing this.")
	default:
		d.Paragraph("The scan" + d.at(r.Clean.Commit) + " is clean, so I am closing this.")
	}
	if r.Closed.Outcome == record.Resolved {
		d.undone()
		d.stillApplied()
	}
}

func (d *draft) news(action triage.Action) {
	event := action.Event
	r := d.record
	var lead []markdown.Text
	switch {
	case event.Returned && r.Failure != nil && len(event.Fresh) == 0:
		lead = append(lead, "This target cannot be scanned, so I am reopening this. The cause is at the top.")
	case event.Returned && len(event.Fresh)+len(event.Flapping) == 0 && event.IsNews():
		lead = append(lead, "The drift is no longer what it was when this was closed, so I am reopening it.")
	case event.Returned:
		lead = append(lead, "There is drift again"+d.at(r.Report.Commit)+", so I am reopening this.")
	case len(event.Fresh)+len(event.Spread)+len(event.Riskier)+event.Unnamed > 0:
		lead = append(lead, "The drift has changed"+d.at(r.Report.Commit)+".")
	}
	if action.RiskRose {
		lead = append(lead, "The risk is now **"+markdown.Inline(prose.Text(r.Risk()))+"**.")
	}
	if event.SnoozeEnded {
		lead = append(lead, "The snooze is over.")
	}
	d.Paragraph(markdown.Join(lead, " "))
	d.flapWords(*event)
	d.itemList("New", event.Fresh)
	if event.Unnamed > 0 {
		d.Say("**New** or different: at least " + prose.Count(event.Unnamed, "item") + " among those that the issue has no room to list.")
	}
	d.itemList("On more "+markdown.Inline(d.words.Host)+"s", event.Spread)
	d.itemList("Riskier", event.Riskier)
	d.itemList("Back again", event.Flapping)
	d.itemList("No longer snoozed or ignored", event.Woken)
	if event.Returned || event.SnoozeEnded {
		listed := func(item drift.Item) bool { return slices.ContainsFunc(event.Woken, item.SameChange) }
		d.itemList("Different", pie.FilterNot(event.Changed, listed))
	}
}

func (d *draft) flapWords(event triage.Event) {
	if len(event.Flapping) > 0 || event.FailureFlaps {
		d.Say("This **flaps**: it keeps going away and coming back. " +
			"From now on I only update the issue when it does, and still announce anything new.")
	}
}

func (d *draft) itemList(title markdown.Text, items []drift.Item) {
	const most = 10
	if len(items) == 0 {
		return
	}
	items = slices.Clone(items)
	drift.SortItems(items)
	more := len(items)
	var lines []prose.Text
	for _, group := range pie.Top(drift.Groups(items), most) {
		item := group.Items[0]
		more -= len(group.Items)
		name := capitalized(d.names.subjects(record.Record{}, group))
		if len(item.Hosts) > 0 {
			name += " on " + prose.QuoteSome(item.Hosts, 3, item.HostCount())
		}
		about := " (" + prose.Text(item.Action) + ", " + prose.Text(item.Risk) + " risk)"
		lines = append(lines, prose.Join([]prose.Text{name + about, uncapitalized(d.evidence(group))}, ": "))
	}
	d.Line("**" + title + "**")
	d.Bullets(lines, more)
}
