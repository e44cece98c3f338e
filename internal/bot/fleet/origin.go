package fleet

import (
	"context"
	"fmt"
	"strings"

	"driftbot/internal/bot"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/system/git"
)

// OriginOf says where somebody's working copy came from, as far as Git knows.
func OriginOf(ctx context.Context, dir string, env []string) drift.Origin {
	repository, found := git.Around(dir, env)
	if !found {
		return drift.Origin{}
	}
	remote, _ := repository.Remote(ctx) // with none on a forge, nothing speaks against any repository
	return drift.Origin{
		Repository: remote.Name, Branch: repository.Upstream(ctx),
		Commit: repository.Resolve(ctx, "HEAD"), FirstCommit: repository.FirstCommit(ctx),
	}
}

// IsFrom reports whether a scan may speak for the repository: it is of that one under any name that it
// has had, of a mirror that the user has named, or of code whose source is not known.
func (f *Fleet) IsFrom(ctx context.Context, origin drift.Origin, r Repository, info forge.Info) bool {
	for _, name := range []string{"", r.Name, info.Name, f.ScannedFrom} {
		if strings.EqualFold(origin.Repository, name) {
			return true
		}
	}
	renamed, err := r.Account.Forge.Open(ctx, origin.Repository)
	return err == nil && renamed.Info().Name == info.Name
}

// checkOrigin refuses a report of another repository's code, to which all of this one's targets would seem gone.
func (f *Fleet) checkOrigin(ctx context.Context, b *bot.Bot, r Repository, origin drift.Origin) error {
	if f.IsFrom(ctx, origin, r, b.Reader.Info()) {
		return nil
	}
	return fmt.Errorf("the report is of a working copy of %s, so nothing was written; check --repo, or if that is a mirror of %s, give --scanned-from %[1]s",
		origin.Repository, r.Name)
}

// withoutForeignScope keeps a run in another repository's working copy from retiring issues.
// Whoever started it named both the folder and the repository, so the rest goes ahead.
func (f *Fleet) withoutForeignScope(ctx context.Context, b *bot.Bot, r Repository, document drift.Document) drift.Document {
	if document.Scope == nil || f.IsFrom(ctx, document.Origin, r, b.Reader.Info()) {
		return document
	}
	b.Log.Warn("this is a working copy of another repository, so no issue is retired; if it is a mirror, give --scanned-from " + document.Origin.Repository)
	scope := *document.Scope
	scope.Targets = nil
	document.Scope = &scope
	return document
}
