package triage_test

import (
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

// These are reports that look as if they settled something, and are about something else.

func TestAnOldReportRetiresNoNewerTarget(t *testing.T) {
	u := OnGitHub(t)
	u.Today = time.Date(2026, 12, 27, 9, 0, 0, 0, time.UTC)
	u.Sync(madeAt(Scanned("new", Web), u.Today))
	old := drift.Document{Reports: []drift.Report{madeAt(Scanned("old"), u.Today.Add(-time.Hour))}, Scope: &drift.Scope{Targets: []string{"old"}}}
	u.Driftbot("sync", u.Save(old))
	Equal(t, "open after an older report", u.Issue().Open, true)

	old.Reports[0].ScannedAt = u.Today.Add(time.Minute)
	u.Driftbot("sync", u.Save(old))
	Equal(t, "open after a later one", u.Issue().Open, false)
}

func TestAnotherWorkspaceSaysNothingOfThisOne(t *testing.T) {
	u := OnGitHub(t)
	drifted, clean := Scanned("s", Web), Scanned("s")
	drifted.Workspace, clean.Workspace = "default", "dev"
	u.Sync(drifted)
	Contains(t, u.Sync(clean), "workspace dev", "`workspaces`")
	Equal(t, "open", u.Issue().Open, true)
}

func TestASecondDestructionNeedsItsOwnTick(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("s", DB, Web))
	u.Tick(u.Issue().Number, DB.Address)
	u.Tick(u.Issue().Number, Web.Address)
	u.Sync(Scanned("s"))
	u.Sync(Scanned("s", DB, Web))
	Equal(t, "ticks", strings.Count(u.Issue().Body, "- [x]"), 1)
	u.Tick(u.Issue().Number, DB.Address)
}

func TestClosingSaysWhatApplyingStillDestroys(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("s", Web))
	clean := Scanned("s")
	clean.Ignored = []drift.Ignored{{Address: DB.Address, Action: drift.Delete, Risk: drift.Critical, Reason: "being migrated"}}
	u.Sync(clean)
	Contains(t, u.LastSaid(), "still destroys", DB.Address)
	Contains(t, u.Issue().Body, "[x] A scan finds nothing but what is ignored")
}
