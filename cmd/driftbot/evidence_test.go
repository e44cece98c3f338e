package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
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
		"its task is skipped":  {NotChecked: []drift.Gap{{What: web.Address, Why: "Skipped.", Hosts: []string{"a"}}}},
		"the run is narrowed":  {NotChecked: []drift.Gap{{What: "other tags", Why: "Skipped.", Wide: true, Besides: []string{api.Address}}}},
		"its host is left out": {Hosts: []string{"b"}},
	} {
		t.Run(name, func(t *testing.T) {
			u := onGitHub(t)
			blindScan := scanned("net")
			blindScan.NotChecked, blindScan.Hosts = blind.NotChecked, blind.Hosts
			u.sync(scanned("net", on(web, "a"), on(api, "b")))
			u.tick(u.issue().Number, "aws_instance.web")
			u.sync(blindScan)
			Equal(t, "open", u.issue().Open, true)
			contains(t, u.issue().Body, "no longer checked", "- [x] Reverting `aws_instance.web`")
			lacks(t, u.issue().Body, "Reverting `aws_instance.api`")
			u.quietly("sync", u.path("report.json"))

			u.say("ignore aws_instance.web")
			u.sync(blindScan)
			contains(t, u.lastSaid(), "accepted")
			u.quietly("sync", u.path("report.json"))
			u.sync(lookingAt(scanned("net"), "a", "b"))
			contains(t, u.issue().Body, "**Resolved**")
		})
	}
}

func TestABlindSpotInsideAResourceHidesNoFinding(t *testing.T) {
	u := onGitHub(t)
	u.sync(scanned("net", changed("helm_release.app", "1", "2")))
	clean := scanned("net")
	// The first release wrote this gap without `inside`.
	clean.NotChecked = []drift.Gap{{What: "helm_release.app", Why: "A plan does not see the objects inside a Helm release, so edits to them go unnoticed."}}
	u.sync(clean)
	Equal(t, "open", u.issue().Open, false)
}

func TestAPartialScanKeepsWhatItMissedOnEachHost(t *testing.T) {
	u := onGitHub(t)
	whole := scanned("net", on(web, "a"), on(changed(web.Address, "7", "2"), "b"), on(api, "a", "b"), db)
	u.sync(whole)
	u.say("ignore aws_instance.web")
	u.sync(whole)
	partial := lookingAt(scanned("net", on(web, "a"), on(api, "a"), db), "a")
	partial.Status, partial.Error = drift.Partial, "b: unreachable"
	u.sync(partial)
	u.sync(whole)
	lacks(t, page.Visible(u.issue().Body), "Reverting `aws_instance.web`")
	Equal(t, "comments", len(u.botComments(u.issue().Number)), 1)
}

func TestACleanReportFromBeforeTheLastSweepClosesNothing(t *testing.T) {
	for _, policy := range []*drift.Policy{nil, {NoDashboard: true}} {
		t.Run(fmt.Sprint("dashboard ", policy == nil), func(t *testing.T) {
			u := onGitHub(t)
			sync := func(report drift.Report, daysAgo time.Duration) string {
				return u.driftbot("sync", u.save(drift.Document{Policy: policy, Reports: []drift.Report{madeAt(report, time.Now().Add(-daysAgo*when.Day))}}))
			}
			sync(scanned("net", web), 30)
			sync(scanned("net", web), 0)
			contains(t, sync(scanned("net"), 29), "ignored")
			Equal(t, "open", u.issue().Open, true)
			sync(scanned("net"), 0)
			Equal(t, "open", u.issue().Open, false)
		})
	}
}

func TestDriftIsNeverDroppedInSilence(t *testing.T) {
	u := onGitHub(t)
	u.sync(scanned("net", web))
	u.sync(madeAt(scanned("net"), time.Now().Add(50*time.Minute)))
	u.sync(scanned("net", db))
	Equal(t, "open, though the issue's clock was fast", u.issue().Open, true)

	later, earlier := scanned("net"), scanned("net", db)
	later.CommittedAt, earlier.CommittedAt = time.Now().Add(-time.Hour), time.Now().Add(-2*time.Hour)
	u.sync(later)
	contains(t, u.sync(earlier), "later scan or commit")
}

func TestASharedFailureOfSavedReportsOutlastsASweep(t *testing.T) {
	u := onGitHub(t)
	var saved []drift.Report
	for _, name := range []string{"a", "b", "c"} {
		report := failing(name, "the token has expired")
		report.Path = ""
		saved = append(saved, report)
	}
	u.sync(saved...)
	u.driftbot("sync", u.save(drift.Document{Reports: []drift.Report{scanned("net")}, Scope: &drift.Scope{Targets: []string{"net"}}}))
	Equal(t, "open", u.only(record.Failures).Open, true)
}

func TestTotalsAndWarningsCountWhatIsSnoozedOrIgnored(t *testing.T) {
	u := onGitHub(t)
	report := scanned("net", web, db)
	report.Tool = "OpenTofu 1.9.0"
	report.Reproduce = []string{"tofu -chdir=net init", `TF_WORKSPACE=prod tofu -chdir=net plan -var-file=prod.tfvars   # expected: "No changes"`}
	u.sync(report)
	u.say("snooze 7d aws_db_instance.main")
	u.say("rescan")
	u.sync(report)
	body := u.issue().Body
	aboveTheFold, _, _ := strings.Cut(body, "###")
	contains(t, aboveTheFold, "1 to add, 1 to change, 1 to destroy", "Applying also destroys** `aws_db_instance.main`", "destroys it with its data",
		"TF_WORKSPACE=prod tofu -chdir=net apply -var-file=prod.tfvars -exclude=aws_db_instance.main")
	lacks(t, page.Visible(body), "`tofu apply` succeeds\n", "is backed up")
	contains(t, u.issue().Title, "1 resource (1 update)")
	contains(t, u.lastSaid(), "1 resource (1 update)", "1 more")

	report.Engine, report.Tool = "terraform", "Terraform 1.9.0"
	report.Reproduce = []string{"terraform plan"}
	report.Warnings = []prose.Text{"Something to rewrite the issue for."}
	u.sync(report)
	contains(t, u.issue().Body, "terraform apply -target=aws_instance.web", "depend")
}

func TestTotalsCountWhatTheConfigurationIgnores(t *testing.T) {
	u := newUser(t, nil)
	plan := testdataOf("terraform", "plan", "testdata", "k8s-platform.plan.json")
	totals := regexp.MustCompile(`\d+ to add, \d+ to change, \d+ to destroy`)
	whole := totals.FindString(u.driftbot("report", "--format", "markdown", plan))
	u.write(map[string]string{".driftbot.yaml": "ignore: [{address: null_resource.*}]\n"})
	t.Chdir(u.dir)
	contains(t, u.driftbot("report", "--format", "markdown", plan), whole, "Applying also destroys** `null_resource.")
}

func TestEachCountIsThatOfItsList(t *testing.T) {
	u := onGitHub(t)
	observed := changed("aws_s3_bucket.logs", "1", "2")
	observed.OpensIssue = true
	report := scanned("net", web, api)
	report.Observed = []drift.Item{observed}
	report.NotChecked = []drift.Gap{{What: "a", Why: "Unseen."}, {What: "b", Why: "Unseen."}, {What: "c", Why: "Skipped."}}
	u.sync(report)
	_, gaps, _ := strings.Cut(u.issue().Body, "Not checked (3)")
	gaps, _, _ = strings.Cut(gaps, "</details>")
	Equal(t, "bullets", strings.Count(gaps, "\n- "), 3)
	contains(t, u.issue().Body, "All were changed outside OpenTofu, and so was 1 more")
}

func TestAFindingWithNoRowDoesNotEndUnseenEither(t *testing.T) {
	for name, blind := range map[string]drift.Report{
		"its task is skipped":  {NotChecked: []drift.Gap{{What: "low.one", Why: "Skipped."}}},
		"its host is left out": {Hosts: []string{"a"}},
	} {
		t.Run(name, func(t *testing.T) {
			u := onGitHub(t)
			items := []drift.Item{{Address: "low.one", Action: drift.Update, Cause: drift.Code, Risk: drift.Low, Hosts: []string{"b"}}}
			for _, item := range databases(numbered("aws_db_instance.d%d", 0, 600)) {
				items = append(items, on(item, "a"))
			}
			u.sync(scanned("net", items...))
			lacks(t, u.issue().Body, "low.one")
			blindScan := scanned("net")
			blindScan.NotChecked, blindScan.Hosts = blind.NotChecked, blind.Hosts
			u.sync(blindScan)
			u.quietly("sync", u.path("report.json"))
			Equal(t, "open, and comments", []any{u.issue().Open, len(u.botComments(1))}, []any{true, 0})
			u.sync(lookingAt(scanned("net"), "a", "b"))
			Equal(t, "open", u.issue().Open, false)
		})
	}
}
