package bot

import (
	"cmp"
	"context"

	"driftbot/internal/forge"
)

// Budget is how many writes a run has left. It is checked between issues, so
// the last one is finished. It is not for concurrent use.
type Budget struct{ Left int }

// Spent reports whether the rest has to wait for the next run.
func (b *Budget) Spent() bool { return b.Left <= 0 }

// writes stands between the bot and the forge. It counts each write, and in a dry run drops it.
type writes struct {
	forge.Repository
	budget *Budget
	dryRun bool
	// imagined numbers the issues that a dry run would have opened, from -1 down.
	imagined int
}

// dropped counts a write and reports whether it must not happen.
func (w *writes) dropped() bool {
	w.budget.Left--
	return w.dryRun
}

func (w *writes) CreateIssue(ctx context.Context, draft forge.Draft) (forge.Issue, error) {
	if w.dropped() {
		w.imagined--
		return forge.Issue{Number: w.imagined, Title: draft.Title, Body: draft.Body, Open: true}, nil
	}
	return w.Repository.CreateIssue(ctx, draft)
}

func (w *writes) EditIssue(ctx context.Context, number int, edit forge.Edit) (forge.Issue, error) {
	if w.dropped() {
		issue, err := w.Issue(ctx, number)
		issue.Title, issue.Body = cmp.Or(edit.Title, issue.Title), edit.Body
		issue.Open = edit.State == forge.Reopened || issue.Open && edit.State == ""
		return issue, err
	}
	return w.Repository.EditIssue(ctx, number, edit)
}

func (w *writes) CreateComment(ctx context.Context, number int, body string) (forge.Comment, error) {
	if w.dropped() {
		return forge.Comment{}, nil
	}
	return w.Repository.CreateComment(ctx, number, body)
}

func (w *writes) unlessDropped(write func() error) error {
	if w.dropped() {
		return nil
	}
	return write()
}

func (w *writes) AddLabels(ctx context.Context, number int, labels []forge.Label) error {
	return w.unlessDropped(func() error { return w.Repository.AddLabels(ctx, number, labels) })
}

func (w *writes) RemoveLabel(ctx context.Context, number int, name string) error {
	return w.unlessDropped(func() error { return w.Repository.RemoveLabel(ctx, number, name) })
}

func (w *writes) Attach(ctx context.Context, number int, name string, content []byte) error {
	return w.unlessDropped(func() error { return w.Repository.Attach(ctx, number, name, content) })
}

func (w *writes) DeleteComment(ctx context.Context, id int64) error {
	return w.unlessDropped(func() error { return w.Repository.DeleteComment(ctx, id) })
}

func (w *writes) React(ctx context.Context, id int64, reaction forge.Reaction) error {
	return w.unlessDropped(func() error { return w.Repository.React(ctx, id, reaction) })
}
