package puppet

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"driftbot/internal/paths"
)

// copyWorkingCopy keeps an ENC, a function or a module installer from writing to the real one.
func (s *scan) copyWorkingCopy(ctx context.Context, root string) error {
	dir, err := filepath.EvalSymlinks(s.target.Dir())
	if err != nil {
		return err
	}
	return s.copyTree(ctx, dir, filepath.Join(root, s.target.Path))
}

// copyTree copies a file or a folder. A link that leaves the target's folder keeps pointing at the same file.
func (s *scan) copyTree(ctx context.Context, from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		inside, _ := filepath.Rel(from, path) // the walk stays under from
		copied := filepath.Join(to, inside)
		switch {
		case entry.IsDir() && (inside == ".git" || entry.Name() == ".terraform" || path == s.target.TempDir || path == s.target.CacheDir):
			return filepath.SkipDir
		case entry.IsDir():
			return os.MkdirAll(copied, 0o700)
		case entry.Type() == fs.ModeSymlink:
			return s.copyLink(path, copied)
		case entry.Type().IsRegular() && entry.Name() != ".git": // as a file, it would lead Git back to the real repository
			return copyFile(path, copied)
		}
		return nil
	})
}

func (s *scan) copyLink(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	absolute := under(filepath.Dir(from), target)
	if !paths.Inside(absolute, s.target.Dir()) {
		target = absolute
	}
	return os.Symlink(target, to)
}

func copyFile(from, to string) error {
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
