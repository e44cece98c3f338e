package git

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
)

const commitFormat = "%H %cI %s"

// parseCommit reads a line in commitFormat, and reports whether it is one.
func parseCommit(line string) (drift.Commit, bool) {
	sha, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	date, subject, _ := strings.Cut(rest, " ")
	at, err := time.Parse(time.RFC3339, date)
	return drift.Commit{SHA: sha, Subject: subject, At: at.UTC()}, err == nil
}

// boundary lists the oldest commits of a shallow clone, which seem to have added every file.
func (r Repository) boundary() string {
	commits, _ := os.ReadFile(filepath.Join(r.Dir, ".git", "shallow"))
	return string(commits)
}

// Touching returns the latest commits that changed one of the folders.
func (r Repository) Touching(ctx context.Context, folders []string, limit int) ([]drift.Commit, error) {
	log := []string{"log", "--no-show-signature", "--format=" + commitFormat, fmt.Sprint("--max-count=", limit), "--"}
	out, err := r.Run(ctx, append(log, folders...)...)
	boundary := r.boundary()
	var commits []drift.Commit
	for line := range strings.Lines(out) {
		if commit, isCommit := parseCommit(line); isCommit && !strings.Contains(boundary, commit.SHA) {
			commits = append(commits, commit)
		}
	}
	return commits, err
}

// History is Touching for a run that asks about many folders, side by side. Each
// question to Git can walk every commit, so after a few it reads them all once.
type History struct {
	Repository Repository
	// Limit is how many commits an answer has at most.
	Limit int

	mutex   sync.Mutex
	asked   int
	commits []drift.Commit
	// latest holds the positions in commits of the latest ones that changed each path. It is nil until they are read.
	latest map[string][]int
}

const (
	fewQuestions = 8
	// mostCommits keeps the one reading short. A longer history is asked where these do not answer.
	mostCommits = 20_000
)

// Touching returns the latest commits that changed one of the folders.
func (h *History) Touching(ctx context.Context, folders []string) ([]drift.Commit, error) {
	if !h.isRead(ctx) {
		return h.Repository.Touching(ctx, folders, h.Limit)
	}
	var positions []int
	for _, folder := range folders {
		positions = append(positions, h.latest[path.Clean(folder)]...)
	}
	slices.Sort(positions)
	positions = slices.Compact(positions)
	if len(positions) < h.Limit && len(h.commits) == mostCommits {
		return h.Repository.Touching(ctx, folders, h.Limit)
	}
	return pie.Map(pie.Top(positions, h.Limit), func(position int) drift.Commit { return h.commits[position] }), nil
}

func (h *History) isRead(ctx context.Context) bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.asked++
	if h.asked == fewQuestions+1 {
		// -c lists the files that a merge itself changed.
		out, err := h.Repository.Run(ctx, "log", "--no-show-signature", fmt.Sprint("--max-count=", mostCommits),
			"--format=%x00%x00%x00"+commitFormat, "--name-only", "--no-renames", "--root", "-c", "-z")
		if err == nil {
			h.index(out)
		}
	}
	return h.latest != nil
}

func (h *History) index(log string) {
	boundary := h.Repository.boundary()
	h.latest = map[string][]int{}
	for entry := range strings.SplitSeq(log, "\x00\x00\x00") {
		heading, files, _ := strings.Cut(strings.TrimLeft(entry, "\x00"), "\x00")
		commit, isCommit := parseCommit(heading)
		if !isCommit || strings.Contains(boundary, commit.SHA) {
			continue
		}
		h.commits = append(h.commits, commit)
		for _, file := range names(strings.TrimPrefix(files, "\n")) {
			h.record(file, len(h.commits)-1)
		}
	}
}

// record notes a commit for the file and for each folder above it.
func (h *History) record(file string, position int) {
	for ; ; file = path.Dir(file) {
		positions := h.latest[file]
		if len(positions) == h.Limit || slices.Contains(positions, position) { // then so it is with those above
			return
		}
		h.latest[file] = append(positions, position)
	}
}
