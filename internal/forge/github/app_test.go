package github_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"driftbot/internal/forge"
	"driftbot/internal/forge/github"
	. "driftbot/internal/lab/forgelab"
)

func installApp(s *Site, tokenLife time.Duration, owners ...string) github.Options {
	id, key := s.GitHub.InstallApp("drift", tokenLife, owners...)
	return github.Options{AppID: id, PrivateKey: key}
}

func asksForToken(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/access_tokens") }

func TestAnAppUsesOneTokenForEachOwner(t *testing.T) {
	s := GitHub(t)
	repos := []string{s.Repo, "acme/second", Writer + "/third"}
	s.GitHub.AddRepository(repos[1])
	s.GitHub.AddRepository(repos[2])
	client := connect(t, s, installApp(s, time.Hour, "acme", Writer))

	var group errgroup.Group
	for _, name := range repos {
		group.Go(func() error {
			repository, err := client.Open(t.Context(), name)
			if err == nil {
				Equal(t, "login", repository.Login(), "drift[bot]")
				_, err = repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift"})
			}
			return err
		})
	}
	Must(t, group.Wait())
	Equal(t, "an organization's repositories", names(Try(client.Repositories(t.Context(), "ACME", "")).Must(t)), repos[:2])
	Equal(t, "a person's", names(Try(client.Repositories(t.Context(), Writer, "")).Must(t)), repos[2:])
	Equal(t, "writes: three issues and two tokens", s.Writes(), 5)
}

func TestAnAppsTokenIsRenewed(t *testing.T) {
	s := GitHub(t)
	gitToken := func(repository forge.Repository) string { return Try(repository.GitToken(t.Context())).Must(t) }

	expiring := open(t, s, installApp(s, 59*time.Second, "acme"))
	if first := gitToken(expiring); gitToken(expiring) == first {
		t.Error("a token in its last minute was used again")
	}

	repository := open(t, s, installApp(s, time.Hour, "acme"))
	first := gitToken(repository)
	Equal(t, "a fresh token is kept", gitToken(repository), first)
	s.GitHub.ExpireTokens("drift[bot]")
	s.InterceptOnce(asksForToken, Refuse(http.StatusBadGateway))
	Equal(t, "body", Try(repository.CreateIssue(t.Context(), forge.Draft{Title: "Drift", Body: "first"})).Must(t).Body, "first")
	Equal(t, "issues", len(s.Issues()), 1)
}

func TestAnAppThatLosesItsInstallationGetsNoAnswers(t *testing.T) {
	s := GitHub(t)
	repository := open(t, s, installApp(s, time.Hour, "acme"))
	s.GitHub.ExpireTokens("drift[bot]")
	s.InterceptOnce(asksForToken, Refuse(http.StatusNotFound))
	Says(t, Try(repository.CanWrite(t.Context(), Writer)).Err(), "removed or suspended")
}

func TestAnAppFollowsARename(t *testing.T) {
	s := GitHub(t)
	name := s.Rename("renamed")
	Equal(t, "name", open(t, s, installApp(s, time.Hour, "acme")).Info().Name, name)
}

func TestAnAppThatIsSetUpWrong(t *testing.T) {
	s := GitHub(t)
	options := installApp(s, time.Hour, "elsewhere")
	Says(t, Try(connect(t, s, options).Open(t.Context(), s.Repo)).Err(), "not installed on "+s.Repo)
	Says(t, Try(connect(t, s, options).Repositories(t.Context(), "acme", "")).Err(), "not installed on acme")

	saved := append([]byte("\ufeff"), bytes.ReplaceAll(options.PrivateKey, []byte("\n"), []byte("\r\n"))...)
	wrongID := connect(t, s, github.Options{AppID: options.AppID + 1, PrivateKey: saved})
	Is(t, Try(wrongID.Open(t.Context(), s.Repo)).Err(), forge.ErrUnauthorized, "DRIFTBOT_GITHUB_APP_ID", "clock")

	Says(t, Try(github.New(github.Options{URL: s.URL, AppID: 1})).Err(), "both its ID and its private key")
	Says(t, Try(github.New(github.Options{URL: s.URL, PrivateKey: saved})).Err(), "both its ID and its private key")
	Says(t, Try(github.New(github.Options{URL: s.URL, AppID: 1, PrivateKey: []byte("a client secret")})).Err(), "PEM", ".pem file")
}

func TestAnAppLooksForItsInstallationOnceWhenItPolls(t *testing.T) {
	s := GitHub(t)
	s.GitHub.AddRepository("acme/second")
	client := connect(t, s, installApp(s, time.Hour, "acme"))
	for _, name := range []string{s.Repo, "acme/second", s.Repo} {
		_, _, err := client.LatestComments(t.Context(), name, time.Now())
		Must(t, err)
	}
	Equal(t, "reads: the installation and three polls", s.Reads(), 4)
}
