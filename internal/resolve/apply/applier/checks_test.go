package applier_test

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

// These are the refusals that come before any plan. cmd/driftbot has the stories that run a real tool.

func TestMain(m *testing.M) { Main(m) }

// pastTheIssue is the next refusal once nothing is wrong with the issue.
const pastTheIssue = "This folder is no Git checkout"

// withIssue has issue 1, about the stack net.
func withIssue(t *testing.T) *User {
	u := OnGitHub(t)
	u.Write(map[string]string{"net/main.tf": `resource "terraform_data" "web" {}`})
	u.Sync(Scanned("net", Web))
	return u
}

func refused(u *User, issue, why string, flags ...string) {
	u.T.Helper()
	u.Site.ResetCounts()
	Contains(u.T, u.Exits(1, append([]string{"apply", u.Dir, "--yes", "--issue", issue}, flags...)...).Stderr, why)
	Equal(u.T, "writes", u.Site.Writes(), 0)
}

func TestAnIssueIsFoundByItsNumberItsAddressOrItsTarget(t *testing.T) {
	u := withIssue(t)
	u.Tick(1, Web.Address)
	for _, issue := range []string{"1", "#1", u.Issue().URL, u.Issue().URL + "#issuecomment-7", "net", "./net"} {
		refused(u, issue, pastTheIssue)
	}
	refused(u, "99", "has no issue 99")
	refused(u, "dns", "No open issue is about a target dns")
	refused(u, strings.Replace(u.Issue().URL, "acme/infra", "acme/other", 1), "That issue is not of acme/infra")
	refused(u, fmt.Sprint(u.Only(record.Dashboard).Number), "no single target")
	refused(u, fmt.Sprint(u.Site.OpenIssue(Writer, "Unrelated", "text")), "is not one of driftbot's")
}

func TestOnlyAnOpenIssueThatIsReviewedAndUnalteredGoesOn(t *testing.T) {
	u := withIssue(t)
	refused(u, "1", "not ticked")
	u.Tick(1, Web.Address)
	refused(u, "1", pastTheIssue)

	ticked := u.Issue().Body
	u.Site.EditBody(Writer, 1, strings.Replace(ticked, "live `5`, code `2`", "live `5`, code `4`", 1))
	refused(u, "1", "is not what its hidden marker says")
	u.Site.EditBody(Writer, 1, ticked)
	u.Site.Close(Writer, 1)
	refused(u, "1", "The issue is closed")
}

func TestOnlyTheBotsOwnIssueGoesOn(t *testing.T) {
	u := withIssue(t)
	u.Tick(1, Web.Address)
	issue := u.Issue()
	byWriter := fmt.Sprint(u.Site.OpenIssue(Writer, issue.Title, issue.Body))
	byReader := fmt.Sprint(u.Site.OpenIssue(Reader, issue.Title, issue.Body))
	refused(u, byWriter, "alice wrote this issue")

	t.Log("A person's token does not show who the bot is, so it may be any writer, unless it is named.")
	u.Setenv("DRIFTBOT_TOKEN=" + u.Site.TokenOf(Member))
	refused(u, "1", pastTheIssue)
	refused(u, byReader, "carol wrote this issue")
	refused(u, byWriter, "alice wrote this issue", "--bot", Bot)
}
