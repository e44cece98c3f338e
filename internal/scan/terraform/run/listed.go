package run

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/workcopy"
	"driftbot/internal/system/paths"
)

// This file gives a copy the tool folders that the code lists. A person's plan sees those, and a copy starts without any.

// addListed leaves out those of the folders in which the tool runs, and reports whether the code lists one of these.
func addListed(ctx context.Context, private *workcopy.Copy, listings []code.Listing, toolRunsIn []string) (listsOwn bool, err error) {
	for _, listing := range listings {
		for _, folder := range toolFoldersIn(private.Restore(listing.Folder), listing.Pattern) {
			if slices.Contains(toolRunsIn, filepath.Dir(folder)) {
				listsOwn = true
			} else if err := private.AddOmitted(ctx, folder); err != nil {
				return false, err
			}
		}
	}
	return listsOwn, nil
}

// toolFoldersIn lists those that hold a file which the pattern matches.
func toolFoldersIn(folder, pattern string) []string {
	folder = paths.Resolved(folder)
	var found []string
	note := func(name string, _ fs.DirEntry) error {
		steps := strings.Split(filepath.Join(folder, name), "/")
		if at := slices.IndexFunc(steps, code.IsToolFolder); at >= 0 {
			found = append(found, strings.Join(steps[:at+1], "/"))
		}
		return nil
	}
	// The plan reports a pattern that is not sound.
	_ = doublestar.GlobWalk(os.DirFS(folder), pattern, note, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	return slices.Compact(slices.Sorted(slices.Values(found)))
}
