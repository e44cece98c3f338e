package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// GitHub's limits. Past the one for bodies, a create is refused and an update is dropped in silence.
const (
	maxTitleRunes = 256
	maxBodyBytes  = 262144
	maxAssignees  = 10
)

// issue is an issue or a pull request.
type issue struct {
	repo               *repository
	number             int
	author             string
	title, body        string
	state, stateReason string
	labels             []*label
	assignees          []string
	created, updated   time.Time
	locked             bool
	unlisted           bool
	deleted            bool
	transferredTo      *issue
	files              []File   // set for a pull request
	head, base         string   // its branches, if it has real ones
	tip                string   // its latest commit
	landed             []string // the commits that merging it added to the base
	merged             time.Time
}

// LagLists keeps the issues that are created from now on out of lists. Turning it off shows them.
func (s *Server) LagLists(lag bool) {
	defer s.lock()()
	s.lagging = lag
}

// BlindCreatorFilter makes the creator filter find nothing.
func (s *Server) BlindCreatorFilter() {
	defer s.lock()()
	s.blindFilter = true
}

// DeleteIssue deletes an issue, which then answers 410.
func (s *Server) DeleteIssue(repo string, number int) {
	defer s.lock()()
	s.mustFind(repo).issues[number-1].deleted = true
}

// LockIssue lets only those with write access comment.
func (s *Server) LockIssue(repo string, number int) {
	defer s.lock()()
	s.mustFind(repo).issues[number-1].locked = true
}

// TransferIssue moves an issue to another repository, and redirects its old address.
func (s *Server) TransferIssue(repo string, number int, to string) {
	defer s.lock()()
	old := s.mustFind(repo).issues[number-1]
	old.transferredTo = s.newIssue(s.mustFind(to), old.author, old.title, old.body)
}

// StateReason returns why an issue was last closed or reopened.
func (s *Server) StateReason(repo string, number int) string {
	defer s.lock()()
	return s.mustFind(repo).issues[number-1].stateReason
}

func (s *Server) newIssue(repo *repository, author, title, body string) *issue {
	made := &issue{
		repo: repo, number: len(repo.issues) + 1, author: author, title: title, body: body,
		state: "open", created: now(), updated: now(), unlisted: s.lagging,
	}
	repo.issues = append(repo.issues, made)
	return made
}

func (i *issue) gone() bool { return i.deleted || i.transferredTo != nil }

func issuesDisabled() reply { return failure(http.StatusGone, "Issues are disabled for this repo") }

func (s *Server) onIssue(next handler) handler {
	return s.inRepo(func(r *request) reply {
		number := r.number("issue_number")
		if number < 1 || number > len(r.repo.issues) {
			return notFound()
		}
		switch r.issue = r.repo.issues[number-1]; {
		case !r.repo.hasIssues:
			return issuesDisabled()
		case r.issue.deleted:
			return failure(http.StatusGone, "This issue was deleted")
		case r.issue.transferredTo != nil:
			_, rest, _ := strings.Cut(r.URL.Path, fmt.Sprintf("/issues/%d", number))
			return moved(r, fmt.Sprintf("/repos/%s/issues/%d%s", r.issue.transferredTo.repo.name, r.issue.transferredTo.number, rest))
		}
		return next(r)
	})
}

// listIssues links to the next page by cursor alone, as GitHub does deep in a list.
func (s *Server) listIssues(r *request) reply {
	issues := slices.DeleteFunc(slices.Clone(r.repo.issues), func(i *issue) bool { return !s.listed(r, i) })
	if r.URL.Query().Get("sort") == "updated" {
		s.followPushes(r.repo)
		slices.SortStableFunc(issues, func(a, b *issue) int { return a.updated.Compare(b.updated) })
	}
	if r.URL.Query().Get("direction") != "asc" {
		slices.Reverse(issues)
	}
	start := r.query("after") + max(r.query("page")-1, 0)*r.pageSize()
	return window(r, issues, start, s.issueJSON, "after", strconv.Itoa(start+r.pageSize()))
}

func (s *Server) listed(r *request, i *issue) bool {
	query := r.URL.Query()
	if state := cmp.Or(query.Get("state"), "open"); i.gone() || (i.unlisted && s.lagging) || (state != "all" && state != i.state) {
		return false
	}
	if creator := query.Get("creator"); creator != "" && (s.blindFilter || !strings.EqualFold(creator, i.author)) {
		return false
	}
	for name := range strings.SplitSeq(query.Get("labels"), ",") {
		if name != "" && findLabel(i.labels, name) == nil {
			return false
		}
	}
	return true
}

func (s *Server) getIssue(r *request) reply { return ok(s.issueJSON(r.issue)) }

func (s *Server) createIssue(r *request) reply {
	var draft struct {
		Title, Body       string
		Labels, Assignees []string
	}
	r.decode(&draft)
	if !s.canPush(r) {
		draft.Labels, draft.Assignees = nil, nil
	}
	switch {
	case !r.repo.hasIssues:
		return issuesDisabled()
	case draft.Title == "" || utf8.RuneCountInString(draft.Title) > maxTitleRunes:
		return invalid("title", "invalid")
	case len(draft.Body) > maxBodyBytes:
		return invalid("body", "custom")
	case len(draft.Assignees) > maxAssignees,
		slices.ContainsFunc(draft.Assignees, func(login string) bool { return !s.assignable(r.repo, login) }):
		return invalid("assignees", "invalid")
	}
	made := s.newIssue(r.repo, r.by.login, draft.Title, draft.Body)
	made.assignees = draft.Assignees
	s.attachLabels(made, draft.Labels)
	return created(s.issueJSON(made))
}

func (s *Server) editIssue(r *request) reply {
	var edit struct {
		Title, State string
		Body         *string
		StateReason  string `json:"state_reason"`
	}
	r.decode(&edit)
	switch {
	case !s.canPush(r) && r.by.login != r.issue.author:
		return failure(http.StatusForbidden, "Must have admin rights to Repository.")
	case utf8.RuneCountInString(edit.Title) > maxTitleRunes:
		return invalid("title", "invalid")
	}
	r.issue.title, r.issue.updated = cmp.Or(edit.Title, r.issue.title), now()
	if edit.Body != nil && len(*edit.Body) <= maxBodyBytes {
		r.issue.body = *edit.Body
	}
	if edit.State != "" && edit.State != r.issue.state {
		r.issue.state, r.issue.stateReason = edit.State, edit.StateReason
	}
	return ok(s.issueJSON(r.issue))
}
