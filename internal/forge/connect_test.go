package forge_test

import (
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
	. "driftbot/internal/lab/forgelab"
)

func connect(t *testing.T, s *Site, url, token, repo string) error {
	t.Helper()
	client, err := s.Connect(url, token)
	if err != nil {
		return err
	}
	return Try(client.Open(t.Context(), repo)).Err()
}

func serve(t *testing.T, status int, body string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestSettingsAsPeopleTypeThem(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		api := map[forge.Kind]string{forge.Gitea: "/api/v1", forge.GitHub: "/api/v3"}[s.Kind]
		for _, url := range []string{s.URL + "/", s.URL + api, s.URL + api + "/", " " + strings.ToUpper(s.URL) + "\n"} {
			Must(t, connect(t, s, url, "\ufeff"+s.Token+"\r\n", s.Repo))
		}
		s.ResetCounts()
		Try(s.Connect(s.URL, s.Token)).Must(t)
		Equal(t, "requests by New", s.Reads()+s.Writes(), 0)
	})
}

func TestABadTokenOrRepository(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		const wrong = "0123456789abcdef0123456789abcdef01234567"
		err := connect(t, s, s.URL, wrong, s.Repo)
		Is(t, err, forge.ErrUnauthorized, "DRIFTBOT_TOKEN")
		Equal(t, "token shown", strings.Contains(err.Error(), wrong), false)

		Says(t, connect(t, s, s.URL, "", s.Repo), "no token", "DRIFTBOT_TOKEN_FILE")
		Says(t, connect(t, s, s.URL, "token "+s.Token, s.Repo), "holds a space")
		Says(t, connect(t, s, s.URL, s.Token, s.Repo+"x"), "no repository "+s.Repo+"x", Bot, "--repo")
		for _, name := range []string{"", "infra", "a/b/c", "acme/..", "acme/infra?x"} {
			Says(t, connect(t, s, s.URL, s.Token, name), "OWNER/NAME")
		}
	})
}

func TestAWrongURL(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
		untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
		untrusted.StartTLS()
		defer untrusted.Close()
		stopped := httptest.NewServer(http.NotFoundHandler())
		stopped.Close()

		for _, test := range []struct{ url, cause, fix string }{
			{stopped.URL, "refused the connection", "--forge-url"},
			{untrusted.URL, "not trusted", "SSL_CERT_FILE"},
			{strings.Replace(untrusted.URL, "https", "http", 1), "HTTPS server", "--forge-url"},
			{strings.TrimPrefix(s.URL, "http://"), "does not speak TLS", "http://"},
			{serve(t, http.StatusOK, "\n<!doctype html><p>Sign in"), "an HTML page", "--forge-url"},
			{serve(t, http.StatusForbidden, "<html>Blocked"), "an HTML page", "--forge-url"},
			{serve(t, http.StatusOK, `{"status": "ok"}`), "another API", "--forge-url"},
			{serve(t, http.StatusOK, `[]`), "another API", "--forge-url"},
			{"ftp://127.0.0.1", "malformed", "--forge-url"},
			{strings.Replace(s.URL, "//", "//bot:"+s.Token+"@", 1), "password", "DRIFTBOT_TOKEN"},
		} {
			err := connect(t, s, test.url, s.Token, s.Repo)
			Says(t, err, test.cause, test.fix)
			Equal(t, "token shown or blamed", strings.Contains(err.Error(), s.Token) || errors.Is(err, forge.ErrUnauthorized), false)
		}
	})
}

func TestTheOtherKindOfForge(t *testing.T) {
	t.Parallel()
	gitea, github := Gitea(t), GitHub(t)
	Says(t, connect(t, gitea, github.URL, github.Token, github.Repo), "is GitHub", "--forge github")
	Says(t, connect(t, github, gitea.URL, gitea.Token, gitea.Repo), "is Gitea", "--forge gitea")
	Says(t, connect(t, github, gitea.URL+"/api/v1", gitea.Token, gitea.Repo), "is Gitea", "--forge gitea")
}

func TestIdentify(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Site) {
		for address, want := range map[string]forge.Kind{
			s.URL: s.Kind, s.URL + "/api/v1/": s.Kind, serve(t, http.StatusUnauthorized, "<html>Sign in"): "",
		} {
			Equal(t, address, rest.Identify(t.Context(), address, forge.HTTPOptions{}), want)
		}
	})
	for address, want := range map[string]string{
		"https://www.github.com/": "https://api.github.com", "acme.ghe.com": "https://api.acme.ghe.com", "github.com.example.test": "",
	} {
		Equal(t, address, rest.HostedAPI(address), want)
	}
}
