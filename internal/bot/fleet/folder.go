package fleet

import (
	"cmp"
	"context"
	"errors"

	"driftbot/internal/scan"
	"driftbot/internal/system/git"
)

// runInFolder scans a person's own working copy as it stands, and syncs the result.
func (f *Fleet) runInFolder(ctx context.Context, r Repository, p purpose, dir string) Outcome {
	checkout := Checkout{Dir: dir, Origin: OriginOf(ctx, dir, f.Scan.Env)} // before any of the repository's code has run
	followed := r
	followed.Branch = cmp.Or(r.Branch, checkout.Origin.Branch)
	b, err := p.open(ctx, followed)
	if err != nil {
		return Outcome{Err: err}
	}
	if err := f.addJobs(ctx, b, &checkout, dir, p.commandsOnly); err != nil {
		return Outcome{Err: err}
	}
	document, err := f.scanFor(ctx, p, b, "", checkout)
	if err != nil {
		return Outcome{Err: err}
	}
	if document.Error != "" { // its owner is at the terminal, and needs no issue to hear of it
		return Outcome{Err: errors.New(document.Error)}
	}
	// A missing checkout or an unmounted volume must not pass for a repository whose targets are all gone.
	if !p.commandsOnly && len(document.Scope.Targets) == 0 && !git.HasCommit(ctx, dir, f.Scan.Env) {
		return Outcome{Err: scan.CheckSelection(dir, *document.Scope)}
	}
	outcome := f.sync(ctx, b, r, f.withoutForeignScope(ctx, b, r, document))
	if !p.commandsOnly && outcome.Err == nil && len(outcome.Done) == 0 {
		outcome.Err = scan.CheckSelection(dir, *document.Scope)
	}
	return outcome
}
