package bot

import (
	"context"
	"math"
	"strings"
	"time"

	"driftbot/internal/forge"
)

// This file reads the open pull requests, and each one's files only when its head has moved.

// pullMemory is what the cache has of a pull request. Losing it costs only requests.
type pullMemory struct {
	Head, Base string
	Files      []string
	// UnwarnedAt is its UpdatedAt when it was seen to have no warning.
	UnwarnedAt time.Time
}

// recentPulls bounds the work between sweeps.
const recentPulls = 30

func (s *sync) pullsKey() string {
	return "pulls " + strings.ToLower(s.Reader.Info().WebURL)
}

// listPullRequests also loads what is known of them.
func (s *sync) listPullRequests(ctx context.Context) ([]forge.PullRequest, error) {
	limit := math.MaxInt
	if !s.isSweep() {
		limit = recentPulls
	}
	pulls, err := s.Reader.PullRequests(ctx, limit)
	if err != nil {
		s.Log.Warn("cannot list pull requests, so none is named or warned", "error", err)
		return nil, err
	}
	known := map[int]pullMemory{}
	s.Cache.Load(s.pullsKey(), &known)
	s.pullMemory = known
	if s.isSweep() { // it has seen which are still open
		s.pullMemory = map[int]pullMemory{}
		for _, pull := range pulls {
			s.pullMemory[pull.Number] = known[pull.Number]
		}
	}
	return pulls, nil
}

func (s *sync) isSweep() bool { return s.document.Scope == nil || !s.document.Scope.OnRequest }

func (s *sync) filesOf(ctx context.Context, pull forge.PullRequest) ([]string, error) {
	known := s.pullMemory[pull.Number]
	if known.Head == pull.Head && known.Base == pull.Base {
		return known.Files, nil
	}
	files, err := s.Reader.PullFiles(ctx, pull)
	if err == nil && len(files) > 0 { // an empty list may only be late
		s.pullMemory[pull.Number] = pullMemory{Head: pull.Head, Base: pull.Base, Files: files}
	}
	return files, err
}

func (s *sync) rememberPulls() {
	if s.pullMemory != nil {
		s.Cache.Save(s.pullsKey(), s.pullMemory)
	}
}
