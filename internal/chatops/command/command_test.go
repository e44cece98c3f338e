package command_test

import (
	"strings"
	"testing"
	"time"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
	"driftbot/internal/text/when"
)

func TestMain(m *testing.M) { Main(m) }

func TestMistakesGetAHelpfulReply(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web, DB))
	before := u.Issue().Body
	for comment, want := range map[string]string{
		"/driftbot snoze 7d":                      "Did you mean `/driftbot snooze`?",
		"/driftbot snooze soon":                   "`soon` is neither a duration",
		"/driftbot snooze 2001-01-01":             "in the past",
		"/driftbot ignore aws_instance.wbe":       "Did you mean `aws_instance.web`?",
		"/driftbot ack aws_instance.web @someone": "Nothing in this issue matches `@someone`",
	} {
		Contains(t, u.Answer(Writer, comment, forge.Confused, "sync", u.Path("report.json")), want)
	}
	Contains(t, u.Answer(Writer, "/driftbot help", forge.ThumbsUp, "sync", u.Path("report.json")), "/driftbot snooze 7d [ADDRESS…] [because REASON]")
	Contains(t, u.Answer(Writer, "/driftbot explain aws_instance.web", forge.ThumbsUp, "sync", u.Path("report.json")), "`size` live `5`, code `2`", "changed outside", "**Adopt**")
	Equal(t, "body", u.Issue().Body, before)
}

func TestAnIssueWhoseItemsAreAllAcceptedClosesAndRemembers(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", Web, API))
	sync := []string{"sync", u.Path("report.json")}
	reply := u.Answer(Writer, "/driftbot ignore aws_instance.* because the \"autoscaler\": owns it", forge.ThumbsUp, sync...)
	Equal(t, "open", u.Issue().Open, false)
	Contains(t, u.Only(record.Dashboard).Body, "ignored by `alice`")

	_, snippet, _ := strings.Cut(reply, "```yaml\n")
	snippet, _, _ = strings.Cut(snippet, "```")
	ignores := Try(config.ParseRepository("reply", []byte(snippet), builtin.Engines().Choices())).Must(t).Ignore
	Equal(t, "the reply's YAML", []string{ignores[0].Target[0], ignores[0].Address[0], ignores[0].Attributes[0], ignores[0].Reason},
		[]string{"net", "aws_instance.api", "size", `the "autoscaler": owns it`})

	u.Answer(Writer, "/driftbot resume aws_instance.api", forge.ThumbsUp, sync...)
	Equal(t, "open after resume", u.Issue().Open, true)
	u.Answer(Writer, "/driftbot ignore aws_instance.api", forge.ThumbsUp, sync...)

	u.Ahead = 90 * when.Day
	u.QuietlyOnANewDay(sync...)
	u.Sync(Scanned("net", Web, Changed("aws_instance.api", "8", "1")))
	Equal(t, "the new issue", u.Issues(record.Target)[1].Title, "Drift in net: applying undoes aws_instance.api")
}

func TestARescanWaitsForAScanMadeAfterIt(t *testing.T) {
	u := OnGitHub(t)
	report := Scanned("net", Web)
	report.ScannedAt = time.Now().Add(-time.Hour)
	u.Sync(report)
	u.Site.Comment(Writer, 1, "/driftbot rescan")
	u.Quietly("sync", u.Path("report.json"))
	report.ScannedAt = time.Now()
	u.Sync(report)
	Contains(t, u.BotComments(1)[0], "still drifted")
}

func TestCommandsBesideAWaitingRescanTakeEffectInTheirTurn(t *testing.T) {
	u := OnGitHub(t)
	during := func(items ...drift.Item) drift.Report {
		report := Scanned("net", items...)
		report.ScannedAt = time.Now().Add(-time.Minute)
		return report
	}
	u.Sync(during(Web))
	u.Site.Comment(Writer, 1, "/driftbot ack\n/driftbot snooze 7d\n/driftbot rescan")
	u.Site.Comment(Writer, 1, "/driftbot resume")
	u.Sync(during(Web, API))
	u.Sync(Scanned("net", Web, API))
	Contains(t, u.Issue().Body, "- [x] **Reverting `aws_instance.web`", "- [ ] **Reverting `aws_instance.api`")
	Lacks(t, u.Issue().Body, "**Snoozed**")
	Equal(t, "comments: the news and two replies", len(u.BotComments(1)), 3)
}

func TestAnIgnoreTakesOnlyTheOutsideAttributesUnlessTold(t *testing.T) {
	u := OnGitHub(t)
	replicas := drift.Change{Path: "spec.0.replicas", Before: "5", After: "2", Cause: drift.Outside}
	image := drift.Change{Path: "spec.0.image", Before: "v1", After: "v2", Cause: drift.Code}
	both := drift.Item{Address: "deployment.web", Action: drift.Update, Cause: drift.Both, Risk: drift.Medium, Changes: []drift.Change{image, replicas}}
	scaled := both
	scaled.Cause, scaled.Changes = drift.Outside, []drift.Change{replicas}
	step := func(command string, item drift.Item, open bool) {
		t.Helper()
		if command != "" {
			u.Say(command)
		}
		u.Sync(Scanned("net", item))
		Equal(t, "open after "+command, u.Issue().Open, open)
	}
	step("", both, true)
	step("ignore deployment.web", both, true)
	Contains(t, u.LastSaid(), `attributes: ["spec.0.replicas"]`)
	step("", scaled, false)
	step("", both, true)
	step("ignore deployment.web attributes nothing", both, true)
	Contains(t, u.LastSaid(), "`nothing`", "`spec.0.image`")
	step("ignore deployment.web attributes image", both, false)
	step("resume", both, true)
	step("ignore deployment.web attributes *", both, false)
	step("", scaled, false)
	scaled.Changes = []drift.Change{{Path: "spec.0.replicas", Before: "9", After: "2", Cause: drift.Outside}}
	step("", scaled, true)
}
