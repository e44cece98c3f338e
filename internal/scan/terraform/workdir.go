package terraform

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/proc"
	"driftbot/internal/scan/job"
)

const dataDir = ".terraform"

// workdir is where one stack is planned. Its data folder and the lock file that
// init made are kept in the cache, so that the next run can skip init.
type workdir struct {
	dir  string // the tool's working folder
	data string // the tool's data folder
	home string // this target's folder in the cache
	// top is where the repository's root is, as the tool sees it.
	top     string
	release func() error
}

// openWorkdir mirrors the folders, or with inPlace uses the stack's own folder.
func openWorkdir(ctx context.Context, j job.Job, folders []string, inPlace bool) (*workdir, error) {
	home := filepath.Join(j.CacheDir, "stacks", drift.Hash(j.Dir(), j.Name, string(j.Engine)))
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	lock := filepath.Join(home, "lock")
	if inPlace { // every workspace of the stack borrows the same lock file
		lock = filepath.Join(j.CacheDir, "stacks", drift.Hash(j.Dir())+".lock")
	}
	unlock, err := proc.Lock(ctx, lock)
	if err != nil {
		return nil, err
	}

	w := &workdir{home: home}
	if inPlace {
		err = w.borrow(j)
	} else {
		err = w.mirror(j, folders)
	}
	restore := w.release
	w.release = func() error {
		defer unlock()
		if restore == nil {
			return nil
		}
		return restore()
	}
	if err != nil {
		return nil, errors.Join(err, w.release())
	}
	return w, nil
}

func (w *workdir) mirror(j job.Job, folders []string) error {
	tree, kept := filepath.Join(w.home, "tree"), filepath.Join(w.home, "data")
	if err := os.RemoveAll(tree); err != nil { // left by a run that was killed
		return err
	}
	w.release = func() error { return os.RemoveAll(tree) }
	m, err := newMirror(j.Root, folders, tree)
	if err != nil {
		return err
	}
	w.dir, w.top = m.path(j.Dir()), m.path(j.Root)
	// The data folder moves rather than being linked: path.module of a downloaded module must stay relative.
	w.data = filepath.Join(w.dir, dataDir)
	w.release = func() error {
		return errors.Join(ignoreMissing(os.Rename(w.data, kept)), os.RemoveAll(tree))
	}
	return ignoreMissing(os.Rename(kept, w.data))
}

// borrow plans in the working copy, for code that would show false drift anywhere else, and puts the lock file back.
func (w *workdir) borrow(j job.Job) error {
	w.dir, w.top, w.data = j.Dir(), j.Root, filepath.Join(w.home, "data-in-place")
	lock := filepath.Join(w.dir, lockFile)
	original, err := os.ReadFile(lock)
	if errors.Is(err, fs.ErrNotExist) {
		w.release = func() error { return ignoreMissing(os.Remove(lock)) }
		return nil
	}
	info, statErr := os.Stat(lock)
	if err = errors.Join(err, statErr); err != nil {
		return err
	}
	w.release = func() error {
		if now, err := os.ReadFile(lock); err == nil && slices.Equal(now, original) {
			return nil
		}
		return errors.Join(os.WriteFile(lock, original, info.Mode()), os.Chmod(lock, info.Mode()), os.Chtimes(lock, info.ModTime(), info.ModTime()))
	}
	return nil
}

// resume reports whether init has run for this stamp, and if so puts its lock file in place.
func (w *workdir) resume(stamp string) bool {
	saved, err := os.ReadFile(filepath.Join(w.data, "driftbot-stamp"))
	if err != nil || string(saved) != stamp {
		return false
	}
	return copyLock(filepath.Join(w.data, "driftbot-lock"), filepath.Join(w.dir, lockFile)) == nil
}

// remember records that init has run for this stamp.
func (w *workdir) remember(stamp string) error {
	if err := copyLock(filepath.Join(w.dir, lockFile), filepath.Join(w.data, "driftbot-lock")); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.data, "driftbot-stamp"), []byte(stamp), 0o600)
}

// reset empties the data folder, since init alone leaves a module on a moving branch stale, and selects the workspace.
func (w *workdir) reset(workspace string) error {
	if err := errors.Join(os.RemoveAll(w.data), os.MkdirAll(w.data, 0o700)); err != nil || workspace == "" {
		return err
	}
	return os.WriteFile(filepath.Join(w.data, "environment"), []byte(workspace), 0o600)
}

func copyLock(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return ignoreMissing(err) // a stack with no providers has none
	}
	if present, err := os.ReadFile(to); err == nil && slices.Equal(present, content) {
		return nil
	}
	return os.WriteFile(to, content, 0o600)
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
