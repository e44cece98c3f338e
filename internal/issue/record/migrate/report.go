package migrate

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
)

// insideReasons start the reasons of the gaps that 520a03e wrote without Inside.
var insideReasons = []string{
	"A plan does not see the objects inside",
	"Its provisioner has **no triggers**",
	"No plan sees whether the work",
}

// Reports brings reports that were read from a file to the current format, in place.
func Reports(reports []drift.Report) {
	for i := range reports {
		report := &reports[i]
		// Up to b86b373, a search for objects in no code left no gap that says where it looked.
		report.SearchAssumed = report.Judgement < 2
		for at, gap := range report.NotChecked {
			if slices.ContainsFunc(insideReasons, func(start string) bool { return strings.HasPrefix(string(gap.Why), start) }) {
				report.NotChecked[at].Inside = true
			}
		}
	}
}
