package triage_test

import (
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
	"driftbot/internal/text/when"
)

// These are the ways in which the bot could fall silent about real trouble, or say too much.

func TestWhatWentAwayIsNewsWhenItReturns(t *testing.T) {
	for name, silence := range map[string]func(*User){
		"ignored": func(u *User) { u.Site.Comment(Writer, 1, "/driftbot ignore *") },
		"closed":  func(u *User) { u.Site.Close(Writer, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			u := OnGitHub(t)
			u.Sync(Scanned("net", Web, API))
			silence(u)
			u.Sync(Scanned("net", Web, API))
			Contains(t, u.Only(record.Dashboard).Body, "No open drift", "`net`")
			u.Sync(Scanned("net", API))
			Equal(t, "open when one is fixed", u.Issue().Open, false)
			u.Sync(Scanned("net", Web, API))
			Equal(t, "open when it is back", u.Issue().Open, true)
		})
	}
}

func TestASharedFailureThatWasClosedReopensForAnotherTarget(t *testing.T) {
	u := OnGitHub(t)
	fail := func(seconds string, targets ...string) {
		var reports []drift.Report
		for _, target := range targets {
			reports = append(reports, Failing(target, "gave up after "+seconds))
		}
		u.Sync(reports...)
	}
	fail("31s", "a", "b", "c")
	u.Site.Close(Writer, 1)
	fail("32s", "a", "b", "c")
	Equal(t, "open", u.Only(record.Failures).Open, false)
	Contains(t, u.Only(record.Dashboard).Body, "Scans fail")
	fail("30s", "a", "b", "c", "prod")
	Equal(t, "open when prod fails too", u.Only(record.Failures).Open, true)
}

func TestAFailureAfterACleanScanKeepsTheHistory(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web))
	u.Tick(1, "aws_instance.web")
	unhealthy := Scanned("net")
	unhealthy.Health = []drift.Health{{Name: "It answers"}}
	u.Sync(unhealthy)
	u.Sync(Failing("net", "no credentials"))
	Contains(t, u.Issue().Body, "no credentials", "- [x] **Reverting", "- [ ] `tofu plan` shows no changes")
	u.Sync(Scanned("net"))

	u.Sync(Failing("net", "no credentials"))
	issues := u.Issues(record.Target)
	Equal(t, "titles", []string{issues[0].Title, issues[1].Title}, []string{"Drift in net: applying undoes aws_instance.web", "Cannot scan net"})
	Contains(t, issues[0].Body, "**Resolved**", "- [x] **Reverting")
}

func TestTheTickForApplyingLastsAsLongAsTheDrift(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web))
	u.Tick(1, "`tofu apply` succeeds")
	for _, command := range []string{"snooze 7d *", "resume"} {
		u.Site.Comment(Writer, 1, "/driftbot "+command)
		u.Sync(Scanned("net", Web))
	}
	Contains(t, u.Issue().Body, "- [x] `tofu apply` succeeds")
	u.Sync(Scanned("net"))
	u.Sync(Scanned("net", API))
	Contains(t, u.Issue().Body, "- [ ] `tofu apply` succeeds")
}

func TestACleanScanOfAnOlderCommitNeverCloses(t *testing.T) {
	u := OnGitHub(t)
	drifted, stale := Scanned("net", Web), Scanned("net")
	drifted.CommittedAt, stale.CommittedAt = time.Now().Add(-when.Day), time.Now().Add(-30*when.Day)
	u.Sync(drifted)
	u.Ahead = 10 * when.Day
	Contains(t, u.Sync(stale), "the issue shows a later scan or commit")
	u.Site.Comment(Writer, 1, "/driftbot rescan")
	u.Sync(stale)
	Contains(t, u.BotComments(1)[0], "I left it as it is")
	Equal(t, "open", u.Issue().Open, true)
}
