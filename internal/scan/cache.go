package scan

import (
	"cmp"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/engine"
	"driftbot/internal/text/when"
)

// history is when each target was last scanned, how long it took and what it claimed.
// Losing it costs speed, and makes a run of some targets report what the others declare.
type history struct {
	path    string
	targets map[string]lastScan
}

type lastScan struct {
	At      time.Time `json:"at"`
	Seconds float64   `json:"seconds"`
	Skipped bool      `json:"skipped,omitempty"`
	Claims  []string  `json:"claims,omitempty"`
}

func loadHistory(cacheDir, root string) history {
	h := history{path: filepath.Join(cacheDir, "times", drift.Hash(root)+".v1.json")}
	if text, err := os.ReadFile(h.path); err != nil || json.Unmarshal(text, &h.targets) != nil || h.targets == nil {
		h.targets = map[string]lastScan{}
	}
	return h
}

// order puts first what the last deadline cut off, longest unseen first, and
// then the slowest, so that no long scan starts when the other workers are done.
func (h history) order(targets []engine.Target, deadline time.Time) {
	// With no cache to remember by, each run under a deadline takes another order.
	shuffled := func(target engine.Target) string {
		if deadline.IsZero() {
			return target.Name
		}
		return drift.Hash(deadline.String(), target.Name)
	}
	cutShort := slices.ContainsFunc(targets, func(target engine.Target) bool { return h.targets[target.Name].Skipped })
	slices.SortFunc(targets, func(a, b engine.Target) int {
		x, y := h.targets[a.Name], h.targets[b.Name]
		order := cmp.Compare(cmp.Or(y.Seconds, math.Inf(1)), cmp.Or(x.Seconds, math.Inf(1)))
		if cutShort {
			order = x.At.Compare(y.At)
		}
		if order != 0 {
			return order
		}
		return cmp.Compare(shuffled(a), shuffled(b))
	})
}

// claimsOf lists what the targets claimed at their last whole scan, if this run has none of them.
func (h history) claimsOf(targets []engine.Target, results []assess.Assessment) []string {
	seen := map[string]bool{}
	for _, result := range results {
		seen[result.Target] = result.Status.Complete()
	}
	var claims []string
	for _, target := range targets {
		if !seen[target.Name] {
			claims = append(claims, h.targets[target.Name].Claims...)
		}
	}
	return claims
}

func (h history) save(results []assess.Assessment) error {
	for _, report := range results {
		last := h.targets[report.Target]
		if report.Status.Complete() {
			last.Claims = report.Claims
		}
		last.Skipped = report.Skipped
		if !report.Skipped {
			last.At = report.ScannedAt
			last.Seconds = report.Seconds
		}
		h.targets[report.Target] = last
	}
	text, err := json.Marshal(h.targets)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(h.path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(h.path, text, 0o600)
}

// unusedFor is how long the cache keeps what belongs to a target that is no longer scanned.
const unusedFor = 30 * when.Day

func pruneCache(cacheDir string, now time.Time) {
	for _, kind := range []string{"stacks", "packages", "times", "callers", "puppet"} {
		entries, _ := os.ReadDir(filepath.Join(cacheDir, kind))
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > unusedFor {
				_ = os.RemoveAll(filepath.Join(cacheDir, kind, entry.Name())) // the next run tries again
			}
		}
	}
}
