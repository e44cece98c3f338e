package run

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/system/paths"
)

// What a mirror copies before it falls back to links.
const (
	copyFiles = 2000
	copyBytes = 32 << 20
)

// A mirror stands in for the working copy, because init writes a lock file and
// some data sources write archives. The stack's own folders, and those that
// it names, are copies. The folders above them are real, so that relative paths
// and path.module are what they would be in the working copy. Everything else
// is a link.
type mirror struct {
	from, to string
	copied   map[string]bool
	// ways holds, for each folder above a copied one, its subfolders that lead there.
	ways         map[string][]string
	files, bytes int64

	pool *linkPool
	// wide lists the folders of links that are worth keeping for another stack, the innermost first.
	wide []string
}

// newMirror mirrors the folders, and enough around them, at a path that is free.
func newMirror(root string, folders []string, to string, pool *linkPool) (*mirror, error) {
	from := root
	if !paths.Exists(filepath.Join(root, ".git")) { // the folder that was named need not be the whole project
		from = filepath.Dir(filepath.Dir(root))
	}
	for _, folder := range folders {
		for !paths.Inside(folder, from) {
			from = filepath.Dir(from)
		}
	}
	// Code can read the name of its repository's folder.
	if err := os.MkdirAll(to, 0o700); err != nil {
		return nil, err
	}
	m := &mirror{from: from, to: filepath.Join(to, filepath.Base(from)), copied: map[string]bool{}, ways: map[string][]string{}, pool: pool}
	onTheWay := map[string]bool{from: true}
	for _, folder := range folders {
		m.copied[folder] = true
		for ; !onTheWay[folder]; folder = filepath.Dir(folder) {
			onTheWay[folder] = true
			m.ways[filepath.Dir(folder)] = append(m.ways[filepath.Dir(folder)], folder)
		}
	}
	return m, m.fill(from)
}

// path returns where a path of the working copy is in the mirror.
func (m *mirror) path(original string) string {
	relative, _ := filepath.Rel(m.from, original) // both are absolute
	return filepath.Join(m.to, relative)
}

// untouched is the time that a folder of links keeps for as long as nothing is written into it.
var untouched = time.Unix(1<<30, 0)

// fill mirrors a folder that is copied, or one that leads to such a folder.
func (m *mirror) fill(dir string) error {
	if m.copied[dir] {
		return m.copyFolder(dir)
	}
	wide, err := m.linkFolder(dir)
	if err != nil {
		return err
	}
	for _, way := range m.realWays(dir) {
		if err := errors.Join(paths.IgnoreMissing(os.Remove(m.path(way))), m.fill(way)); err != nil {
			return err
		}
	}
	if !wide {
		return nil
	}
	m.wide = append(m.wide, dir)
	return os.Chtimes(m.path(dir), untouched, untouched)
}

// realWays leaves out those that are links, or are not there.
func (m *mirror) realWays(dir string) []string {
	return slices.DeleteFunc(slices.Clone(m.ways[dir]), func(way string) bool {
		info, err := os.Lstat(way)
		return err != nil || !info.IsDir() || code.IsToolFolder(info.Name())
	})
}

// linkFolder makes a folder with a link to each entry, and reports whether those are many.
func (m *mirror) linkFolder(dir string) (wide bool, err error) {
	const many = 8
	if m.pool.take(linkKey{m.from, dir}, m.path(dir)) {
		return true, nil
	}
	if err := os.MkdirAll(m.path(dir), 0o700); err != nil {
		return false, err
	}
	entries, _ := os.ReadDir(dir) // a folder on the way may be closed to listing, and still let us through
	for _, entry := range entries {
		if err := m.link(filepath.Join(dir, entry.Name()), entry); err != nil {
			return false, err
		}
	}
	return len(entries) >= many, nil
}

// recycle moves the wide folders into the store as linkFolder made them, unless the tool wrote into one.
func (m *mirror) recycle(store string) {
	clean := slices.DeleteFunc(m.wide, func(dir string) bool {
		info, err := os.Lstat(m.path(dir))
		return err != nil || !info.ModTime().Equal(untouched)
	})
	for _, dir := range clean {
		var problems []error
		for _, way := range m.realWays(dir) {
			problems = append(problems, os.RemoveAll(m.path(way)), os.Symlink(way, m.path(way)))
		}
		if errors.Join(problems...) == nil {
			m.pool.put(linkKey{m.from, dir}, m.path(dir), store)
		}
	}
}

func (m *mirror) copyFolder(dir string) error {
	if err := os.MkdirAll(m.path(dir), 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		for _, way := range m.realWays(dir) {
			if err := m.copyFolder(way); err != nil {
				return err
			}
		}
		return nil
	}
	for _, entry := range entries {
		if err := m.place(filepath.Join(dir, entry.Name()), entry); err != nil {
			return err
		}
	}
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	return os.Chtimes(m.path(dir), info.ModTime(), info.ModTime())
}

// place puts an entry of a folder that is being copied into the mirror.
func (m *mirror) place(path string, entry fs.DirEntry) error {
	name := entry.Name()
	affordable := m.files < copyFiles && m.bytes < copyBytes
	switch {
	case code.IsToolFolder(name):
		return nil
	case entry.IsDir() && (m.copied[path] || m.ways[path] != nil):
		return m.copyFolder(path)
	case entry.IsDir() && affordable && name != ".git" && !paths.Inside(m.to, path):
		m.files++
		return m.copyFolder(path)
	case name == code.LockFile && m.copied[filepath.Dir(path)]:
		return m.copy(path)
	case entry.Type().IsRegular() && affordable:
		if info, err := entry.Info(); err == nil && info.Size() < copyBytes {
			return m.copy(path)
		}
	}
	return m.link(path, entry)
}

// link points to the entry. A link is repeated as it is, unless it would then lead elsewhere.
func (m *mirror) link(path string, entry fs.DirEntry) error {
	if code.IsToolFolder(entry.Name()) {
		return nil
	}
	if entry.Type()&fs.ModeSymlink != 0 {
		if target, err := os.Readlink(path); err == nil && (filepath.IsAbs(target) || paths.Inside(filepath.Join(filepath.Dir(path), target), m.from)) {
			return os.Symlink(target, m.path(path))
		}
	}
	return os.Symlink(path, m.path(path))
}

func (m *mirror) copy(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	m.files, m.bytes = m.files+1, m.bytes+info.Size()
	if _, err = copyFile(path, m.path(path)); errors.Is(err, fs.ErrPermission) {
		return os.Symlink(path, m.path(path)) // only a plan that reads it needs to fail
	}
	return err
}
