package triage_test

import (
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/triage"
)

func TestAnOutdatedListThatDropsATargetLeavesItsIssueAlone(t *testing.T) {
	now := time.Date(2027, 1, 1, 9, 0, 0, 0, time.UTC)
	report := drift.Report{Target: "net", Status: drift.Drifted, Items: []drift.Item{{Address: "a", Action: drift.Update}}}
	report.ScannedAt = now
	actions := triage.Decider{Now: now}.Target(triage.Target{
		Name: "net", Dropped: true, Listed: drift.Context{ScannedAt: now.Add(-time.Hour)},
		Issues: []triage.Issue{{Number: 1, Open: true, Record: triage.Preview(report)}},
	})
	if len(actions) != 1 || actions[0].Verb != triage.Wait || !strings.Contains(actions[0].Why, "a later scan") {
		t.Errorf("got %+v, want it to wait", actions)
	}
}
