package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/stakes"
	"driftbot/internal/issue/verdict"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// This file words a pipeline's judged plan. It has no boxes, since reviews are given on the issue, and no time or commit, so that it reads the same at each run.

const (
	ridingTitle = "Drift that rides along"
	ownTitle    = "What this change does"
)

// VerdictText is for a pipeline's log, and leaves nothing out.
func VerdictText(v verdict.Verdict, engines wording.Engines, colour bool) string {
	words := engines.Of(v.Report)
	t := &terminal{colour: colour}
	style := red
	if v.Passes() {
		style = green
	}
	t.line(0, t.paint(bold, v.Report.Target+":"), t.paint(style, prose.Plain(verdictWords(v))))
	for _, problem := range v.Problems {
		t.line(1, t.prose(problem))
	}
	t.block(1, v.Report.Error)
	t.list(string(withCount(ridingTitle, len(v.Drift))), StakeLines(v.Drift, words))
	for _, line := range waysThrough(v, words) {
		t.line(1, t.prose(line))
	}
	if len(v.Own) > 0 {
		t.line(1, t.paint(bold, string(withCount(ownTitle, len(v.Own)))))
	}
	d := newDraft(record.Record{Report: drift.Report{Items: v.Own}}, words)
	for _, row := range drift.Groups(v.Own) {
		t.group(d, row)
	}
	t.list("Catalogs", pie.Map(v.Report.Nodes, catalogRow))
	t.list("Applying sets off", pie.Map(v.Report.Refreshes, func(refresh drift.Refresh) prose.Text { return refreshWords(refresh, words) }))
	t.list("Not checked", gapsByReason(v.Report.NotChecked, len(v.Report.NotChecked)))
	t.list("Warnings", slices.Concat(v.Remarks, v.Report.Warnings))
	return t.String()
}

// VerdictMarkdown is for a job's summary and a pull request. It is cut to size as an issue is.
func VerdictMarkdown(v verdict.Verdict, engines wording.Engines) markdown.Text {
	const longestError = 3000
	own := v.Report
	own.Items = v.Own
	riding := StakeLines(slices.Concat(v.Blocking(), pie.Filter(v.Drift, stakes.Stake.IsAgreed)), engines.Of(v.Report))
	written := fit(record.Record{Report: own}, func(r record.Record, room record.Room) Written {
		d := Site{Engines: engines}.draft(r.Trim(room), room)
		d.Paragraph("### " + markdown.Inline(prose.Name(v.Report.Target)+": "+verdictWords(v)))
		if len(v.Problems) > 0 {
			d.Alert("CAUTION", markdown.Inline(prose.Join(v.Problems, " ")))
		}
		if v.Report.Error != "" {
			d.Paragraph(markdown.Wrapped(prose.Clip(strings.TrimSpace(v.Report.Error), longestError)))
		}
		if len(riding) > 0 {
			d.Say("**" + withCount(ridingTitle, len(v.Drift)) + "**")
			d.Bullets(pie.Top(riding, room.Entries), len(riding)-room.Entries)
		}
		d.waysThrough(v)
		d.ownChanges(len(v.Own))
		d.preview()
		if notes := slices.Concat(v.Remarks, d.record.Report.Warnings); len(notes) > 0 {
			d.Alert("NOTE", markdown.List(notes)...)
		}
		return Written{Body: string(d.Text())}
	})
	return markdown.Text(written.Body)
}

// Untouched takes the place of the verdict on a target that a pull request has stopped changing.
func Untouched(target string) markdown.Text {
	return "### " + markdown.Inline(prose.Name(target)+": this pull request no longer touches it")
}

func withCount(title prose.Text, count int) prose.Text {
	return title + " (" + prose.Number(count) + ")"
}

func verdictWords(v verdict.Verdict) prose.Text {
	blocking := len(v.Blocking())
	switch {
	case blocking > 0:
		return "do not apply. It would undo " + prose.Count(blocking, "outside change") + " that nobody has agreed to lose"
	case len(v.Problems) > 0:
		return "do not apply. It could not be checked"
	case len(v.Drift) > 0:
		return "passes. It undoes " + prose.Count(len(v.Drift), "outside change") + ", as reviewed"
	case len(v.Own) == 0:
		return "passes. Applying changes nothing"
	}
	return "passes. No drift rides along"
}

// waysThrough says how to get past each kind of drift that blocks the plan.
func waysThrough(v verdict.Verdict, words wording.Engine) []prose.Text {
	blocking := v.Blocking()
	if len(blocking) == 0 {
		return nil
	}
	has := func(test func(stakes.Stake) bool) bool { return slices.ContainsFunc(blocking, test) }
	keep := prose.Text("To keep what is live, put it in the code")
	if words.Adopts != nil {
		keep += ", as `driftbot adopt --write` does"
	}
	lines := []prose.Text{keep + "."}
	if has(func(s stakes.Stake) bool { return s.Hold != nil }) {
		lines = append(lines, "To undo what is snoozed or ignored, comment `/driftbot resume` on the issue and tick its boxes.")
	}
	if has(func(s stakes.Stake) bool { return s.Ignored != nil }) {
		lines = append(lines, "To undo what `.driftbot.yaml` ignores, remove its entry on the scanned branch, and review it on the issue.")
	}
	if has(func(s stakes.Stake) bool { return !s.IsHeld() }) && !v.IsMisnamed {
		review := prose.Text("To undo what is not reviewed, tick its boxes on the issue; `/driftbot rescan` there adds what is newer.")
		if v.Issue == 0 {
			review = "To undo what is not reviewed, have driftbot scan the target, and tick the boxes of the issue that it opens."
		}
		lines = append(lines, review)
	}
	if len(v.Outdated) > 0 {
		lines = append(lines, "The tick for "+prose.Names(v.Outdated, 5)+" is for other values than this plan's. If this change sets them too, resolve that drift first.")
	}
	if v.Issue != 0 {
		lines = append(lines, "The issue is #"+prose.Number(v.Issue)+".")
	}
	return lines
}

func (d *draft) waysThrough(v verdict.Verdict) {
	lines := pie.Map(waysThrough(v, d.words), markdown.Inline)
	if len(lines) == 0 {
		return
	}
	if v.Issue != 0 { // prose cannot link
		lines[len(lines)-1] = "The issue is " + markdown.Reference(v.Issue) + "."
	}
	d.Paragraph(markdown.Join(lines, " "))
}

func (d *draft) ownChanges(count int) {
	rows := drift.Groups(d.record.Report.Items)
	if len(rows) == 0 {
		return
	}
	d.Say("**" + withCount(ownTitle, count) + "**")
	d.Bullets(pie.Map(rows, d.ownLine), d.record.LeftOut.Total())
	if detailed := d.detailed(rows); len(detailed) > 0 {
		d.Folded("Values in full", func() {
			for _, row := range detailed {
				d.Paragraph(markdown.Inline(RowName(d.record, row)) + "\n" + d.moreAbout(row))
			}
		})
	}
}

func (d *draft) ownLine(row drift.Group) prose.Text {
	item := row.Items[0]
	line := capitalized(cmp.Or(verbs[item.Action], "changes")) + " " + d.names.subjects(d.record, row)
	if item.Risk.Rank() >= drift.High.Rank() {
		line += " (**" + prose.Text(item.Risk) + " risk**)"
	}
	if evidence := d.evidence(row); evidence != "" {
		return line + ": " + uncapitalized(evidence)
	}
	return line + "."
}

// preview has what a change does to hosts, and what the plan did not look at.
func (d *draft) preview() {
	r := d.record
	if nodes := r.Report.Nodes; len(nodes) > 0 {
		d.Say("**Catalogs**")
		d.Bullets(pie.Map(nodes, catalogRow), r.LeftOut.Entries[record.NodeList])
	}
	if refreshes := r.Report.Refreshes; len(refreshes) > 0 {
		d.Say("**Applying sets off**")
		lines := pie.Map(refreshes, func(refresh drift.Refresh) prose.Text { return refreshWords(refresh, d.words) })
		d.Bullets(lines, r.LeftOut.Entries[record.RestartList]+r.LeftOut.Entries[record.RefreshList])
	}
	if gaps, more := d.gapLines(), r.LeftOut.Entries[record.NotCheckedList]; len(gaps) > 0 {
		d.Folded(counted("Not checked", len(gaps)+more), func() { d.Bullets(gaps, more) })
	}
}
