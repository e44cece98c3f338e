package applier

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/gofrs/flock"

	"driftbot/internal/system/git"
)

// This file lets one apply at a time use a checkout, since each writes files there that another would read.

var errBusy = refuse("Another apply is running in this checkout, and could change the files that this one reads. " +
	"Run this again when it has ended, or in another checkout.")

// takeTurn locks the checkout until release is called or the process ends. It always returns a release.
func takeTurn(ctx context.Context, dir string, env []string) (release func(), _ error) {
	release = func() {}
	checkout, isRepository := git.Around(dir, env)
	if !isRepository { // nothing is applied from there
		return release, nil
	}
	metadata, err := checkout.Metadata(ctx)
	if err != nil {
		return release, err
	}
	lock := flock.New(filepath.Join(metadata, "driftbot-apply.lock"))
	isTaken, err := lock.TryLock()
	if err != nil {
		return release, fmt.Errorf("cannot lock the checkout: %w", err)
	}
	if !isTaken {
		return release, errBusy
	}
	return func() { _ = lock.Unlock() }, nil // the end of the process does so too
}
