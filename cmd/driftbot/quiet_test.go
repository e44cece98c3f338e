package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"driftbot/internal/bot/notify"
	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/text/when"
)

// This file holds the promise of quiet, and that no news is lost to it.

// listen has the user notify a webhook, and returns a function that lists its events so far.
func (u *user) listen(t *testing.T, settings string) func() []string {
	hooks := newReceiver(t)
	u.write(map[string]string{"operator.yaml": "notifications: [{kind: webhook, url_env: HOOK_URL, " + settings + "}]\n"})
	u.setenv("DRIFTBOT_CONFIG="+u.path("operator.yaml"), "HOOK_URL="+hooks.URL+"/hook")
	return func() []string {
		var events []string
		for _, body := range hooks.got("/hook") {
			var notice notify.Notice
			Must(t, json.Unmarshal([]byte(body), &notice))
			events = append(events, fmt.Sprint(notice.Event, " ", notice.Risk))
		}
		return events
	}
}

func TestAFailureIsTheSameInAnyOrder(t *testing.T) {
	u := onGitHub(t)
	const one, other = "Error: no credentials\n\nSet a profile.\n", "Error: unknown region\n\nSet a region.\n"
	u.sync(failing("net", one+other))
	u.quietly("sync", u.save(drift.Document{Reports: []drift.Report{failing("net", other+one)}}))

	inInit, inPlan := failing("a", "init failed: "+one), failing("b", "plan failed: "+one+other)
	inInit.ErrorCause, inPlan.ErrorCause = "no credentials", "no credentials"
	third := inPlan
	third.Target = "c"
	u.sync(inInit, inPlan, third)
	contains(t, u.only(record.Failures).Title, "3 targets")
}

func TestFlappingIsSaidOnce(t *testing.T) {
	three := func(report func(string) drift.Report) []drift.Report {
		return []drift.Report{report("a"), report("b"), report("c")}
	}
	for name, c := range map[string]struct {
		bad, good []drift.Report
		command   string
	}{
		"a target":         {bad: []drift.Report{scanned("net", web)}, good: []drift.Report{scanned("net")}},
		"a snoozed target": {bad: []drift.Report{scanned("net", web)}, good: []drift.Report{scanned("net")}, command: "snooze 30d"},
		"a snoozed item":   {bad: []drift.Report{scanned("net", web)}, good: []drift.Report{scanned("net")}, command: "snooze 30d aws_*"},
		"one item of two":  {bad: []drift.Report{scanned("net", web, db)}, good: []drift.Report{scanned("net", web)}},
		"one host of two":  {bad: []drift.Report{scanned("net", on(db, "a", "b"))}, good: []drift.Report{scanned("net", on(db, "a"))}},
		"many items":       {bad: []drift.Report{scanned("net", databases(numbered("db.d[%d]", 0, 300))...)}, good: []drift.Report{scanned("net")}},
		"a failure":        {bad: []drift.Report{failing("net", "timed out")}, good: []drift.Report{scanned("net")}},
		"a shared failure": {
			bad:  three(func(name string) drift.Report { return failing(name, "timed out") }),
			good: three(func(name string) drift.Report { return scanned(name) }),
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := onGitHub(t)
			events := u.listen(t, "")
			u.sync(c.bad...)
			if c.command != "" {
				u.say(c.command)
				u.sync(c.bad...)
			}
			for range 20 {
				for _, reports := range [][]drift.Report{c.good, c.bad} {
					u.ahead += 3 * time.Hour
					u.sync(reports...)
					u.quietly("sync", u.path("report.json"))
				}
			}
			issue := u.site.Issue(1)
			said := u.botComments(1)
			if len(said)+len(events()) >= 10 || !issue.Open {
				t.Errorf("open: %v, after the comments %q and the notifications %q", issue.Open, said, events())
			}
			contains(t, issue.Body, "flap")
			if c.command == "" {
				Equal(t, "comments about flapping", strings.Count(strings.Join(said, ""), "flap"), 1)
			} else {
				contains(t, strings.ToLower(issue.Body), "snoozed")
			}

			u.sync(c.good...)
			u.ahead += 25 * time.Hour
			u.sync(c.good...)
			Equal(t, "open after a calm day", u.site.Issue(1).Open, c.good[0].HasFindings())
		})
	}
}

func TestNewsIsHeardWhileOtherDriftFlaps(t *testing.T) {
	u := onGitHub(t)
	for range 4 {
		u.sync(scanned("net", web))
		u.sync(scanned("net"))
	}
	u.sync(scanned("net", web, db))
	contains(t, u.lastSaid(), "aws_db_instance.main")
}

func TestUnrelatedDriftIsNoFlapping(t *testing.T) {
	u := onGitHub(t)
	for _, item := range []drift.Item{web, api, db} {
		u.sync(scanned("net", item))
		u.sync(scanned("net"))
		Equal(t, "open", u.issue().Open, false)
	}
}

func TestNewsDoesNotWaitOnAReply(t *testing.T) {
	u := onGitHub(t)
	u.sync(scanned("net", web))
	number := u.say("help")
	u.site.InterceptOnce(func(r *http.Request) bool {
		body := Try(io.ReadAll(r.Body)).Must(t)
		r.Body = io.NopCloser(bytes.NewReader(body))
		return bytes.Contains(body, []byte("reply:"))
	}, Refuse(http.StatusBadGateway))
	u.try("sync", u.save(drift.Document{Reports: []drift.Report{scanned("net", web, db)}}))
	u.sync(scanned("net", web, db))
	said := u.botComments(number)
	Equal(t, "comments", len(said), 2)
	contains(t, said[0], "aws_db_instance.main")
}

func TestWhatIsSeriousIsNotifiedAndSoIsItsEnd(t *testing.T) {
	second := db
	second.Address = "aws_db_instance.other"
	for name, c := range map[string]struct {
		reports []drift.Report
		want    []string
	}{
		"a second serious item": {[]drift.Report{scanned("net", db), scanned("net", db, web), scanned("net", db, second)}, []string{"opened critical", "risk_raised critical"}},
		"scans start to fail":   {[]drift.Report{scanned("net", web), failing("net", "no token"), failing("net", "timed out"), scanned("net")}, []string{"risk_raised high", "resolved high"}},
		"it fades first":        {[]drift.Report{scanned("net", db), scanned("net", web), scanned("net")}, []string{"opened critical", "resolved critical"}},
	} {
		t.Run(name, func(t *testing.T) {
			u := onGitHub(t)
			events := u.listen(t, "min_risk: high")
			for _, report := range c.reports {
				u.sync(report)
			}
			Equal(t, "events", events(), c.want)
		})
	}
}

func TestAnErasedBodyIsRebuilt(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.sync(scanned("net", web))
		number := u.issue().Number
		u.site.EditBody(Writer, number, "Oops.")
		u.site.EditBody(Writer, u.only(record.Dashboard).Number, "Oops.")
		u.sync(scanned("net", web))
		Equal(t, "issues, with the dashboard", len(u.site.Issues()), 2)
		contains(t, u.site.Issue(number).Body, "Oops.", "- [ ] Reverting")
		Equal(t, "comments", len(u.botComments(number)), 0)
		u.quietly("sync", u.path("report.json"))
	})
}

func TestAPersonsAlertStaysWhole(t *testing.T) {
	u := onGitHub(t)
	const note = "> [!CAUTION]\n> Ask the data team.\n>\n> Really."
	u.sync(scanned("net", db))
	issue := u.issue()
	u.site.EditBody(Writer, issue.Number, strings.Replace(issue.Body, "> [!CAUTION]", note+"\n\n> [!CAUTION]", 1))
	u.sync(scanned("net", db, web))
	contains(t, u.issue().Body, note, "> [!CAUTION]\n> **Read before applying**")
	Equal(t, "alerts", strings.Count(u.issue().Body, "[!CAUTION]"), 2)
}

func TestTheDashboardShowsTheLastSweep(t *testing.T) {
	u := onGitHub(t)
	u.today = time.Date(2026, 5, 18, 9, 0, 0, 0, time.UTC)
	sweep := u.save(drift.Document{Reports: []drift.Report{scanned("net", web), scanned("a"), scanned("b")}, Scope: &drift.Scope{Targets: []string{"net", "a", "b"}}})
	u.driftbot("sync", sweep)
	contains(t, u.only(record.Dashboard).Body, "2026-05-18", "2 of 3 targets were clean")
	u.ahead = 10 * time.Hour
	u.quietly("sync", sweep)

	u.ahead = when.Day
	u.site.ResetCounts()
	u.driftbot("sync", sweep)
	u.sync(scanned("a"))
	Equal(t, "writes", u.site.Writes(), 1)
	contains(t, u.only(record.Dashboard).Body, "last sweep was on 2026-05-19")
}
