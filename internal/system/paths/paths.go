// Package paths answers whether one path lies in another, and whether it is there.
//
// Paths are compared by their text, so both must be absolute, or relative to the same folder.
package paths

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Relative returns the way from the folder to the path, with slashes, or "" when the path is not in it.
func Relative(path, folder string) string {
	relative, err := filepath.Rel(folder, path)
	if path == "" || err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}

// Inside reports whether the path is the folder or lies in it.
func Inside(path, folder string) bool { return Relative(path, folder) != "" }

// InsideAny reports whether the path is inside one of the folders.
func InsideAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Inside(path, folder) })
}

// Exists reports whether anything has this name, a broken link included.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsFolder reports whether the path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Resolved follows the links in a path. One that leads nowhere stays as it is.
func Resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// IgnoreMissing drops an error that only says that a file does not exist.
func IgnoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// From returns where a path leads from the folder.
func From(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}
