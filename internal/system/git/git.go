// Package git runs the git program.
//
// It never prompts, and a credential reaches Git only through that one
// process's environment: never a URL, an argument or .git/config.
package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/system/proc"
)

// Repository is a working copy.
type Repository struct {
	Dir string
	// Env is the environment for git.
	Env []string
}

// Root returns the top of the working copy around dir, or "" when there is none.
func Root(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Around returns the working copy that dir is in, and reports whether there is one.
func Around(dir string, env []string) (Repository, bool) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return Repository{}, false
	}
	root := Root(absolute)
	return Repository{Dir: root, Env: env}, root != ""
}

// Run runs one git command and returns what it printed.
func (r Repository) Run(ctx context.Context, args ...string) (string, error) {
	// A volume shared between containers belongs to another user, which Git would refuse.
	command := append([]string{"git", "-c", "safe.directory=" + r.Dir, "-c", "core.hooksPath=" + os.DevNull, "--literal-pathspecs"}, args...)
	env := slices.DeleteFunc(slices.Clone(r.Env), func(entry string) bool { // set inside a hook, and about another repository
		return strings.HasPrefix(entry, "GIT_DIR=") || strings.HasPrefix(entry, "GIT_WORK_TREE=") || strings.HasPrefix(entry, "GIT_INDEX_FILE=")
	})
	env = append(env, "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C") // some messages are matched
	result, err := proc.Run(ctx, proc.Command{Args: command, Dir: r.Dir, Env: env})
	if err != nil {
		return "", err
	}
	if result.ExitCode != 0 {
		return "", fmt.Errorf("git %s failed: %s", args[0], strings.TrimSpace(string(result.Stderr)))
	}
	return strings.TrimSpace(string(result.Stdout)), nil
}

// Head returns the commit that is checked out.
func (r Repository) Head(ctx context.Context) (drift.Commit, error) {
	out, err := r.Run(ctx, "log", "--no-show-signature", "--format="+commitFormat, "--max-count=1")
	commit, _ := parseCommit(out)
	return commit, err
}

// Metadata returns the whole path of Git's own folder, of which each worktree has one.
func (r Repository) Metadata(ctx context.Context) (string, error) {
	return r.Run(ctx, "rev-parse", "--absolute-git-dir")
}

// Resolve returns the commit that a revision names, or "" when there is none.
func (r Repository) Resolve(ctx context.Context, revision string) string {
	commit, _ := r.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	return commit
}

// Grep lists the lines that hold one of the texts, in any case, in the files of a commit
// and of its submodules whose names end in one of the suffixes.
func (r Repository) Grep(ctx context.Context, commit string, texts []string, suffixes ...string) []string {
	args := []string{"grep", "--recurse-submodules", "--null", "--no-color", "--no-line-number", "-I", "--fixed-strings", "--ignore-case"}
	for _, text := range texts {
		args = append(args, "-e", text)
	}
	out, _ := r.Run(ctx, append(args, commit, "--")...) // no match is an exit code of 1
	var lines []string
	for found := range strings.Lines(out) {
		file, line, _ := strings.Cut(found, "\x00")
		if slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(file, suffix) }) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// IsSparse reports whether the working copy has only some of the commit's files.
func (r Repository) IsSparse(ctx context.Context) bool {
	setting, _ := r.Run(ctx, "config", "--type=bool", "core.sparseCheckout") // it fails when that is not set
	return setting == "true"
}
