package git

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/system/textfile"
)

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
