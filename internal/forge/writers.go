package forge

import (
	"cmp"
	"context"
)

// DryRun returns a Writer that answers as the forge would. It has only a Reader, so it cannot write.
func DryRun(reader Reader) Writer { return &dryRun{reader: reader} }

type dryRun struct {
	reader Reader
	// lastNumber numbers the issues that would have been opened, from -1 down.
	lastNumber int
}

func (d *dryRun) CreateIssue(_ context.Context, draft Draft) (Issue, error) {
	d.lastNumber--
	return Issue{Number: d.lastNumber, Title: draft.Title, Body: draft.Body, Open: true}, nil
}

func (d *dryRun) EditIssue(ctx context.Context, number int, edit Edit) (Issue, error) {
	issue, err := d.reader.Issue(ctx, number)
	issue.Title = cmp.Or(edit.Title, issue.Title)
	issue.Body = cmp.Or(edit.Body, issue.Body)
	if edit.State != "" {
		issue.Open = edit.State == Reopened
	}
	return issue, err
}

func (*dryRun) AddLabels(context.Context, int, []Label) error                     { return nil }
func (*dryRun) RemoveLabel(context.Context, int, string) error                    { return nil }
func (*dryRun) Attach(context.Context, int, Attachment) (int64, error)            { return 0, nil }
func (*dryRun) CreateComment(context.Context, int, string) (Comment, error)       { return Comment{}, nil }
func (*dryRun) EditComment(context.Context, int64, string) error                  { return nil }
func (*dryRun) DeleteComment(context.Context, int64) error                        { return nil }
func (*dryRun) React(context.Context, int64, Reaction) error                      { return nil }
func (*dryRun) CreateBranch(context.Context, Branch) error                        { return nil }
func (*dryRun) Dispatch(context.Context, string, string, map[string]string) error { return nil }

func (*dryRun) SetStatus(context.Context, string, Status) error { return nil }

func (*dryRun) CommentOnPull(context.Context, int, int64, string) (Comment, error) {
	return Comment{}, nil
}

func (*dryRun) CreatePullRequest(_ context.Context, draft PullDraft) (PullRequest, error) {
	return PullRequest{Title: draft.Title}, nil
}

// Counted returns a Writer that calls count before each write.
func Counted(writer Writer, count func()) Writer {
	return counted(func() Writer {
		count()
		return writer
	})
}

type counted func() Writer

func (next counted) CreateIssue(ctx context.Context, draft Draft) (Issue, error) {
	return next().CreateIssue(ctx, draft)
}

func (next counted) EditIssue(ctx context.Context, number int, edit Edit) (Issue, error) {
	return next().EditIssue(ctx, number, edit)
}

func (next counted) AddLabels(ctx context.Context, number int, labels []Label) error {
	return next().AddLabels(ctx, number, labels)
}

func (next counted) RemoveLabel(ctx context.Context, number int, name string) error {
	return next().RemoveLabel(ctx, number, name)
}

func (next counted) Attach(ctx context.Context, number int, file Attachment) (int64, error) {
	return next().Attach(ctx, number, file)
}

func (next counted) CreateComment(ctx context.Context, number int, body string) (Comment, error) {
	return next().CreateComment(ctx, number, body)
}

func (next counted) EditComment(ctx context.Context, id int64, body string) error {
	return next().EditComment(ctx, id, body)
}

func (next counted) DeleteComment(ctx context.Context, id int64) error {
	return next().DeleteComment(ctx, id)
}

func (next counted) React(ctx context.Context, id int64, reaction Reaction) error {
	return next().React(ctx, id, reaction)
}

func (next counted) CreateBranch(ctx context.Context, branch Branch) error {
	return next().CreateBranch(ctx, branch)
}

func (next counted) CreatePullRequest(ctx context.Context, draft PullDraft) (PullRequest, error) {
	return next().CreatePullRequest(ctx, draft)
}

func (next counted) CommentOnPull(ctx context.Context, number int, id int64, body string) (Comment, error) {
	return next().CommentOnPull(ctx, number, id, body)
}

func (next counted) SetStatus(ctx context.Context, commit string, status Status) error {
	return next().SetStatus(ctx, commit, status)
}

func (next counted) Dispatch(ctx context.Context, workflow, branch string, inputs map[string]string) error {
	return next().Dispatch(ctx, workflow, branch, inputs)
}
