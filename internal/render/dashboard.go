package render

import (
	"maps"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/markdown"
	"driftbot/internal/prose"
	"driftbot/internal/record"
	"driftbot/internal/triage"
)

type row = []markdown.Text

func (d *draft) dashboard(board triage.Board) {
	d.Say(boardSummary(board) + sweepWords(d.record.Sweep))
	driftHeader := row{"Risk", "Target", "Items", "Since", "Issue"}
	d.boardTable("Open drift", driftHeader, mapTo(board.Drift, driftRow))
	d.boardTable("Failing scans", row{"Target", "Since", "Issue"}, mapTo(board.Failing, func(r triage.Row) row {
		return row{markdown.Inline(prose.Names(r.Targets, 5)), markdown.Day(r.Since), markdown.Reference(r.Number)}
	}))
	d.boardTable("Closed by hand, and not seen clean since", driftHeader, mapTo(board.Dismissed, driftRow))

	held := mapTo(board.Held, func(r triage.HeldRow) row {
		return row{markdown.Inline(prose.Name(r.Target)), markdown.Inline(heldWords(r)) + " (" + markdown.Reference(r.Number) + ")"}
	})
	warnings := mapTo(d.record.Report.Warnings, func(warning prose.Text) row { return row{"`.driftbot.yaml`", markdown.Inline(warning)} })
	warnings = append(warnings, d.remarkRows(func(r record.Remark) []prose.Text { return r.Warnings })...)
	d.boardTable("Snoozed and ignored", row{"Target", "What, who and why"}, append(held, d.remarkRows(ignoredLines)...))
	d.boardTable(observedTitle, row{"Target", "Resources"}, d.remarkRows(observedLines))
	d.boardTable("Blind spots", row{"Target", "What no scan sees"}, d.remarkRows(blindLines))
	d.boardTable("Warnings", row{"Where", "What"}, warnings)
	if len(d.record.Remarks) >= triage.MostRemarks {
		d.Say("Blind spots and observed changes are listed for the first " + prose.Number(triage.MostRemarks) +
			" targets that have any. `driftbot scan` prints them all.")
	}
	d.Paragraph("<sub>driftbot rewrites this issue when the picture changes, and once a day to show that it is running. Close it to do without.</sub>")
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
	text := " The last sweep was on " + prose.Text(markdown.Day(sweep.At)) + ", when " + prose.Number(sweep.Clean) + " of " + prose.Count(sweep.Targets, "target")
	if sweep.Part {
		text += " in that run"
	}
	if sweep.Clean == 1 || sweep.Targets == 1 {
		return text + " was clean."
	}
	return text + " were clean."
}

func driftRow(r triage.Row) row {
	items := markdown.Number(r.Findings)
	if r.Unhealthy {
		items = "applied, but unhealthy"
	}
	if r.Flaps {
		items += ", flapping"
	}
	targets := markdown.Inline(prose.Names(r.Targets, 5))
	return row{markdown.Inline(prose.Text(r.Risk)), targets, items, markdown.Day(r.Since), markdown.Reference(r.Number)}
}

// remarkRows has a row for each line about each target.
func (d *draft) remarkRows(lines func(record.Remark) []prose.Text) []row {
	var rows []row
	for _, target := range slices.Sorted(maps.Keys(d.record.Remarks)) {
		for _, line := range lines(d.record.Remarks[target]) {
			rows = append(rows, row{markdown.Inline(prose.Name(target)), markdown.Inline(line)})
		}
	}
	return rows
}

func ignoredLines(r record.Remark) []prose.Text {
	return mapTo(r.Ignored, func(i drift.Ignored) prose.Text { return "`.driftbot.yaml` ignores " + ignoredWords(i) })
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

func (d *draft) boardTable(title prose.Text, header row, rows []row) {
	if len(rows) == 0 {
		return
	}
	shown := min(len(rows), d.room.Rows)
	d.section(title, len(rows))
	d.Table(header, rows[:shown])
	if shown < len(rows) {
		d.Say(prose.Number(len(rows)-shown) + " more did not fit.")
	}
}
