package main

import (
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/text/when"
)

// These are the ways in which the bot could fall silent about real trouble, or say too much.

func onGitHub(t *testing.T) *user {
	t.Parallel()
	return newUser(t, GitHub(t))
}

func TestAnEmptyFolderRetiresNothing(t *testing.T) {
	u := onGitHub(t)
	u.sync(scanned("a", web), scanned("b", web))
	u.site.ResetCounts()
	contains(t, u.exits(1, "run", u.dir).stderr, "found nothing to scan")
	contains(t, u.exits(1, "sync", u.save(drift.Document{Scope: &drift.Scope{Targets: []string{}}})).stderr, "would retire 2 of 2")
	Equal(t, "writes", u.site.Writes(), 0)
}

func TestWhatWentAwayIsNewsWhenItReturns(t *testing.T) {
	for name, silence := range map[string]func(*user){
		"ignored": func(u *user) { u.site.Comment(Writer, 1, "/driftbot ignore *") },
		"closed":  func(u *user) { u.site.Close(Writer, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			u := onGitHub(t)
			u.sync(scanned("net", web, api))
			silence(u)
			u.sync(scanned("net", web, api))
			contains(t, u.only(record.Dashboard).Body, "No open drift", "`net`")
			u.sync(scanned("net", api))
			Equal(t, "open when one is fixed", u.issue().Open, false)
			u.sync(scanned("net", web, api))
			Equal(t, "open when it is back", u.issue().Open, true)
		})
	}
}

func TestASharedFailureThatWasClosedReopensForAnotherTarget(t *testing.T) {
	u := onGitHub(t)
	fail := func(seconds string, targets ...string) {
		var reports []drift.Report
		for _, target := range targets {
			reports = append(reports, failing(target, "gave up after "+seconds))
		}
		u.sync(reports...)
	}
	fail("31s", "a", "b", "c")
	u.site.Close(Writer, 1)
	fail("32s", "a", "b", "c")
	Equal(t, "open", u.only(record.Failures).Open, false)
	contains(t, u.only(record.Dashboard).Body, "Scans fail")
	fail("30s", "a", "b", "c", "prod")
	Equal(t, "open when prod fails too", u.only(record.Failures).Open, true)
}

func TestAFailureAfterACleanScanKeepsTheHistory(t *testing.T) {
	u := onGitHub(t)
	u.sync(scanned("net", web))
	u.tick(1, "aws_instance.web")
	unhealthy := scanned("net")
	unhealthy.Health = []drift.Health{{Name: "It answers"}}
	u.sync(unhealthy)
	u.sync(failing("net", "no credentials"))
	contains(t, u.issue().Body, "no credentials", "- [x] Reverting", "- [ ] `tofu plan` shows no changes")
	u.sync(scanned("net"))

	u.sync(failing("net", "no credentials"))
	issues := u.issues(record.Target)
	Equal(t, "titles", []string{issues[0].Title, issues[1].Title}, []string{"Drift in net: 1 resource (1 update)", "Cannot scan net"})
	contains(t, issues[0].Body, "**Resolved**", "- [x] Reverting")
}

func TestCommandsBesideAWaitingRescanTakeEffectInTheirTurn(t *testing.T) {
	u := onGitHub(t)
	during := func(items ...drift.Item) drift.Report {
		report := scanned("net", items...)
		report.ScannedAt = time.Now().Add(-time.Minute)
		return report
	}
	u.sync(during(web))
	u.site.Comment(Writer, 1, "/driftbot ack\n/driftbot snooze 7d\n/driftbot rescan")
	u.site.Comment(Writer, 1, "/driftbot resume")
	u.sync(during(web, api))
	u.sync(scanned("net", web, api))
	contains(t, u.issue().Body, "- [x] Reverting `aws_instance.web`", "- [ ] Reverting `aws_instance.api`")
	lacks(t, u.issue().Body, "**Snoozed**")
	Equal(t, "comments: the news and two replies", len(u.botComments(1)), 3)
}

func TestTheTickForApplyingLastsAsLongAsTheDrift(t *testing.T) {
	u := onGitHub(t)
	u.sync(scanned("net", web))
	u.tick(1, "`tofu apply` succeeds")
	for _, command := range []string{"snooze 7d *", "resume"} {
		u.site.Comment(Writer, 1, "/driftbot "+command)
		u.sync(scanned("net", web))
	}
	contains(t, u.issue().Body, "- [x] `tofu apply` succeeds")
	u.sync(scanned("net"))
	u.sync(scanned("net", api))
	contains(t, u.issue().Body, "- [ ] `tofu apply` succeeds")
}

func TestACleanScanOfAnOlderCommitNeverCloses(t *testing.T) {
	u := onGitHub(t)
	drifted, stale := scanned("net", web), scanned("net")
	drifted.CommittedAt, stale.CommittedAt = time.Now().Add(-when.Day), time.Now().Add(-30*when.Day)
	u.sync(drifted)
	u.ahead = 10 * when.Day
	contains(t, u.sync(stale), "the issue shows a later scan or commit")
	u.site.Comment(Writer, 1, "/driftbot rescan")
	u.sync(stale)
	contains(t, u.botComments(1)[0], "I left it as it is")
	Equal(t, "open", u.issue().Open, true)
}

func TestADashboardThatIsTurnedOffCloses(t *testing.T) {
	u := onGitHub(t)
	u.sync(scanned("net", web))
	off := u.save(drift.Document{Reports: []drift.Report{scanned("net", web)}, Policy: &drift.Policy{NoDashboard: true}})
	u.driftbot("sync", off)
	Equal(t, "open", u.only(record.Dashboard).Open, false)
	u.quietly("sync", off)
	u.sync(scanned("net", web))
	Equal(t, "open once it is on again", u.only(record.Dashboard).Open, true)
}
