package bot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func TestMain(m *testing.M) { Main(m) }

func TestOnlyTheBotsOwnIssuesCountAndTheOldestStays(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Sync(Scanned("net", Web, API))
		first := u.Issue()
		forged := u.Site.OpenIssue(Reader, first.Title, first.Body)
		duplicate := u.Site.OpenIssue(Bot, first.Title, first.Body)
		u.Tick(duplicate, "aws_instance.api")

		u.Sync(Scanned("net", Web, API))
		Equal(t, "open: first, forged, duplicate", []bool{u.Site.Issue(1).Open, u.Site.Issue(forged).Open, u.Site.Issue(duplicate).Open}, []bool{true, true, false})
		Contains(t, u.BotComments(duplicate)[0], "Duplicate of #1")
		Contains(t, u.Site.Issue(1).Body, "- [x] **Reverting `aws_instance.api`")
		Equal(t, "someone else's issue", u.Site.Issue(forged).Body, first.Body)
		u.Quietly("sync", u.Path("report.json"))
	})
}

func TestReadsGrowWithPagesOfIssuesAndNotWithTargets(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		reports := []drift.Report{Scanned("a", Web), Scanned("b", DB)}
		u.Sync(reports...)
		u.Quietly("sync", u.Path("report.json"))
		few := u.Site.Reads()
		for i := range 2000 {
			reports = append(reports, Scanned(fmt.Sprint("clean", i)))
		}
		u.Quietly("sync", u.Save(drift.Document{Reports: reports}))
		Equal(t, "reads", u.Site.Reads(), few)
	})
}

func TestANewIssueCanWaitForWorkUnderWay(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Write(map[string]string{"net/main.tf": "\n"})
		lab.Commit(t, u.Dir, "Start")
		u.Site.Push(u.Dir)
		pull := u.Site.OpenPullRequest(Writer, "Resize for @everyone", "net/sizes.tf")
		young := Scanned("db", DB)
		young.Commits = []drift.Commit{{SHA: "91be07d", Subject: "Change the engine", At: time.Now()}}
		document := drift.Document{Reports: []drift.Report{Scanned("net", Web), young}, Policy: &drift.Policy{WaitForPullRequests: true, GraceSeconds: 3600}}
		Contains(t, u.Driftbot("sync", u.Save(document)), fmt.Sprintf("pull request #%d touches it", pull), "less than 1h0m0s ago")
		Equal(t, "issues", len(u.Issues(record.Target)), 0)

		u.Ahead, document.Policy.WaitForPullRequests = 2*time.Hour, false
		u.Driftbot("sync", u.Save(document))
		issues := u.Issues(record.Target)
		Contains(t, issues[0].Body, "- Open pull requests that touch it: none", "Change the engine")
		Contains(t, issues[1].Body, fmt.Sprintf("#%d Resize for `@everyone`", pull))
	})
}

func TestADryRunPrintsAndWritesNothing(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("a", Web), Scanned("b", Web))
	report := u.Save(drift.Document{Reports: []drift.Report{Scanned("a"), Scanned("b", Web, DB), Scanned("c", API)}})
	u.Site.ResetCounts()
	Contains(t, u.Driftbot("sync", "--dry-run", report),
		"would close #1", "would update #2", "would open Drift in c", "- [ ] **Reverting `aws_instance.api`", "The risk is now **critical**")
	Equal(t, "writes", u.Site.Writes(), 0)
}

func TestTheRiskiestGoFirstAndTheRestWaits(t *testing.T) {
	u := OnGitHub(t)
	report := u.Save(drift.Document{Reports: []drift.Report{Scanned("a", Web), Scanned("b", DB), Scanned("c", Web)}})
	Contains(t, u.Driftbot("sync", "--max-writes", "1", report), "2 wait for the next run")
	Contains(t, u.Issue().Title, "Drift in b")
	u.Driftbot("sync", report)
	Equal(t, "issues", len(u.Issues(record.Target)), 3)
}

func TestTheBreakerStopsAnImplausibleRun(t *testing.T) {
	t.Parallel()
	u := NewUser(t, GitHub(t))
	var reports []drift.Report
	for i := range 51 {
		reports = append(reports, Scanned(fmt.Sprint("stack", i), Web))
	}
	report := u.Save(drift.Document{Reports: reports})
	Contains(t, u.Exits(1, "sync", report).Stderr, "would open 51 issues", "--max-new-issues 51")
	Equal(t, "writes", u.Site.Writes(), 0)
	u.Driftbot("sync", "--max-new-issues", "51", report)

	u.Site.ResetCounts()
	Contains(t, u.Exits(1, "sync", u.Save(drift.Document{Scope: &drift.Scope{Targets: []string{}}})).Stderr, "would retire 51 of 51")
	Equal(t, "writes", u.Site.Writes(), 0)
}

func TestAnEmptyFolderRetiresNothing(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("a", Web), Scanned("b", Web))
	u.Site.ResetCounts()
	Contains(t, u.Exits(1, "run", u.Dir).Stderr, "found nothing to scan")
	Contains(t, u.Exits(1, "sync", u.Save(drift.Document{Scope: &drift.Scope{Targets: []string{}}})).Stderr, "would retire 2 of 2")
	Equal(t, "writes", u.Site.Writes(), 0)
}

func TestAnErasedBodyIsRebuilt(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web))
	number := u.Issue().Number
	u.Site.EditBody(Writer, number, "Oops.")
	u.Site.EditBody(Writer, u.Only(record.Dashboard).Number, "Oops.")
	u.Sync(Scanned("net", Web))
	Equal(t, "issues, with the dashboard", len(u.Site.Issues()), 2)
	Contains(t, u.Site.Issue(number).Body, "Oops.", "- [ ] **Reverting")
	Equal(t, "comments", len(u.BotComments(number)), 0)
	u.Quietly("sync", u.Path("report.json"))
}

func TestAPartThatCannotBeListedLowersNoFinding(t *testing.T) {
	u := OnGitHub(t)
	account := func(risk drift.Risk, gaps ...drift.Gap) drift.Report {
		report := Scanned(drift.InventoryName("aws", "1"))
		report.Observed = []drift.Item{{Address: "user.eve", Action: drift.Update, Cause: drift.Outside, Risk: risk, OpensIssue: true, Within: drift.Unmanaged}}
		report.NotChecked = append([]drift.Gap{{What: drift.Unmanaged, Inside: true, Besides: []string{"*"}}}, gaps...)
		report.Settle()
		return report
	}
	u.Sync(account(drift.High))
	u.Sync(account(drift.Medium, drift.Gap{What: "user.eve", Why: "Some of its parts cannot be listed."}))
	Contains(t, strings.Join(u.Issue().Labels, " "), "risk/high")
	u.Sync(account(drift.High))
	Equal(t, "comments", u.BotComments(u.Issue().Number), nil)
}
