package triage_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
	"driftbot/internal/text/when"
)

// This file holds the promise that a decision covers what its author saw.

func on(item drift.Item, hosts ...string) drift.Item {
	item.Hosts = hosts
	return item
}

func numbered(format string, from, to int) []string {
	var names []string
	for i := from; i < to; i++ {
		names = append(names, fmt.Sprintf(format, i))
	}
	return names
}

// databases are critical changes at these addresses. Instances of one declaration share a row.
func databases(addresses []string) []drift.Item {
	var items []drift.Item
	for _, address := range addresses {
		item := DB
		item.Address = address
		if family, _, isInstance := strings.Cut(address, "["); isInstance {
			item.Family = family + "[*]"
		}
		items = append(items, item)
	}
	return items
}

func isEdit(r *http.Request) bool { return r.Method == http.MethodPatch }

const emptyBackupBox = "- [ ] **`aws_db_instance.main` is backed up"

func TestACommandDoesNotCoverWhatCameAfterIt(t *testing.T) {
	lab.Slow(t)
	delays := map[string]func(u *User, command string){
		"posted during the write": func(u *User, command string) {
			u.Site.InterceptOnce(isEdit, func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
				u.Say(command)
				forge.ServeHTTP(w, r)
			})
		},
		"behind a failed read": func(u *User, command string) {
			u.Say(command)
			u.Site.InterceptOnce(func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/reactions") }, Refuse(http.StatusUnprocessableEntity))
		},
		"behind 50 comments": func(u *User, command string) {
			for range 50 {
				u.Say("help")
			}
			u.Say(command)
		},
	}
	for name, delay := range delays {
		for command, effect := range map[string]string{"ack": "- [x] **Reverting", "ignore aws_*": "`aws_instance.web`, ignored", "snooze 7d": "`aws_instance.web`, snoozed"} {
			t.Run(command+" "+name, func(t *testing.T) {
				u := OnGitHub(t)
				u.Sync(Scanned("net", Web))
				delay(u, command)
				u.Try("sync", u.Save(drift.Document{Reports: []drift.Report{Scanned("net", Web, DB)}}))
				u.Sync(Scanned("net", Web, DB))
				Equal(t, "open", u.Issue().Open, true)
				Contains(t, u.Issue().Body, emptyBackupBox, effect)
				Contains(t, u.LastSaid(), "left out `aws_db_instance.main`")

				u.Say("ack")
				u.Sync(Scanned("net", Web, DB))
				Contains(t, u.Issue().Body, "- [x] **`aws_db_instance.main` is backed up")
			})
		}
	}
}

func TestACommandOnAnEarlierIssueDoesNotReachTheCurrentOne(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web))
	u.Sync(Scanned("net"))
	first := u.Issue().Number
	u.Ahead = 30 * when.Day
	u.Sync(Scanned("net", DB))
	u.Site.Comment(Writer, first, "/driftbot ack")
	u.Sync(Scanned("net", DB))
	current := u.Issues(record.Target)[1]
	Contains(t, current.Body, emptyBackupBox)
	Contains(t, strings.Join(u.BotComments(first), ""), fmt.Sprint("#", current.Number))
}

func TestNewsThatArrivesAsAPersonClosesTheIssueReopensIt(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web))
	u.Site.InterceptOnce(isEdit, func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		u.Site.Close(Writer, u.Issue().Number)
		forge.ServeHTTP(w, r)
	})
	u.Sync(Scanned("net", Web, DB))
	Equal(t, "open", u.Issue().Open, true)
}

func TestNoDecisionCoversANewHostOrValue(t *testing.T) {
	resized := DB
	resized.Changes = []drift.Change{{Path: "size", After: "1"}}
	many := numbered("node%03d.example.test", 0, 300)
	pairs := map[string][2]drift.Item{
		"a new host":          {on(DB, "test1"), on(DB, "prod1", "test1")},
		"another host":        {on(DB, "test1"), on(DB, "prod1")},
		"one of many swapped": {on(DB, many...), on(DB, append(slices.Clone(many[:299]), "prod1")...)},
		"another value":       {DB, resized},
	}
	for name, pair := range pairs {
		for _, decision := range []string{"ack", "ignore aws_*", "snooze 7d aws_*", "snooze 7d", "close"} {
			t.Run(decision+" and "+name, func(t *testing.T) {
				u := OnGitHub(t)
				u.Sync(Scanned("net", pair[0]))
				if decision == "close" {
					u.Site.Close(Writer, u.Issue().Number)
				} else {
					u.Say(decision)
				}
				u.Sync(Scanned("net", pair[0]))
				u.Sync(Scanned("net", pair[1]))
				Equal(t, "open", u.Issue().Open, true)
				Contains(t, u.Issue().Body, emptyBackupBox)
				Lacks(t, page.Visible(u.Issue().Body), "**Snoozed**", "Reviewed by")
				if len(pair[1].Hosts) > 0 {
					Contains(t, u.LastSaid(), "`prod1`")
				}
				u.Quietly("sync", u.Path("report.json"))
			})
		}
	}
}

func TestADecisionOutlastsHostsThatAreFixed(t *testing.T) {
	u := OnGitHub(t)
	many := numbered("node%03d.example.test", 0, 300)
	u.Sync(Scanned("net", on(DB, many...), on(Web, many...), on(API, "a", "b")))
	u.Tick(u.Issue().Number, "is backed up")
	u.Say("ignore aws_instance.*")
	u.Sync(Scanned("net", on(DB, many...), on(Web, many...), on(API, "a", "b")))
	u.Sync(Scanned("net", on(DB, many[50:]...), on(Web, many[50:]...), on(API, "b")))
	Contains(t, u.Issue().Body, "- [x] **`aws_db_instance.main` is backed up", "`aws_instance.web`, ignored", "`aws_instance.api`, ignored")
	said := u.BotComments(u.Issue().Number)
	Equal(t, "comments", len(said), 2)
	Contains(t, said[1], undoneSurely) // on the hosts that no longer have what was ignored
}

func TestATickOnALargeIssueCoversItsMembers(t *testing.T) {
	lab.Slow(t)
	for name, c := range map[string]struct {
		format   string
		kept, to int
	}{
		"every member of a row is another": {"aws_db_instance.d[%d]", 0, 8000},
		"one member of a row is another":   {"aws_db_instance.d[%d]", 2999, 5001},
		"one of many rows is another":      {"aws_db_instance.d%04d", 2999, 5001},
	} {
		t.Run(name, func(t *testing.T) {
			u := OnGitHub(t)
			u.Sync(Scanned("net", databases(numbered(c.format, 0, 3000))...))
			u.Say("ack")
			u.Sync(Scanned("net", databases(numbered(c.format, 0, 3000))...))
			box := regexp.MustCompile(`- \[(.)\] (\*\*\d+ ×|The other)`)
			Equal(t, "tick", box.FindStringSubmatch(u.Issue().Body)[1], "x")

			u.Sync(Scanned("net", databases(append(numbered(c.format, 0, c.kept), numbered(c.format, 5000, c.to)...))...))
			Equal(t, "tick", box.FindStringSubmatch(u.Issue().Body)[1], " ")
			Contains(t, u.LastSaid(), "**New**")
			Equal(t, "comments", len(u.BotComments(u.Issue().Number)), 2)
			u.Quietly("sync", u.Path("report.json"))
		})
	}
}

func TestAGarbledMarkerKeepsOnlyTheTicksThatStillHold(t *testing.T) {
	u := OnGitHub(t)
	plain := func(address string) drift.Item {
		return drift.Item{Address: address, Action: drift.Delete, Cause: drift.Code, Risk: drift.Critical}
	}
	u.Sync(Scanned("net", Web, on(API, "test1"), plain("a.one")))
	number := u.Say("ack")
	u.Sync(Scanned("net", Web, on(API, "test1"), plain("a.one")))
	u.Site.EditBody(Writer, number, strings.Replace(u.Issue().Body, "state=", "state=!", 1))
	u.Sync(Scanned("net", Web, on(API, "prod1"), plain("a.two")))
	Contains(t, u.Issue().Body, "- [x] **Reverting `aws_instance.web`", "- [ ] **Reverting `aws_instance.api`", "- [ ] **`a.two` is reviewed")
	Contains(t, u.LastSaid(), "`a.two`")
	Lacks(t, u.LastSaid(), "aws_instance.web")
}

// planOf reports on a plan that has one change.
func planOf(u *User, address, actions, before, after string) drift.Report {
	kind, name, _ := strings.Cut(address, ".")
	u.Write(map[string]string{"plan.json": fmt.Sprintf(`{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "resource_changes": [
		{"address": %q, "mode": "managed", "type": %q, "name": %q, "change": {"actions": [%q], "before": %s, "after": %s}}]}`, address, kind, name, actions, before, after)})
	printed := u.Driftbot("report", "--name", "net", u.Path("plan.json"), "--format", "json")
	report := Try(drift.ParseDocuments([]byte(printed))).Must(u.T)[0].Reports[0]
	report.Commit = Scanned("net").Commit
	report.ScannedAt = time.Time{} // so that it answers every comment
	return report
}

func TestATickCoversANewResourcesFlags(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(planOf(u, "example_thing.a", "create", "null", `{"enabled": false}`))
	u.Tick(u.Issue().Number, "reviewed")
	u.Sync(planOf(u, "example_thing.a", "create", "null", `{"enabled": true}`))
	Contains(t, u.Issue().Body, "- [ ] **`example_thing.a` is reviewed")
}

func TestAnIgnoreTellsHiddenEditsApartByTheirLines(t *testing.T) {
	u := OnGitHub(t)
	edit := func(live string) drift.Report {
		return planOf(u, "kubernetes_config_map_v1.app", "update", `{"data": {"app.conf": "`+live+`"}}`, `{"data": {"app.conf": "one\ntwo\nthree\n"}}`)
	}
	u.Sync(edit(`one\nCANARY\nthree\n`))
	u.Say("ignore kubernetes_config_map_v1.app")
	u.Sync(edit(`one\nCANARY\nthree\n`))
	Equal(t, "open", u.Issue().Open, false)
	Contains(t, u.LastSaid(), "hidden")
	u.Sync(edit(`all\nof\nit\nis\nCANARY\n`))
	Equal(t, "open", u.Issue().Open, true)
	Lacks(t, u.Issue().Body, "CANARY")
}

func TestAnIgnoreCanNameHosts(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", on(Web, "prod1", "rescue1", "rescue2")))
	u.Say("ignore aws_instance.web on rescue* because they differ on purpose")
	u.Sync(Scanned("net", on(Web, "prod1", "rescue1", "rescue2")))
	Contains(t, u.LastSaid(), `hosts: ["rescue1", "rescue2"]`)
	Contains(t, u.Issue().Body, "- [ ] **Reverting", "ignored on `rescue1`")
	u.Sync(Scanned("net", on(Web, "rescue1", "rescue2")))
	Equal(t, "open", u.Issue().Open, false)
}

func TestReviewsGoWithTheDriftThatTheyWereFor(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web))
	u.Say("ack")
	u.Sync(Scanned("net"))
	Contains(t, u.Issue().Body, "Reviewed by")
	u.Sync(Scanned("net", DB))
	Lacks(t, u.Issue().Body, "Reviewed by")
}

func TestASnoozeOfManyItemsCanBeExtended(t *testing.T) {
	u := OnGitHub(t)
	report := Scanned("net", databases(numbered("aws_db_instance.d%d", 0, 101))...)
	u.Sync(report)
	u.Say("snooze 7d aws_*")
	u.Say("snooze 30d aws_*")
	u.Sync(report)
	Contains(t, u.LastSaid(), "I snoozed")
}
