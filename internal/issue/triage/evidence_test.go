package triage_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
	"driftbot/internal/text/prose"
	"driftbot/internal/text/when"
)

// This file holds the promises that closed means fixed, and that an issue tells the truth about applying.

func lookingAt(report drift.Report, hosts ...string) drift.Report {
	report.Hosts = hosts
	return report
}

func madeAt(report drift.Report, moment time.Time) drift.Report {
	report.ScannedAt = moment
	return report
}

func TestAFindingThatWasNotLookedAtStaysUntilItIsSeenOrAccepted(t *testing.T) {
	for name, blind := range map[string]drift.Report{
		"its task is skipped":  {NotChecked: []drift.Gap{{What: Web.Address, Why: "Skipped.", Hosts: []string{"a"}}}},
		"the run is narrowed":  {NotChecked: []drift.Gap{{What: "other tags", Why: "Skipped.", Wide: true, Besides: []string{API.Address}}}},
		"its host is left out": {Hosts: []string{"b"}},
	} {
		t.Run(name, func(t *testing.T) {
			u := OnGitHub(t)
			blindScan := Scanned("net")
			blindScan.NotChecked, blindScan.Hosts = blind.NotChecked, blind.Hosts
			u.Sync(Scanned("net", on(Web, "a"), on(API, "b")))
			u.Tick(u.Issue().Number, "aws_instance.web")
			u.Sync(blindScan)
			Equal(t, "open", u.Issue().Open, true)
			Contains(t, u.Issue().Body, "No longer checked", "- [x] **Reverting `aws_instance.web`")
			Lacks(t, u.Issue().Body, "Reverting `aws_instance.api`")
			u.Quietly("sync", u.Path("report.json"))

			u.Say("ignore aws_instance.web")
			u.Sync(blindScan)
			Contains(t, u.LastSaid(), "accepted")
			u.Quietly("sync", u.Path("report.json"))
			u.Sync(lookingAt(Scanned("net"), "a", "b"))
			Contains(t, u.Issue().Body, "**Closed**", "**Undone**")
		})
	}
}

func TestABlindSpotInsideAResourceHidesNoFinding(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Changed("helm_release.app", "1", "2")))
	clean := Scanned("net")
	// The first release wrote this gap without `inside`.
	clean.NotChecked = []drift.Gap{{What: "helm_release.app", Why: "A plan does not see the objects inside a Helm release, so edits to them go unnoticed."}}
	u.Sync(clean)
	Equal(t, "open", u.Issue().Open, false)
}

func TestAPartialScanKeepsWhatItMissedOnEachHost(t *testing.T) {
	u := OnGitHub(t)
	whole := Scanned("net", on(Web, "a"), on(Changed(Web.Address, "7", "2"), "b"), on(API, "a", "b"), DB)
	u.Sync(whole)
	u.Say("ignore aws_instance.web")
	u.Sync(whole)
	partial := lookingAt(Scanned("net", on(Web, "a"), on(API, "a"), DB), "a")
	partial.Status, partial.Error = drift.Partial, "b: unreachable"
	u.Sync(partial)
	u.Sync(whole)
	Lacks(t, page.Visible(u.Issue().Body), "Reverting `aws_instance.web`")
	Equal(t, "comments", len(u.BotComments(u.Issue().Number)), 1)
}

func TestACleanReportFromBeforeTheLastSweepClosesNothing(t *testing.T) {
	for _, policy := range []*drift.Policy{nil, {NoDashboard: true}} {
		t.Run(fmt.Sprint("dashboard ", policy == nil), func(t *testing.T) {
			u := OnGitHub(t)
			sync := func(report drift.Report, daysAgo time.Duration) string {
				return u.Driftbot("sync", u.Save(drift.Document{Policy: policy, Reports: []drift.Report{madeAt(report, time.Now().Add(-daysAgo*when.Day))}}))
			}
			sync(Scanned("net", Web), 30)
			sync(Scanned("net", Web), 0)
			Contains(t, sync(Scanned("net"), 29), "ignored")
			Equal(t, "open", u.Issue().Open, true)
			sync(Scanned("net"), 0)
			Equal(t, "open", u.Issue().Open, false)
		})
	}
}

func TestDriftIsNeverDroppedInSilence(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web))
	u.Sync(madeAt(Scanned("net"), time.Now().Add(50*time.Minute)))
	u.Sync(Scanned("net", DB))
	Equal(t, "open, though the issue's clock was fast", u.Issue().Open, true)

	later, earlier := Scanned("net"), Scanned("net", DB)
	later.CommittedAt, earlier.CommittedAt = time.Now().Add(-time.Hour), time.Now().Add(-2*time.Hour)
	u.Sync(later)
	Contains(t, u.Sync(earlier), "later scan or commit")
}

func TestASharedFailureOfSavedReportsOutlastsASweep(t *testing.T) {
	u := OnGitHub(t)
	var saved []drift.Report
	for _, name := range []string{"a", "b", "c"} {
		report := Failing(name, "the token has expired")
		report.Path = ""
		saved = append(saved, report)
	}
	u.Sync(saved...)
	u.Driftbot("sync", u.Save(drift.Document{Reports: []drift.Report{Scanned("net")}, Scope: &drift.Scope{Targets: []string{"net"}}}))
	Equal(t, "open", u.Only(record.Failures).Open, true)
}

func TestTotalsAndWarningsCountWhatIsSnoozedOrIgnored(t *testing.T) {
	u := OnGitHub(t)
	report := Scanned("net", Web, DB)
	report.Tool = "OpenTofu 1.9.0"
	report.Reproduce = []string{"tofu -chdir=net init", `TF_WORKSPACE=prod tofu -chdir=net plan -var-file=prod.tfvars   # expected: "No changes"`}
	u.Sync(report)
	u.Say("snooze 7d aws_db_instance.main")
	u.Say("rescan")
	u.Sync(report)
	body := u.Issue().Body
	aboveTheFold, _, _ := strings.Cut(body, "###")
	Contains(t, aboveTheFold, "Applying updates 1 and replaces 1, with 1 snoozed or ignored", "Applying also destroys** `aws_db_instance.main`", "destroys it with its data",
		"TF_WORKSPACE=prod tofu -chdir=net apply -var-file=prod.tfvars -exclude=aws_db_instance.main")
	Lacks(t, page.Visible(body), "`tofu apply` succeeds\n", "is backed up")
	Contains(t, body, "1 to add, 1 to change, 1 to destroy")
	Equal(t, "title", u.Issue().Title, "Drift in net: applying undoes aws_instance.web")
	Contains(t, u.LastSaid(), "1 resource (1 update)", "1 more")

	report.Engine, report.Tool = "terraform", "Terraform 1.9.0"
	report.Reproduce = []string{"terraform plan"}
	report.Warnings = []prose.Text{"Something to rewrite the issue for."}
	u.Sync(report)
	Contains(t, u.Issue().Body, "terraform apply -target=aws_instance.web", "depend")
}

func TestEachCountIsThatOfItsList(t *testing.T) {
	u := OnGitHub(t)
	observed := Changed("aws_s3_bucket.logs", "1", "2")
	observed.OpensIssue = true
	report := Scanned("net", Web, API)
	report.Observed = []drift.Item{observed}
	report.NotChecked = []drift.Gap{{What: "a", Why: "Unseen."}, {What: "b", Why: "Unseen."}, {What: "c", Why: "Skipped."}}
	u.Sync(report)
	_, gaps, _ := strings.Cut(u.Issue().Body, "Not checked (3)")
	gaps, _, _ = strings.Cut(gaps, "</details>")
	Equal(t, "bullets", strings.Count(gaps, "\n- "), 3)
	Contains(t, u.Issue().Body, "**3 resources** were changed outside OpenTofu. Applying updates 2, destroys none and **leaves 1 as it is**.")
}

func TestAFindingWithNoRowDoesNotEndUnseenEither(t *testing.T) {
	lab.Slow(t)
	for name, blind := range map[string]drift.Report{
		"its task is skipped":  {NotChecked: []drift.Gap{{What: "low.one", Why: "Skipped."}}},
		"its host is left out": {Hosts: []string{"a"}},
	} {
		t.Run(name, func(t *testing.T) {
			u := OnGitHub(t)
			items := []drift.Item{{Address: "low.one", Action: drift.Update, Cause: drift.Code, Risk: drift.Low, Hosts: []string{"b"}}}
			for _, item := range databases(numbered("aws_db_instance.d%d", 0, 600)) {
				items = append(items, on(item, "a"))
			}
			u.Sync(Scanned("net", items...))
			Lacks(t, u.Issue().Body, "low.one")
			blindScan := Scanned("net")
			blindScan.NotChecked, blindScan.Hosts = blind.NotChecked, blind.Hosts
			u.Sync(blindScan)
			u.Quietly("sync", u.Path("report.json"))
			Equal(t, "open, and comments", []any{u.Issue().Open, len(u.BotComments(1))}, []any{true, 0})
			u.Sync(lookingAt(Scanned("net"), "a", "b"))
			Equal(t, "open", u.Issue().Open, false)
		})
	}
}
