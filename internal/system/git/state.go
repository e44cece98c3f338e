package git

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/system/paths"
)

// This file says how a working copy stands against its commit.

// Branch returns the branch that is checked out, or "" when the commit is checked out by itself.
func (r Repository) Branch(ctx context.Context) string {
	name, _ := r.Run(ctx, "symbolic-ref", "--quiet", "--short", "HEAD") // it fails when there is none
	return name
}

// Changed lists the tracked files that differ from the commit, staged or not.
func (r Repository) Changed(ctx context.Context) ([]string, error) {
	out, err := r.Run(ctx, "status", "--porcelain=v2", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=untracked")
	var files []string
	for _, entry := range names(out) {
		const fieldsBeforePath = 8
		fields := strings.SplitN(entry, " ", fieldsBeforePath+1)
		files = append(files, fields[len(fields)-1])
	}
	return files, err
}

// Differing is Changed, with the files that differ though Git was told not to look at them. isExcused leaves some of those out.
func (r Repository) Differing(ctx context.Context, isExcused func(file string) bool) ([]string, error) {
	changed, err := r.Changed(ctx)
	unseen, unseenErr := r.changedUnseen(ctx)
	return append(changed, slices.DeleteFunc(unseen, isExcused)...), errors.Join(err, unseenErr)
}

func (r Repository) changedUnseen(ctx context.Context) ([]string, error) {
	out, err := r.Run(ctx, "ls-files", "-z", "-v")
	var files []string
	for _, entry := range names(out) {
		flag, file, _ := strings.Cut(entry, " ")
		if flag == "H" || flag == "M" || !paths.Exists(filepath.Join(r.Dir, file)) { // a sparse checkout lacks many
			continue
		}
		saved, _ := r.Run(ctx, "hash-object", "--", file) // what cannot be read differs
		if committed, _ := r.Run(ctx, "rev-parse", "--verify", "--quiet", "HEAD:"+file); saved != committed {
			files = append(files, file)
		}
	}
	return files, err
}

// FirstCommit returns the oldest commit in the history that the working copy has, or "" when it has none.
func (r Repository) FirstCommit(ctx context.Context) string {
	commit, _ := r.Run(ctx, "rev-list", "--first-parent", "--max-parents=0", "--max-count=1", "HEAD", "--")
	return commit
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

// BranchesHere returns the branch that is checked out. Where a pipeline has checked out a commit, it returns those that end there.
func BranchesHere(ctx context.Context, repository Repository) []string {
	if branch := repository.Branch(ctx); branch != "" {
		return []string{branch}
	}
	refs, _ := repository.Run(ctx, "for-each-ref", "--points-at=HEAD", "--format=%(refname)", "refs/heads", "refs/remotes/origin")
	return strings.Fields(strings.NewReplacer("refs/heads/", "", "refs/remotes/origin/HEAD", "", "refs/remotes/origin/", "").Replace(refs))
}
