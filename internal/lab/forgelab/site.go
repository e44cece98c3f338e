// Package forgelab gives a test a repository on a forge, and people to act there, without
// showing which forge it is: a real Gitea, or the fake GitHub.
//
// The bot reaches the forge through a proxy that counts its requests and can inject faults.
// The people go straight to the forge, by code that shares nothing with the clients under test,
// and an action of theirs that fails ends the test. Each Site has its own organization, so tests
// may run in parallel.
package forgelab

import (
	"context"
	"os"
	"testing"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/forge/gitea"
	"driftbot/internal/forge/github"
	"driftbot/internal/lab"
	"driftbot/internal/lab/fakegithub"
)

// The accounts that every Site has.
const (
	// Bot is a plain write collaborator, until Site.PromoteBot.
	Bot = "driftbot"
	// Writer is a write collaborator.
	Writer = "alice"
	// Member can write only through Site.Team.
	Member = "bob"
	// Reader can read and comment, and no more.
	Reader = "carol"
	// Admin administers the repository.
	Admin = "root"
)

// Site is a new, private, empty repository.
type Site struct {
	Kind forge.Kind
	// URL is what a user would give as --forge-url. It leads through the proxy.
	URL string
	// Repo is OWNER/NAME. It stays as it is after Rename, like a user's configuration.
	Repo string
	// Token is the bot's.
	Token string
	// Team is ORG/NAME of the team that has write access and holds Member.
	Team string
	// Repository is the bot's client. It never sleeps.
	Repository forge.Repository

	// Gitea is set on a Gitea site, for what only that forge has.
	Gitea *lab.Gitea
	// GitHub is set on a GitHub site, for what only that forge has.
	GitHub *fakegithub.Server

	proxy
	t       testing.TB
	backend backend
	api     string            // the API's address, past the proxy
	name    string            // the repository's present OWNER/NAME
	tokens  map[string]string // by login
}

// backend does what the two forges do differently.
type backend interface {
	promoteBot()
	archive()
	disableIssues()
	rename(name string)
	deleteIssue(number int)
	lockIssue(number int)
	// labelKey returns what stands for a label in a path, creating the label if it is missing.
	labelKey(name string) string
	openPullRequest(as, title string, files []string) int
	botToken(writesCode bool) string
	merge(number int, style string)
	started() int
}

// Each runs the test on both forges, as the subtests "gitea" and "github".
func Each(t *testing.T, test func(t *testing.T, s *Site)) {
	t.Helper()
	t.Run(string(forge.Gitea), func(t *testing.T) { test(t, Gitea(t)) })
	t.Run(string(forge.GitHub), func(t *testing.T) { test(t, GitHub(t)) })
}

// EachOnRequest is Each for a story of which other tests prove Gitea's part. Only `make test-repeats` runs it there.
func EachOnRequest(t *testing.T, test func(t *testing.T, s *Site)) {
	t.Helper()
	if os.Getenv("DRIFTBOT_TEST_REPEATS") != "" {
		t.Run(string(forge.Gitea), func(t *testing.T) { test(t, Gitea(t)) })
	}
	t.Run(string(forge.GitHub), func(t *testing.T) { test(t, GitHub(t)) })
}

// NoSleep is a forge.HTTPOptions.Sleep that does not wait.
func NoSleep(ctx context.Context, _ time.Duration) error { return ctx.Err() }

// Connect returns a new client of the Site's kind, with nothing cached, that never sleeps.
func (s *Site) Connect(url, token string) (forge.Forge, error) {
	options := forge.HTTPOptions{Sleep: NoSleep}
	if s.Kind == forge.Gitea {
		return gitea.New(gitea.Options{URL: url, Token: token, HTTP: options})
	}
	return github.New(github.Options{URL: url, Token: token, HTTP: options})
}

// Open opens the repository as the bot again, as the next run would.
func (s *Site) Open() forge.Repository {
	s.t.Helper()
	client, err := s.Connect(s.URL, s.Token)
	s.must(err)
	repository, err := client.Open(s.t.Context(), s.Repo)
	s.must(err)
	return repository
}

// start puts the proxy before a forge that has been set up, and connects the bot.
func (s *Site) start(forgeURL string) *Site {
	s.t.Helper()
	s.URL, s.Token, s.name = s.listen(s.t, forgeURL), s.tokens[Bot], s.Repo
	s.Repository = s.Open()
	s.ResetCounts()
	return s
}

func (s *Site) must(err error) {
	s.t.Helper()
	Must(s.t, err)
}
