package fleet

import (
	"context"
	"slices"

	"driftbot/internal/bot"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/scan"
)

// Push is a branch that has moved on from a commit.
type Push struct{ Branch, Before string }

// touched names the targets that read what has changed since, or returns nil for all when the forge cannot list that.
// A delivery's own list of files is cut short after a few commits.
func (f *Fleet) touched(ctx context.Context, b *bot.Bot, push Push, dir string) []string {
	if !drift.IsCommit(push.Before) {
		return nil
	}
	since, err := b.Reader.Compare(ctx, push.Before, push.Branch)
	follows := slices.ContainsFunc(since.Commits, func(c forge.Commit) bool { return slices.Contains(c.Parents, push.Before) }) // a forced push does not
	if err != nil || since.MoreFiles || !follows {
		return nil
	}
	project, err := scan.Open(dir, f.Engines, f.Scan.Env)
	if err != nil {
		return nil
	}
	return project.Touched(since.Files, f.Scan.Env)
}
