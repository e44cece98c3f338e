package git

import (
	"context"
	"errors"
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

// Restore makes a tracked file what the commit has. It fails for any other.
func (r Repository) Restore(ctx context.Context, file string) error {
	_, err := r.Run(ctx, "checkout", "--quiet", "HEAD", "--", file)
	return err
}
