package fleet

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"driftbot/internal/drift"
	"driftbot/internal/system/proc"
)

// runInClone fetches, scans and syncs a repository, and removes the clone.
func (f *Fleet) runInClone(ctx context.Context, r Repository, v Visit) Outcome {
	b, err := f.openFor(ctx, r, v)
	if err != nil {
		return Outcome{Err: err}
	}
	// The path is the same each time, which keeps the scan's cache warm.
	name := drift.Hash(r.Account.URL, r.Name, fmt.Sprint(v.CommandsOnly, f.Scan.Share.Shard.Index))
	workspace := filepath.Join(f.Scan.CacheDir, "checkouts", name)
	if err := os.MkdirAll(workspace, 0o700); err != nil {
		return Outcome{Err: err}
	}
	unlock, err := proc.Lock(ctx, workspace+".lock")
	if err != nil {
		return Outcome{Err: err}
	}
	defer unlock()
	defer func() { _ = os.RemoveAll(workspace) }() // the next clone clears it anyway

	checkout, err := f.fetch(ctx, b, r, workspace, v.CommandsOnly)
	if err != nil {
		return Outcome{Err: err}
	}
	document, err := f.scanFor(ctx, v, b, workspace, checkout)
	if err != nil {
		return Outcome{Err: err}
	}
	return f.sync(ctx, b, r, f.withoutForeignScope(ctx, b, r, document))
}
