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

	"driftbot/internal/drift"
)

// History is Touching for a run that asks about many folders, side by side. Each
// question to Git can walk every commit, so after a few it reads them all once.
type History struct {
	Repository Repository
	// Limit is how many commits an answer has at most.
	Limit int

	mutex   sync.Mutex
	asked   int
	commits []drift.Commit
	// latest holds the places in commits of the latest ones that changed each path. It is nil until they are read.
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
	var places []int
	for _, folder := range folders {
		places = append(places, h.latest[path.Clean(folder)]...)
	}
	slices.Sort(places)
	places = slices.Compact(places)
	if len(places) < h.Limit && len(h.commits) == mostCommits {
		return h.Repository.Touching(ctx, folders, h.Limit)
	}
	var commits []drift.Commit
	for _, place := range places[:min(len(places), h.Limit)] {
		commits = append(commits, h.commits[place])
	}
	return commits, nil
}

func (h *History) isRead(ctx context.Context) bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.asked++
	if h.asked == fewQuestions+1 {
		// -c lists the files that a merge itself changed.
		out, err := h.Repository.Run(ctx, "log", "--no-show-signature", fmt.Sprint("--max-count=", mostCommits),
			"--format=%x00%x00%x00%H %cI %s", "--name-only", "--no-renames", "--root", "-c", "-z")
		if err == nil {
			h.index(out)
		}
	}
	return h.latest != nil
}

func (h *History) index(log string) {
	// The oldest commit of a shallow clone seems to have added every file.
	boundary, _ := os.ReadFile(filepath.Join(h.Repository.Dir, ".git", "shallow"))
	h.latest = map[string][]int{}
	for entry := range strings.SplitSeq(log, "\x00\x00\x00") {
		heading, files, _ := strings.Cut(strings.TrimLeft(entry, "\x00"), "\x00")
		sha, rest, _ := strings.Cut(heading, " ")
		date, subject, _ := strings.Cut(rest, " ")
		at, err := time.Parse(time.RFC3339, date)
		if err != nil || strings.Contains(string(boundary), sha) {
			continue
		}
		h.commits = append(h.commits, drift.Commit{SHA: sha, Subject: subject, At: at.UTC()})
		for file := range strings.FieldsFuncSeq(strings.TrimPrefix(files, "\n"), func(r rune) bool { return r == 0 }) {
			h.record(file, len(h.commits)-1)
		}
	}
}

// record notes a commit for the file and for each folder above it.
func (h *History) record(file string, place int) {
	for ; ; file = path.Dir(file) {
		places := h.latest[file]
		if len(places) == h.Limit || slices.Contains(places, place) { // then so it is with those above
			return
		}
		h.latest[file] = append(places, place)
	}
}
