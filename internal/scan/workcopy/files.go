package workcopy

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"driftbot/internal/system/git"
	"driftbot/internal/system/paths"
)

// This file makes files and folders real.

// room is how much more may be copied. A nil room has no end.
type room struct{ files, bytes int64 }

func (r *room) take(info fs.FileInfo) bool {
	if r == nil {
		return true
	}
	if r.files == 0 || info.Size() > r.bytes {
		return false
	}
	r.files--
	r.bytes -= info.Size()
	return true
}

// add takes a path whose folder is the copy's own. It leaves what is real already.
func (c *Copy) add(ctx context.Context, path string, left *room) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	info, err := os.Lstat(path)
	switch isWhole := left == nil; {
	case err != nil || c.omits(path):
		return nil //nolint:nilerr // the code could not have read it either
	case isWhole && info.Name() == ".git":
		return c.addHistory(ctx, path)
	case isWhole && c.leadsOut(path, info):
		return c.addWhereItLeads(ctx, path)
	}
	copied := c.Prefix + path
	link, _ := os.Readlink(copied)
	isLinked := link == path
	exists := paths.Exists(copied)
	switch {
	case info.IsDir() && isRealFolder(copied):
		return c.addEntries(ctx, path, left)
	case exists && !isLinked:
		return nil
	case !c.isCopied(path, info) || !left.take(info):
		if exists {
			return nil
		}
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
	if isRealFolder(c.Prefix + history) {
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

// leadsOut reports whether a link leaves the repository, for a folder or a file. A program may depend on where it lies, and stays linked.
func (c *Copy) leadsOut(path string, info fs.FileInfo) bool {
	if info.Mode()&fs.ModeSymlink == 0 {
		return false
	}
	link, _ := os.Readlink(path) // one that has gone leads nowhere
	end, err := os.Stat(path)
	isData := err == nil && (end.IsDir() || end.Mode().IsRegular() && end.Mode()&0o111 == 0)
	return isData && !paths.Inside(paths.From(filepath.Dir(path), link), c.target.Root)
}

func (c *Copy) addWhereItLeads(ctx context.Context, link string) error {
	end := paths.Resolved(link)
	if !paths.Inside(end, c.target.Root) {
		if err := c.AddToRead(ctx, end); err != nil {
			return err
		}
	}
	return c.replace(link, func(copied string) error { return os.Symlink(c.Prefix+end, copied) })
}

// omits also leaves out driftbot's own folders, which hold the copy.
func (c *Copy) omits(path string) bool {
	return slices.Contains(c.Omit, filepath.Base(path)) || path == c.target.TempDir || path == c.target.CacheDir
}

// isCopied is false for what stays a link. A mirror only reads the history, and providers are large downloads that init can fetch again.
func (c *Copy) isCopied(path string, info fs.FileInfo) bool {
	if info.IsDir() {
		return info.Name() != ".git" && !strings.HasSuffix(path, "/.terraform/providers")
	}
	return info.Mode().IsRegular()
}

func (c *Copy) addEntries(ctx context.Context, folder string, left *room) error {
	entries, _ := os.ReadDir(folder) // the code could not have listed it either
	for _, entry := range entries {
		if err := c.add(ctx, filepath.Join(folder, entry.Name()), left); err != nil {
			return err
		}
	}
	return nil
}

func (c *Copy) addFile(path string, info fs.FileInfo) error {
	err := File(path, c.Prefix+path)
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
