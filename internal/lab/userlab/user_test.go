package userlab

import (
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab/forgelab"
)

// Tests that a run was quiet, or leaked nothing, would pass for nothing if these helpers could not fail.

// witness notes a failure, and lets the test go on.
type witness struct {
	testing.TB
	hasFailed bool
}

func (w *witness) Fatalf(string, ...any) { w.hasFailed = true }

func TestLacksLooksInsideTheMarker(t *testing.T) {
	marker := record.Record{Identity: record.Identity{Kind: record.Target, Key: "net"}, Report: drift.Report{Error: "CANARY"}}.Marker()
	for phrase, fails := range map[string]bool{"CANARY": true, "absent": false} {
		w := &witness{TB: t}
		Lacks(w, marker, phrase)
		forgelab.Equal(t, "fails on "+phrase, w.hasFailed, fails)
	}
}

func TestQuietlyFailsOnAWrite(t *testing.T) {
	w := &witness{TB: t}
	u := NewUser(w, forgelab.GitHub(t))
	u.Write(map[string]string{"report.json": `{"version": 1, "reports": [{"target": "net", "engine": "tofu", "status": "failed", "error": "expired"}]}`})
	for _, writes := range []bool{true, false} {
		w.hasFailed = false
		u.Quietly("sync", u.Path("report.json"))
		forgelab.Equal(t, "fails", w.hasFailed, writes)
	}
	forgelab.Equal(t, "issues", len(u.Issues(record.Target)), 1)
}

func TestAUserHasNoneOfTheDevelopersTokens(t *testing.T) {
	t.Setenv("GITHUB_TOKEN", "CANARY")
	hasToken := slices.ContainsFunc(NewUser(t, nil).Env, func(entry string) bool { return strings.Contains(entry, "CANARY") })
	forgelab.Equal(t, "has it", hasToken, false)
}
