package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/text/when"
)

var (
	web = changed("aws_instance.web", "5", "2")
	api = changed("aws_instance.api", "4", "1")
	db  = drift.Item{
		Address: "aws_db_instance.main", Action: drift.Replace, Cause: drift.Code, Risk: drift.Critical,
		Notes: []drift.Note{{Rule: "data-loss", Risk: drift.Critical, Text: "Applying destroys it with its data.", Checklist: "{address} is backed up"}},
	}
)

// each runs a story on both forges.
func each(t *testing.T, story func(*testing.T, *user)) {
	t.Parallel()
	Each(t, func(t *testing.T, site *Site) { story(t, newUser(t, site)) })
}

func sorted(list []string) []string { return slices.Sorted(slices.Values(list)) }

func TestAnIssueOpensUpdatesClosesAndComesBack(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("net", web, api))
		issue := u.issue()
		Equal(t, "title", issue.Title, "Drift in net: 2 resources (2 update)")
		Equal(t, "labels", sorted(issue.Labels), []string{"drift", "risk/medium"})

		sameAtNewCommit := scanned("net", api, web)
		sameAtNewCommit.Commit = "91be07d000000000000000000000000000000000"
		u.quietly("sync", u.save(drift.Document{Reports: []drift.Report{sameAtNewCommit}}))

		u.tick(1, "aws_instance.web")
		u.tick(1, "aws_instance.api")
		u.sync(scanned("net", web, changed("aws_instance.api", "9", "1")))
		contains(t, u.issue().Body, "- [x] Reverting `aws_instance.web`", "- [ ] Reverting `aws_instance.api`", "`9` → `1`")
		Equal(t, "comments after a change that is not news", len(u.botComments(1)), 0)

		u.sync(scanned("net", web, db))
		u.sync(scanned("net", web, db))
		Equal(t, "comments after a new item", len(u.botComments(1)), 1)
		contains(t, u.botComments(1)[0], "aws_db_instance.main", "The risk is now **critical**")
		Equal(t, "labels", sorted(u.issue().Labels), []string{"drift", "risk/critical"})

		u.sync(scanned("net"))
		Equal(t, "open after a clean scan", u.issue().Open, false)
		contains(t, u.issue().Body, "- [x] `tofu plan` shows no changes", "- [ ] `tofu apply` succeeds", "- [ ] `aws_db_instance.main` is backed up", "- [x] Reverting `aws_instance.web`")
		contains(t, u.botComments(1)[1], "4f2a9c1", "is clean")
		u.quietly("sync", u.path("report.json"))

		u.ahead = 13 * when.Day
		u.sync(scanned("net", web))
		Equal(t, "open when drift returns within 14 days", u.issue().Open, true)
		contains(t, u.issue().Body, "- [ ] `tofu plan` shows no changes")

		u.sync(scanned("net"))
		u.ahead = 28 * when.Day
		u.sync(scanned("net", web))
		issues := u.issues(record.Target)
		Equal(t, "open, old and new", []bool{issues[0].Open, issues[1].Open}, []bool{false, true})
		contains(t, issues[1].Body, "- Earlier issue: #1", "- [ ] Reverting `aws_instance.web`")
	})
}

func TestPeoplesWorkSurvives(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("net", web, api))
		body := u.issue().Body
		body = strings.Replace(body, "### Update", "Seen during the incident.\n\n```sh\nkubectl get pods\n```\n\n### Update", 1)
		body = strings.Replace(body, "`aws_instance.web` is intended", "`aws_instance.web` is intended (asked Bob)", 1)
		body = strings.Replace(body, "- [ ] `tofu apply`", "  - [x] Told the on-call\n- [ ] `tofu apply`", 1)
		u.site.EditBody(Writer, 1, "Do not apply before Monday.\n\n"+body+"\n\nSee the runbook.")
		u.site.EditTitle(Writer, 1, "Network drift, owned by Alice")
		u.site.AddLabel(Writer, 1, "team/net")
		u.site.RemoveLabel(Writer, 1, "drift")
		u.tick(1, "aws_instance.web")

		for _, items := range [][]drift.Item{{web, api, db}, {web}, {web, db}} {
			u.sync(scanned("net", items...))
			issue := u.issue()
			Equal(t, "title", issue.Title, "Network drift, owned by Alice")
			for _, note := range []string{
				"Do not apply before Monday.", "Seen during the incident.\n\n```sh\nkubectl get pods\n```", "(asked Bob)", "- [x] Told the on-call", "See the runbook.",
				"- [x] Reverting `aws_instance.web`",
			} {
				Equal(t, "copies of "+note, strings.Count(issue.Body, note), 1)
			}
		}
		Equal(t, "labels", sorted(u.issue().Labels), []string{"risk/critical", "team/net"})
	})
}

func TestATickMadeDuringTheRunSurvives(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("net", web, api))
		isListing := func(r *http.Request) bool {
			return r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/issues")
		}
		for _, moment := range []struct {
			when  func(*http.Request) bool
			box   string
			items []drift.Item
		}{{isListing, "aws_instance.web", []drift.Item{web, api, changed("a.b", "1", "2")}}, {IsWrite, "aws_instance.api", []drift.Item{web, api, db}}} {
			u.site.InterceptOnce(moment.when, func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
				forge.ServeHTTP(w, r)
				u.tick(1, moment.box)
			})
			u.sync(scanned("net", moment.items...))
			contains(t, u.issue().Body, "- [x] Reverting `"+moment.box+"`", moment.items[2].Address)
		}
	})
}

func TestAnIssueThatAPersonClosedWaitsForANewItem(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("net", web, api))
		u.site.Close(Writer, 1)
		u.ahead = 60 * when.Day
		u.sync(scanned("net", web))
		Equal(t, "open after one item is fixed", u.issue().Open, false)

		u.sync(failing("net", "no credentials"))
		Equal(t, "open while scans fail", u.issue().Open, true)
		u.sync(scanned("net", web))
		Equal(t, "open once they work again", u.issue().Open, false)

		u.sync(scanned("net", web, db))
		Equal(t, "open after a new item", u.issue().Open, true)

		// Fixed, and closed by hand before the bot saw that: the same drift later is news.
		u.site.Close(Writer, 1)
		comments := len(u.botComments(1))
		u.sync(scanned("net"))
		Equal(t, "comments on a clean scan of a closed issue", len(u.botComments(1)), comments)
		u.sync(scanned("net", web))
		Equal(t, "open when the drift returns", u.issue().Open, true)
	})
}

func TestAFailedOrPartialScanClosesNothing(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("net", web, api))
		u.tick(1, "aws_instance.web")
		u.sync(failing("net", "expired token, request 7f3a9c21 at 12:00:01"))
		issue := u.issue()
		Equal(t, "open", issue.Open, true)
		contains(t, issue.Body, "cannot scan this target", "expired token", "- [x] Reverting `aws_instance.web`", "aws_instance.api")
		u.quietly("sync", u.save(drift.Document{Reports: []drift.Report{failing("net", "expired token, request 99bc01de at 13:30:45")}}))

		partial := scanned("net", db)
		partial.Status, partial.Error = drift.Partial, "host b is unreachable"
		u.sync(partial)
		contains(t, u.issue().Body, "Only part of this target", "host b is unreachable", "aws_instance.api", "aws_db_instance.main")

		u.sync(scanned("net", web))
		contains(t, u.issue().Body, "- [x] Reverting `aws_instance.web`")
		lacks(t, u.issue().Body, "unreachable", "aws_instance.api")
		Equal(t, "labels", sorted(u.issue().Labels), []string{"drift", "risk/medium"})
	})
}

func TestFailuresGetOneIssuePerReason(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("a", web))
		var reports []drift.Report
		for i, name := range []string{"a", "b", "c", "d"} {
			reports = append(reports, failing(name, fmt.Sprintf("Error: no credentials for %s\n  on main.tf line %d\nrequest 8c1f%d2e0", name, i, i)))
		}
		u.sync(append(reports, failing("e", "Error: Unsupported argument"))...)
		shared, own := u.only(record.Failures), u.issues(record.Target)
		Equal(t, "title", shared.Title, "Cannot scan 4 targets, for one reason")
		Equal(t, "own issues", []string{own[0].Title, own[1].Title}, []string{"Drift in a: 1 resource (1 update)", "Cannot scan e"})
		contains(t, own[0].Body, "cannot scan this target")
		u.quietly("sync", u.path("report.json"))

		u.sync(scanned("a"), scanned("b"), reports[2])
		Equal(t, "title when two are left", u.only(record.Failures).Title, "Cannot scan 2 targets, for one reason")
		u.sync(scanned("c"), scanned("d"), scanned("e"))
		for _, issue := range append(u.issues(record.Target), u.only(record.Failures)) {
			Equal(t, issue.Title+" is open", issue.Open, false)
		}
	})
}

func TestOnlyARunThatAnswersForATargetRetiresIt(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("old", web))
		notOwner := drift.Shard{Count: 2}
		if notOwner.Owns("old") {
			notOwner.Index = 1
		}
		for _, scope := range []*drift.Scope{
			nil,
			{Targets: []string{"new"}, Share: drift.Share{Filters: []string{"new"}}},
			{Targets: []string{"new"}, Share: drift.Share{Shard: notOwner}},
			{Targets: []string{"new"}, Under: "new"},
			{Targets: []string{"new", "old"}},
		} {
			u.quietly("sync", u.save(drift.Document{Reports: []drift.Report{scanned("new")}, Scope: scope}))
		}
		u.driftbot("sync", u.save(drift.Document{Reports: []drift.Report{scanned("new")}, Scope: &drift.Scope{Targets: []string{"new"}}}))
		Equal(t, "open", u.issue().Open, false)
		contains(t, u.botComments(1)[0], "retired")
		contains(t, u.issue().Body, "- [ ] `tofu plan` shows no changes")
	})
}

func TestAnOlderScanIsIgnored(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		now := time.Date(2026, time.March, 3, 12, 0, 0, 0, time.UTC) // all on one day, since a new day dates the dashboard
		u.today = now
		at := func(report drift.Report, scannedAgo, committedAgo time.Duration) drift.Document {
			report.ScannedAt, report.CommittedAt = now.Add(-scannedAgo), now.Add(-committedAgo)
			return drift.Document{Reports: []drift.Report{report}}
		}
		u.driftbot("sync", u.save(at(scanned("net", web), time.Hour, 2*time.Hour)))
		u.quietly("sync", u.save(at(scanned("net"), 90*time.Minute, 2*time.Hour)))
		u.quietly("sync", u.save(at(scanned("net"), 0, 3*time.Hour)))
		u.driftbot("sync", u.save(at(scanned("net"), 0, 2*time.Hour)))
		Equal(t, "open", u.issue().Open, false)
	})
}

func TestOnlyTheBotsOwnIssuesCountAndTheOldestStays(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("net", web, api))
		first := u.issue()
		forged := u.site.OpenIssue(Reader, first.Title, first.Body)
		duplicate := u.site.OpenIssue(Bot, first.Title, first.Body)
		u.tick(duplicate, "aws_instance.api")

		u.sync(scanned("net", web, api))
		Equal(t, "open: first, forged, duplicate", []bool{u.site.Issue(1).Open, u.site.Issue(forged).Open, u.site.Issue(duplicate).Open}, []bool{true, true, false})
		contains(t, u.botComments(duplicate)[0], "Duplicate of #1")
		contains(t, u.site.Issue(1).Body, "- [x] Reverting `aws_instance.api`")
		Equal(t, "someone else's issue", u.site.Issue(forged).Body, first.Body)
		u.quietly("sync", u.path("report.json"))
	})
}

func TestADryRunPrintsAndWritesNothing(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("a", web), scanned("b", web))
		report := u.save(drift.Document{Reports: []drift.Report{scanned("a"), scanned("b", web, db), scanned("c", api)}})
		u.site.ResetCounts()
		contains(t, u.driftbot("sync", "--dry-run", report),
			"would close #1", "would update #2", "would open Drift in c", "- [ ] Reverting `aws_instance.api`", "The risk is now **critical**")
		Equal(t, "writes", u.site.Writes(), 0)
	})
}

func TestAHugeReportFitsAndStaysQuiet(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		items := []drift.Item{db}
		for i := range 3000 {
			items = append(items, changed(fmt.Sprintf("aws_instance.%s", drift.Hash(fmt.Sprint(i))), "1", fmt.Sprint(i+2)))
		}
		u.sync(scanned("big", items...))
		issue := u.issue()
		if len(issue.Body) > page.MaxBody {
			t.Fatalf("the body has %d bytes", len(issue.Body))
		}
		contains(t, issue.Title, "3001 resources (3000 update, 1 replace)")
		contains(t, issue.Body, "aws_db_instance.main", "items left out")
		u.quietly("sync", u.path("report.json"))

		u.sync(scanned("big", items[:2990]...))
		Equal(t, "comments when items go", len(u.botComments(1)), 0)
		u.sync(scanned("big", append(items[:2990], changed("aws_instance.zzz", "1", "2"))...))
		Equal(t, "comments when one comes", len(u.botComments(1)), 1)
	})
}

func TestTheRiskiestGoFirstAndTheRestWaits(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		report := u.save(drift.Document{Reports: []drift.Report{scanned("a", web), scanned("b", db), scanned("c", web)}})
		contains(t, u.driftbot("sync", "--max-writes", "1", report), "2 wait for the next run")
		contains(t, u.issue().Title, "Drift in b")
		u.driftbot("sync", report)
		Equal(t, "issues", len(u.issues(record.Target)), 3)
	})
}

func TestTheBreakerStopsAnImplausibleRun(t *testing.T) {
	t.Parallel()
	u := newUser(t, GitHub(t))
	var reports []drift.Report
	for i := range 51 {
		reports = append(reports, scanned(fmt.Sprint("stack", i), web))
	}
	report := u.save(drift.Document{Reports: reports})
	contains(t, u.exits(1, "sync", report).stderr, "would open 51 issues", "--max-new-issues 51")
	Equal(t, "writes", u.site.Writes(), 0)
	u.driftbot("sync", "--max-new-issues", "51", report)

	u.site.ResetCounts()
	contains(t, u.exits(1, "sync", u.save(drift.Document{Scope: &drift.Scope{Targets: []string{}}})).stderr, "would retire 51 of 51")
	Equal(t, "writes", u.site.Writes(), 0)
}

func TestReadsGrowWithPagesOfIssuesAndNotWithTargets(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		reports := []drift.Report{scanned("a", web), scanned("b", db)}
		u.sync(reports...)
		u.quietly("sync", u.path("report.json"))
		few := u.site.Reads()
		for i := range 2000 {
			reports = append(reports, scanned(fmt.Sprint("clean", i)))
		}
		u.quietly("sync", u.save(drift.Document{Reports: reports}))
		Equal(t, "reads", u.site.Reads(), few)
	})
}

func TestADuplicatesTickDoesNotPassToOtherHosts(t *testing.T) {
	u := onGitHub(t)
	on := func(host string) drift.Report {
		item := web
		item.Hosts = []string{host}
		return scanned("net", item)
	}
	u.sync(on("test1"))
	duplicate := u.issue()
	u.sync(on("prod1"))
	u.tick(u.site.OpenIssue(Bot, duplicate.Title, duplicate.Body), "aws_instance.web")
	u.sync(on("prod1"))
	contains(t, u.site.Issue(1).Body, "- [ ] Reverting `aws_instance.web`")
}
