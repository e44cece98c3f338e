package git

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/system/textfile"
)

// This file asks about the content of tracked files.

// Matches returns each text in a tracked file that matches the extended regular expression, a line each.
func (r Repository) Matches(ctx context.Context, pattern string) (string, error) {
	found, err := r.Run(ctx, "grep", "--recurse-submodules", "--no-color", "--text", "-h", "--only-matching", "--extended-regexp", "-e", pattern)
	if err == nil {
		return found, nil
	}
	_, err = r.Run(ctx, "rev-parse", "--git-dir") // no match is an error too
	return "", errors.Join(err, ctx.Err())
}

// Between lists the files that differ between two commits. A renamed one has both its names.
func (r Repository) Between(ctx context.Context, from, to string) ([]string, error) {
	out, err := r.Run(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", "--end-of-options", from, to)
	return names(out), err
}

// Contents has Git's hash of each tracked file with its name, and its path.
type Contents struct{ hashes, paths map[string]bool }

// Contents lists them, in submodules too. It has none if Git fails.
func (r Repository) Contents(ctx context.Context) Contents {
	out, _ := r.Run(ctx, "ls-files", "-z", "--stage", "--recurse-submodules")
	contents := Contents{map[string]bool{}, map[string]bool{}}
	for _, entry := range names(out) {
		if fields := strings.SplitN(entry, " ", 3); len(fields) == 3 {
			_, file, _ := strings.Cut(fields[2], "\t")
			contents.hashes[fields[1]+path.Base(file)] = true
			contents.paths[file] = true
		}
	}
	return contents
}

// Has reports whether a tracked file of this name, in whichever folder, has this content. Git may have changed its line endings.
func (c Contents) Has(name string, content []byte) bool {
	return slices.ContainsFunc([][]byte{content, bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))}, func(stored []byte) bool {
		blob := fmt.Appendf(nil, "blob %d\x00%s", len(stored), stored)
		return c.hashes[fmt.Sprintf("%x%s", sha1.Sum(blob), name)] || c.hashes[fmt.Sprintf("%x%s", sha256.Sum256(blob), name)]
	})
}

// Covers reports whether the path is that of a tracked file, or leads through a tracked link.
func (c Contents) Covers(file string) bool {
	for ; file != "" && file != "."; file = path.Dir(file) {
		if c.paths[file] {
			return true
		}
	}
	return false
}

// Tracks reports whether the file is in the index.
func (r Repository) Tracks(ctx context.Context, file string) bool {
	_, err := r.Run(ctx, "ls-files", "--error-unmatch", "--", file)
	return err == nil
}

const (
	pointerStart   = "version https://git-lfs.github.com/spec/v1"
	largestPointer = 1024
)

// Unfetched lists the files that Git LFS keeps, and of which the working copy has only the pointer.
func (r Repository) Unfetched(ctx context.Context) []string {
	read := func(file string, limit int64) string {
		text, _ := textfile.Read(filepath.Join(r.Dir, file), limit) // what is larger, or missing, is no pointer
		return string(text)
	}
	usesLFS := func(file string) bool {
		return path.Base(file) == ".gitattributes" && strings.Contains(read(file, textfile.MaxSettings), "filter=lfs")
	}
	out, _ := r.Run(ctx, "ls-files", "-z") // a folder that is no working copy has none
	files := names(out)
	if !slices.ContainsFunc(files, usesLFS) {
		return nil
	}
	return slices.DeleteFunc(files, func(file string) bool { return !strings.HasPrefix(read(file, largestPointer), pointerStart) })
}
