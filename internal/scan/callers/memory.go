package callers

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
)

// This file remembers the answers.

const (
	// delivery is how long a call may take to reach a log.
	delivery = 15 * time.Minute
	// secondChance is how long after an issue was written its answers may be asked for again. It cannot note that they were.
	secondChance = 2 * time.Hour
)

type entry struct {
	drift.Attribution
	AskedAt time.Time `json:"asked_at"`
	IsFinal bool      `json:"final,omitempty"`
}

// entries has one target's, by finding.
type entries map[string]*entry

func entriesOf(issue drift.Attributions, now time.Time) entries {
	shown := entries{}
	for _, known := range issue.Known {
		shown[known.Finding] = &entry{Attribution: known, AskedAt: issue.At, IsFinal: now.Sub(issue.At) > secondChance}
	}
	return shown
}

// about returns nil too when a hidden value is another by now.
func (e entries) about(question assess.Question) *entry {
	known := e[question.Finding]
	if known == nil || known.Keyed.Contradicts(question.Keyed) {
		return nil
	}
	return known
}

func (e entries) add(question assess.Question, known *entry) {
	if known != nil {
		e[question.Finding] = known
	}
}

func (e entries) attribution(question assess.Question) (drift.Attribution, bool) {
	if known := e.about(question); known != nil {
		return known.Attribution, true
	}
	return drift.Attribution{}, false
}

// better takes the issue's answer only if that has a later call, as when another machine has scanned since.
func better(cached, shown *entry) *entry {
	if cached == nil || shown != nil && shown.By.At.After(cached.By.At) {
		return shown
	}
	return cached
}

// A cache has a repository's answers, by target.
type cache map[string]entries

func loadCache(path string) cache {
	var known cache
	text, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(text, &known) != nil || known == nil {
		return cache{}
	}
	return known
}

// keep forgets a finding once a whole scan lacks it, since it may come back by somebody else's hand.
func (c cache) keep(report drift.Report, own entries) {
	if !report.Status.Complete() {
		all := entries{}
		maps.Copy(all, c[report.Target])
		maps.Copy(all, own)
		own = all
	}
	c[report.Target] = own
	if len(own) == 0 {
		delete(c, report.Target)
	}
}

func (c cache) save(path string) error {
	if len(c) == 0 {
		return os.RemoveAll(path)
	}
	text, err := json.Marshal(c)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, text, 0o600)
}
