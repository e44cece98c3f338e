package connect_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func TestMain(m *testing.M) { Main(m) }

const oneResource = `resource "terraform_data" "web" {}`

func TestAForgeThatCannotBeUsedGetsOneClearMessage(t *testing.T) {
	OnEach(t, func(t *testing.T, u *User) {
		u.Write(map[string]string{"main.tf": oneResource})
		says := func(want string, args ...string) {
			t.Helper()
			r := u.Exits(1, append([]string{"run", u.Dir}, args...)...)
			if Contains(t, r.Stderr, want); strings.Count(r.Stderr, "\n") != 1 || r.Stdout != "" {
				t.Errorf("more than one message: %+v", r)
			}
			Lacks(t, r.Stderr, u.Site.Token, "wrong-token-0123")
		}
		page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "<html>Welcome</html>") }))
		says("--forge-url", "--forge-url", page.URL)
		page.Close()
		says("refused the connection", "--forge-url", page.URL)
		says("no-such", "--repo", "acme/no-such")
		u.Site.DisableIssues()
		says("turn")
		u.Site.Archive()
		says("archived")
		u.Setenv("DRIFTBOT_TOKEN=wrong-token-0123")
		says("token")
	})
}

func TestAnAppsTokenFindsItsOwnName(t *testing.T) {
	u := OnGitHub(t)
	u.Setenv("DRIFTBOT_TOKEN=" + u.Site.GitHub.InstallationToken("drift-app[bot]", "acme", false))
	u.Sync(Scanned("net", Web))
	u.Quietly("sync", u.Path("report.json"))
	Equal(t, "the author", u.Only(record.Target).Author, "drift-app[bot]")
}
