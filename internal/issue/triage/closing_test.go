package triage_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
	"driftbot/internal/text/when"
)

func TestAnIssueThatAPersonClosedWaitsForANewItem(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web, API))
	u.Site.Close(Writer, 1)
	u.Ahead = 60 * when.Day
	u.Sync(Scanned("net", Web))
	Equal(t, "open after one item is fixed", u.Issue().Open, false)

	u.Sync(Failing("net", "no credentials"))
	Equal(t, "open while scans fail", u.Issue().Open, true)
	u.Sync(Scanned("net", Web))
	Equal(t, "open once they work again", u.Issue().Open, false)

	u.Sync(Scanned("net", Web, DB))
	Equal(t, "open after a new item", u.Issue().Open, true)

	// Fixed, and closed by hand before the bot saw that: the same drift later is news.
	u.Site.Close(Writer, 1)
	comments := len(u.BotComments(1))
	u.Sync(Scanned("net"))
	Equal(t, "comments on a clean scan of a closed issue", len(u.BotComments(1)), comments)
	u.Sync(Scanned("net", Web))
	Equal(t, "open when the drift returns", u.Issue().Open, true)
}

func TestAFailedOrPartialScanClosesNothing(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web, API))
	u.Tick(1, "aws_instance.web")
	u.Sync(Failing("net", "expired token, request 7f3a9c21 at 12:00:01"))
	issue := u.Issue()
	Equal(t, "open", issue.Open, true)
	Contains(t, issue.Body, "cannot scan this target", "expired token", "- [x] **Reverting `aws_instance.web`", "aws_instance.api")
	u.Quietly("sync", u.Save(drift.Document{Reports: []drift.Report{Failing("net", "expired token, request 99bc01de at 13:30:45")}}))

	partial := Scanned("net", DB)
	partial.Status, partial.Error = drift.Partial, "host b is unreachable"
	u.Sync(partial)
	Contains(t, u.Issue().Body, "Only part of this target", "host b is unreachable", "aws_instance.api", "aws_db_instance.main")

	u.Sync(Scanned("net", Web))
	Contains(t, u.Issue().Body, "- [x] **Reverting `aws_instance.web`")
	Lacks(t, u.Issue().Body, "unreachable", "aws_instance.api")
	Equal(t, "labels", slices.Sorted(slices.Values(u.Issue().Labels)), []string{"drift", "risk/medium"})
}

func TestFailuresGetOneIssuePerReason(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("a", Web))
	var reports []drift.Report
	for i, name := range []string{"a", "b", "c", "d"} {
		reports = append(reports, Failing(name, fmt.Sprintf("Error: no credentials for %s\n  on main.tf line %d\nrequest 8c1f%d2e0", name, i, i)))
	}
	u.Sync(append(reports, Failing("e", "Error: Unsupported argument"))...)
	shared, own := u.Only(record.Failures), u.Issues(record.Target)
	Equal(t, "title", shared.Title, "Cannot scan 4 targets, for one reason")
	Equal(t, "own issues", []string{own[0].Title, own[1].Title}, []string{"Drift in a: applying undoes aws_instance.web", "Cannot scan e"})
	Contains(t, own[0].Body, "cannot scan this target")
	u.Quietly("sync", u.Path("report.json"))

	u.Sync(Scanned("a"), Scanned("b"), reports[2])
	Equal(t, "title when two are left", u.Only(record.Failures).Title, "Cannot scan 2 targets, for one reason")
	u.Sync(Scanned("c"), Scanned("d"), Scanned("e"))
	for _, issue := range append(u.Issues(record.Target), u.Only(record.Failures)) {
		Equal(t, issue.Title+" is open", issue.Open, false)
	}
}

func TestOnlyARunThatAnswersForATargetRetiresIt(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("old", Web))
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
		u.Quietly("sync", u.Save(drift.Document{Reports: []drift.Report{Scanned("new")}, Scope: scope}))
	}
	u.Driftbot("sync", u.Save(drift.Document{Reports: []drift.Report{Scanned("new")}, Scope: &drift.Scope{Targets: []string{"new"}}}))
	Equal(t, "open", u.Issue().Open, false)
	Contains(t, u.BotComments(1)[0], "retired")
	Contains(t, u.Issue().Body, "- [ ] `tofu plan` shows no changes")
}

func TestAnOlderScanIsIgnored(t *testing.T) {
	u := OnGitHub(t)
	now := time.Date(2026, time.March, 3, 12, 0, 0, 0, time.UTC) // all on one day, since a new day dates the dashboard
	u.Today = now
	at := func(report drift.Report, scannedAgo, committedAgo time.Duration) drift.Document {
		report.ScannedAt, report.CommittedAt = now.Add(-scannedAgo), now.Add(-committedAgo)
		return drift.Document{Reports: []drift.Report{report}}
	}
	u.Driftbot("sync", u.Save(at(Scanned("net", Web), time.Hour, 2*time.Hour)))
	u.Quietly("sync", u.Save(at(Scanned("net"), 90*time.Minute, 2*time.Hour)))
	u.Quietly("sync", u.Save(at(Scanned("net"), 0, 3*time.Hour)))
	u.Driftbot("sync", u.Save(at(Scanned("net"), 0, 2*time.Hour)))
	Equal(t, "open", u.Issue().Open, false)
}

func TestADuplicatesTickDoesNotPassToOtherHosts(t *testing.T) {
	u := OnGitHub(t)
	on := func(host string) drift.Report {
		item := Web
		item.Hosts = []string{host}
		return Scanned("net", item)
	}
	u.Sync(on("test1"))
	duplicate := u.Issue()
	u.Sync(on("prod1"))
	u.Tick(u.Site.OpenIssue(Bot, duplicate.Title, duplicate.Body), "aws_instance.web")
	u.Sync(on("prod1"))
	Contains(t, u.Site.Issue(1).Body, "- [ ] **Reverting `aws_instance.web`")
}
