package github_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/forge/github"
	"driftbot/internal/lab/fakegithub"
	. "driftbot/internal/lab/forgelab"
)

var draft = forge.Draft{Title: "Drift", Body: "first", Labels: []forge.Label{{Name: "drift"}}}

func connect(t *testing.T, s *Site, options github.Options) forge.Forge {
	t.Helper()
	options.URL = s.URL
	if options.HTTP.Sleep == nil {
		options.HTTP.Sleep = NoSleep
	}
	return Try(github.New(options)).Must(t)
}

func open(t *testing.T, s *Site, options github.Options) forge.Repository {
	t.Helper()
	return Try(connect(t, s, options).Open(t.Context(), s.Repo)).Must(t)
}

func names(infos []forge.Info) (found []string) {
	for _, info := range infos {
		found = append(found, info.Name)
	}
	return found
}

// recorder is a network that notes the first request and sends nothing anywhere.
type recorder struct{ first string }

func (r *recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	if r.first == "" {
		r.first = request.URL.String()
	}
	return nil, errors.New("no network")
}

func TestWhereTheAPIIsLookedFor(t *testing.T) {
	for url, want := range map[string]string{
		"":                                 "https://api.github.com/user",
		"github.com":                       "https://api.github.com/user",
		"https://GitHub.com/":              "https://api.github.com/user",
		"http://www.github.com/acme/infra": "https://api.github.com/user",
		"https://api.github.com":           "https://api.github.com/user",
		"https://acme.ghe.com":             "https://api.acme.ghe.com/user",
		"https://api.acme.ghe.com/":        "https://api.acme.ghe.com/user",
		"git.example.test":                 "https://git.example.test/api/v3/user",
		"https://git.example.test/api/v3/": "https://git.example.test/api/v3/user",
	} {
		network := &recorder{}
		client := Try(github.New(github.Options{URL: url, Token: "x", HTTP: forge.HTTPOptions{Network: network, Sleep: NoSleep}})).Must(t)
		Says(t, Try(client.Open(t.Context(), "acme/infra")).Err(), "no network")
		Equal(t, url, network.first, want)
	}
}

func TestTheURLMayItselfBeTheAPI(t *testing.T) {
	s := GitHub(t)
	s.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if strings.HasPrefix(r.URL.Path, fakegithub.APIPath) {
			Refuse(http.StatusNotFound)(w, r, forge)
			return
		}
		r.URL.Path = strings.Replace(fakegithub.APIPath+r.URL.Path, "/v3/graphql", "/graphql", 1)
		forge.ServeHTTP(w, r)
	})
	id, key := s.GitHub.InstallApp("drift", time.Hour, "acme")
	for login, options := range map[string]github.Options{
		Bot:                   {Token: s.Token},
		"github-actions[bot]": {Token: s.GitHub.InstallationToken("github-actions[bot]", "acme", false)},
		"drift[bot]":          {AppID: id, PrivateKey: key},
	} {
		Equal(t, "author", Try(open(t, s, options).CreateIssue(t.Context(), draft)).Must(t).Author, login)
	}
}

func TestATokenThatMayNotAskWhoItIs(t *testing.T) {
	s := GitHub(t)
	Equal(t, "a person's token ignores Login", open(t, s, github.Options{Token: s.Token, Login: "other"}).Login(), Bot)

	token := s.GitHub.InstallationToken("own-app[bot]", "acme", false)
	Equal(t, "the login that GraphQL gives", open(t, s, github.Options{Token: token}).Login(), "own-app[bot]")
	asksGraphQL := func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/graphql") }
	s.InterceptOnce(asksGraphQL, Refuse(http.StatusForbidden))
	misnamed := open(t, s, github.Options{Token: token})
	Equal(t, "assumed login", misnamed.Login(), "github-actions[bot]")
	for range 2 {
		Says(t, Try(misnamed.CreateIssue(t.Context(), draft)).Err(), "set DRIFTBOT_LOGIN to own-app[bot]")
	}
	Equal(t, "issues opened under the wrong name", len(s.Issues()), 1)

	named := open(t, s, github.Options{Token: token, Login: "own-app[bot]"})
	Equal(t, "issues found", len(Try(named.Issues(t.Context(), "drift")).Must(t)), 1)
	Equal(t, "from an App", Try(named.CreateComment(t.Context(), 1, "hello")).Must(t).FromApp, true)
	Is(t, Try(named.InTeam(t.Context(), s.Team, Member)).Err(), forge.ErrCannotTell, "Members (read)")
}

func TestATokenThatLacksSomething(t *testing.T) {
	s := GitHub(t)
	readOnly := open(t, s, github.Options{Token: s.GitHub.InstallationToken("github-actions[bot]", "acme", true)})
	Says(t, Try(readOnly.CreateIssue(t.Context(), forge.Draft{Title: "Drift"})).Err(), "403", "Issues (write)")

	Says(t, Try(connect(t, s, github.Options{Token: s.GitHub.AddUser(Bot, "gist")}).Open(t.Context(), s.Repo)).Err(), "no repository", "scope repo")
	noOrg := open(t, s, github.Options{Token: s.GitHub.AddUser(Bot, "repo")})
	Is(t, Try(noOrg.InTeam(t.Context(), s.Team, Member)).Err(), forge.ErrCannotTell, "read:org")

	s.GitHub.Grant(s.Repo, Bot, "read")
	Is(t, Try(s.Repository.CanWrite(t.Context(), Writer)).Err(), forge.ErrCannotTell, "write access")
	Says(t, Try(s.Repository.CreateIssue(t.Context(), draft)).Err(), "create the label", "write access")

	s.InterceptOnce(func(*http.Request) bool { return true }, Refuse(http.StatusForbidden, "X-GitHub-SSO", "required"))
	Says(t, Try(s.Repository.Issues(t.Context(), "")).Err(), "single sign-on")

	s.GitHub.ExpireTokens(Bot)
	Is(t, Try(s.Repository.Issues(t.Context(), "")).Err(), forge.ErrUnauthorized, "expired", "DRIFTBOT_TOKEN")
}

func TestRolesAndInvitations(t *testing.T) {
	s := GitHub(t)
	for role, want := range map[string]bool{"triage": false, "maintain": true, "": false} {
		s.GitHub.Grant(s.Repo, Reader, role)
		Equal(t, role, Try(s.Repository.CanWrite(t.Context(), Reader)).Must(t), want)
	}
	s.GitHub.AddToTeam(s.Team, Reader, "pending")
	Equal(t, "invited", Try(s.Repository.InTeam(t.Context(), s.Team, Reader)).Must(t), false)
}

func TestAPersonsPrivateRepositoriesAreListed(t *testing.T) {
	s := GitHub(t)
	var want []string
	for i := range 101 {
		want = append(want, fmt.Sprintf("%s/r%d", Writer, i))
		s.GitHub.AddRepository(want[i])
		s.GitHub.Grant(want[i], Bot, "write")
	}
	for _, token := range []string{s.Token, s.GitHub.InstallationToken("github-actions[bot]", Writer, false)} {
		Equal(t, "repositories", names(Try(connect(t, s, github.Options{Token: token}).Repositories(t.Context(), Writer, "")).Must(t)), want)
	}
}

func TestARenamedFileHasBothNames(t *testing.T) {
	s := GitHub(t)
	s.GitHub.OpenPullRequest(s.Repo, Writer, "Move", fakegithub.File{Name: "new.tf", Previous: "old.tf"})
	Equal(t, "files", Try(s.Repository.PullFiles(t.Context(), Try(s.Repository.PullRequests(t.Context(), 1)).Must(t)[0])).Must(t), []string{"new.tf", "old.tf"})
}
