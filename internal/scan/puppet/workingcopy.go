package puppet

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"driftbot/internal/scan/workcopy"
	"driftbot/internal/system/paths"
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
			return workcopy.File(path, copied)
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
