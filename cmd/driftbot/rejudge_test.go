package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	"driftbot/internal/lab/bigplan"
	. "driftbot/internal/lab/forgelab"
)

var tickedBox = regexp.MustCompile(`(?m)^- \[x\] (The other|.*? <!--)`)

// withReleasedIssue gives the forge an issue that the first release wrote, in which every second box is ticked.
func withReleasedIssue(t *testing.T, name string) *user {
	u := onGitHub(t)
	u.today = time.Date(2026, 12, 27, 9, 0, 0, 0, time.UTC)
	title, body, _ := strings.Cut(string(Try(os.ReadFile(firstRelease+name+".md")).Must(t)), "\n")
	u.site.OpenIssue(Bot, title, body)
	return u
}

func rejudged(t *testing.T, name string) drift.Report {
	report := reportRecorded(t, "testdata/aws/"+name, nil)
	report.Target = "x"
	report.ScannedAt = time.Time{}
	return report
}

func (u *user) keepsTicksAndSilence(report drift.Report) {
	u.t.Helper()
	ticked := tickedBox.FindAllString(u.issue().Body, -1)
	if len(ticked) < 2 {
		u.t.Fatalf("the sample has %d ticks", len(ticked))
	}
	u.sync(report)
	contains(u.t, u.issue().Body, ticked...)
	Equal(u.t, "comments", u.botComments(u.issue().Number), nil)
	u.quietly("sync", u.path("report.json"))

	report.Warnings = append(report.Warnings, "Something to rewrite the issue for.")
	u.sync(report)
	contains(u.t, u.issue().Body, ticked...)
}

func TestShowingMoreTakesNoTickAndAnnouncesNothing(t *testing.T) {
	for _, name := range []string{"network-console", "identity-console", "network-merged", "data-merged"} {
		t.Run(name, func(t *testing.T) { withReleasedIssue(t, name).keepsTicksAndSilence(rejudged(t, name)) })
	}
	t.Run("folded and left out", func(t *testing.T) {
		lab.Slow(t)
		u := withReleasedIssue(t, "2000-changes")
		u.write(map[string]string{"plan.json": string(bigplan.Generate(2000))})
		u.keepsTicksAndSilence(u.reportOf("report", "--name", "x", u.path("plan.json")))
	})
}

func TestAnUpgradeDoesNotHideWhatChangedMeanwhile(t *testing.T) {
	u := withReleasedIssue(t, "network-console")
	const box = "The outside change to `aws_autoscaling_group.web`"
	contains(t, u.issue().Body, "- [x] "+box)
	report := rejudged(t, "network-console")
	group := report.Items[slices.IndexFunc(report.Items, func(item drift.Item) bool { return item.Address == "aws_autoscaling_group.web" })]
	group.Changes[0].Before = "40"
	report.Items = append(report.Items, drift.Item{Address: "aws_db_instance.new", Action: drift.Delete, Cause: drift.Code, Risk: drift.Critical})
	u.sync(report)
	lacks(t, u.issue().Body, "[x] "+box)
	contains(t, strings.Join(u.botComments(u.issue().Number), ""), "aws_db_instance.new")
}

func TestWhatAnUpgradeRevealsReopensQuietlyAndOnlyOnce(t *testing.T) {
	u := withReleasedIssue(t, "data-merged")
	u.site.Close(Writer, u.issue().Number)
	report := rejudged(t, "data-merged")
	attached := drift.Item{Address: "aws_iam_role.a", Action: drift.Update, Cause: drift.Outside, Risk: drift.High, OpensIssue: true}
	report.Observed = append(report.Observed, attached)
	u.sync(report)
	Equal(t, "open", u.issue().Open, true)
	Equal(t, "comments", u.botComments(u.issue().Number), nil)

	attached.Address = "aws_iam_role.b"
	report.Observed = append(report.Observed, attached)
	u.sync(report)
	contains(t, strings.Join(u.botComments(u.issue().Number), ""), "aws_iam_role.b")
}
