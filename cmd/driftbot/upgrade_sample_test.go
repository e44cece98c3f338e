package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	"driftbot/internal/lab/bigplan"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/text/when"
)

// The program of that commit wrote this folder's issues and reports, against a real Gitea. They are never made again.
// decisions.txt is what that commit read in its own issues.
const secondRelease = "testdata/b86b373/"

var dayAfterSecondRelease = time.Date(2027, 1, 1, 9, 0, 0, 0, time.UTC)

// sampleInputs has, for each target that came from saved output, the arguments of `driftbot report`.
func (u *user) sampleInputs() map[string][]string {
	plan := func(name string) []string { // without its date, so that it counts as made now
		text := Try(os.ReadFile(testdataOf("terraform", "plan", "testdata", name+".plan.json"))).Must(u.t)
		u.write(map[string]string{name + ".json": strings.ReplaceAll(string(text), `"timestamp":`, `"undated":`)})
		return []string{u.path(name + ".json")}
	}
	catalog := func(name string) string { return "../../internal/scan/puppet/testdata/catalogs/" + name + ".json" }
	u.write(map[string]string{"big.json": strings.ReplaceAll(string(bigplan.Generate(600)), `"timestamp":`, `"undated":`)})
	return map[string][]string{
		"secrets":   plan("k8s-secret-edited"),
		"platform":  plan("k8s-platform"),
		"snoozed":   plan("k8s-secret-edited"),
		"accepted":  plan("sensitive-nested"),
		"dismissed": plan("sensitive-nested"),
		"resolved":  plan("no-changes"),
		"flapping":  plan("password-replace"),
		"big":       {u.path("big.json")},
		"catalogs":  {"--before", catalog("secrets.before"), "--after", catalog("secrets.after")},
	}
}

// checkOutSample makes the sample's working copy up to a commit, with its local state and its agents' reports, and pushes it as the branch live.
// Its commits get the hashes that the issues have.
func (u *user) checkOutSample(commits ...string) string {
	lab.Need(u.t, "git", "tofu")
	dir := u.path("infra")
	agent := string(Try(os.ReadFile(testdataOf("puppet", "testdata", "reports", "refresh.last_run_report.yaml"))).Must(u.t))
	lab.WriteFiles(u.t, dir, map[string]string{"reports/tiny1.yaml": agent, "reports/tiny2.yaml": strings.ReplaceAll(agent, "tiny1.", "tiny2.")})
	for _, commit := range commits {
		for _, file := range Try(txtar.ParseFile(secondRelease + "repository.txtar")).Must(u.t).Files {
			if name, isIn := strings.CutPrefix(file.Name, commit+"/"); isIn {
				lab.WriteFiles(u.t, dir, map[string]string{name: string(file.Data)})
			}
		}
		lab.Run(u.t, dir, "git", "init", "--quiet", "--initial-branch=live")
		lab.Run(u.t, dir, "git", "add", "--all")
		lab.Run(u.t, dir, "env", "GIT_AUTHOR_DATE=2026-12-30T09:00:00Z", "GIT_COMMITTER_DATE=2026-12-30T09:00:00Z",
			"git", "-c", "user.name=test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=false", "commit", "--quiet", "--message", commit)
	}
	u.site.Push(dir)
	u.site.Git(dir, "push", "--quiet", "--set-upstream", "forge", "live")
	return dir
}

// decisions lists all that people have decided and written in the issues, and what else an issue has to remember.
func (u *user) decisions() []string {
	var lines []string
	for _, issue := range u.site.Issues() {
		read := page.Read(issue.Title, issue.Body)
		r := read.Record
		note := func(format string, args ...any) {
			lines = append(lines, fmt.Sprintf("#%d %s: ", issue.Number, cmp.Or(r.Report.Target, string(r.Kind)))+fmt.Sprintf(format, args...))
		}
		note("%s", r.State(issue.Open))
		for _, c := range r.Criteria() {
			if c.Verified != nil || !read.Approvals().Ticks(c) {
				continue
			}
			if c.Question == record.AboutOthers {
				note("the other changes are ticked")
			}
			for _, row := range c.Rows {
				note("%s is ticked", row.Address())
			}
		}
		for _, item := range r.Active() {
			if item.Family == "" && read.Approvals().AnyReview([]drift.Item{item}) {
				note("%s is reviewed", item.Address)
			}
		}
		for _, item := range r.Held() {
			hold := r.HoldOn(item)
			note("%s on %v is held until %s by %s: %s", item.Address, item.Hosts, when.Format(hold.Until), hold.By, hold.Reason)
		}
		for _, hold := range r.Holds {
			if !slices.ContainsFunc(r.Report.Items, hold.Touches) {
				continue
			}
			if len(hold.Hosts) > 0 {
				note("%s has a hold on %v", hold.Address, hold.Hosts)
			}
			for _, attribute := range hold.Attributes {
				note("%s of %s is ignored", attribute.Path, hold.Address)
			}
		}
		for _, ack := range r.Acks {
			note("%s acked: %s", ack.By, ack.Reason)
		}
		for line := range strings.Lines(issue.Body) {
			if _, text, isNote := strings.Cut(line, "Note: "); isNote {
				note("note %s", strings.TrimSpace(text))
			}
		}
		if r.LeftOut.Digest != "" {
			note("overfull")
		}
		if r.Snooze != nil {
			note("snoozed until %s", when.Format(r.Snooze.Until))
		}
		if r.TickedAt != "" {
			note("ticked at %s", r.TickedAt)
		}
		if r.Branch != "" {
			note("of the branch %s", r.Branch)
		}
		if r.Flaps.Any() {
			note("flaps")
		}
		if len(r.Members) > 0 {
			note("members %v", r.Members)
		}
	}
	return sorted(lines)
}

// withSample gives the forge the sample's issues, and returns the check that they are still as people left them.
func (u *user) withSample() (intact func(after string)) {
	u.today = dayAfterSecondRelease
	u.restore(secondRelease + "issues.txtar")
	comments, open := u.everythingSaid()
	stored := strings.Split(strings.TrimSpace(string(Try(os.ReadFile(secondRelease+"decisions.txt")).Must(u.t))), "\n")
	return func(after string) {
		u.t.Helper()
		if lost := drift.Without(stored, u.decisions()); len(lost) > 0 {
			u.t.Fatalf("lost after %s:\n%s", after, strings.Join(lost, "\n"))
		}
		commentsNow, openNow := u.everythingSaid()
		Equal(u.t, "comments after "+after, commentsNow, comments)
		Equal(u.t, "which issues are open after "+after, openNow, open)
	}
}

func giveCauseToRewrite(reports []drift.Report) {
	for i := range reports {
		reports[i].Warnings = append(reports[i].Warnings, "Something to rewrite the issue for.")
	}
}

func TestAllThatTheSecondReleaseStoredSurvivesAnUpgrade(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		intact := u.withSample()
		intact("reading")
		u.driftbot("sync", secondRelease+"reports.json")
		intact("its own reports")

		var reports []drift.Report
		for target, input := range u.sampleInputs() {
			reports = append(reports, parseReport(t, u.driftbot(append([]string{"report", "--format", "json", "--name", target}, input...)...)).Reports...)
		}
		u.sync(reports...)
		intact("today's reports")
		u.quietly("sync", u.path("report.json"))

		giveCauseToRewrite(reports)
		u.sync(reports...)
		intact("a rewrite")
		contains(t, u.issueAbout("secrets"), "Something to rewrite the issue for.")
	})
}

func TestAStackThatTheSecondReleaseScannedKeepsItsDecisions(t *testing.T) {
	u := onGitHub(t)
	intact := u.withSample()
	dir := u.checkOutSample("first", "second")
	u.driftbot("run", dir)
	intact("a scan")
	u.quietly("run", dir)

	u.setenv("DRIFTBOT_FINGERPRINT_KEY=a key that came with the upgrade")
	u.driftbot("run", dir)
	intact("a scan with a key")
	u.quietly("run", dir)

	document := parseReport(t, u.driftbot("scan", dir, "--format", "json"))
	giveCauseToRewrite(document.Reports)
	u.driftbot("sync", u.save(document))
	intact("a rewrite")
	contains(t, u.issueAbout("stacks/vault"), "Something to rewrite the issue for.")
	lacks(t, u.issueAbout("stacks/vault"), "CANARY")
}

func TestTheSecondReleasesConfigurationIsValid(t *testing.T) {
	u := newUser(t, nil)
	for _, name := range []string{"repository.yaml", "operator.yaml"} {
		contains(t, u.driftbot("validate", secondRelease+name), "is valid")
	}
}
