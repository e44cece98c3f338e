package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/record"
	"driftbot/internal/triage"
	"driftbot/internal/when"
)

// target writes one target's issue, in the order in which a maintainer needs it.
func (d *draft) target() {
	r := d.record
	groups := drift.Groups(r.Active())
	d.banners()
	switch count := d.tally(r.Active()); {
	case count.total() > 0:
		d.paragraph(inline(count.summary(r.Report.Engine) + d.asides()))
	case r.Report.Status == drift.Clean || len(r.Report.Items) > 0:
		d.paragraph(inline("Nothing needs attention." + d.asides()))
	}
	warned := d.warnings(groups)
	if len(r.Report.Warnings) > 0 {
		d.alert("NOTE", mapTo(r.Report.Warnings, func(warning string) string { return "- " + inline(warning) })...)
	}
	d.catalogs()
	d.refreshes()
	d.sections(groups)
	d.leftOut()
	if d.onForge || len(groups) > 0 {
		d.criteria()
	}
	d.details(groups, warned)
	d.sidelights()
	if d.onForge || r.Report.Status != drift.Clean {
		d.reproduce()
		d.environment()
	}
	if d.onForge {
		d.paragraph("<sub>Comment `/driftbot rescan`, `/driftbot snooze 7d` or `/driftbot help`. This issue closes itself when a scan is clean, " +
			"and keeps your ticks and notes.</sub>")
	}
}

func date(moment time.Time) string { return moment.UTC().Format(time.DateOnly) }

func (d *draft) closure() {
	r := d.record
	if r.Closed == nil {
		return
	}
	switch r.Closed.Outcome {
	case record.Resolved:
		if r.Clean != nil {
			d.alert("TIP", "**Resolved** on "+date(r.Clean.At)+": a scan"+d.at(r.Clean.Commit)+" was clean. What follows is how it stood before.")
		}
	case record.Retired:
		d.alert("NOTE", "**Retired** on "+date(r.Closed.At)+": the repository no longer has this target.")
	case record.Duplicate:
		d.alert("NOTE", "This is a **duplicate** of an older issue, and is no longer updated.")
	case record.Dismissed:
		if r.Kind == record.Dashboard {
			d.alert("NOTE", "The dashboard is turned off by `issues.dashboard` in `.driftbot.yaml`.")
		}
	default:
	}
}

func (d *draft) banners() {
	r := d.record
	d.closure()
	if failure := r.Failure; failure != nil {
		text := "**driftbot cannot scan this target**"
		if failure.Status == drift.Partial {
			text = "**Only part of this target could be scanned**"
		}
		if d.onForge {
			text += " since " + date(failure.Since)
		}
		if len(r.Report.Items) > 0 {
			d.alert("CAUTION", text+". What follows may be incomplete or out of date.")
		} else {
			d.alert("CAUTION", text+", so drift would go unnoticed.")
		}
		d.paragraph(fenced("text", cmp.Or(failure.Error, "The scan gave no reason.")))
	}
	if r.Clean != nil && r.Closed == nil && r.Failure == nil && !r.Report.Healthy() {
		d.alert("IMPORTANT", slices.Concat(
			[]string{"**The drift is gone**" + d.at(r.Clean.Commit) + ", but this issue stays open until its health checks pass."}, d.failingHealth())...)
	}
	if snooze := r.Snooze; snooze != nil {
		d.alert("NOTE", inline("**Snoozed** "+holdWords(snooze.Until, snooze.By, snooze.Reason)))
	}
}

func (d *draft) failingHealth() []string {
	var lines []string
	for _, health := range d.record.Report.Health {
		if !health.Passed {
			lines = append(lines, "- "+inline(healthWords(health)))
		}
	}
	return lines
}

func holdWords(until time.Time, by, reason string) string {
	text := "by " + prose.Quote(by)
	if !until.IsZero() {
		text = "until " + when.Format(until) + " " + text
	}
	return strings.TrimSuffix(text+": "+reason, ": ")
}

// asides counts what the sections leave out on purpose.
func (d *draft) asides() string {
	r := d.record
	var text string
	if ignored := len(r.Report.Ignored) + r.LeftOut.Entries[record.IgnoredList]; ignored > 0 {
		text += fmt.Sprintf(" %d ignored by `.driftbot.yaml`.", ignored)
	}
	if held := len(r.Held()); held > 0 {
		text += fmt.Sprintf(" %d more snoozed or ignored by comment.", held)
	}
	// A check run skips tasks as a matter of course, and a reader must not take them for in step.
	if gaps := len(r.Report.NotChecked) + r.LeftOut.Entries[record.NotCheckedList]; gaps > 0 && !r.Report.Engine.Plans() {
		text += fmt.Sprintf(" %d more could not be checked.", gaps)
	}
	return text
}

// mostWarnings is what fits on a phone's screen, twice.
const mostWarnings = 10

// warnings writes what to read before applying, and returns the keys of the rows that it covered.
func (d *draft) warnings(groups []drift.Group) (warned map[string]bool) {
	least, kind := drift.High, "WARNING"
	if highest := d.record.Risk(); highest == drift.Critical {
		kind = "CAUTION"
	} else if highest.Rank() < drift.High.Rank() {
		least, kind = drift.Medium, "NOTE"
	}
	warned = map[string]bool{}
	var texts []string
	names, more := map[string][]string{}, 0
	for _, group := range groups {
		var sentences []string
		for _, note := range group.Items[0].Notes {
			if !note.Implied && note.Risk.Rank() >= drift.Medium.Rank() {
				sentences = append(sentences, note.Text)
			}
		}
		text := strings.Join(sentences, " ")
		switch {
		case group.Items[0].Risk.Rank() < least.Rank() || text == "":
		case names[text] == nil && len(texts) == mostWarnings:
			more += d.record.Count(group)
		default:
			if names[text] == nil {
				texts = append(texts, text)
			}
			names[text], warned[group.Key] = append(names[text], d.record.Name(group)), true
		}
	}
	lines := []string{"**Read before applying**"}
	for _, text := range texts {
		lines = append(lines, "- "+inline(warningWords(names[text], text)))
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more, marked in the tables", more))
	}
	if len(texts) > 0 {
		d.alert(kind, lines...)
	}
	return warned
}

// warningWords puts names in front of a note, which speaks of "it".
func warningWords(names []string, text string) string {
	const mostNames = 4
	if len(names) > mostNames {
		names = append(slices.Clone(names[:mostNames]), fmt.Sprintf("%d more", len(names)-mostNames))
	}
	subject := prose.JoinAnd(names)
	if len(names) > 1 || !strings.HasPrefix(subject, "`") {
		return "For each of " + subject + ": " + text
	}
	if rest, isAboutIt := strings.CutPrefix(text, "It "); isAboutIt {
		return subject + " " + rest
	}
	return subject + ": " + text
}

func (d *draft) criteria() {
	var lines []string
	for _, c := range d.record.Criteria() {
		b := box{ticked: d.approved.Ticks(c), text: inline(c.Text), key: c.Key}
		lines = append(lines, map[bool]string{false: b.shown(), true: b.keyed()}[d.onForge])
	}
	d.paragraph("### Acceptance criteria\n" + strings.Join(lines, "\n"))
	if acks := d.record.Acks; len(acks) > 0 {
		d.paragraph(inline("Reviewed " + strings.Join(mapTo(acks, func(ack record.Ack) string {
			return strings.TrimSuffix(fmt.Sprintf("by %s on %s (%s): %s", prose.Quote(ack.By), date(ack.At), prose.Count(ack.Items, "item"), ack.Reason), ": ")
		}), "; ")))
	}
}

func heldWords(row triage.HeldRow) string {
	what, how := "the whole issue", "snoozed "
	if len(row.Addresses) > 0 {
		what = prose.QuoteList(mapTo(row.Addresses, clipName), 5)
	}
	if row.Until.IsZero() {
		how = "ignored "
	}
	return what + ", " + how + holdWords(row.Until, row.By, row.Reason)
}
