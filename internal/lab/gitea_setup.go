package lab

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
)

// GiteaPassword is every account's password, so that a person or a browser can sign in.
const GiteaPassword = "driftbot-lab"

const giteaAdmin = "root"

// GiteaUser is an account and one of its tokens.
type GiteaUser struct {
	Name  string
	Token string
}

// GiteaBotScopes returns the token scopes that docs/gitea.md tells an operator to grant.
func GiteaBotScopes() []string {
	return []string{"write:issue", "read:repository", "read:user", "read:organization"}
}

// Call makes a JSON request to a path under /api/v1. in and out may be nil.
func (g *Gitea) Call(as GiteaUser, method, path string, in, out any) error {
	return CallJSON(method, g.URL+"/api/v1"+path, "token "+as.Token, in, out)
}

// CreateUser creates an account with GiteaPassword and a token. No scopes means all of them.
func (g *Gitea) CreateUser(name string, scopes ...string) (GiteaUser, error) {
	account := map[string]any{"username": name, "email": name + "@example.test", "password": GiteaPassword, "must_change_password": false}
	if err := g.Call(g.Admin, http.MethodPost, "/admin/users", account, nil); err != nil {
		return GiteaUser{}, err
	}
	return g.SignIn(name, scopes...)
}

// SignIn makes a new token for an existing account. No scopes means all of them.
func (g *Gitea) SignIn(name string, scopes ...string) (GiteaUser, error) {
	if len(scopes) == 0 {
		scopes = []string{"all"}
	}
	var token struct{ SHA1 string }
	err := CallJSON(http.MethodPost, g.URL+"/api/v1/users/"+name+"/tokens", basicAuth(name, GiteaPassword),
		map[string]any{"name": rand.Text(), "scopes": scopes}, &token)
	return GiteaUser{Name: name, Token: token.SHA1}, err
}

// CreateOrg creates an organization that the administrator owns.
func (g *Gitea) CreateOrg(name string) error {
	return g.Call(g.Admin, http.MethodPost, "/orgs", map[string]string{"username": name}, nil)
}

// CreateTeam creates the team ORG/NAME. Its permission ("read", "write" or "admin") covers
// the code, issues and pull requests of the repositories that AddTeam gives it.
func (g *Gitea) CreateTeam(team, permission string, members ...string) error {
	org, name, _ := strings.Cut(team, "/")
	options := map[string]any{
		"name":      name,
		"units_map": map[string]string{"repo.code": permission, "repo.issues": permission, "repo.pulls": permission},
	}
	if permission == "admin" {
		options["permission"] = permission
	}
	err := g.Call(g.Admin, http.MethodPost, "/orgs/"+org+"/teams", options, nil)
	for i := 0; err == nil && i < len(members); i++ {
		err = g.JoinTeam(team, members[i])
	}
	return err
}

// JoinTeam puts a user in the team ORG/NAME. Every organization has the team "Owners".
func (g *Gitea) JoinTeam(team, user string) error {
	org, name, _ := strings.Cut(team, "/")
	var teams []struct {
		ID   int64
		Name string
	}
	if err := g.Call(g.Admin, http.MethodGet, "/orgs/"+org+"/teams", nil, &teams); err != nil {
		return err
	}
	for _, found := range teams {
		if found.Name == name {
			return g.Call(g.Admin, http.MethodPut, fmt.Sprintf("/teams/%d/members/%s", found.ID, user), nil, nil)
		}
	}
	return fmt.Errorf("there is no team %s", team)
}

// CreateRepo creates the empty repository OWNER/NAME for an organization or a user.
func (g *Gitea) CreateRepo(repo string, private bool) error {
	owner, name, _ := strings.Cut(repo, "/")
	return g.Call(g.Admin, http.MethodPost, "/admin/users/"+owner+"/repos", map[string]any{"name": name, "private": private}, nil)
}

// AddCollaborator gives a user "read", "write" or "admin" access to a repository.
func (g *Gitea) AddCollaborator(repo, user, permission string) error {
	return g.Call(g.Admin, http.MethodPut, "/repos/"+repo+"/collaborators/"+user, map[string]string{"permission": permission}, nil)
}

// AddTeam gives the team ORG/NAME access to a repository of its organization.
func (g *Gitea) AddTeam(repo, team string) error {
	_, name, _ := strings.Cut(team, "/")
	return g.Call(g.Admin, http.MethodPut, "/repos/"+repo+"/teams/"+name, nil, nil)
}

// Push makes the commit that is checked out in dir the repository's main branch.
func (g *Gitea) Push(dir, repo string) error {
	return Push(dir, g.URL+"/"+repo+".git", g.Admin.Token)
}

// Push makes the commit that is checked out in dir the main branch at url.
func Push(dir, url, token string) error {
	cmd := exec.Command("git", "push", "--quiet", "--force", url, "HEAD:refs/heads/main")
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=http.extraHeader",
		"GIT_CONFIG_VALUE_0=Authorization: "+basicAuth("x-access-token", token))
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("git push to %s: %w\n%s", url, err, out)
	}
	return nil
}

func basicAuth(name, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(name+":"+password))
}
