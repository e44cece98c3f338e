package forgelab

import (
	"net/url"
	"testing"

	"driftbot/internal/forge"
	"driftbot/internal/lab/fakegithub"
)

// GitHub returns a Site on a fake GitHub of its own.
func GitHub(t testing.TB) *Site {
	t.Helper()
	server := fakegithub.New(t)
	s := &Site{
		Kind: forge.GitHub, Repo: "acme/infra", Team: "acme/platform", GitHub: server,
		t: t, api: server.URL + fakegithub.APIPath, tokens: map[string]string{},
	}
	s.backend = githubBackend{s}
	server.AddRepository(s.Repo)
	for login, role := range map[string]string{Bot: "write", Writer: "write", Member: "", Reader: "read", Admin: "admin"} {
		s.tokens[login] = server.AddUser(login)
		server.Grant(s.Repo, login, role)
	}
	server.AddToTeam(s.Team, Member, "active")
	server.Grant(s.Repo, s.Team, "write")
	return s.start(server.URL)
}

type githubBackend struct{ *Site }

func (b githubBackend) promoteBot() {
	b.GitHub.Grant(b.name, Bot, "admin")
	b.GitHub.AddToTeam(b.Team, Bot, "active")
}

func (b githubBackend) archive() { b.GitHub.Archive(b.name) }

func (b githubBackend) disableIssues() { b.GitHub.DisableIssues(b.name) }

func (b githubBackend) rename(name string) { b.GitHub.Rename(b.name, name) }

func (b githubBackend) deleteIssue(number int) { b.GitHub.DeleteIssue(b.name, number) }

func (b githubBackend) lockIssue(number int) { b.GitHub.LockIssue(b.name, number) }

// labelKey has nothing to create: GitHub does that when the label is first used.
func (b githubBackend) labelKey(name string) string { return url.PathEscape(name) }

func (b githubBackend) openPullRequest(as, title string, names []string) int {
	var files []fakegithub.File
	for _, name := range names {
		files = append(files, fakegithub.File{Name: name})
	}
	return b.GitHub.OpenPullRequest(b.name, as, title, files...)
}

func (b githubBackend) botToken(writesCode bool) string {
	if writesCode {
		return b.Token
	}
	return b.GitHub.IssuesToken(Bot)
}

func (b githubBackend) merge(number int, style string) { b.GitHub.Merge(b.name, number, style) }

func (b githubBackend) started() int { return len(b.GitHub.Dispatches(b.name)) }
