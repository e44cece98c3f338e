package render

import (
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// countLines says how much of an account is in code, and counts the rest by type.
func countLines(counts []drift.Count) []prose.Text {
	var inCode, all int
	var rest []prose.Text
	mostFirst := func(a, b drift.Count) int { return b.InNoCode - a.InNoCode }
	for _, count := range slices.SortedStableFunc(slices.Values(counts), mostFirst) {
		inCode += count.InCode
		all += count.InCode + count.InNoCode
		if count.InNoCode > 0 {
			rest = append(rest, prose.Number(count.InNoCode)+" "+prose.Name(count.Type))
		}
	}
	if all == 0 {
		return nil
	}
	line := "**" + prose.Number(100*inCode/all) + "% in code** (" + prose.Number(inCode) + " of " + prose.Count(all, "resource") + ")."
	if len(rest) > 0 {
		line += " In no stack of this repository: " + prose.Join(rest, ", ") + "."
	}
	return []prose.Text{line}
}
