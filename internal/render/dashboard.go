package render

import (
	"maps"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

func (d *draft) dashboard(board triage.Board) {
	d.Say(boardSummary(board) + sweepWords(d.record.Sweep))
	d.boardList("Open drift", pie.Map(board.Drift, d.driftRow))
	d.boardList("Failing scans", pie.Map(board.Failing, func(r triage.Row) markdown.Text {
		return markdown.Inline(prose.Names(r.Targets, 5)) + ": since " + markdown.Day(r.Since) + inIssue(r.Number)
	}))
	d.boardList("Closed by hand, and not seen clean since", pie.Map(board.Dismissed, d.driftRow))

	held := pie.Map(board.Held, func(r triage.HeldRow) markdown.Text {
		return markdown.Inline(prose.Name(r.Target)+": "+heldWords(r)) + inIssue(r.Number)
	})
	warnings := pie.Map(d.record.Report.Warnings, func(w prose.Text) markdown.Text { return markdown.Inline("`.driftbot.yaml`: " + w) })
	for _, work := range slices.Sorted(maps.Keys(d.record.Refused)) {
		warnings = append(warnings, markdown.Inline("The token may not **"+prose.Text(work)+"**. Give it "+d.record.Refused[work]+
			", or turn that off under `pull_requests` in `.driftbot.yaml`."))
	}
	d.boardList("Snoozed and ignored", append(held, d.remarkRows(ignoredLines)...))
	d.boardList(observedTitle, d.remarkRows(observedLines))
	d.boardList("Accounts", d.remarkRows(func(r record.Remark) []prose.Text { return countLines(r.Counts) }))
	d.boardList("Blind spots", d.remarkRows(blindLines))
	d.boardList("Warnings", append(warnings, d.remarkRows(func(r record.Remark) []prose.Text { return r.Warnings })...))
	if len(d.record.Remarks) >= triage.MostRemarks {
		d.Say("Blind spots and observed changes are listed for the first " + prose.Number(triage.MostRemarks) +
			" targets that have any. `driftbot scan` prints them all.")
	}
	d.Paragraph("<sub>driftbot rewrites this issue when the picture changes, and once a day to show that it is running. " +
		"Close it to do without.</sub>")
}

func boardSummary(board triage.Board) prose.Text {
	byRisk := map[drift.Risk]int{}
	for _, r := range board.Drift {
		byRisk[r.Risk]++
	}
	summary := prose.Text("**No open drift.**")
	if len(board.Drift) > 0 {
		risks := counts(byRisk, drift.Critical, drift.High, drift.Medium, drift.Low)
		summary = "**" + prose.Count(len(board.Drift), "target") + " drifted** (" + risks + " risk)."
	}
	if len(board.Failing) > 0 {
		summary += " **Scans fail**, so this picture is incomplete."
	}
	return summary
}

func sweepWords(sweep record.Sweep) prose.Text {
	if sweep.At.IsZero() {
		return ""
	}
	text := " The last sweep was on " + prose.Text(markdown.Day(sweep.At)) +
		", when " + prose.Number(sweep.Clean) + " of " + prose.Count(sweep.Targets, "target")
	if sweep.Part {
		text += " in that run"
	}
	if sweep.Clean == 1 || sweep.Targets == 1 {
		return text + " was clean."
	}
	return text + " were clean."
}

func (d *draft) driftRow(r triage.Row) markdown.Text {
	items := worstOf(r.Worst, r.Findings, newNamer(r.Worst), d.site.Engines.Of(drift.Report{Engine: r.Engine}))
	if r.Unhealthy {
		items = "applied, but unhealthy"
	}
	if r.Flaps {
		items += "; flapping"
	}
	return markdown.Inline("**"+prose.Text(r.Risk)+"** · "+prose.Names(r.Targets, 5)+": "+items) +
		"; since " + markdown.Day(r.Since) + inIssue(r.Number)
}

func inIssue(number int) markdown.Text { return " (" + markdown.Reference(number) + ")" }

// remarkRows has a row for each line, with the targets that it is about.
func (d *draft) remarkRows(linesOf func(record.Remark) []prose.Text) []markdown.Text {
	var lines []prose.Text
	targets := map[prose.Text][]string{}
	for _, target := range slices.Sorted(maps.Keys(d.record.Remarks)) {
		for _, line := range linesOf(d.record.Remarks[target]) {
			lines = append(lines, line)
			targets[line] = append(targets[line], target)
		}
	}
	return pie.Map(pie.UniqueStable(lines), func(line prose.Text) markdown.Text {
		return markdown.Inline(prose.Names(targets[line], 10) + ": " + line)
	})
}

func ignoredLines(r record.Remark) []prose.Text {
	return pie.Map(r.Ignored, func(i drift.Ignored) prose.Text { return "`.driftbot.yaml` ignores " + ignoredWords(i) })
}

func observedLines(r record.Remark) []prose.Text {
	if len(r.Observed) == 0 {
		return nil
	}
	return []prose.Text{prose.Names(r.Observed, 5)}
}

func blindLines(r record.Remark) []prose.Text {
	lines := gapsByReason(r.NotChecked, 5)
	if r.Skipped {
		lines = append(lines, "**Not scanned** in the last run, which reached its deadline.")
	}
	if r.More > 0 {
		lines = append(lines, prose.Number(r.More)+" more entries for this target are in the output of `driftbot scan`.")
	}
	return lines
}

func (d *draft) boardList(title prose.Text, rows []markdown.Text) {
	if len(rows) == 0 {
		return
	}
	shown := min(len(rows), d.room.Rows)
	d.section(title, len(rows))
	d.Paragraph("- " + markdown.Join(rows[:shown], "\n- "))
	if shown < len(rows) {
		d.Say(prose.Number(len(rows)-shown) + " more did not fit.")
	}
}
