package check_test

import (
	"strings"
	"testing"

	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func TestAnotherTokenFindsTheBotsClosedIssue(t *testing.T) {
	u := OnGitHub(t)
	decide(u, scaledUp, "ignore aws_autoscaling_group.web because the sale is on")
	Equal(t, "the issue is open", u.Issue().Open, false)
	u.Setenv("DRIFTBOT_TOKEN=" + u.Site.TokenOf(Writer))
	Contains(t, checks(u, 1, refreshed, "--bot", Bot), "the sale is on")
	Contains(t, checks(u, 1, refreshed), "the sale is on") // the dashboard names the account
	u.Site.Close(Writer, u.Only(record.Dashboard).Number)
	Contains(t, checks(u, 0, refreshed), "name its account with --bot")
}

func TestTicksOnALookAlikeCountForNothing(t *testing.T) {
	u := OnGitHub(t)
	sweep(u, scaledUp)
	issue := u.Issue()
	ticked := strings.ReplaceAll(issue.Body, "- [ ]", "- [x]")
	u.Site.OpenIssue(Reader, issue.Title, ticked)
	u.Setenv("DRIFTBOT_TOKEN=" + u.Site.TokenOf(Member))
	Contains(t, checks(u, 1, tagged), "Not reviewed", "The issue is #1")
	Contains(t, checks(u, 1, onlyTag, "--bot", "drfitbot"), "correct --bot")

	u.Site.OpenIssue(Writer, issue.Title, ticked)
	Contains(t, checks(u, 1, onlyTag), "name it with --bot")
	Contains(t, checks(u, 1, tagged, "--bot", Bot), "Not reviewed")
}
