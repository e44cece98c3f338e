package git

import (
	"context"
	"errors"
	"strings"
)

// This file says how a working copy stands against its commit.

// Branch returns the branch that is checked out, or "" when the commit is checked out by itself.
func (r Repository) Branch(ctx context.Context) string {
	name, _ := r.Run(ctx, "symbolic-ref", "--quiet", "--short", "HEAD") // it fails when there is none
	return name
}

// Changed lists the tracked files that differ from the commit, staged or not.
func (r Repository) Changed(ctx context.Context) ([]string, error) {
	out, err := r.Run(ctx, "status", "--porcelain=v2", "-z", "--untracked-files=no", "--no-renames")
	var files []string
	for _, entry := range names(out) {
		const fieldsBeforePath = 8
		fields := strings.SplitN(entry, " ", fieldsBeforePath+1)
		files = append(files, fields[len(fields)-1])
	}
	return files, err
}

// Untracked lists the files that are in no commit: those that Git would show, and those that it ignores.
func (r Repository) Untracked(ctx context.Context) (shown, ignored []string, err error) {
	list := []string{"ls-files", "-z", "--others", "--exclude-standard"}
	others, err := r.Run(ctx, list...)
	hidden, hiddenErr := r.Run(ctx, append(list, "--ignored", "--directory")...)
	return names(others), names(hidden), errors.Join(err, hiddenErr)
}

// IsCommitted reports whether a file has just the bytes that its commit has. One that Git decrypts or converts has not.
func (r Repository) IsCommitted(ctx context.Context, file string) bool {
	saved, err := r.Run(ctx, "hash-object", "--no-filters", "--", file)
	committed, _ := r.Run(ctx, "rev-parse", "--verify", "--quiet", "HEAD:"+file)
	return err == nil && saved == committed
}

func names(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
