package fakegithub

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"time"
)

// credential is what a token stands for.
type credential struct {
	login string
	// installedOn is the owner whose repositories an installation token reaches. It is empty for a person's.
	installedOn string
	scopes      []string // of a classic token
	readOnly    bool
	// issuesOnly is a fine-grained token that may read the code, and not write to it.
	issuesOnly bool
	expires    time.Time
}

// AddUser creates a person, if there is none of that name, and returns a new classic token.
// No scopes means repo and read:org.
func (s *Server) AddUser(login string, scopes ...string) string {
	defer s.lock()()
	if len(scopes) == 0 {
		scopes = []string{"repo", "read:org"}
	}
	s.accounts[login] = "User"
	return s.issueToken("ghp_", &credential{login: login, scopes: scopes})
}

// IssuesToken returns a token of a person's that may write to issues and nothing else.
func (s *Server) IssuesToken(login string) string {
	defer s.lock()()
	return s.issueToken("ghp_", &credential{login: login, scopes: []string{"repo", "read:org"}, issuesOnly: true})
}

// InstallationToken returns a token like a workflow's GITHUB_TOKEN: it reaches one owner's
// repositories, writes as login, and may not ask who it is or who is in a team.
func (s *Server) InstallationToken(login, owner string, readOnly bool) string {
	defer s.lock()()
	s.accounts[login] = "Bot"
	return s.issueToken("ghs_", &credential{login: login, installedOn: owner, readOnly: readOnly})
}

// ExpireTokens ends every token that the account has now.
func (s *Server) ExpireTokens(login string) {
	defer s.lock()()
	for _, credential := range s.credentials {
		if credential.login == login {
			credential.expires = now().Add(-time.Second)
		}
	}
}

// AddToTeam puts a person in the team ORG/SLUG, with the state "active" or "pending".
func (s *Server) AddToTeam(team, login, state string) {
	defer s.lock()()
	if s.teams[team] == nil {
		s.teams[team] = map[string]string{}
	}
	s.teams[team][login] = state
}

func (s *Server) issueToken(prefix string, c *credential) string {
	token := prefix + rand.Text()
	s.credentials[token] = c
	return token
}

// authenticate returns nil for a token that is unknown or has expired.
func (s *Server) authenticate(token string) *credential {
	if c := s.credentials[token]; c != nil && (c.expires.IsZero() || time.Now().Before(c.expires)) {
		return c
	}
	return nil
}

func (r *request) token() string {
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token
}

func (s *Server) signedIn(next handler) handler {
	return func(r *request) reply {
		if r.by = s.authenticate(r.token()); r.by == nil {
			return failure(http.StatusUnauthorized, "Bad credentials")
		}
		if r.by.scopes == nil {
			return next(r)
		}
		return next(r).with("X-OAuth-Scopes", strings.Join(r.by.scopes, ", "))
	}
}

func (s *Server) getUser(r *request) reply {
	if r.by.installedOn != "" {
		return notAccessible()
	}
	return ok(s.profileJSON(r.by.login))
}

func (s *Server) getMembership(r *request) reply {
	if r.by.installedOn != "" {
		return notAccessible()
	}
	state := s.teams[r.PathValue("org")+"/"+r.PathValue("team_slug")][strings.ToLower(r.PathValue("username"))]
	if state == "" || !r.by.hasScope("read:org") {
		return notFound()
	}
	return ok(object{"url": s.URL + r.URL.Path, "role": "member", "state": state})
}

func (c *credential) hasScope(scope string) bool { return slices.Contains(c.scopes, scope) }
