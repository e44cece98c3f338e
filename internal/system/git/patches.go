package git

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"driftbot/internal/drift"
)

// This file reads what commits did to lines.

// A Patch is a commit, with the lines that it added and removed in what was asked about.
type Patch struct {
	SHA, Author string
	At          time.Time
	// IsFirst marks the first commit, or the oldest of a shallow clone. Either seems to have added everything.
	IsFirst        bool
	Added, Removed []string
}

// LineHistory returns the latest commits that changed the spans, which count their lines as HEAD has them.
func (r Repository) LineHistory(ctx context.Context, spans []drift.Span, most int) ([]Patch, error) {
	var args []string
	for _, span := range spans {
		args = append(args, fmt.Sprintf("-L%d,%d:%s", span.From, span.To, span.File))
	}
	return r.patches(ctx, most, append(args, "HEAD")...)
}

// WordHistory returns the latest commits that added or removed a line with the word, in the files that lie right in the folder.
func (r Repository) WordHistory(ctx context.Context, word, folder string, most int) ([]Patch, error) {
	files := ":(glob)" + strings.TrimPrefix(globSign.ReplaceAllString(folder, `\$0`)+"/*", "./")
	return r.patches(ctx, most, "--unified=0", "--no-renames", "--pickaxe-all", "-G"+regexp.QuoteMeta(word), "HEAD", "--", files)
}

// PatchOf returns all that a commit did.
func (r Repository) PatchOf(ctx context.Context, commit string) (Patch, error) {
	patches, err := r.patches(ctx, 1, "--unified=0", "--end-of-options", commit, "--")
	if len(patches) == 0 {
		return Patch{}, err
	}
	return patches[0], err
}

// PatchesSince returns the latest commits after an ancestor of HEAD, less the merges. It fails for any other commit.
func (r Repository) PatchesSince(ctx context.Context, commit string, most int) ([]Patch, error) {
	_, err := r.Run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, "HEAD")
	if err != nil {
		return nil, err
	}
	return r.patches(ctx, most, "--unified=0", "--no-merges", "--end-of-options", commit+"..HEAD", "--")
}

func (r Repository) patches(ctx context.Context, most int, args ...string) ([]Patch, error) {
	r.Env = append(slices.Clip(r.Env), "GIT_NO_LAZY_FETCH=1") // a partial clone would fetch each old file by itself
	log := []string{
		"--no-literal-pathspecs", "log", "--no-show-signature", "--no-color", "--no-ext-diff", "--no-textconv", "--patch", "--root",
		"--format=%x00%H%x00%P%x00%cI%x00%aN", fmt.Sprint("--max-count=", most),
	}
	out, err := r.Run(ctx, append(log, args...)...)
	return parsePatches(out), err
}

func parsePatches(log string) []Patch {
	const fieldCount = 5
	var patches []Patch
	inHunk := false
	for line := range strings.SplitSeq(log, "\n") {
		switch fields := strings.SplitN(line, "\x00", fieldCount); {
		case fields[0] == "" && len(fields) == fieldCount:
			at, _ := time.Parse(time.RFC3339, fields[3])
			patches = append(patches, Patch{SHA: fields[1], IsFirst: fields[2] == "", At: at.UTC(), Author: fields[4]})
			inHunk = false
		case strings.HasPrefix(line, "diff "), len(patches) == 0:
			inHunk = false
		case strings.HasPrefix(line, "@@"):
			inHunk = true
		case inHunk && strings.HasPrefix(line, "+"):
			patches[len(patches)-1].Added = append(patches[len(patches)-1].Added, line[1:])
		case inHunk && strings.HasPrefix(line, "-"):
			patches[len(patches)-1].Removed = append(patches[len(patches)-1].Removed, line[1:])
		}
	}
	return patches
}
