package notify_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/bot/notify"
	"driftbot/internal/drift"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

// listen gives the user a channel for each path, with those settings.
func listen(u *User, channels map[string]string) *Receiver {
	hooks := NewReceiver(u.T)
	text := "notifications:\n"
	for path, settings := range channels {
		u.Write(map[string]string{path + ".url": hooks.URL + "/" + path})
		text += fmt.Sprintf("  - {url_file: %s.url, %s}\n", path, settings)
	}
	u.Write(map[string]string{"operator.yaml": text})
	u.Setenv("DRIFTBOT_CONFIG=" + u.Path("operator.yaml"))
	return hooks
}

func decoded[T any](t *testing.T, bodies []string) []T {
	messages := make([]T, len(bodies))
	for at, body := range bodies {
		Must(t, json.Unmarshal([]byte(body), &messages[at]))
	}
	return messages
}

func TestNotificationsGoToTheChannelsThatMatch(t *testing.T) {
	u := OnGitHub(t)
	owner, _, _ := strings.Cut(u.Site.Repo, "/")
	hooks := listen(u, map[string]string{
		"shop":      `kind: webhook, targets: ["stacks/shop*"], repositories: ["` + strings.ToUpper(owner) + `/*"]`,
		"stack":     "kind: webhook, targets: ./stacks/app/",
		"ends":      "kind: webhook, targets: [stacks/shop], events: [resolved]",
		"elsewhere": "kind: webhook, repositories: [other/infra]",
	})
	u.Sync(Scanned("stacks/shop", Web), Scanned("stacks/app:prod", Web), Scanned("net", Web))
	u.Sync(Scanned("stacks/shop"))
	u.Sync(Failing("a", "no credentials"), Failing("b", "no credentials"), Failing("stacks/shopping", "no credentials"))
	for path, want := range map[string]string{
		"shop":      "opened stacks/shop; resolved stacks/shop; opened failing scans; ",
		"stack":     "opened stacks/app:prod; ",
		"ends":      "resolved stacks/shop; ",
		"elsewhere": "",
	} {
		var got string
		for _, notice := range decoded[notify.Notice](t, hooks.Got("/"+path)) {
			got += fmt.Sprint(notice.Event, " ", notice.Target, "; ")
		}
		Equal(t, path, got, want)
	}
}

func TestAChannelHearsWhenItsTargetJoinsAndLeavesASharedFailure(t *testing.T) {
	u := OnGitHub(t)
	hooks := listen(u, map[string]string{"all": "kind: webhook", "shop": "kind: webhook, targets: shop"})
	const cause = "no credentials"
	u.Sync(Failing("x1", cause), Failing("x2", cause), Failing("x3", cause))
	u.Sync(Failing("shop", cause))
	u.Sync(Failing("x4", cause))
	u.Sync(Scanned("shop"))
	var got []string
	for _, notice := range decoded[notify.Notice](t, hooks.Got("/shop")) {
		got = append(got, fmt.Sprint(notice.Event, " ", notice.Summary))
	}
	Equal(t, "the shop's", got, []string{"opened shop", "resolved shop"})
	Equal(t, "everybody's", len(hooks.Got("/all")), 1)
}

func TestANotificationNamesWhatItIsAbout(t *testing.T) {
	u := OnGitHub(t)
	hooks := listen(u, map[string]string{"slack": "kind: slack", "hook": "kind: webhook"})
	serious := API
	serious.Risk = drift.High
	u.Sync(Scanned("net", DB))
	u.Site.EditTitle(Writer, 1, "Mine")
	u.Sync(Scanned("net", DB, serious))
	u.Sync(Failing("net", "CANARY"))
	u.Sync(Scanned("net"))

	chat, notices := decoded[struct{ Text string }](t, hooks.Got("/slack")), decoded[notify.Notice](t, hooks.Got("/hook"))
	Equal(t, "messages", []int{len(chat), len(notices)}, []int{4, 4})
	for at, want := range [][2]string{
		{"Opened: *critical*", DB.Address}, {"More drift: *high*", API.Address},
		{"Cannot scan: *critical*", "the scan fails"}, {"Resolved: *critical*", DB.Address},
	} {
		Contains(t, chat[at].Text, want[0]+" · "+u.Site.Repo+" · net: ", want[1], "(<"+u.Issue().URL+"|#1>)")
		Contains(t, notices[at].Summary, want[1])
		Lacks(t, chat[at].Text+notices[at].Summary, "Mine", "CANARY")
	}
	Lacks(t, chat[1].Text, DB.Address)
	Equal(t, "title", notices[1].Title, "Mine")
}

func TestForeignTextIsNoMarkupInAChat(t *testing.T) {
	u := OnGitHub(t)
	hooks := listen(u, map[string]string{"slack": "kind: slack", "teams": "kind: teams"})
	u.Sync(Scanned("@here *loud* `x", Changed("a`<!channel>`\n_b_ [c](d)", "1", "2")))

	text := decoded[struct{ Text string }](t, hooks.Got("/slack"))[0].Text
	Lacks(t, text, "<!", "\n")
	for at, part := range strings.Split(text, "`") {
		if at%2 == 0 { // outside code
			Lacks(t, part, "@here", "*loud*", "_b_", "channel")
		}
	}
	Contains(t, hooks.Got("/teams")[0], "[c](d)")
	Lacks(t, hooks.Got("/teams")[0], `"TextBlock"`)
}
