package render

import (
	"cmp"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/markdown"
	"driftbot/internal/prose"
	"driftbot/internal/record"
)

// target writes one target's issue, in the order in which a maintainer needs it.
func (d *draft) target() {
	r := d.record
	groups := drift.Groups(r.Active())
	d.banners()
	switch count := d.tally(r.Active()); {
	case count.total() > 0:
		d.Say(count.summary(d.words) + d.asides())
	case r.Report.Status == drift.Clean || len(r.Report.Items) > 0:
		d.Say("Nothing needs attention." + d.asides())
	}
	warned := d.warnings(groups)
	if len(r.Report.Warnings) > 0 {
		d.Alert("NOTE", markdown.List(r.Report.Warnings)...)
	}
	d.catalogs()
	d.refreshes()
	d.tables(groups)
	d.leftOut()
	if d.onForge || len(groups) > 0 {
		d.criteria()
	}
	d.details(groups, warned)
	d.remarks()
	if d.onForge || r.Report.Status != drift.Clean {
		d.reproduce()
		d.environment()
	}
	if d.onForge {
		d.Paragraph("<sub>Comment `/driftbot rescan`, `/driftbot snooze 7d` or `/driftbot help`. This issue closes itself when a scan is clean, " +
			"and keeps your ticks and notes.</sub>")
	}
}

func (d *draft) closure() {
	r := d.record
	if r.Closed == nil {
		return
	}
	switch r.Closed.Outcome {
	case record.Resolved:
		if r.Clean != nil {
			d.Alert("TIP", "**Resolved** on "+markdown.Day(r.Clean.At)+": a scan"+d.at(r.Clean.Commit)+" was clean. What follows is how it stood before.")
		}
	case record.Retired:
		d.Alert("NOTE", "**Retired** on "+markdown.Day(r.Closed.At)+": the repository no longer has this target.")
	case record.Duplicate:
		d.Alert("NOTE", "This is a **duplicate** of an older issue, and is no longer updated.")
	case record.Dismissed:
		if r.Kind == record.Dashboard {
			d.Alert("NOTE", "The dashboard is turned off by `issues.dashboard` in `.driftbot.yaml`.")
		}
	default:
	}
}

func (d *draft) banners() {
	r := d.record
	d.closure()
	if failure := r.Failure; failure != nil {
		text := markdown.Text("**driftbot cannot scan this target**")
		if failure.Status == drift.Partial {
			text = "**Only part of this target could be scanned**"
		}
		if d.onForge {
			text += " since " + markdown.Day(failure.Since)
		}
		if len(r.Report.Items) > 0 {
			d.Alert("CAUTION", text+". What follows may be incomplete or out of date.")
		} else {
			d.Alert("CAUTION", text+", so drift would go unnoticed.")
		}
		d.Paragraph(markdown.Fenced("text", cmp.Or(failure.Error, "The scan gave no reason.")))
	}
	if r.Clean != nil && r.Closed == nil && r.Failure == nil && !r.Report.Healthy() {
		gone := "**The drift is gone**" + d.at(r.Clean.Commit) + ", but this issue stays open until its health checks pass."
		d.Alert("IMPORTANT", slices.Insert(d.failingHealth(), 0, gone)...)
	}
	if snooze := r.Snooze; snooze != nil {
		d.Alert("NOTE", markdown.Inline("**Snoozed** "+holdWords(snooze.Until, snooze.By, snooze.Reason)))
	}
}

func (d *draft) failingHealth() []markdown.Text {
	var lines []markdown.Text
	for _, health := range d.record.Report.Health {
		if !health.Passed {
			lines = append(lines, "- "+markdown.Inline(healthWords(health)))
		}
	}
	return lines
}

// asides counts what the sections leave out on purpose.
func (d *draft) asides() prose.Text {
	r := d.record
	var text prose.Text
	if ignored := len(r.Report.Ignored) + r.LeftOut.Entries[record.IgnoredList]; ignored > 0 {
		text += " " + prose.Number(ignored) + " ignored by `.driftbot.yaml`."
	}
	if held := len(r.Held()); held > 0 {
		text += " " + prose.Number(held) + " more snoozed or ignored by comment."
	}
	// A check run skips tasks as a matter of course, and a reader must not take them for in step.
	if gaps := len(r.Report.NotChecked) + r.LeftOut.Entries[record.NotCheckedList]; gaps > 0 && !d.words.KeepsState {
		text += " " + prose.Number(gaps) + " more could not be checked."
	}
	return text
}
