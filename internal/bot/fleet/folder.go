package fleet

import (
	"cmp"
	"context"
	"errors"

	"driftbot/internal/scan"
	"driftbot/internal/system/git"
)

// runInFolder scans a person's own working copy as it stands, and syncs the result.
func (f *Fleet) runInFolder(ctx context.Context, r Repository, v Visit) Outcome {
	checkout := Checkout{Dir: v.Dir, Origin: OriginOf(ctx, v.Dir, f.Scan.Env)} // before any of the repository's code has run
	followed := r
	followed.Branch = cmp.Or(r.Branch, checkout.Origin.Branch)
	b, err := f.openFor(ctx, followed, v)
	if err != nil {
		return Outcome{Err: err}
	}
	if err := f.addJobs(ctx, b, &checkout, v.Dir, v.CommandsOnly); err != nil {
		return Outcome{Err: err}
	}
	document, err := f.scanFor(ctx, v, b, "", checkout)
	if err != nil {
		return Outcome{Err: err}
	}
	if document.Error != "" { // its owner is at the terminal, and needs no issue to hear of it
		return Outcome{Err: errors.New(document.Error)}
	}
	// A missing checkout or an unmounted volume must not pass for a repository whose targets are all gone.
	if !v.CommandsOnly && len(document.Scope.Targets) == 0 && !git.HasCommit(ctx, v.Dir, f.Scan.Env) {
		return Outcome{Err: scan.CheckSelection(v.Dir, *document.Scope)}
	}
	outcome := f.sync(ctx, b, r, f.withoutForeignScope(ctx, b, r, document))
	if !v.CommandsOnly && outcome.Err == nil && len(outcome.Done) == 0 {
		outcome.Err = scan.CheckSelection(v.Dir, *document.Scope)
	}
	return outcome
}
