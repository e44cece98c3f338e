package triage_test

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
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

// This file holds the promise of quiet, and that no news is lost to it.

// listen has the user notify a webhook, and returns a function that lists its events so far.
func listen(u *User, t *testing.T, settings string) func() []string {
	hooks := NewReceiver(t)
	u.Write(map[string]string{"operator.yaml": "notifications: [{kind: webhook, url_env: HOOK_URL, " + settings + "}]\n"})
	u.Setenv("DRIFTBOT_CONFIG="+u.Path("operator.yaml"), "HOOK_URL="+hooks.URL+"/hook")
	return func() []string {
		var events []string
		for _, body := range hooks.Got("/hook") {
			var notice notify.Notice
			Must(t, json.Unmarshal([]byte(body), &notice))
			events = append(events, fmt.Sprint(notice.Event, " ", notice.Risk))
		}
		return events
	}
}

func TestAFailureIsTheSameInAnyOrder(t *testing.T) {
	u := OnGitHub(t)
	const one, other = "Error: no credentials\n\nSet a profile.\n", "Error: unknown region\n\nSet a region.\n"
	u.Sync(Failing("net", one+other))
	u.Quietly("sync", u.Save(drift.Document{Reports: []drift.Report{Failing("net", other+one)}}))

	inInit, inPlan := Failing("a", "init failed: "+one), Failing("b", "plan failed: "+one+other)
	inInit.ErrorCause, inPlan.ErrorCause = "no credentials", "no credentials"
	third := inPlan
	third.Target = "c"
	u.Sync(inInit, inPlan, third)
	Contains(t, u.Only(record.Failures).Title, "3 targets")
}

func TestFlappingIsSaidOnce(t *testing.T) {
	lab.Slow(t)
	three := func(report func(string) drift.Report) []drift.Report {
		return []drift.Report{report("a"), report("b"), report("c")}
	}
	for name, c := range map[string]struct {
		bad, good []drift.Report
		command   string
	}{
		"a target":         {bad: []drift.Report{Scanned("net", Web)}, good: []drift.Report{Scanned("net")}},
		"a snoozed target": {bad: []drift.Report{Scanned("net", Web)}, good: []drift.Report{Scanned("net")}, command: "snooze 30d"},
		"a snoozed item":   {bad: []drift.Report{Scanned("net", Web)}, good: []drift.Report{Scanned("net")}, command: "snooze 30d aws_*"},
		"one item of two":  {bad: []drift.Report{Scanned("net", Web, DB)}, good: []drift.Report{Scanned("net", Web)}},
		"one host of two":  {bad: []drift.Report{Scanned("net", on(DB, "a", "b"))}, good: []drift.Report{Scanned("net", on(DB, "a"))}},
		"many items":       {bad: []drift.Report{Scanned("net", databases(numbered("db.d[%d]", 0, 300))...)}, good: []drift.Report{Scanned("net")}},
		"a failure":        {bad: []drift.Report{Failing("net", "timed out")}, good: []drift.Report{Scanned("net")}},
		"a shared failure": {
			bad:  three(func(name string) drift.Report { return Failing(name, "timed out") }),
			good: three(func(name string) drift.Report { return Scanned(name) }),
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := OnGitHub(t)
			events := listen(u, t, "")
			u.Sync(c.bad...)
			if c.command != "" {
				u.Say(c.command)
				u.Sync(c.bad...)
			}
			for range 20 {
				for _, reports := range [][]drift.Report{c.good, c.bad} {
					u.Ahead += 3 * time.Hour
					u.Sync(reports...)
					u.Quietly("sync", u.Path("report.json"))
				}
			}
			issue := u.Site.Issue(1)
			said := u.BotComments(1)
			if len(said)+len(events()) >= 10 || !issue.Open {
				t.Errorf("open: %v, after the comments %q and the notifications %q", issue.Open, said, events())
			}
			Contains(t, issue.Body, "flap")
			if c.command == "" {
				Equal(t, "comments about flapping", strings.Count(strings.Join(said, ""), "flap"), 1)
			} else {
				Contains(t, strings.ToLower(issue.Body), "snoozed")
			}

			u.Sync(c.good...)
			u.Ahead += 25 * time.Hour
			u.Sync(c.good...)
			Equal(t, "open after a calm day", u.Site.Issue(1).Open, c.good[0].HasFindings())
		})
	}
}

func TestNewsIsHeardWhileOtherDriftFlaps(t *testing.T) {
	u := OnGitHub(t)
	for range 4 {
		u.Sync(Scanned("net", Web))
		u.Sync(Scanned("net"))
	}
	u.Sync(Scanned("net", Web, DB))
	Contains(t, u.LastSaid(), "aws_db_instance.main")
}

func TestUnrelatedDriftIsNoFlapping(t *testing.T) {
	u := OnGitHub(t)
	for _, item := range []drift.Item{Web, API, DB} {
		u.Sync(Scanned("net", item))
		u.Sync(Scanned("net"))
		Equal(t, "open", u.Issue().Open, false)
	}
}

func TestNewsDoesNotWaitOnAReply(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web))
	number := u.Say("help")
	u.Site.InterceptOnce(func(r *http.Request) bool {
		body := Try(io.ReadAll(r.Body)).Must(t)
		r.Body = io.NopCloser(bytes.NewReader(body))
		return bytes.Contains(body, []byte("reply:"))
	}, Refuse(http.StatusBadGateway))
	u.Try("sync", u.Save(drift.Document{Reports: []drift.Report{Scanned("net", Web, DB)}}))
	u.Sync(Scanned("net", Web, DB))
	said := u.BotComments(number)
	Equal(t, "comments", len(said), 2)
	Contains(t, said[0], "aws_db_instance.main")
}

func TestWhatIsSeriousIsNotifiedAndSoIsItsEnd(t *testing.T) {
	second := DB
	second.Address = "aws_db_instance.other"
	for name, c := range map[string]struct {
		reports []drift.Report
		want    []string
	}{
		"a second serious item": {[]drift.Report{Scanned("net", DB), Scanned("net", DB, Web), Scanned("net", DB, second)}, []string{"opened critical", "risk_raised critical"}},
		"scans start to fail":   {[]drift.Report{Scanned("net", Web), Failing("net", "no token"), Failing("net", "timed out"), Scanned("net")}, []string{"risk_raised high", "resolved high"}},
		"it fades first":        {[]drift.Report{Scanned("net", DB), Scanned("net", Web), Scanned("net")}, []string{"opened critical", "resolved critical"}},
	} {
		t.Run(name, func(t *testing.T) {
			u := OnGitHub(t)
			events := listen(u, t, "min_risk: high")
			for _, report := range c.reports {
				u.Sync(report)
			}
			Equal(t, "events", events(), c.want)
		})
	}
}

func TestAPersonsAlertStaysWhole(t *testing.T) {
	u := OnGitHub(t)
	const note = "> [!CAUTION]\n> Ask the data team.\n>\n> Really."
	u.Sync(Scanned("net", DB))
	issue := u.Issue()
	u.Site.EditBody(Writer, issue.Number, strings.Replace(issue.Body, "> [!CAUTION]", note+"\n\n> [!CAUTION]", 1))
	u.Sync(Scanned("net", DB, Web))
	Contains(t, u.Issue().Body, note, "> [!CAUTION]\n> **Applying** destroys")
	Equal(t, "alerts", strings.Count(u.Issue().Body, "[!CAUTION]"), 2)
}
