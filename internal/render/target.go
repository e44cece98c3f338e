package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
	"driftbot/internal/text/when"
)

// target writes one target's issue, in the order in which a maintainer needs it.
func (d *draft) target() {
	r := d.record
	groups := drift.Groups(r.Active())
	d.banners()
	if count := d.tally(); count.total() > 0 || r.Report.Status == drift.Clean || len(r.Report.Items) > 0 {
		summary := count.summary(d.asideTally(), whereWords(r.Active())+d.onHosts(), d.words)
		if len(r.Undone.Standing()) > 0 {
			summary = prose.Text(strings.TrimSpace(strings.TrimPrefix(string(summary), allIsWell)))
		}
		d.Say(summary + d.asides())
	}
	d.lead(groups)
	d.alsoApplied()
	if len(r.Report.Warnings) > 0 {
		d.Alert("NOTE", markdown.List(r.Report.Warnings)...)
	}
	if d.onForge || len(groups) > 0 {
		d.criteria(groups)
	}
	d.waysOut()
	d.refreshes()
	d.details(groups)
	d.catalogs()
	d.remarks()
	if d.onForge || r.Report.Status != drift.Clean {
		d.background()
	}
	if d.onForge {
		d.Paragraph("<sub>`/driftbot help` lists the commands. A clean scan closes this issue.</sub>")
	}
}

func (d *draft) closure() {
	r := d.record
	if r.Closed == nil {
		return
	}
	switch r.Closed.Outcome {
	case record.Resolved:
		if r.Clean != nil && len(r.Undone.Standing()) > 0 {
			d.Alert("NOTE", "**Closed** on "+markdown.Day(r.Clean.At)+": a scan"+d.at(r.Clean.Commit)+
				" found nothing that differs from the code. What follows is how it stood before.")
		} else if r.Clean != nil {
			d.Alert("TIP", "**Resolved** on "+markdown.Day(r.Clean.At)+": a scan"+d.at(r.Clean.Commit)+
				" was clean. What follows is how it stood before.")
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
	d.undone()
	d.closure()
	if r.IsBlocked() {
		d.Alert("CAUTION", markdown.Inline("**Applying is blocked.** "+Unsettled))
	}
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
		d.Paragraph(markdown.Wrapped(cmp.Or(strings.TrimSpace(failure.Error), "The scan gave no reason.")))
	}
	if r.Clean != nil && r.Closed == nil && r.Failure == nil && !r.Report.Healthy() {
		gone := "**The drift is gone**" + d.at(r.Clean.Commit) + ", but this issue stays open until its health checks pass."
		d.Alert("IMPORTANT", slices.Insert(d.failingHealth(), 0, gone)...)
	}
	d.flapping()
	d.unchecked()
	if snooze := r.Snooze; snooze != nil && r.Closed == nil {
		d.Alert("NOTE", markdown.Inline("**Snoozed** "+holdWords(snooze.Until, snooze.By, snooze.Reason)))
	}
}

func (d *draft) flapping() {
	r := d.record
	if r.Closed != nil || !r.Flaps.Any() {
		return
	}
	text := "**This flaps**: it goes away and comes back, so I no longer announce that. The issue closes once it has stayed away for " +
		markdown.Inline(prose.Count(int(r.Flaps.Calm()/when.Day), "day")) + "."
	if r.Clean != nil && (r.Failure == nil || r.Kind == record.Failures) {
		text += " Scans have been clean since " + markdown.Day(r.Clean.At) + ". What follows is how it stood before."
	}
	d.Alert("NOTE", text)
}

// unchecked names the findings that the last scan did not look at. When the scan failed, its own banner says so instead.
func (d *draft) unchecked() {
	r := d.record
	items := pie.Filter(r.Active(), func(item drift.Item) bool { return item.Unchecked })
	if len(items) > 0 && r.Failure == nil && r.Clean == nil {
		d.Alert("IMPORTANT", markdown.Inline("The last scan **did not look at** "+d.names.subjects(record.Record{}, drift.Groups(items)...)+
			", so that drift may still be there. It stays until a scan sees it gone, or you accept it with `/driftbot ignore ADDRESS`."))
	}
}

func (d *draft) failingHealth() []markdown.Text {
	return markdown.List(pie.Map(d.record.Report.FailingHealth(), healthWords))
}

// asides counts what the sections leave out on purpose.
func (d *draft) asides() prose.Text {
	r := d.record
	var text prose.Text
	if ignored := len(r.Report.Ignored) + r.LeftOut.Entries[record.IgnoredList]; ignored > 0 {
		text += " " + prose.Number(ignored) + " ignored by `.driftbot.yaml`."
	}
	// A check run skips tasks as a matter of course, and a reader must not take them for in step.
	if gaps := len(r.Report.NotChecked) + r.LeftOut.Entries[record.NotCheckedList]; gaps > 0 && !d.words.KeepsState {
		text += " " + prose.Number(gaps) + " more could not be checked."
	}
	return text
}
