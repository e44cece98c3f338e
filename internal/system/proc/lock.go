package proc

import (
	"cmp"
	"context"
	"time"

	"github.com/gofrs/flock"
)

// Lock waits for an exclusive lock on the file, against other goroutines and
// other processes alike. The system releases it if the process dies.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	const retry = 10 * time.Millisecond
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return func() { _ = lock.Unlock() }, nil
}
