package notify_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"driftbot/internal/bot/notify"
	"driftbot/internal/drift"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func TestMain(m *testing.M) { Main(m) }

func TestNotifications(t *testing.T) {
	t.Parallel()
	u, hooks := NewUser(t, GitHub(t)), NewReceiver(t)
	u.Write(map[string]string{"teams-url": hooks.URL + "/teams\n", "operator.yaml": `notifications:
  - {kind: slack, url_env: BROKEN_URL}
  - {kind: webhook, url_env: HOOK_URL}
  - {kind: slack, url_env: SLACK_URL, min_risk: high}
  - {kind: teams, url_file: teams-url, events: resolved}
`})
	u.Setenv("DRIFTBOT_CONFIG="+u.Path("operator.yaml"), "BROKEN_URL="+hooks.URL+"/broken/CANARY", "HOOK_URL="+hooks.URL+"/hook", "SLACK_URL="+hooks.URL+"/slack")
	const target = "<!channel>"
	report := u.Save(drift.Document{Reports: []drift.Report{Scanned(target, Web)}})
	u.Driftbot("sync", "--dry-run", report)
	log := u.Exits(0, "sync", report).Stderr
	Contains(t, log, "a notification was not sent", "404")
	Lacks(t, log, "CANARY")
	for _, items := range [][]drift.Item{{Web}, {Web, API}, {Web, DB}, nil, nil} {
		u.Sync(Scanned(target, items...))
	}

	var events []string
	for _, body := range hooks.Got("/hook") {
		var notice notify.Notice
		Must(t, json.Unmarshal([]byte(body), &notice))
		events = append(events, fmt.Sprint(notice.Event, " ", notice.Risk, " ", notice.Issue))
	}
	Equal(t, "events", events, []string{"opened medium 1", "risk_raised critical 1", "resolved critical 1"})
	Equal(t, "messages to Slack and Teams", []int{len(hooks.Got("/slack")), len(hooks.Got("/teams"))}, []int{2, 1})
	var slack struct{ Text string }
	Must(t, json.Unmarshal([]byte(hooks.Got("/slack")[0]), &slack))
	Contains(t, slack.Text, "Risk raised: *critical* · "+u.Site.Repo, "&lt;!channel&gt;", "<"+u.Issue().URL+"|#1>")
	Contains(t, hooks.Got("/teams")[0], "application/vnd.microsoft.card.adaptive", "Resolved: ")
}
