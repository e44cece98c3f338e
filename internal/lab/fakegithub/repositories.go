package fakegithub

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// repository is private: only those with a role can see it.
type repository struct {
	id          int64
	name        string // OWNER/NAME
	formerNames []string
	archived    bool
	hasIssues   bool
	roles       map[string]string // a login or ORG/SLUG, to its role
	labels      []*label
	issues      []*issue // by number, counted from 1, with pull requests and deleted ones
	comments    []*comment
	dispatches  []Dispatch
	statuses    []status
}

// permissions maps each role to the coarser permission that GitHub reports beside it.
var permissions = map[string]string{"": "none", "read": "read", "triage": "read", "write": "write", "maintain": "write", "admin": "admin"}

// AddRepository creates the private repository OWNER/NAME. An owner that is no user becomes an organization.
func (s *Server) AddRepository(name string) {
	defer s.lock()()
	repo := &repository{id: s.nextID(), name: name, hasIssues: true}
	repo.roles = map[string]string{repo.owner(): "admin"}
	s.accounts[repo.owner()] = cmp.Or(s.accounts[repo.owner()], "Organization")
	s.repos = append(s.repos, repo)
}

// Grant gives a person, or the team ORG/SLUG, a role: read, triage, write, maintain or admin. "" takes it away.
func (s *Server) Grant(repo, who, role string) {
	defer s.lock()()
	s.mustFind(repo).roles[who] = role
}

// Archive makes a repository read-only.
func (s *Server) Archive(repo string) {
	defer s.lock()()
	s.mustFind(repo).archived = true
}

// DisableIssues turns a repository's issues off.
func (s *Server) DisableIssues(repo string) {
	defer s.lock()()
	s.mustFind(repo).hasIssues = false
}

// Rename gives a repository a new OWNER/NAME, and redirects the old one.
func (s *Server) Rename(repo, name string) {
	defer s.lock()()
	found := s.mustFind(repo)
	found.name, found.formerNames = name, append(found.formerNames, strings.ToLower(found.name))
}

func (r *repository) owner() string {
	owner, _, _ := strings.Cut(r.name, "/")
	return owner
}

func (s *Server) findRepo(name string) (repo *repository, renamed bool) {
	for _, repo := range s.repos {
		if renamed := slices.Contains(repo.formerNames, strings.ToLower(name)); renamed || strings.EqualFold(repo.name, name) {
			return repo, renamed
		}
	}
	return nil, false
}

func (s *Server) mustFind(name string) *repository {
	repo, _ := s.findRepo(name)
	if repo == nil {
		s.t.Fatalf("the fake GitHub has no repository %s", name)
	}
	return repo
}

// role returns a person's own role or, failing that, a team's.
func (s *Server) role(repo *repository, login string) string {
	login = strings.ToLower(login)
	role := repo.roles[login]
	for team, members := range s.teams {
		if members[login] == "active" {
			role = cmp.Or(role, repo.roles[team])
		}
	}
	return role
}

// permission returns what a token may do in a repository.
func (s *Server) permission(repo *repository, by *credential) string {
	switch {
	case by.installedOn == repo.owner():
		return "write"
	case !by.hasScope("repo"):
		return "none"
	}
	return permissions[s.role(repo, by.login)]
}

func (s *Server) canPush(r *request) bool { return s.permission(r.repo, r.by) != "read" }

func (s *Server) inRepo(next handler) handler {
	return s.signedIn(func(r *request) reply {
		asked := r.PathValue("owner") + "/" + r.PathValue("repo")
		repo, renamed := s.findRepo(asked)
		switch write := r.Method != http.MethodGet; {
		case repo == nil || s.permission(repo, r.by) == "none":
			return notFound()
		case renamed:
			return moved(r, "/repos/"+repo.name+strings.TrimPrefix(r.URL.Path, APIPath+"/repos/"+asked))
		case write && r.by.readOnly:
			return notAccessible()
		case write && repo.archived:
			return failure(http.StatusForbidden, "Repository was archived so is read-only.")
		}
		r.repo = repo
		return next(r)
	})
}

func (s *Server) getRepo(r *request) reply { return ok(s.repoJSON(r.repo)) }

func (s *Server) visibleRepos(r *request) []*repository {
	return slices.DeleteFunc(slices.Clone(s.repos), func(repo *repository) bool { return s.permission(repo, r.by) == "none" })
}

func (s *Server) listOrgRepos(r *request) reply {
	org := r.PathValue("org")
	if s.accounts[org] != "Organization" {
		return notFound()
	}
	return page(r, slices.DeleteFunc(s.visibleRepos(r), func(repo *repository) bool { return repo.owner() != org }), s.repoJSON)
}

// listUserRepos lists public repositories only, of which there are none.
func (s *Server) listUserRepos(r *request) reply {
	if s.accounts[r.PathValue("username")] == "" {
		return notFound()
	}
	return ok([]object{})
}

func (s *Server) listOwnRepos(r *request) reply {
	if r.by.installedOn != "" {
		return notAccessible()
	}
	return page(r, s.visibleRepos(r), s.repoJSON)
}

func (s *Server) listInstalledRepos(r *request) reply {
	repos := s.visibleRepos(r)
	answer := page(r, repos, s.repoJSON)
	answer.body = object{"total_count": len(repos), "repositories": answer.body}
	return answer
}

func (s *Server) getPermission(r *request) reply {
	login := strings.ToLower(r.PathValue("username"))
	switch {
	case !s.canPush(r):
		return failure(http.StatusForbidden, "Must have push access to view collaborator permission.")
	case s.accounts[login] == "":
		return notFound()
	}
	role := s.role(r.repo, login)
	return ok(object{"permission": permissions[role], "role_name": role, "user": s.userJSON(login).and(object{"role_name": role})})
}

func (s *Server) assignable(repo *repository, login string) bool {
	return s.accounts[strings.ToLower(login)] == "User" && s.role(repo, login) != ""
}

func (s *Server) checkAssignee(r *request) reply {
	if !s.assignable(r.repo, r.PathValue("assignee")) {
		return notFound()
	}
	return reply{status: http.StatusNoContent}
}
