package git

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

// This file searches all the history that a working copy has.

// IsShallow reports whether the oldest commits are missing.
func (r Repository) IsShallow() bool { return r.boundary() != "" }

var globSign = regexp.MustCompile(`[*?\[\\]`)

// EverHad reports whether a commit has a file or a folder whose path ends in these names.
func (r Repository) EverHad(ctx context.Context, names string) (bool, error) {
	glob := ":(glob)**/" + globSign.ReplaceAllString(names, `\$0`)
	commit, err := r.Run(ctx, "--no-literal-pathspecs", "log", "--no-show-signature", "--format=%H", "--max-count=1", "--full-history",
		"--", glob, glob+"/**")
	return commit != "", err
}

// Edits lists the lines with the text that a commit, or the working copy, has added or removed. Each starts with + or -.
// It leaves out the files that match a glob.
func (r Repository) Edits(ctx context.Context, text string, except ...string) ([]string, error) {
	options := []string{"--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "-G" + regexp.QuoteMeta(text), "HEAD", "--"}
	for _, glob := range except {
		options = append(options, ":(exclude,glob)**/"+glob)
	}
	var lines []string
	for _, command := range [][]string{{"log", "--no-show-signature", "--format=", "--full-history"}, {"diff"}} {
		patch, err := r.Run(ctx, slices.Concat([]string{"--no-literal-pathspecs"}, command, options)...)
		if err != nil {
			return nil, err
		}
		for line := range strings.SplitSeq(patch, "\n") {
			if editedLine.MatchString(line) && !fileHeader.MatchString(line) && strings.Contains(line, text) {
				lines = append(lines, line)
			}
		}
	}
	return lines, nil
}

var editedLine, fileHeader = regexp.MustCompile(`^[-+]`), regexp.MustCompile(`^(---|\+\+\+) `)
