package forgelab

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/lab"
)

type fields map[string]string

// OpenIssue opens an issue as a person, or as Bot, and returns its number.
func (s *Site) OpenIssue(as, title, body string) int {
	s.t.Helper()
	var created record
	s.Call(as, http.MethodPost, "/issues", fields{"title": title, "body": body}, &created)
	return created.Number
}

// EditBody replaces an issue's body.
func (s *Site) EditBody(as string, number int, body string) {
	s.t.Helper()
	s.Call(as, http.MethodPatch, issuePath(number), fields{"body": body}, nil)
}

// EditTitle replaces an issue's title.
func (s *Site) EditTitle(as string, number int, title string) {
	s.t.Helper()
	s.Call(as, http.MethodPatch, issuePath(number), fields{"title": title}, nil)
}

// Close closes an issue or a pull request.
func (s *Site) Close(as string, number int) {
	s.t.Helper()
	s.Call(as, http.MethodPatch, issuePath(number), fields{"state": "closed"}, nil)
}

// Comment comments on an issue or a pull request, and returns the comment's id.
func (s *Site) Comment(as string, number int, body string) int64 {
	s.t.Helper()
	var created record
	s.Call(as, http.MethodPost, issuePath(number)+"/comments", fields{"body": body}, &created)
	return created.ID
}

// EditComment replaces a comment's text.
func (s *Site) EditComment(as string, id int64, body string) {
	s.t.Helper()
	s.Call(as, http.MethodPatch, commentPath(id), fields{"body": body}, nil)
}

// NextSecond waits until the forges' clocks, which count whole seconds, have moved on, and returns that time.
func NextSecond() time.Time {
	next := time.Now().Truncate(time.Second).Add(time.Second)
	time.Sleep(time.Until(next))
	return next
}

// React reacts to a comment.
func (s *Site) React(as string, id int64, reaction forge.Reaction) {
	s.t.Helper()
	s.Call(as, http.MethodPost, commentPath(id)+"/reactions", fields{"content": string(reaction)}, nil)
}

// AddLabel puts a label on an issue, creating it if it is missing.
func (s *Site) AddLabel(as string, number int, name string) {
	s.t.Helper()
	s.backend.labelKey(name)
	s.Call(as, http.MethodPost, issuePath(number)+"/labels", map[string][]string{"labels": {name}}, nil)
}

// RemoveLabel takes a label off an issue.
func (s *Site) RemoveLabel(as string, number int, name string) {
	s.t.Helper()
	s.Call(as, http.MethodDelete, issuePath(number)+"/labels/"+s.backend.labelKey(name), nil, nil)
}

// OpenPullRequest opens a pull request that changes or adds the files, and returns its number.
// On Gitea it gives an empty repository a first commit.
func (s *Site) OpenPullRequest(as, title string, files ...string) int {
	s.t.Helper()
	return s.backend.openPullRequest(as, title, files)
}

// Push makes the commit that is checked out in dir the repository's main branch.
func (s *Site) Push(dir string) {
	s.t.Helper()
	s.must(lab.Push(dir, s.Repository.Info().CloneURL, s.tokens[Admin]))
	// Gitea learns from a queue that a repository is no longer empty.
	for range 200 {
		if commits, err := s.Repository.History(s.t.Context(), "main", ".", 1); err == nil && len(commits) > 0 {
			return
		}
		time.Sleep(25 * time.Millisecond)
	}
}

// PromoteBot makes the bot an administrator of the repository and a member of Team.
func (s *Site) PromoteBot() { s.backend.promoteBot() }

// DeleteIssue deletes an issue.
func (s *Site) DeleteIssue(number int) { s.backend.deleteIssue(number) }

// LockIssue lets only those with write access comment on an issue.
func (s *Site) LockIssue(number int) { s.backend.lockIssue(number) }

// Archive archives the repository.
func (s *Site) Archive() { s.backend.archive() }

// DisableIssues turns the repository's issues off.
func (s *Site) DisableIssues() { s.backend.disableIssues() }

// Rename gives the repository a new NAME under the same owner, and returns the new OWNER/NAME.
func (s *Site) Rename(name string) string {
	full := path.Dir(s.name) + "/" + name
	s.backend.rename(full)
	s.name = full
	return full
}

// TokenOf returns a person's token.
func (s *Site) TokenOf(login string) string { return s.tokens[login] }

// BotToken returns a token of the bot's that may, or may not, write to the code and start workflows.
func (s *Site) BotToken(writesCode bool) string { return s.backend.botToken(writesCode) }

// Merge merges a pull request whose base has not moved.
func (s *Site) Merge(number int) { s.MergeAs(number, "merge") }

// MergeAs is Merge in the style "merge", "squash" or "rebase".
func (s *Site) MergeAs(number int, style string) { s.backend.merge(number, style) }

// RequireStatus has Gitea's branch protection ask for a commit status. The fake GitHub protects nothing.
func (s *Site) RequireStatus(name string) {
	s.t.Helper()
	rule := map[string]any{"rule_name": "main", "enable_push": true, "enable_status_check": true, "status_check_contexts": []string{name}}
	s.Call(Admin, http.MethodPost, "/branch_protections", rule, nil)
}

// TryMerge merges as a writer on Gitea, once that has worked out whether it can.
func (s *Site) TryMerge(number int) (err error) {
	for range 400 {
		err = lab.CallJSON(http.MethodPost, fmt.Sprintf("%s/repos/%s/pulls/%d/merge", s.api, s.name, number), "token "+s.tokens[Writer], fields{"Do": "merge"}, nil)
		if err == nil || !strings.Contains(err.Error(), "try again later") {
			break
		}
		time.Sleep(150 * time.Millisecond)
	}
	return err
}

// ProposeBranch opens a pull request from a branch that was pushed, and returns its number.
func (s *Site) ProposeBranch(as, branch string) int {
	s.t.Helper()
	var pull record
	s.Call(as, http.MethodPost, "/pulls", fields{"title": branch, "base": "main", "head": branch}, &pull)
	return pull.Number
}

// Git runs a command that talks to the forge, as its administrator. The remote is called "forge".
func (s *Site) Git(dir string, args ...string) string {
	s.t.Helper()
	header := "http.extraHeader=Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+s.tokens[Admin]))
	return lab.Run(s.t, dir, append([]string{"git", "-c", header, "-c", "remote.forge.url=" + s.Repository.Info().CloneURL}, args...)...)
}
