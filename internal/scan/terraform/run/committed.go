package run

import (
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"strings"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/system/git"
)

// noteUncommitted makes what neither the commit nor the downloads vouch for a part of the changes that it goes into.
func (p *Planning) noteUncommitted(ctx context.Context, shown *plan.Plan) {
	checkout, isRepository := git.Around(p.original.Root, p.original.Env)
	if !isRepository { // nothing is applied from there
		return
	}
	p.scanner.listContents.Do(func() { p.scanner.contents = checkout.Contents(ctx) })
	downloaded := slices.Collect(maps.Values(p.downloads))
	p.Whole.NoteUncommitted(p.evaluate(shown), func(file code.File) bool {
		isDownloaded := strings.Contains(file.Path, "/"+code.DataDir+"/modules/") || slices.Contains(downloaded, sha256.Sum256(file.Text))
		return isDownloaded || p.scanner.contents.Has(file.Text)
	})
}
