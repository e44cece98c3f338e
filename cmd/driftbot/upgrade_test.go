package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/text/when"
)

// The files in this folder are what that release stored. They are never made again.
const firstRelease = "testdata/520a03e/"

var replyKey = regexp.MustCompile(`reply:\d+:`)

// withReleasedIssues gives the forge the issues and comments as the release left them, and sets the clock to the day after.
func withReleasedIssues(t *testing.T, test func(t *testing.T, u *user)) {
	each(t, func(t *testing.T, u *user) {
		u.today = time.Date(2026, 5, 19, 9, 0, 0, 0, time.UTC)
		u.restore(firstRelease + "issues.txtar")
		test(t, u)
	})
}

// restore gives the forge the issues and comments in an archive.
func (u *user) restore(archive string) {
	var number int
	var command int64
	for _, file := range Try(txtar.ParseFile(archive)).Must(u.t).Files {
		kind, detail, _ := strings.Cut(file.Name, " ")
		switch kind {
		case "issue":
			number = u.site.OpenIssue(Bot, detail, string(file.Data))
		case "command":
			command = u.site.Comment(Writer, number, string(file.Data))
			u.site.React(Bot, command, forge.ThumbsUp)
		case "reply": // its key holds the command's ID, which the forge chooses
			u.site.Comment(Bot, number, replyKey.ReplaceAllString(string(file.Data), fmt.Sprintf("reply:%d:", command)))
		case "comment":
			u.site.Comment(Bot, number, string(file.Data))
		case "closed":
			u.site.Close(Bot, number)
		}
	}
}

// rescanReleased reads again the saved output that the release's reports were made from.
func (u *user) rescanReleased() []drift.Report {
	catalogs := testdataOf("puppet", "testdata", "catalogs")
	reports := []drift.Report{
		u.reportOf("report", "--name", "stacks/platform", testdataOf("terraform", "plan", "testdata", "k8s-platform.plan.json")),
		u.reportOf("report", "--name", "fleet", "--before", filepath.Join(catalogs, "refresh.before.json"), "--after", filepath.Join(catalogs, "refresh.after.json")),
		u.reportOf("report", "--name", "stacks/keys", testdataOf("terraform", "plan", "testdata", "password-replace.plan.json")),
		u.reportOf("report", "--name", "stacks/dns", testdataOf("terraform", "plan", "testdata", "replace-paths.plan.json")),
	}
	reports[1].Reproduce = nil
	return reports
}

func (u *user) everythingSaid() (comments int, open []bool) {
	for _, issue := range u.site.Issues() {
		comments += len(u.site.Comments(issue.Number))
		open = append(open, issue.Open)
	}
	return comments, open
}

// keepsPeoplesWork fails unless the issue of stacks/platform still has all that people did to it.
func (u *user) keepsPeoplesWork() {
	u.t.Helper()
	contains(u.t, u.issueAbout("stacks/platform"),
		"- [x] **Re-creating secret `platform/billing-db-url` is harmless",
		"- [x] **Running the provisioner of `null_resource.registry_oidc` again is safe",
		"Ask the platform team first.", "  - checked with billing", "Reviewed by `alice`",
		"`helm_release.objstore`, snoozed until 2026-06-17", "`kubernetes_deployment_v1.portal_proxy`, ignored by `alice`: the autoscaler owns it")
	contains(u.t, u.issueAbout("fleet"), "**Snoozed** until 2026-07-01", "- [x] **Restarting")
}

func (u *user) issueAbout(target string) string {
	for _, issue := range u.issues() {
		if strings.Contains(issue.Title, " "+target+":") {
			return issue.Body
		}
	}
	return ""
}

func TestAnUpgradeAloneSaysNothingAndLosesNothing(t *testing.T) {
	withReleasedIssues(t, func(t *testing.T, u *user) {
		comments, open := u.everythingSaid()
		u.driftbot("sync", firstRelease+"reports.json")
		u.quietly("sync", firstRelease+"reports.json")

		u.sync(u.rescanReleased()...)
		commentsNow, openNow := u.everythingSaid()
		Equal(t, "comments", commentsNow, comments)
		Equal(t, "which issues are open", openNow, open)
		u.keepsPeoplesWork()
	})
}

func TestWhatAReleaseStoredSurvivesBeingRewritten(t *testing.T) {
	withReleasedIssues(t, func(t *testing.T, u *user) {
		reports := u.rescanReleased()
		for i := range reports {
			reports[i].Warnings = append(reports[i].Warnings, "Something to rewrite the issue for.")
		}
		u.sync(append(reports, scanned("mail"))...)
		u.keepsPeoplesWork()
		contains(t, u.issueAbout("stacks/platform"), "Something to rewrite the issue for.")
		Equal(t, "checklists", strings.Count(u.issueAbout("stacks/platform"), "### Acceptance criteria"), 1)
		contains(t, u.only(record.Failures).Body, "cannot scan 2 targets", "`queue`", "`search`", "the token has expired")
		contains(t, u.only(record.Dashboard).Body, "`stacks/keys`: `random_password", "ignored by `alice`", "Closed by hand", "`helm_release.", "`quiet`")

		u.ahead = 31 * when.Day
		u.sync(reports...)
		lacks(t, u.issueAbout("stacks/platform"), "snoozed until")
	})
}

func TestReleasedConfigurationIsValid(t *testing.T) {
	u := newUser(t, nil)
	for _, name := range []string{"repository-v1.yaml", "operator-v1.yaml"} {
		text := Try(os.ReadFile("../../internal/config/testdata/" + name)).Must(t)
		u.write(map[string]string{name: string(text)})
		contains(t, u.driftbot("validate", u.path(name)), "is valid")
	}
}

func TestAFindingThatHidesMoreAfterAnUpgradeIsStillTheOneThatWasSeen(t *testing.T) {
	u := onGitHub(t)
	u.today = time.Date(2026, 12, 27, 9, 0, 0, 0, time.UTC)
	number := u.site.OpenIssue(Bot, "Drift in vault: 1 resource (1 update)", string(Try(os.ReadFile(firstRelease+"payload-keys.md")).Must(t)))
	report := u.planOf("azurerm_key_vault_secret.s", "update", `{"value": "canaryuser: one\nother: x\n"}`, `{"value": "canaryuser: two\nother: x\n"}`)
	report.Target = "vault"
	u.sync(report)
	contains(t, u.issue().Body, "**Snoozed**", "- [x] ", "Reviewed by", "rotates this secret")
	lacks(t, u.issue().Body, "canaryuser")
	Equal(t, "comments", len(u.botComments(number)), 0)
}
