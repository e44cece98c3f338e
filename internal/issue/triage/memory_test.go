package triage_test

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"driftbot/internal/forge"
)

// memory is a forge that is quick enough for thousands of histories. Its hooks let people act, and writes fail, during a run.
type memory struct {
	forge.Repository // nil: what is not defined below is never called

	issues   []forge.Issue
	comments []forge.Comment
	reacted  map[int64]bool
	now      func() time.Time
	writes   int
	// failAt is the write that fails. With lands, it has its effect all the same.
	failAt int
	lands  bool
	// beforeEdit runs once, as an edit is on its way. stored runs after each write of a body.
	beforeEdit func()
	stored     func(forge.Issue)
}

const botName = "driftbot"

var errInjected = errors.New("502 bad gateway")

func (m *memory) write(effect func()) error {
	m.writes++
	if m.writes != m.failAt || m.lands {
		effect()
	}
	if m.writes == m.failAt {
		return errInjected
	}
	return nil
}

func (m *memory) post(author string, number int, body string) forge.Comment {
	comment := forge.Comment{ID: int64(len(m.comments) + 1), Issue: number, Author: author, Body: body, CreatedAt: m.now()}
	m.comments = append(m.comments, comment)
	m.issues[number-1].Comments++
	m.issues[number-1].UpdatedAt = m.now()
	return comment
}

func (*memory) Info() forge.Info {
	return forge.Info{Kind: forge.GitHub, Name: "acme/infra", HasIssues: true}
}

func (*memory) Login() string { return botName }

func (*memory) Unedited(_ context.Context, comment forge.Comment) (string, error) {
	return comment.Body, nil
}

func (*memory) CanWrite(context.Context, string) (bool, error) { return true, nil }

func (m *memory) Issues(context.Context, string) ([]forge.Issue, error) {
	return slices.Clone(m.issues), nil
}

func (m *memory) Issue(_ context.Context, number int) (forge.Issue, error) {
	return m.issues[number-1], nil
}

func (m *memory) Comments(_ context.Context, number int) ([]forge.Comment, error) {
	return slices.DeleteFunc(slices.Clone(m.comments), func(c forge.Comment) bool { return c.Issue != number }), nil
}

func (m *memory) CommentsBetween(_ context.Context, from, until time.Time) ([]forge.Comment, error) {
	return slices.DeleteFunc(slices.Clone(m.comments), func(c forge.Comment) bool { return c.CreatedAt.Before(from) || c.CreatedAt.After(until) }), nil
}

// PullRequests has none. The histories with pull requests are in package bot.
func (m *memory) PullRequests(context.Context, int) ([]forge.PullRequest, error) { return nil, nil }

func (m *memory) HasReacted(_ context.Context, id int64) (bool, error) { return m.reacted[id], nil }

func (m *memory) React(_ context.Context, id int64, _ forge.Reaction) error {
	return m.write(func() { m.reacted[id] = true })
}

func (m *memory) AddLabels(context.Context, int, []forge.Label) error { return m.write(func() {}) }

func (m *memory) CreateComment(_ context.Context, number int, body string) (comment forge.Comment, err error) {
	err = m.write(func() { comment = m.post(botName, number, body) })
	return comment, err
}

func (m *memory) CreateIssue(_ context.Context, draft forge.Draft) (issue forge.Issue, err error) {
	err = m.write(func() {
		issue = forge.Issue{Number: len(m.issues) + 1, Author: botName, Title: draft.Title, Body: draft.Body, Open: true}
		m.issues = append(m.issues, issue)
		m.stored(issue)
	})
	return issue, err
}

func (m *memory) EditIssue(_ context.Context, number int, edit forge.Edit) (forge.Issue, error) {
	if hook := m.beforeEdit; hook != nil {
		m.beforeEdit = nil
		hook()
	}
	issue := &m.issues[number-1]
	err := m.write(func() {
		issue.Title = cmp.Or(edit.Title, issue.Title)
		issue.Body = cmp.Or(edit.Body, issue.Body)
		issue.Open = edit.State == forge.Reopened || issue.Open && edit.State == ""
		m.stored(*issue)
	})
	return *issue, err
}
