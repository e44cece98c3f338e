package proc

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"
)

// Lock waits for an exclusive lock on the file, against other goroutines and
// other processes alike. The system releases it if the process dies.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	const retry = 10 * time.Millisecond
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = file.Close() }
	for {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return unlock, nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) && !errors.Is(err, syscall.EINTR) {
			unlock()
			return nil, err
		}
		select {
		case <-ctx.Done():
			unlock()
			return nil, context.Cause(ctx)
		case <-time.After(retry):
		}
	}
}
