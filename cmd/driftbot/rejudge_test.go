package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	"driftbot/internal/lab/bigplan"
	. "driftbot/internal/lab/forgelab"
)

var (
	tickedLine = regexp.MustCompile(`(?m)^- \[x\] .*<!-- driftbot:box`)
	codeSpan   = regexp.MustCompile("`([^`]+)`")
)

// tickedIn lists the addresses whose boxes the present layout shows ticked.
func tickedIn(issue forge.Issue) []string {
	read := page.Read(issue.Title, issue.Body)
	var addresses []string
	for _, c := range read.Record.Criteria() {
		for _, row := range c.Rows {
			if read.ShowsTicked(c) && !read.HasEarlierLayout() {
				addresses = append(addresses, row.Address())
			}
		}
	}
	return addresses
}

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
	// The first release named a box's findings in its own line.
	var ticked []string
	for _, line := range tickedLine.FindAllString(u.issue().Body, -1) {
		for _, span := range codeSpan.FindAllStringSubmatch(line, -1) {
			if slices.ContainsFunc(report.Findings(), func(item drift.Item) bool { return item.Address == span[1] || item.Family == span[1] }) {
				ticked = append(ticked, span[1])
			}
		}
	}
	if len(ticked) < 2 {
		u.t.Fatalf("the sample has %d ticks", len(ticked))
	}
	u.sync(report)
	shown := tickedIn(u.issue())
	Equal(u.t, "lost ticks", drift.Without(ticked, shown), nil)
	contains(u.t, u.issue().Body, "- [ ] **")
	Equal(u.t, "comments", u.botComments(u.issue().Number), nil)
	u.quietly("sync", u.path("report.json"))

	report.Warnings = append(report.Warnings, "Something to rewrite the issue for.")
	u.sync(report)
	Equal(u.t, "ticks", tickedIn(u.issue()), shown)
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

func TestNotesStayBesideTheirFindingsInTheNewLayout(t *testing.T) {
	u := withReleasedIssue(t, "network-merged")
	report := rejudged(t, "network-merged")
	issue := u.issue()
	// Each box that names one finding gets a note: before its hidden key, after that, or beneath it.
	lines := strings.Split(issue.Body, "\n")
	notes := map[string]string{}
	for at, line := range lines {
		spans := codeSpan.FindAllStringSubmatch(line, -1)
		if !strings.Contains(line, "driftbot:box") || len(spans) != 1 || !strings.HasPrefix(spans[0][1], "aws_") {
			continue
		}
		note := fmt.Sprintf("note%d.", at)
		notes[note] = spans[0][1]
		lines[at] = []string{strings.Replace(line, " <!--", " "+note+" <!--", 1), line + " " + note, line + "\n  - " + note}[at%3]
	}
	Equal(t, "has each kind of note", len(notes) >= 3, true)
	u.site.EditBody(Writer, issue.Number, strings.Join(lines, "\r\n"))
	u.sync(report)

	body := u.issue().Body
	criteria := page.Read("", body).Record.Criteria()
	for note, address := range notes {
		beside := regexp.MustCompile(`driftbot:box (\w+) -->(?: note\d+\.)*(?:\n  - .*)*(?: |\n  - )` + note).FindStringSubmatch(body)
		if beside == nil || strings.Count(body, note) != 1 {
			t.Fatalf("%s is not beside one box in\n%s", note, page.Visible(body))
		}
		at := slices.IndexFunc(criteria, func(c record.Criterion) bool { return c.Key == beside[1] })
		Equal(t, note+" is beside "+address, slices.Contains(pie.Map(criteria[at].Rows, drift.Group.Address), address), true)
	}
	lacks(t, body, "### Update", "Read before applying")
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
	lacks(t, strings.Join(tickedIn(u.issue()), " "), "aws_autoscaling_group.web")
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
