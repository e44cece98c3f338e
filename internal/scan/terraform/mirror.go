package terraform

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/paths"
	"driftbot/internal/proc"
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
	from, to     string
	copied       []string
	files, bytes int64
}

// newMirror mirrors the folders, and enough around them, into an empty folder.
func newMirror(root string, folders []string, to string) (*mirror, error) {
	from := root
	if !paths.Exists(filepath.Join(root, ".git")) { // the folder that was named need not be the whole project
		from = filepath.Dir(filepath.Dir(root))
	}
	for _, folder := range folders {
		for !paths.Inside(folder, from) {
			from = filepath.Dir(from)
		}
	}
	m := &mirror{from: from, to: to, copied: folders}
	return m, m.fill(from, false)
}

// path returns where a path of the working copy is in the mirror.
func (m *mirror) path(original string) string {
	relative, _ := filepath.Rel(m.from, original) // both are absolute
	return filepath.Join(m.to, relative)
}

func (m *mirror) fill(dir string, copying bool) error {
	if err := os.MkdirAll(m.path(dir), 0o700); err != nil {
		return err
	}
	own := slices.Contains(m.copied, dir)
	entries, err := os.ReadDir(dir)
	if err != nil { // a folder on the way may be closed to listing, and still let us through
		entries = m.waysThrough(dir)
	}
	for _, entry := range entries {
		if err := m.place(filepath.Join(dir, entry.Name()), entry, copying || own, own); err != nil {
			return err
		}
	}
	return nil
}

func (m *mirror) waysThrough(dir string) []fs.DirEntry {
	var entries []fs.DirEntry
	for _, folder := range m.copied {
		if relative := paths.Relative(folder, dir); relative != "" {
			name, _, _ := strings.Cut(relative, "/")
			if info, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				entries = append(entries, fs.FileInfoToDirEntry(info))
			}
		}
	}
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
}

func (m *mirror) place(path string, entry fs.DirEntry, copying, own bool) error {
	name := entry.Name()
	affordable := m.files < copyFiles && m.bytes < copyBytes
	switch {
	case name == dataDir, name == ".terragrunt-cache":
		return nil
	case entry.IsDir() && slices.ContainsFunc(m.copied, func(folder string) bool { return paths.Inside(folder, path) }):
		return m.fill(path, copying)
	case entry.IsDir() && copying && affordable && name != ".git" && !paths.Inside(m.to, path):
		m.files++
		return m.fill(path, true)
	case own && name == lockFile:
		return m.copy(path)
	case entry.Type()&fs.ModeSymlink != 0:
		if target, err := os.Readlink(path); err == nil && !filepath.IsAbs(target) && paths.Inside(filepath.Join(filepath.Dir(path), target), m.from) {
			return os.Symlink(target, m.path(path))
		}
	case entry.Type().IsRegular() && copying && affordable:
		if info, err := entry.Info(); err == nil && info.Size() < copyBytes {
			return m.copy(path)
		}
	}
	return os.Symlink(path, m.path(path))
}

func (m *mirror) copy(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return os.Symlink(path, m.path(path)) // only a plan that reads it needs to fail
	}
	m.files, m.bytes = m.files+1, m.bytes+info.Size()
	write := os.WriteFile
	if info.Mode()&0o111 != 0 {
		write = proc.WriteProgram
	}
	if err := write(m.path(path), content, 0o600); err != nil {
		return err
	}
	return os.Chmod(m.path(path), info.Mode().Perm()) // archives record it
}
