package triage_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
	"driftbot/internal/text/when"
)

func TestTheDashboardIsRightUnderShards(t *testing.T) {
	u := OnGitHub(t)
	var reports []drift.Report
	scope := drift.Scope{}
	for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
		report := Scanned(name)
		if report.NotChecked = []drift.Gap{{What: "helm_release." + name, Why: "Unseen."}}; name < "c" {
			report.Items, report.Status = []drift.Item{map[string]drift.Item{"a": Web, "b": DB}[name]}, drift.Drifted
		}
		reports, scope.Targets = append(reports, report), append(scope.Targets, name)
	}
	report := u.Save(drift.Document{Reports: reports, Scope: &scope})
	for shard := range 3 {
		u.Driftbot("sync", report, "--shard", fmt.Sprintf("%d/3", shard))
	}
	body := u.Only(record.Dashboard).Body
	Contains(t, body, "Blind spots (6)", "2 targets drifted")
	if critical := strings.Index(body, "**critical**"); critical < 0 || critical > strings.Index(body, "**medium**") {
		t.Errorf("the riskiest is not first:\n%s", body)
	}
	u.Ahead = 3 * when.Day
	u.QuietlyOnANewDay("sync", report, "--shard", "0/2")
	for _, share := range [][]string{{"--shard", "0/2"}, {"--shard", "1/2"}, {"--target", "e"}, {}} {
		u.Quietly(append([]string{"sync", report}, share...)...)
	}

	u.Site.Close(Writer, u.Only(record.Dashboard).Number)
	u.Sync(Scanned("a"))
	Equal(t, "a dashboard that a person closed is open", u.Only(record.Dashboard).Open, false)
}

func TestTheDashboardShowsTheLastSweep(t *testing.T) {
	u := OnGitHub(t)
	u.Today = time.Date(2026, 5, 18, 9, 0, 0, 0, time.UTC)
	sweep := u.Save(drift.Document{Reports: []drift.Report{Scanned("net", Web), Scanned("a"), Scanned("b")}, Scope: &drift.Scope{Targets: []string{"net", "a", "b"}}})
	u.Driftbot("sync", sweep)
	Contains(t, u.Only(record.Dashboard).Body, "2026-05-18", "2 of 3 targets were clean")
	u.Ahead = 10 * time.Hour
	u.Quietly("sync", sweep)

	u.Ahead = when.Day
	u.Site.ResetCounts()
	u.Driftbot("sync", sweep)
	u.Sync(Scanned("a"))
	Equal(t, "writes", u.Site.Writes(), 1)
	Contains(t, u.Only(record.Dashboard).Body, "last sweep was on 2026-05-19")
}

func TestADashboardThatIsTurnedOffCloses(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web))
	off := u.Save(drift.Document{Reports: []drift.Report{Scanned("net", Web)}, Policy: &drift.Policy{NoDashboard: true}})
	u.Driftbot("sync", off)
	Equal(t, "open", u.Only(record.Dashboard).Open, false)
	u.Quietly("sync", off)
	u.Sync(Scanned("net", Web))
	Equal(t, "open once it is on again", u.Only(record.Dashboard).Open, true)
}
