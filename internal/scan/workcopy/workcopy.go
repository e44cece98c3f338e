// Package workcopy gives a repository's own code a private copy to run in, so that what it writes stays out of the working copy.
//
// The copy lies at the original's whole path under a prefix, and whatever is
// beside the original is linked beside the copy. So a relative path that leaves
// the repository leads where it did, and dropping the prefix gives the real path.
package workcopy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"driftbot/internal/scan/engine"
	"driftbot/internal/system/git"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// largestCopied bounds the room that an image or an archive takes. A larger file is linked.
const largestCopied = 32 << 20

// installed are the folders that a tool fills with downloads. What is in them is linked.
var installed = []string{".terraform", ".terragrunt-cache", ".venv", "node_modules"}

// Copy is one copy of a repository.
type Copy struct {
	// Prefix comes before the real path of everything in the copy.
	Prefix string
	target engine.Target
}

// New copies the target's repository into its temporary folder, with which the copy goes.
func New(ctx context.Context, target engine.Target) (Copy, error) {
	prefix, err := os.MkdirTemp(target.TempDir, "copy-")
	if err != nil {
		return Copy{}, err
	}
	if prefix, err = filepath.EvalSymlinks(prefix); err != nil {
		return Copy{}, err
	}
	c := Copy{Prefix: prefix, target: target}
	if err := c.fill(ctx); err != nil {
		return Copy{}, fmt.Errorf("cannot copy the repository to the temporary folder: %w", err)
	}
	return c, nil
}

// Path returns where a real path is in the copy. One outside the repository stays as it is.
func (c Copy) Path(path string) string {
	if paths.Inside(path, c.target.Root) {
		return c.Prefix + path
	}
	return path
}

// Restore puts the real paths into what a program has printed.
func (c Copy) Restore(output string) string { return strings.ReplaceAll(output, c.Prefix, "") }

// Enter makes a command start in the copy of its folder.
func (c Copy) Enter(command proc.Command) proc.Command {
	command.Dir = c.Path(command.Dir)
	// A linked folder may hold a Git repository, whose index `git status` would refresh.
	command.Env = append(slices.Clip(command.Env), "PWD="+command.Dir, "GIT_OPTIONAL_LOCKS=0")
	return command
}

func (c Copy) fill(ctx context.Context) error {
	root := c.target.Root
	if err := os.MkdirAll(c.Path(root), 0o700); err != nil {
		return err
	}
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if err := c.linkEntries(filepath.Dir(dir)); err != nil {
			return err
		}
	}
	history := filepath.Join(root, ".git")
	if paths.Exists(history) {
		// Without Git, or with a repository that it refuses, the code could not have asked it anything either.
		_ = git.Repository{Dir: root, Env: c.target.Env}.ShareWith(ctx, c.Path(root))
	}
	return filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		path = filepath.Clean(path)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case errors.Is(err, fs.ErrPermission), errors.Is(err, fs.ErrNotExist):
			return nil // the code could not have read it either
		case err != nil:
			return err
		case entry.IsDir() && (path == history || path == c.target.TempDir || path == c.target.CacheDir):
			return filepath.SkipDir
		case entry.Name() == ".git" && !entry.IsDir(): // it would lead Git back to the real repository
			return nil
		case entry.IsDir() && path != root && slices.Contains(installed, entry.Name()):
			if err := errors.Join(os.Mkdir(c.Path(path), 0o700), c.linkEntries(path)); err != nil {
				return err
			}
			return filepath.SkipDir
		}
		return c.add(path, entry)
	})
}

// linkEntries links what a folder holds and its copy lacks.
func (c Copy) linkEntries(dir string) error {
	entries, _ := os.ReadDir(dir) // a folder may let one pass and not look
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if err := os.Symlink(path, c.Prefix+path); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// add keeps the mode, the time and, where it may, the owner, since a task can ask about them.
func (c Copy) add(path string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	copied, mode := c.Path(path), info.Mode()
	switch {
	case mode&fs.ModeSymlink != 0:
		link, err := os.Readlink(path)
		return errors.Join(err, os.Symlink(c.Path(link), copied))
	case mode.IsDir():
		mode |= 0o700 // or it could be neither filled nor removed
		err = os.MkdirAll(copied, 0o700)
	case mode.IsRegular() && info.Size() <= largestCopied:
		err = File(path, copied)
	default:
		return os.Symlink(path, copied)
	}
	if errors.Is(err, fs.ErrPermission) {
		return os.Symlink(path, copied)
	}
	if owner, isKnown := info.Sys().(*syscall.Stat_t); isKnown {
		_ = os.Lchown(copied, int(owner.Uid), int(owner.Gid)) // only root may give a file away
	}
	return errors.Join(err, os.Chmod(copied, mode), os.Chtimes(copied, info.ModTime(), info.ModTime()))
}

// File copies a regular file. Its owner can read and write the copy.
func File(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if info.Mode()&0o111 != 0 { // a fork while the file is open for writing would make it "busy" to execute
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}
