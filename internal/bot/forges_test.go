package bot_test

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
	"driftbot/internal/text/when"
)

// In these stories the forge matters, since each stores an issue's text, labels and state in its own way.

func sorted(list []string) []string { return slices.Sorted(slices.Values(list)) }

func TestAnIssueOpensUpdatesClosesAndComesBack(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Sync(Scanned("net", Web, API))
		issue := u.Issue()
		Equal(t, "title", issue.Title, "Drift in net: applying undoes aws_instance.api, and 1 more")
		Equal(t, "labels", sorted(issue.Labels), []string{"drift", "risk/medium"})

		sameAtNewCommit := Scanned("net", API, Web)
		sameAtNewCommit.Commit = "91be07d000000000000000000000000000000000"
		u.Quietly("sync", u.Save(drift.Document{Reports: []drift.Report{sameAtNewCommit}}))

		u.Tick(1, "aws_instance.web")
		u.Tick(1, "aws_instance.api")
		u.Sync(Scanned("net", Web, Changed("aws_instance.api", "9", "1")))
		Contains(t, u.Issue().Body, "- [x] **Reverting `aws_instance.web`", "- [ ] **Reverting `aws_instance.api`", "live `9`, code `1`")
		Equal(t, "comments after a change that is not news", len(u.BotComments(1)), 0)

		u.Sync(Scanned("net", Web, DB))
		u.Sync(Scanned("net", Web, DB))
		Equal(t, "comments after a new item", len(u.BotComments(1)), 1)
		Contains(t, u.BotComments(1)[0], "aws_db_instance.main", "The risk is now **critical**")
		Equal(t, "labels", sorted(u.Issue().Labels), []string{"drift", "risk/critical"})

		u.Sync(Scanned("net"))
		Equal(t, "open after a clean scan", u.Issue().Open, false)
		Contains(t, u.Issue().Body, "- [x] `tofu plan` shows no changes", "- [ ] `tofu apply` succeeds", "- [ ] **`aws_db_instance.main` is backed up", "- [x] **Reverting `aws_instance.web`")
		Contains(t, u.BotComments(1)[1], "4f2a9c1", "is clean")
		u.Quietly("sync", u.Path("report.json"))

		u.Ahead = 13 * when.Day
		u.Sync(Scanned("net", Web))
		Equal(t, "open when drift returns within 14 days", u.Issue().Open, true)
		Contains(t, u.Issue().Body, "- [ ] `tofu plan` shows no changes")

		u.Sync(Scanned("net"))
		u.Ahead = 28 * when.Day
		u.Sync(Scanned("net", Web))
		issues := u.Issues(record.Target)
		Equal(t, "open, old and new", []bool{issues[0].Open, issues[1].Open}, []bool{false, true})
		Contains(t, issues[1].Body, "- Earlier issue: #1", "- [ ] **Reverting `aws_instance.web`")
	})
}

func TestPeoplesWorkSurvives(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Sync(Scanned("net", Web, API))
		body := u.Issue().Body
		body = strings.Replace(body, "**Update (", "Seen during the incident.\n\n```sh\nkubectl get pods\n```\n\n**Update (", 1)
		body = strings.Replace(body, "`aws_instance.web` is intended", "`aws_instance.web` is intended (asked Bob)", 1)
		body = strings.Replace(body, "- [ ] `tofu apply`", "  - [x] Told the on-call\n- [ ] `tofu apply`", 1)
		u.Site.EditBody(Writer, 1, "Do not apply before Monday.\n\n"+body+"\n\nSee the runbook.")
		u.Site.EditTitle(Writer, 1, "Network drift, owned by Alice")
		u.Site.AddLabel(Writer, 1, "team/net")
		u.Site.RemoveLabel(Writer, 1, "drift")
		u.Tick(1, "aws_instance.web")

		for _, items := range [][]drift.Item{{Web, API, DB}, {Web}, {Web, DB}} {
			u.Sync(Scanned("net", items...))
			issue := u.Issue()
			Equal(t, "title", issue.Title, "Network drift, owned by Alice")
			for _, note := range []string{
				"Do not apply before Monday.", "Seen during the incident.\n\n```sh\nkubectl get pods\n```", "(asked Bob)", "- [x] Told the on-call", "See the runbook.",
				"- [x] **Reverting `aws_instance.web`",
			} {
				Equal(t, "copies of "+note, strings.Count(issue.Body, note), 1)
			}
		}
		Equal(t, "labels", sorted(u.Issue().Labels), []string{"risk/critical", "team/net"})
	})
}

func TestAHugeReportFitsAndStaysQuiet(t *testing.T) {
	lab.Slow(t)
	OnEach(t, func(t *testing.T, u *User) {
		items := []drift.Item{DB}
		for i := range 3000 {
			items = append(items, Changed(fmt.Sprintf("aws_instance.%s", drift.Hash(fmt.Sprint(i))), "1", fmt.Sprint(i+2)))
		}
		u.Sync(Scanned("big", items...))
		issue := u.Issue()
		if len(issue.Body) > page.MaxBody {
			t.Fatalf("the body has %d bytes", len(issue.Body))
		}
		Contains(t, issue.Title, "aws_db_instance.main", ", and 3000 more")
		Contains(t, issue.Body, "aws_db_instance.main", "items left out")
		u.Quietly("sync", u.Path("report.json"))

		u.Sync(Scanned("big", items[:2990]...))
		Equal(t, "comments when items go", len(u.BotComments(1)), 0)
		u.Sync(Scanned("big", append(items[:2990], Changed("aws_instance.zzz", "1", "2"))...))
		Equal(t, "comments when one comes", len(u.BotComments(1)), 1)
	})
}

func TestADependencyThatBlocksTheCloseCostsOneComment(t *testing.T) {
	t.Parallel()
	u := NewUser(t, Gitea(t))
	u.Sync(Scanned("net", Web))
	blocker := u.Site.OpenIssue(Writer, "First this", "text")
	u.Site.Call(Admin, http.MethodPost, "/issues/1/dependencies", map[string]any{"owner": path.Dir(u.Site.Repo), "repo": path.Base(u.Site.Repo), "index": blocker}, nil)
	clean := u.Save(drift.Document{Reports: []drift.Report{Scanned("net")}})
	for range 2 {
		Contains(t, u.Exits(1, "sync", clean).Stderr, "depends on")
	}
	Lacks(t, u.Issue().Body, "**Resolved**")
	Equal(t, "comments", len(u.BotComments(1)), 1)
	u.Say("rescan")
	u.Exits(1, "sync", clean)
	Contains(t, u.LastSaid(), "no drift")

	u.Site.Close(Writer, blocker)
	u.Driftbot("sync", clean)
	Equal(t, "open", u.Issue().Open, false)
	Equal(t, "comments, with the reply", len(u.BotComments(1)), 2)
}
