package workcopy

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"driftbot/internal/system/git"
	"driftbot/internal/system/paths"
)

// This file makes files and folders real.

// An extent says how much of a path is made real.
type extent struct {
	// isForWriting means that no link to the original may stay. Otherwise, what there is no room for does.
	isForWriting bool
	// files and bytes are the room that is left.
	files, bytes int64
}

func allOfIt() *extent {
	return &extent{isForWriting: true, files: math.MaxInt64, bytes: math.MaxInt64}
}

var errNoRoom = errors.New("its links lead to too much")

func (e *extent) take(info fs.FileInfo) bool {
	if e.files == 0 || info.Size() > e.bytes {
		return false
	}
	e.files--
	e.bytes -= info.Size()
	return true
}

// add takes a path whose folder is the copy's own. It leaves what is real already.
func (c *Copy) add(ctx context.Context, path string, left *extent) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	info, err := os.Lstat(path)
	switch {
	case err != nil || c.omits(path):
		return nil //nolint:nilerr // the code could not have read it either
	case left.isForWriting && info.Name() == ".git":
		return c.addHistory(ctx, path)
	case left.isForWriting && c.leadsOut(path, info):
		return c.addWhereItLeads(ctx, path)
	}
	copied := c.At(path)
	link, _ := os.Readlink(copied)
	isLinked := link == path
	exists := paths.Exists(copied)
	switch {
	case info.IsDir() && isRealFolder(copied):
		return c.addEntries(ctx, path, left)
	case exists && !isLinked:
		return nil
	case isCopied(path, info) && left.take(info):
	case isCopied(path, info) && left.isForWriting:
		return errNoRoom
	case exists:
		return nil
	default:
		return c.link(path, info.Mode())
	}
	return c.replace(path, func(copied string) error {
		if !info.IsDir() {
			return c.addFile(path, info)
		}
		if err := os.Mkdir(copied, 0o700); err != nil {
			return err
		}
		return errors.Join(c.addEntries(ctx, path, left), keepLooks(copied, info))
	})
}

// addHistory gives a repository or a submodule a .git of the copy's own, which borrows the original's objects.
func (c *Copy) addHistory(ctx context.Context, history string) error {
	if isRealFolder(c.At(history)) {
		return nil
	}
	clone, err := os.MkdirTemp(c.Prefix, ".clone-")
	if err != nil {
		return err
	}
	// Without Git, or with a repository that it refuses, the code could not have asked it anything either.
	_ = git.Repository{Dir: filepath.Dir(history), Env: c.target.Env}.ShareWith(ctx, clone)
	return c.replace(history, func(copied string) error { return paths.IgnoreMissing(os.Rename(filepath.Join(clone, ".git"), copied)) })
}

// omits also leaves out driftbot's own folders, which hold the copy.
func (c *Copy) omits(path string) bool {
	isOwn := path == c.target.TempDir || path == c.target.CacheDir || path == c.Prefix
	return isOwn || slices.Contains(c.Omit, filepath.Base(path)) && !c.isWanted(path)
}

func (c *Copy) isWanted(path string) bool {
	return slices.ContainsFunc(c.wanted, func(folder string) bool { return paths.Inside(path, folder) })
}

// installedProvider matches a provider's program, in a data folder or in the tools' cache.
var installedProvider = regexp.MustCompile(`/\d[^/]*/[a-z]+_[a-z0-9]+/terraform-provider-[^/]+$`)

// isCopied is false for what stays a link. A mirror only reads the history, and a provider is a large download that init can fetch again.
func isCopied(path string, info fs.FileInfo) bool {
	if info.IsDir() {
		return info.Name() != ".git"
	}
	return info.Mode().IsRegular() && (info.Mode()&0o111 == 0 || !installedProvider.MatchString(path))
}

func (c *Copy) addEntries(ctx context.Context, folder string, left *extent) error {
	entries, _ := os.ReadDir(folder) // the code could not have listed it either
	for _, entry := range entries {
		if err := c.add(ctx, filepath.Join(folder, entry.Name()), left); err != nil {
			return err
		}
	}
	return nil
}

func (c *Copy) addFile(path string, info fs.FileInfo) error {
	err := File(path, c.At(path))
	if errors.Is(err, fs.ErrPermission) { // only code that reads it needs to fail
		return c.link(path, info.Mode())
	}
	return paths.IgnoreMissing(err)
}

// File copies a regular file.
func File(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }() // it is only read
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if info.Mode()&0o111 != 0 { // a fork while the file is open for writing would make it "busy" to execute
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close(), keepLooks(to, info))
}

// keepLooks gives a copy the original's owner, mode and time, which archives record and tasks ask about.
func keepLooks(copied string, original fs.FileInfo) error {
	if owner, isKnown := original.Sys().(*syscall.Stat_t); isKnown {
		_ = os.Lchown(copied, int(owner.Uid), int(owner.Gid)) // only root may give a file away
	}
	mode := original.Mode()
	if mode.IsDir() {
		mode |= 0o700 // or it could be neither filled nor removed
	}
	return errors.Join(os.Chmod(copied, mode), os.Chtimes(copied, original.ModTime(), original.ModTime()))
}
