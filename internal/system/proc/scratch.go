package proc

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gofrs/flock"

	"driftbot/internal/system/paths"
)

// A Scratch is a private folder for what must not outlive its run. Its maker holds a
// lock in it, which the system releases if the maker is killed. So a later run can tell
// an abandoned folder from a live one, also across containers, where process IDs mean nothing.
type Scratch struct {
	Dir    string
	unlock func()
}

const (
	scratchPrefix = "driftbot-"
	scratchLock   = "driftbot.lock"
)

// NewScratch makes one in the parent folder.
func NewScratch(parent string) (*Scratch, error) {
	dir, err := os.MkdirTemp(parent, scratchPrefix)
	if err != nil {
		return nil, err
	}
	// The file gets its name only once it is locked, or another run could find it free.
	lock := filepath.Join(dir, scratchLock)
	unlock, err := Lock(context.Background(), lock+".new")
	if err != nil { // a file system without locks
		return &Scratch{Dir: dir, unlock: func() {}}, nil //nolint:nilerr // the folder serves all the same, and no run will take it for abandoned
	}
	s := &Scratch{Dir: dir, unlock: unlock}
	if err := os.Rename(lock+".new", lock); err != nil {
		return nil, errors.Join(err, s.Remove())
	}
	return s, nil
}

// Remove removes the folder. The lock goes last, so that a run which is killed on the way leaves the rest to the next.
func (s *Scratch) Remove() error {
	defer s.unlock()
	entries, _ := os.ReadDir(s.Dir) // RemoveAll reports what is wrong
	var problems []error
	for _, entry := range entries {
		if entry.Name() != scratchLock {
			problems = append(problems, os.RemoveAll(filepath.Join(s.Dir, entry.Name())))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	return os.RemoveAll(s.Dir)
}

// RemoveAbandoned removes this user's scratch folders in the parent whose makers are dead.
func RemoveAbandoned(parent string) error {
	entries, _ := os.ReadDir(parent) // NewScratch reports a parent that is of no use
	var problems []error
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), scratchPrefix) && entry.IsDir() && isOwn(entry) {
			problems = append(problems, removeIfAbandoned(filepath.Join(parent, entry.Name())))
		}
	}
	return errors.Join(problems...)
}

func isOwn(entry os.DirEntry) bool {
	info, err := entry.Info()
	if err != nil {
		return false
	}
	stat, known := info.Sys().(*syscall.Stat_t)
	return known && int(stat.Uid) == os.Geteuid()
}

// removeIfAbandoned leaves a folder that has no lock: it is no scratch folder, or one in the making.
func removeIfAbandoned(dir string) error {
	lock := flock.New(filepath.Join(dir, scratchLock), flock.SetFlag(os.O_RDWR))
	isFree, err := lock.TryLock()
	if !isFree {
		return paths.IgnoreMissing(err)
	}
	abandoned := &Scratch{Dir: dir, unlock: func() { _ = lock.Unlock() }}
	return abandoned.Remove()
}
