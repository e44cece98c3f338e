package render

import (
	"fmt"
	"maps"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/triage"
)

func (d *draft) dashboard(board triage.Board) {
	byRisk := map[drift.Risk]int{}
	for _, row := range board.Drift {
		byRisk[row.Risk]++
	}
	summary := "**No open drift.**"
	if len(board.Drift) > 0 {
		summary = fmt.Sprintf("**%s drifted** (%s risk).", prose.Count(len(board.Drift), "target"),
			counts([]string{"critical", "high", "medium", "low"}, byRisk[drift.Critical], byRisk[drift.High], byRisk[drift.Medium], byRisk[drift.Low]))
	}
	if len(board.Failing) > 0 {
		summary += " **Scans fail**, so this picture is incomplete."
	}
	d.paragraph(summary)

	targets := func(row triage.Row) string { return inline(prose.QuoteList(mapTo(row.Targets, clipName), 5)) }
	driftHeader := []string{"Risk", "Target", "Items", "Since", "Issue"}
	driftRow := func(row triage.Row) []string {
		items := fmt.Sprint(row.Findings)
		if row.Unhealthy {
			items = "applied, but unhealthy"
		}
		return []string{inline(string(row.Risk)), targets(row), items, date(row.Since), fmt.Sprintf("#%d", row.Number)}
	}
	d.boardTable("Open drift", driftHeader, mapTo(board.Drift, driftRow))
	d.boardTable("Failing scans", []string{"Target", "Since", "Issue"}, mapTo(board.Failing, func(row triage.Row) []string {
		return []string{targets(row), date(row.Since), fmt.Sprintf("#%d", row.Number)}
	}))

	d.boardTable("Closed by hand, and not seen clean since", driftHeader, mapTo(board.Dismissed, driftRow))

	var held, observed, blind, warnings [][]string
	for _, row := range board.Held {
		held = append(held, []string{inline(prose.Quote(clipName(row.Target))), inline(heldWords(row)) + fmt.Sprintf(" (#%d)", row.Number)})
	}
	for _, warning := range d.record.Report.Warnings {
		warnings = append(warnings, []string{"`.driftbot.yaml`", inline(warning)})
	}
	for _, target := range slices.Sorted(maps.Keys(d.record.Sidelights)) {
		light := d.record.Sidelights[target]
		add := func(rows *[][]string, lines ...string) {
			for _, line := range lines {
				*rows = append(*rows, []string{inline(prose.Quote(clipName(target))), inline(line)})
			}
		}
		add(&held, mapTo(light.Ignored, func(i drift.Ignored) string { return "`.driftbot.yaml` ignores " + ignoredWords(i) })...)
		add(&blind, gapsByReason(light.NotChecked, 5)...)
		add(&warnings, light.Warnings...)
		if len(light.Observed) > 0 {
			add(&observed, prose.QuoteList(mapTo(light.Observed, clipName), 5))
		}
		if light.Skipped {
			add(&blind, "**Not scanned** in the last run, which reached its deadline.")
		}
		if light.More > 0 {
			add(&blind, fmt.Sprintf("%d more entries for this target are in the output of `driftbot scan`.", light.More))
		}
	}
	d.boardTable("Snoozed and ignored", []string{"Target", "What, who and why"}, held)
	d.boardTable("Changed outside, and applying leaves it", []string{"Target", "Resources"}, observed)
	d.boardTable("Blind spots", []string{"Target", "What no scan sees"}, blind)
	d.boardTable("Warnings", []string{"Where", "What"}, warnings)
	if len(d.record.Sidelights) >= triage.MostSidelights {
		d.paragraph(fmt.Sprintf("Blind spots and observed changes are listed for the first %d targets that have any. `driftbot scan` prints them all.", triage.MostSidelights))
	}
	d.paragraph("<sub>driftbot rewrites this issue only when the picture changes. Close it to do without.</sub>")
}

func (d *draft) boardTable(title string, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	shown := min(len(rows), d.room.Rows)
	d.paragraph(fmt.Sprintf("### %s (%d)", title, len(rows)))
	d.table(header, rows[:shown])
	if shown < len(rows) {
		d.paragraph(fmt.Sprintf("%d more did not fit.", len(rows)-shown))
	}
}
