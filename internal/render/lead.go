package render

import (
	"driftbot/internal/drift"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/prose"
)

// Worst names the worst of the findings in a clause or two, as in "bucket `uploads` is public, and 3 more".
func Worst(items []drift.Item, _ wording.Engine) prose.Text {
	return prose.Names(drift.Addresses(items), 1)
}
