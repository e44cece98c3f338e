package forgelab

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/lab"
)

// shared is the one Gitea of a test binary.
var shared struct {
	once   sync.Once
	err    error
	dir    string
	server *lab.Gitea
	tokens map[string]string
	sites  atomic.Int64
}

// Gitea returns a Site on a real Gitea, which starts on first use. TestMain must call
// lab.UseTools before the tests and Stop after them.
func Gitea(t testing.TB) *Site {
	t.Helper()
	lab.Need(t, "gitea", "git")
	shared.once.Do(func() { shared.err = startShared() })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	server, org := shared.server, fmt.Sprintf("acme%d", shared.sites.Add(1))
	s := &Site{
		Kind: forge.Gitea, Repo: org + "/infra", Team: org + "/platform", Gitea: server,
		t: t, api: server.URL + "/api/v1", tokens: shared.tokens,
	}
	s.backend = giteaBackend{s}
	s.must(errors.Join(
		server.CreateOrg(org),
		server.CreateRepo(s.Repo, true),
		server.CreateTeam(s.Team, "write", Member),
		server.AddTeam(s.Repo, s.Team),
		server.AddCollaborator(s.Repo, Bot, "write"),
		server.AddCollaborator(s.Repo, Writer, "write"),
		server.AddCollaborator(s.Repo, Reader, "read"),
	))
	return s.start(server.URL)
}

// Stop ends the shared Gitea, if one was started, and removes its data.
func Stop() {
	if shared.server != nil {
		shared.server.Stop()
	}
	if shared.dir != "" {
		_ = os.RemoveAll(shared.dir) // what is left is in the temporary folder
	}
}

func startShared() (err error) {
	if shared.dir, err = os.MkdirTemp("", "driftbot-gitea-"); err != nil {
		return err
	}
	if shared.server, err = lab.StartGitea(shared.dir); err != nil {
		return err
	}
	shared.tokens = map[string]string{Admin: shared.server.Admin.Token}
	for login, scopes := range map[string][]string{Bot: lab.GiteaBotScopes(), Writer: nil, Member: nil, Reader: nil} {
		user, err := shared.server.CreateUser(login, scopes...)
		if err != nil {
			return err
		}
		shared.tokens[login] = user.Token
	}
	return nil
}

type giteaBackend struct{ *Site }

func (b giteaBackend) promoteBot() {
	b.must(errors.Join(b.Gitea.AddCollaborator(b.name, Bot, "admin"), b.Gitea.JoinTeam(b.Team, Bot)))
}

func (b giteaBackend) archive() {
	b.Call(Admin, http.MethodPatch, "", map[string]bool{"archived": true}, nil)
}

func (b giteaBackend) disableIssues() {
	b.Call(Admin, http.MethodPatch, "", map[string]bool{"has_issues": false}, nil)
}

func (b giteaBackend) rename(name string) {
	b.Call(Admin, http.MethodPatch, "", fields{"name": path.Base(name)}, nil)
}

func (b giteaBackend) deleteIssue(number int) {
	b.Call(Admin, http.MethodDelete, issuePath(number), nil, nil)
}

func (b giteaBackend) lockIssue(number int) {
	b.Call(Admin, http.MethodPut, issuePath(number)+"/lock", fields{"lock_reason": "Resolved"}, nil)
}

func (b giteaBackend) labelKey(name string) string {
	type label struct {
		ID   int64
		Name string
	}
	var labels []label
	b.Call(Admin, http.MethodGet, "/labels?limit=50", nil, &labels)
	var found label
	if i := slices.IndexFunc(labels, func(l label) bool { return l.Name == name }); i >= 0 {
		found = labels[i]
	} else {
		b.Call(Admin, http.MethodPost, "/labels", fields{"name": name, "color": "ededed"}, &found)
	}
	return strconv.FormatInt(found.ID, 10)
}

func (b giteaBackend) openPullRequest(as, title string, files []string) int {
	var repo struct{ Empty bool }
	if b.Call(Admin, http.MethodGet, "", nil, &repo); repo.Empty {
		b.commit(Admin, "main", []string{"README.md"})
	}
	branch := "change-" + rand.Text()
	b.commit(as, branch, files)
	var pull record
	b.Call(as, http.MethodPost, "/pulls", fields{"title": title, "base": "main", "head": branch}, &pull)
	return pull.Number
}

// commit writes the files on a new branch, whether or not they exist.
func (b giteaBackend) commit(as, branch string, files []string) {
	var changes []fields
	for _, name := range files {
		changes = append(changes, fields{"operation": "upload", "path": name, "content": base64.StdEncoding.EncodeToString([]byte(branch + name))})
	}
	b.Call(as, http.MethodPost, "/contents", map[string]any{"new_branch": branch, "files": changes}, nil)
}

func (b giteaBackend) botToken(writesCode bool) string {
	if !writesCode {
		return b.Token
	}
	return Try(b.Gitea.SignIn(Bot, "write:issue", "write:repository", "read:user", "read:organization")).Must(b.t).Token
}

// merge tries until Gitea has checked, from a queue, that it can.
func (b giteaBackend) merge(number int, style string) {
	var err error
	for range 400 {
		path := fmt.Sprintf("/repos/%s/pulls/%d/merge", b.name, number)
		if err = b.Gitea.Call(b.Gitea.Admin, http.MethodPost, path, fields{"Do": style}, nil); err == nil {
			return
		}
		time.Sleep(150 * time.Millisecond)
	}
	b.must(err)
}

func (b giteaBackend) started() int {
	var runs struct {
		Total int `json:"total_count"`
	}
	b.Call(Admin, http.MethodGet, "/actions/runs", nil, &runs)
	return runs.Total
}
