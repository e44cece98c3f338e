package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/text/when"
)

// stack is OpenTofu code with one resource per name, which needs no provider.
func stack(replicas int, names ...string) string {
	var code string
	for _, name := range names {
		code += fmt.Sprintf("resource \"terraform_data\" %q {\n  input = { replicas = %d }\n}\n", name, replicas)
	}
	return code
}

// reactionTo returns the bot's reactions to a comment.
func (u *user) reactionTo(comment int64) []forge.Reaction {
	var given []forge.Reaction
	for _, reaction := range u.site.Reactions(comment) {
		if reaction.User == Bot {
			given = append(given, reaction.Content)
		}
	}
	return given
}

// answer has someone comment on issue 1, runs driftbot, and returns its only new comment.
func (u *user) answer(as, comment string, reaction forge.Reaction, args ...string) string {
	u.t.Helper()
	before := len(u.botComments(1))
	id := u.site.Comment(as, 1, comment)
	u.driftbot(args...)
	said := u.botComments(1)
	Equal(u.t, "new comments after "+comment, len(said)-before, 1)
	Equal(u.t, "reactions to "+comment, u.reactionTo(id), []forge.Reaction{reaction})
	u.quietly(args...)
	return said[len(said)-1]
}

func TestAWeekWithTheBot(t *testing.T) {
	lab.Need(t, "tofu")
	each(t, func(t *testing.T, u *user) {
		u.site.PromoteBot()
		u.write(map[string]string{
			"app/main.tf": stack(1, "web", "worker"), ".driftbot.yaml": "chatops: {teams: [" + u.site.Team + "]}\n", "CODEOWNERS": "/app/ @alice @nobody-here\n",
		})
		u.apply("app")
		u.write(map[string]string{"app/main.tf": stack(3, "web", "worker")})
		lab.Commit(t, u.dir, "Scale up")
		dashboard := func() string { return u.only(record.Dashboard).Body }
		commands := []string{"commands", u.dir}

		u.driftbot("run", u.dir) // Monday
		Equal(t, "assignees", u.issue().Assignees, []string{Writer})
		contains(t, dashboard(), "1 target drifted", "- `app`: **low** risk, 2 items", "#1")

		contains(t, u.answer(Reader, "/driftbot snooze 30d", forge.ThumbsDown, commands...), "did not carry out", "write access")
		lacks(t, u.issue().Body, "Snoozed")

		u.answer(Member, "Looks fine.\n/driftbot ack because we planned it", forge.ThumbsUp, commands...)
		contains(t, u.issue().Body, "- [x] The 2 changes are reviewed", "Reviewed by `bob`", "we planned it", "- [ ] `tofu apply` succeeds")

		u.ahead = 1 * when.Day
		contains(t, u.answer(Writer, "/driftbot snooze 2d `terraform_data.web` because the load test runs", forge.ThumbsUp, commands...), "I snoozed `terraform_data.web`")
		Equal(t, "title", u.issue().Title, "Drift in app: 1 resource (1 update)")
		contains(t, dashboard(), "`terraform_data.web`, snoozed until", "by `alice`: the load test runs")

		u.ahead = 2 * when.Day
		u.quietlyOnANewDay("run", u.dir)

		u.ahead = 4 * when.Day
		u.driftbot("run", u.dir)
		said := u.botComments(1)
		contains(t, said[len(said)-1], "No longer snoozed", "terraform_data.web")
		contains(t, u.issue().Body, "- [x] The 2 changes are reviewed")
		lacks(t, dashboard(), "snoozed until")

		u.answer(Writer, "/driftbot snooze 2 weeks", forge.ThumbsUp, commands...)
		contains(t, u.issue().Body, "**Snoozed** until")
		u.ahead = 5 * when.Day
		u.write(map[string]string{"app/main.tf": stack(3, "web", "worker", "cron")})
		u.driftbot("run", u.dir)
		said = u.botComments(1)
		contains(t, said[len(said)-1], "The snooze is over", "terraform_data.cron")
		contains(t, u.issue().Body, "- [ ] The 3 changes are reviewed")

		u.ahead = 6 * when.Day
		contains(t, u.answer(Writer, "/driftbot rescan", forge.ThumbsUp, commands...), "still drifted")
		u.apply("app")
		contains(t, u.answer(Writer, "/driftbot rescan", forge.ThumbsUp, commands...), "no drift", "closing")
		Equal(t, "open", u.issue().Open, false)
		contains(t, dashboard(), "No open drift")
	})
}

func TestAnIssueWhoseItemsAreAllAcceptedClosesAndRemembers(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("net", web, api))
		sync := []string{"sync", u.path("report.json")}
		reply := u.answer(Writer, "/driftbot ignore aws_instance.* because the \"autoscaler\": owns it", forge.ThumbsUp, sync...)
		Equal(t, "open", u.issue().Open, false)
		contains(t, u.only(record.Dashboard).Body, "ignored by `alice`")

		_, snippet, _ := strings.Cut(reply, "```yaml\n")
		snippet, _, _ = strings.Cut(snippet, "```")
		ignores := Try(config.ParseRepository("reply", []byte(snippet), builtin.Engines().Choices())).Must(t).Ignore
		Equal(t, "the reply's YAML", []string{ignores[0].Target[0], ignores[0].Address[0], ignores[0].Attributes[0], ignores[0].Reason},
			[]string{"net", "aws_instance.api", "size", `the "autoscaler": owns it`})

		u.answer(Writer, "/driftbot resume aws_instance.api", forge.ThumbsUp, sync...)
		Equal(t, "open after resume", u.issue().Open, true)
		u.answer(Writer, "/driftbot ignore aws_instance.api", forge.ThumbsUp, sync...)

		u.ahead = 90 * when.Day
		u.quietlyOnANewDay(sync...)
		u.sync(scanned("net", web, changed("aws_instance.api", "8", "1")))
		Equal(t, "the new issue", u.issues(record.Target)[1].Title, "Drift in net: 1 resource (1 update)")
	})
}

func TestMistakesGetAHelpfulReply(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("net", web, db))
		before := u.issue().Body
		for comment, want := range map[string]string{
			"/driftbot snoze 7d":                      "Did you mean `/driftbot snooze`?",
			"/driftbot snooze soon":                   "`soon` is neither a duration",
			"/driftbot snooze 2001-01-01":             "in the past",
			"/driftbot ignore aws_instance.wbe":       "Did you mean `aws_instance.web`?",
			"/driftbot ack aws_instance.web @someone": "Nothing in this issue matches `@someone`",
		} {
			contains(t, u.answer(Writer, comment, forge.Confused, "sync", u.path("report.json")), want)
		}
		contains(t, u.answer(Writer, "/driftbot help", forge.ThumbsUp, "sync", u.path("report.json")), "/driftbot snooze 7d [ADDRESS…] [because REASON]")
		contains(t, u.answer(Writer, "/driftbot explain aws_instance.web", forge.ThumbsUp, "sync", u.path("report.json")), "`size` `5` → `2`", "changed outside", "**Adopt**")
		Equal(t, "body", u.issue().Body, before)
	})
}

func TestWhatIsNotACommandIsLeftAlone(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("net", web))
		u.site.Comment(Writer, 1, "> /driftbot snooze 7d\n\nTry `/driftbot help`, or\n```\n/driftbot rescan\n```")
		u.site.Comment(Bot, 1, "/driftbot help")
		u.site.Comment(Writer, u.site.OpenIssue(Writer, "Unrelated", "text"), "/driftbot help")
		u.quietly("sync", u.path("report.json"))

		// A writer can edit someone else's comment, and it keeps its author.
		edited := u.site.Comment(Admin, 1, "Thanks")
		NextSecond()
		u.site.EditComment(Writer, edited, "/driftbot snooze 7d")
		u.driftbot("sync", u.path("report.json"))
		contains(t, u.botComments(1)[1], "was edited")
		lacks(t, u.issue().Body, "Snoozed")
	})
}

func TestRefusalsAreBoundedAndAListedUserIsLetIn(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("net", web))
		for range 4 {
			u.site.Comment(Reader, 1, "/driftbot snooze 7d")
		}
		u.driftbot("sync", u.path("report.json"))
		Equal(t, "replies", len(u.botComments(1)), 1)

		allowed := u.save(drift.Document{Reports: []drift.Report{scanned("net", web)}, Policy: &drift.Policy{Users: []string{"Carol"}}})
		u.quietly("sync", allowed) // what was refused stays refused
		u.answer(Reader, "/driftbot ack", forge.ThumbsUp, "sync", allowed)
	})
}

func TestARescanWaitsForAScanMadeAfterIt(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		report := scanned("net", web)
		report.ScannedAt = time.Now().Add(-time.Hour)
		u.sync(report)
		u.site.Comment(Writer, 1, "/driftbot rescan")
		u.quietly("sync", u.path("report.json"))
		report.ScannedAt = time.Now()
		u.sync(report)
		contains(t, u.botComments(1)[0], "still drifted")
	})
}

func TestTwoBotsAtOnceConverge(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		together := func(reports ...drift.Report) {
			report := u.save(drift.Document{Reports: reports})
			var bots sync.WaitGroup
			for range 2 {
				bots.Go(func() {
					if out, err := u.process("sync", report).CombinedOutput(); err != nil {
						t.Errorf("a concurrent run failed: %v\n%s", err, out)
					}
				})
			}
			bots.Wait()
			u.driftbot("sync", report)
			u.quietly("sync", report)
		}
		together(scanned("net", web))
		open := slices.DeleteFunc(u.site.Issues(), func(issue forge.Issue) bool { return !issue.Open })
		Equal(t, "open issues, with the dashboard", len(open), 2)

		number := u.issues(record.Target)[0].Number
		u.site.Comment(Writer, number, "/driftbot ack")
		together(scanned("net", web))
		together(scanned("net", web, db))
		Equal(t, "comments: the reply and the news", len(u.botComments(number)), 2)
		Equal(t, "reviews", strings.Count(u.site.Issue(number).Body, "by `alice`"), 1)
	})
}

func TestANewIssueCanWaitForWorkUnderWay(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.write(map[string]string{"net/main.tf": "\n"})
		lab.Commit(t, u.dir, "Start")
		u.site.Push(u.dir)
		pull := u.site.OpenPullRequest(Writer, "Resize for @everyone", "net/sizes.tf")
		young := scanned("db", db)
		young.Commits = []drift.Commit{{SHA: "91be07d", Subject: "Change the engine", At: time.Now()}}
		document := drift.Document{Reports: []drift.Report{scanned("net", web), young}, Policy: &drift.Policy{WaitForPullRequests: true, GraceSeconds: 3600}}
		contains(t, u.driftbot("sync", u.save(document)), fmt.Sprintf("pull request #%d touches it", pull), "less than 1h0m0s ago")
		Equal(t, "issues", len(u.issues(record.Target)), 0)

		u.ahead, document.Policy.WaitForPullRequests = 2*time.Hour, false
		u.driftbot("sync", u.save(document))
		issues := u.issues(record.Target)
		contains(t, issues[0].Body, "- Open pull requests that touch it: none", "Change the engine")
		contains(t, issues[1].Body, fmt.Sprintf("#%d Resize for `@everyone`", pull))
	})
}

func TestTheDashboardIsRightUnderShards(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		var reports []drift.Report
		scope := drift.Scope{}
		for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
			report := scanned(name)
			if report.NotChecked = []drift.Gap{{What: "helm_release." + name, Why: "Unseen."}}; name < "c" {
				report.Items, report.Status = []drift.Item{map[string]drift.Item{"a": web, "b": db}[name]}, drift.Drifted
			}
			reports, scope.Targets = append(reports, report), append(scope.Targets, name)
		}
		report := u.save(drift.Document{Reports: reports, Scope: &scope})
		for shard := range 3 {
			u.driftbot("sync", report, "--shard", fmt.Sprintf("%d/3", shard))
		}
		body := u.only(record.Dashboard).Body
		contains(t, body, "Blind spots (6)", "2 targets drifted")
		if critical := strings.Index(body, "**critical**"); critical < 0 || critical > strings.Index(body, "**medium**") {
			t.Errorf("the riskiest is not first:\n%s", body)
		}
		u.ahead = 3 * when.Day
		u.quietlyOnANewDay("sync", report, "--shard", "0/2")
		for _, share := range [][]string{{"--shard", "0/2"}, {"--shard", "1/2"}, {"--target", "e"}, {}} {
			u.quietly(append([]string{"sync", report}, share...)...)
		}

		u.site.Close(Writer, u.only(record.Dashboard).Number)
		u.sync(scanned("a"))
		Equal(t, "a dashboard that a person closed is open", u.only(record.Dashboard).Open, false)
	})
}

func TestAShardSeesWhatAnotherWroteMeanwhile(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		scope := &drift.Scope{Targets: []string{"a", "b", "c", "d", "e", "f"}}
		var reports []drift.Report
		for _, name := range scope.Targets {
			reports = append(reports, scanned(name, web))
		}
		report := u.save(drift.Document{Reports: reports, Scope: scope})
		u.site.InterceptOnce(IsWrite, func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
			forge.ServeHTTP(w, r)
			Must(t, u.process("sync", report, "--shard", "1/2").Run())
		})
		u.driftbot("sync", report, "--shard", "0/2")
		contains(t, u.only(record.Dashboard).Body, "6 targets drifted")
	})
}
