// Package forge is what driftbot needs from GitHub and Gitea, in neutral types.
//
// Every implementation guarantees that a list is whole or an error, that a
// write reported as done was done, that a request which creates something is
// never repeated unless the forge refused it, and that no error holds a
// credential. No SDK type leaves its package.
package forge

import (
	"context"
	"errors"
	"slices"
	"time"
)

// Kind names a family of forges.
type Kind string

// The supported families. Forgejo is Gitea; GitHub Enterprise is GitHub.
const (
	GitHub Kind = "github"
	Gitea  Kind = "gitea"
)

// Errors that callers act on. Implementations wrap them in a message that names the cause and the fix.
var (
	// ErrGone means that the issue or comment was deleted or transferred.
	ErrGone = errors.New("deleted or transferred")
	// ErrUnauthorized means that the credential is wrong or has expired, so further requests are pointless.
	ErrUnauthorized = errors.New("the credential was refused")
	// ErrRateLimited means that the forge wants a longer pause than a run can wait.
	ErrRateLimited = errors.New("rate limited")
	// ErrBlocked means that the issue cannot be closed while one that it depends on is open. Nothing was changed.
	ErrBlocked = errors.New("blocked by a dependency")
	// ErrChanged means that someone else wrote the issue in the same instant, so it may not hold the edit.
	ErrChanged = errors.New("someone else changed it meanwhile")
	// ErrEdited means that a comment is not as it was first written.
	ErrEdited = errors.New("the comment was edited")
	// ErrCannotTell means that the forge will not say what someone may do.
	ErrCannotTell = errors.New("the forge does not tell this account")
	// ErrMayNotWrite means that the credential may not change the repository's code, or work on its pull requests.
	ErrMayNotWrite = errors.New("the credential may not do that")
	// ErrUnsupported means that this forge has no such feature.
	ErrUnsupported = errors.New("not supported by this forge")
)

// A Refusal is an ErrMayNotWrite that says which access is lacking.
type Refusal struct{ Answer, Needs string }

func (r *Refusal) Error() string {
	return ErrMayNotWrite.Error() + ": " + r.Answer + "; it needs " + r.Needs
}

func (r *Refusal) Unwrap() error { return ErrMayNotWrite }

// Forge is one account on one server. It is safe for concurrent use.
type Forge interface {
	// Open returns the repository OWNER/NAME, under its present name if it was renamed.
	Open(ctx context.Context, name string) (Repository, error)
	// Repositories lists those of an organization or user that have the topic, or with "" all.
	Repositories(ctx context.Context, owner, topic string) ([]Info, error)
	// Login names the bot's account.
	Login(ctx context.Context) (string, error)
	// LatestComments returns a repository's newest comments, oldest first, in one request and without opening it.
	// It has all that were written since then, unless it says that there are more. One on a pull request has the Issue 0.
	// Its errors do not name a fix, as those of Open do.
	LatestComments(ctx context.Context, name string, since time.Time) (comments []Comment, more bool, err error)
	// Stirred is false if no pull request is open, or if nothing that is open has changed since then. It does not open the repository.
	Stirred(ctx context.Context, name string, since time.Time) (bool, error)
}

// Repository is one repository, as the bot's account sees it. It is safe for concurrent use.
type Repository interface {
	Reader
	Writer
}

// Reader is everything that changes nothing on the forge.
type Reader interface {
	Info() Info
	// Login names the bot's account, as it appears in Issue.Author and Comment.Author.
	Login() string
	// GitToken returns a token that Git can send as the password of "x-access-token".
	GitToken(ctx context.Context) (string, error)

	// Issues lists every issue, open or closed, that the bot wrote, lowest number first, and no
	// pull request. label is one that they usually carry: a second way to find them, never a filter.
	Issues(ctx context.Context, label string) ([]Issue, error)
	// IssuesBy is Issues for somebody who does not have the bot's token.
	IssuesBy(ctx context.Context, author, label string) ([]Issue, error)
	Issue(ctx context.Context, number int) (Issue, error)
	// OpenIssues lists everybody's open issues, and no pull request.
	OpenIssues(ctx context.Context) ([]Issue, error)

	// Comments lists one issue's comments, oldest first.
	Comments(ctx context.Context, number int) ([]Comment, error)
	// CommentsBetween lists the repository's comments from that stretch of time, oldest first.
	// One that was written in it and edited later, or the other way round, may or may not be listed.
	CommentsBetween(ctx context.Context, from, until time.Time) ([]Comment, error)
	// Unedited returns the lines at a comment's start that are shown to be as its author first wrote them, which may be none.
	// Of the rest it is known only that no edit came after the comment's first second. Any sign of an edit is ErrEdited.
	Unedited(ctx context.Context, comment Comment) (string, error)
	// HasReacted reports whether the bot's own account reacted to the comment.
	HasReacted(ctx context.Context, id int64) (bool, error)

	// CanWrite reports whether the user has write access. In doubt it returns ErrCannotTell.
	CanWrite(ctx context.Context, user string) (bool, error)
	// InTeam reports whether the user is in the team ORG/NAME. In doubt it returns ErrCannotTell.
	InTeam(ctx context.Context, team, user string) (bool, error)
	// PullRequests lists the most recently updated open pull requests, at most limit.
	PullRequests(ctx context.Context, limit int) ([]PullRequest, error)
	// PullFiles names what a listed one changes, with the old names of renamed files too. "." stands for more than the forge lists.
	// It returns ErrChanged if the forge's list is of another head.
	PullFiles(ctx context.Context, pull PullRequest) ([]string, error)
	// PullComments is Comments for a pull request.
	PullComments(ctx context.Context, number int) ([]Comment, error)
	// Status returns a commit's latest of that name. Its State is "" if there is none.
	Status(ctx context.Context, commit, name string) (Status, error)
	// MergeOf returns the pull request that merged a commit, in any style. Its Number is 0 if none is known.
	MergeOf(ctx context.Context, commit string) (Merge, error)

	// Compare says what the branch has that the commit lacks. That is nothing when the forge does not know one of them.
	Compare(ctx context.Context, commit, branch string) (Comparison, error)
	// History lists the latest commits that changed the folder, up to a commit or a branch, newest first.
	History(ctx context.Context, revision, folder string, limit int) ([]Commit, error)

	// Files names the regular files in a folder of a commit, by their paths. A folder that is not there has none.
	Files(ctx context.Context, commit, folder string) ([]string, error)
	// File returns a regular file of a commit, or fs.ErrNotExist.
	File(ctx context.Context, commit, path string) (File, error)
	// PullRequestFrom returns the one from a branch of this repository into the base, open or not. Its Number is 0 if there is none.
	PullRequestFrom(ctx context.Context, branch, base string) (PullRequest, error)
}

// Writer is everything that changes something. No wrapper embeds it, so a new
// method does not compile until Counted counts it and DryRun drops it.
type Writer interface {
	// CreateIssue creates missing labels, and leaves out assignees that the forge refuses.
	CreateIssue(ctx context.Context, draft Draft) (Issue, error)
	EditIssue(ctx context.Context, number int, edit Edit) (Issue, error)
	// AddLabels creates missing labels and leaves the issue's other labels alone.
	AddLabels(ctx context.Context, number int, labels []Label) error
	// RemoveLabel succeeds when the issue does not carry the label.
	RemoveLabel(ctx context.Context, number int, name string) error
	// Attach uploads a file and returns its ID, also if the earlier one could not be removed. It may return ErrUnsupported.
	Attach(ctx context.Context, number int, file Attachment) (int64, error)

	CreateComment(ctx context.Context, number int, body string) (Comment, error)
	EditComment(ctx context.Context, id int64, body string) error
	// DeleteComment succeeds when the comment is already gone.
	DeleteComment(ctx context.Context, id int64) error
	// React succeeds when the reaction is already there.
	React(ctx context.Context, id int64, reaction Reaction) error

	// CreateBranch makes a new branch with one commit, and never moves one that exists. It may return ErrMayNotWrite.
	CreateBranch(ctx context.Context, branch Branch) error
	// CreatePullRequest may return ErrMayNotWrite.
	CreatePullRequest(ctx context.Context, draft PullDraft) (PullRequest, error)
	// CommentOnPull posts a comment, or with an ID edits that one. It may return ErrMayNotWrite.
	CommentOnPull(ctx context.Context, number int, id int64, body string) (Comment, error)
	// SetStatus may return ErrMayNotWrite.
	SetStatus(ctx context.Context, commit string, status Status) error
	// Dispatch starts a workflow of the branch. It is never repeated, since nothing tells whether it was done.
	Dispatch(ctx context.Context, workflow, branch string, inputs map[string]string) error
}

// Info describes a repository.
type Info struct {
	Kind          Kind
	Name          string // OWNER/NAME
	WebURL        string
	CloneURL      string
	DefaultBranch string
	Archived      bool
	HasIssues     bool
	// Public means that its issues can be read without access to it.
	Public bool
}

// Issue is an issue as the forge holds it. Body may have CRLF line ends.
type Issue struct {
	Number    int
	URL       string
	Author    string
	Title     string
	Body      string
	Open      bool
	Labels    []string
	Assignees []string
	Comments  int
	UpdatedAt time.Time
}

// Draft is an issue to create.
type Draft struct {
	Title     string
	Body      string
	Labels    []Label
	Assignees []string
}

// Edit changes an issue. What is empty stays as it is.
type Edit struct {
	Title string
	Body  string
	State State
}

// State is what an Edit makes of an issue. Gitea records no reason for closing.
type State string

// The states that an Edit can set.
const (
	Reopened   State = "reopened"
	Completed  State = "completed"
	NotPlanned State = "not_planned"
)

// Label is a label. Color (six hex digits) and Description apply only when it has to be created.
type Label struct {
	Name        string
	Color       string
	Description string
}

// Attachment is a file for an issue. No forge says who uploaded one, so the caller says which earlier one is its own.
type Attachment struct {
	Name    string
	Content []byte
	// Replaces is that one's ID.
	Replaces int64
	// ReplacesOldest is for when the ID was not kept: the oldest file of that name gives way, if it starts with this.
	ReplacesOldest string
}

// Comment is a comment on an issue.
type Comment struct {
	ID        int64
	Issue     int
	Author    string
	FromApp   bool // written by a GitHub App or by Actions
	Body      string
	CreatedAt time.Time
	UpdatedAt time.Time
	// Node is its ID in GitHub's GraphQL API.
	Node string
}

// Reaction is an emoji reaction that both forges have.
type Reaction string

// The reactions that driftbot gives.
const (
	ThumbsUp   Reaction = "+1"
	ThumbsDown Reaction = "-1"
	Confused   Reaction = "confused"
)

// File is a file's content. Blob is Git's hash of what the forge has.
type File struct {
	Path, Blob string
	Content    []byte
}

// Branch is a branch to create. It starts at Parent, the latest commit of Base, and changes files that exist there.
type Branch struct {
	Name, Base, Parent string
	Message            string
	Files              []File
}

// PullDraft is a pull request to create.
type PullDraft struct{ Branch, Base, Title, Body string }

// PullRequest is a pull request.
type PullRequest struct {
	Number int
	Author string
	Title  string
	Body   string
	Closed bool
	URL    string
	// Head is its latest commit, and Base the branch that it goes into.
	Head, Base string
	UpdatedAt  time.Time
}

// Status is a check's result on a commit.
type Status struct {
	Name, Description, URL string
	State                  StatusState
}

// StatusState is one that both forges have.
type StatusState string

// The states. Branch protection lets only the first through.
const (
	Success StatusState = "success"
	Pending StatusState = "pending"
	Failure StatusState = "failure"
)

// Merge is a pull request that was merged, at the time At.
type Merge struct {
	Number int
	Author string
	At     time.Time
}

// Commit is a commit, and At its committer's date.
type Commit struct {
	SHA     string
	Parents []string
	At      time.Time
}

// Comparison is what a branch has gained since a commit.
type Comparison struct {
	// Commits are the latest 250 or so.
	Commits []Commit
	// Files are those that changed. With MoreFiles the list is not whole.
	Files     []string
	MoreFiles bool
}

// Follows reports whether the branch has gone on from the commit. After a forced push it has not.
func (c Comparison) Follows(commit string) bool {
	return slices.ContainsFunc(c.Commits, func(next Commit) bool { return slices.Contains(next.Parents, commit) })
}
