package main

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/text/when"
)

// This file holds the promise that a decision covers what its author saw.

// say comments on the only issue, and returns its number.
func (u *user) say(command string) int {
	number := u.issue().Number
	u.site.Comment(Writer, number, "/driftbot "+command)
	return number
}

func (u *user) lastSaid() string {
	u.t.Helper()
	said := u.botComments(u.issue().Number)
	if len(said) == 0 {
		u.t.Fatal("the bot has said nothing")
	}
	return said[len(said)-1]
}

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
		item := db
		item.Address = address
		if family, _, isInstance := strings.Cut(address, "["); isInstance {
			item.Family = family + "[*]"
		}
		items = append(items, item)
	}
	return items
}

func isEdit(r *http.Request) bool { return r.Method == http.MethodPatch }

const emptyBackupBox = "- [ ] `aws_db_instance.main` is backed up"

func TestACommandDoesNotCoverWhatCameAfterIt(t *testing.T) {
	delays := map[string]func(u *user, command string){
		"posted during the write": func(u *user, command string) {
			u.site.InterceptOnce(isEdit, func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
				u.say(command)
				forge.ServeHTTP(w, r)
			})
		},
		"behind a failed read": func(u *user, command string) {
			u.say(command)
			u.site.InterceptOnce(func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/reactions") }, Refuse(http.StatusUnprocessableEntity))
		},
		"behind 50 comments": func(u *user, command string) {
			for range 50 {
				u.say("help")
			}
			u.say(command)
		},
	}
	for name, delay := range delays {
		for command, effect := range map[string]string{"ack": "- [x] Reverting", "ignore aws_*": "`aws_instance.web`, ignored", "snooze 7d": "`aws_instance.web`, snoozed"} {
			t.Run(command+" "+name, func(t *testing.T) {
				u := onGitHub(t)
				u.sync(scanned("net", web))
				delay(u, command)
				u.try("sync", u.save(drift.Document{Reports: []drift.Report{scanned("net", web, db)}}))
				u.sync(scanned("net", web, db))
				Equal(t, "open", u.issue().Open, true)
				contains(t, u.issue().Body, emptyBackupBox, effect)
				contains(t, u.lastSaid(), "left out `aws_db_instance.main`")

				u.say("ack")
				u.sync(scanned("net", web, db))
				contains(t, u.issue().Body, "- [x] `aws_db_instance.main` is backed up")
			})
		}
	}
}

func TestACommandOnAnEarlierIssueDoesNotReachTheCurrentOne(t *testing.T) {
	u := onGitHub(t)
	u.sync(scanned("net", web))
	u.sync(scanned("net"))
	first := u.issue().Number
	u.ahead = 30 * when.Day
	u.sync(scanned("net", db))
	u.site.Comment(Writer, first, "/driftbot ack")
	u.sync(scanned("net", db))
	current := u.issues(record.Target)[1]
	contains(t, current.Body, emptyBackupBox)
	contains(t, strings.Join(u.botComments(first), ""), fmt.Sprint("#", current.Number))
}

func TestNewsThatArrivesAsAPersonClosesTheIssueReopensIt(t *testing.T) {
	u := onGitHub(t)
	u.sync(scanned("net", web))
	u.site.InterceptOnce(isEdit, func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		u.site.Close(Writer, u.issue().Number)
		forge.ServeHTTP(w, r)
	})
	u.sync(scanned("net", web, db))
	Equal(t, "open", u.issue().Open, true)
}

func TestNoDecisionCoversANewHostOrValue(t *testing.T) {
	resized := db
	resized.Changes = []drift.Change{{Path: "size", After: "1"}}
	many := numbered("node%03d.example.test", 0, 300)
	pairs := map[string][2]drift.Item{
		"a new host":          {on(db, "test1"), on(db, "prod1", "test1")},
		"another host":        {on(db, "test1"), on(db, "prod1")},
		"one of many swapped": {on(db, many...), on(db, append(slices.Clone(many[:299]), "prod1")...)},
		"another value":       {db, resized},
	}
	for name, pair := range pairs {
		for _, decision := range []string{"ack", "ignore aws_*", "snooze 7d aws_*", "snooze 7d", "close"} {
			t.Run(decision+" and "+name, func(t *testing.T) {
				u := onGitHub(t)
				u.sync(scanned("net", pair[0]))
				if decision == "close" {
					u.site.Close(Writer, u.issue().Number)
				} else {
					u.say(decision)
				}
				u.sync(scanned("net", pair[0]))
				u.sync(scanned("net", pair[1]))
				Equal(t, "open", u.issue().Open, true)
				contains(t, u.issue().Body, emptyBackupBox)
				lacks(t, page.Visible(u.issue().Body), "**Snoozed**", "Reviewed by")
				if len(pair[1].Hosts) > 0 {
					contains(t, u.lastSaid(), "`prod1`")
				}
				u.quietly("sync", u.path("report.json"))
			})
		}
	}
}

func TestADecisionOutlastsHostsThatAreFixed(t *testing.T) {
	u := onGitHub(t)
	many := numbered("node%03d.example.test", 0, 300)
	u.sync(scanned("net", on(db, many...), on(web, many...), on(api, "a", "b")))
	u.tick(u.issue().Number, "is backed up")
	u.say("ignore aws_instance.*")
	u.sync(scanned("net", on(db, many...), on(web, many...), on(api, "a", "b")))
	u.sync(scanned("net", on(db, many[50:]...), on(web, many[50:]...), on(api, "b")))
	contains(t, u.issue().Body, "- [x] `aws_db_instance.main` is backed up", "`aws_instance.web`, ignored", "`aws_instance.api`, ignored")
	Equal(t, "comments", len(u.botComments(u.issue().Number)), 1)
}

func TestATickOnALargeIssueCoversItsMembers(t *testing.T) {
	for name, c := range map[string]struct {
		format   string
		kept, to int
	}{
		"every member of a row is another": {"aws_db_instance.d[%d]", 0, 8000},
		"one member of a row is another":   {"aws_db_instance.d[%d]", 2999, 5001},
		"one of many rows is another":      {"aws_db_instance.d%04d", 2999, 5001},
	} {
		t.Run(name, func(t *testing.T) {
			u := onGitHub(t)
			u.sync(scanned("net", databases(numbered(c.format, 0, 3000))...))
			u.say("ack")
			u.sync(scanned("net", databases(numbered(c.format, 0, 3000))...))
			box := regexp.MustCompile(`- \[(.)\] (\d+ ×|The other)`)
			Equal(t, "tick", box.FindStringSubmatch(u.issue().Body)[1], "x")

			u.sync(scanned("net", databases(append(numbered(c.format, 0, c.kept), numbered(c.format, 5000, c.to)...))...))
			Equal(t, "tick", box.FindStringSubmatch(u.issue().Body)[1], " ")
			contains(t, u.lastSaid(), "**New**")
			Equal(t, "comments", len(u.botComments(u.issue().Number)), 2)
			u.quietly("sync", u.path("report.json"))
		})
	}
}

func TestAGarbledMarkerKeepsOnlyTheTicksThatStillHold(t *testing.T) {
	u := onGitHub(t)
	plain := func(address string) drift.Item {
		return drift.Item{Address: address, Action: drift.Delete, Cause: drift.Code, Risk: drift.Critical}
	}
	u.sync(scanned("net", web, on(api, "test1"), plain("a.one")))
	number := u.say("ack")
	u.sync(scanned("net", web, on(api, "test1"), plain("a.one")))
	u.site.EditBody(Writer, number, strings.Replace(u.issue().Body, "state=", "state=!", 1))
	u.sync(scanned("net", web, on(api, "prod1"), plain("a.two")))
	contains(t, u.issue().Body, "- [x] Reverting `aws_instance.web`", "- [ ] Reverting `aws_instance.api`", "- [ ] The other change is reviewed")
	contains(t, u.lastSaid(), "`a.two`")
	lacks(t, u.lastSaid(), "aws_instance.web")
}

// planOf reports on a plan that has one change.
func (u *user) planOf(address, actions, before, after string) drift.Report {
	kind, name, _ := strings.Cut(address, ".")
	u.write(map[string]string{"plan.json": fmt.Sprintf(`{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "resource_changes": [
		{"address": %q, "mode": "managed", "type": %q, "name": %q, "change": {"actions": [%q], "before": %s, "after": %s}}]}`, address, kind, name, actions, before, after)})
	return u.reportOf("report", "--name", "net", u.path("plan.json"))
}

func TestATickCoversANewResourcesFlags(t *testing.T) {
	u := onGitHub(t)
	u.sync(u.planOf("example_thing.a", "create", "null", `{"enabled": false}`))
	u.tick(u.issue().Number, "reviewed")
	u.sync(u.planOf("example_thing.a", "create", "null", `{"enabled": true}`))
	contains(t, u.issue().Body, "- [ ] The change is reviewed")
}

func TestAnIgnoreTellsHiddenEditsApartByTheirLines(t *testing.T) {
	u := onGitHub(t)
	edit := func(live string) drift.Report {
		return u.planOf("kubernetes_config_map_v1.app", "update", `{"data": {"app.conf": "`+live+`"}}`, `{"data": {"app.conf": "one\ntwo\nthree\n"}}`)
	}
	u.sync(edit(`one\nCANARY\nthree\n`))
	u.say("ignore kubernetes_config_map_v1.app")
	u.sync(edit(`one\nCANARY\nthree\n`))
	Equal(t, "open", u.issue().Open, false)
	contains(t, u.lastSaid(), "hidden")
	u.sync(edit(`all\nof\nit\nis\nCANARY\n`))
	Equal(t, "open", u.issue().Open, true)
	lacks(t, u.issue().Body, "CANARY")
}

func TestAnIgnoreTakesOnlyTheOutsideAttributesUnlessTold(t *testing.T) {
	u := onGitHub(t)
	replicas := drift.Change{Path: "spec.0.replicas", Before: "5", After: "2", Cause: drift.Outside}
	image := drift.Change{Path: "spec.0.image", Before: "v1", After: "v2", Cause: drift.Code}
	both := drift.Item{Address: "deployment.web", Action: drift.Update, Cause: drift.Both, Risk: drift.Medium, Changes: []drift.Change{image, replicas}}
	scaled := both
	scaled.Cause, scaled.Changes = drift.Outside, []drift.Change{replicas}
	step := func(command string, item drift.Item, open bool) {
		t.Helper()
		if command != "" {
			u.say(command)
		}
		u.sync(scanned("net", item))
		Equal(t, "open after "+command, u.issue().Open, open)
	}
	step("", both, true)
	step("ignore deployment.web", both, true)
	contains(t, u.lastSaid(), `attributes: ["spec.0.replicas"]`)
	step("", scaled, false)
	step("", both, true)
	step("ignore deployment.web attributes nothing", both, true)
	contains(t, u.lastSaid(), "`nothing`", "`spec.0.image`")
	step("ignore deployment.web attributes image", both, false)
	step("resume", both, true)
	step("ignore deployment.web attributes *", both, false)
	step("", scaled, false)
	scaled.Changes = []drift.Change{{Path: "spec.0.replicas", Before: "9", After: "2", Cause: drift.Outside}}
	step("", scaled, true)
}

func TestAnIgnoreCanNameHosts(t *testing.T) {
	u := onGitHub(t)
	u.sync(scanned("net", on(web, "prod1", "rescue1", "rescue2")))
	u.say("ignore aws_instance.web on rescue* because they differ on purpose")
	u.sync(scanned("net", on(web, "prod1", "rescue1", "rescue2")))
	contains(t, u.lastSaid(), `hosts: ["rescue1", "rescue2"]`)
	contains(t, u.issue().Body, "- [ ] Reverting", "ignored on `rescue1`")
	u.sync(scanned("net", on(web, "rescue1", "rescue2")))
	Equal(t, "open", u.issue().Open, false)
}

func TestReviewsGoWithTheDriftThatTheyWereFor(t *testing.T) {
	u := onGitHub(t)
	u.sync(scanned("net", web))
	u.say("ack")
	u.sync(scanned("net"))
	contains(t, u.issue().Body, "Reviewed by")
	u.sync(scanned("net", db))
	lacks(t, u.issue().Body, "Reviewed by")
}

func TestASnoozeOfManyItemsCanBeExtended(t *testing.T) {
	u := onGitHub(t)
	report := scanned("net", databases(numbered("aws_db_instance.d%d", 0, 101))...)
	u.sync(report)
	u.say("snooze 7d aws_*")
	u.say("snooze 30d aws_*")
	u.sync(report)
	contains(t, u.lastSaid(), "I snoozed")
}
