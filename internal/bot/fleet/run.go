package fleet

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/bot"
	"driftbot/internal/drift"
)

// Visit says which repositories a run takes, and what it does there.
type Visit struct {
	// Dir, if set, is a person's own working copy, and nothing is cloned.
	Dir string
	// CommandsOnly scans just what commands ask for.
	CommandsOnly bool
	// Repositories, if set, are globs that narrow the run.
	Repositories []string
	// Push, if set, scans just the targets that it touches.
	Push *Push
}

// RunAll runs each repository in turn, and hands over each outcome. Its error is about the run as a whole.
func (f *Fleet) RunAll(ctx context.Context, v Visit, take func(context.Context, Outcome)) error {
	repositories, err := f.Repositories(ctx)
	limits := rateLimits{}
	for _, r := range inTurn(repositories, f.Scan.Deadline) {
		wanted := len(v.Repositories) == 0 || slices.ContainsFunc(v.Repositories, func(glob string) bool {
			return doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(r.Name))
		})
		if wanted && ctx.Err() == nil && !limits.skip(r) {
			outcome := f.run(ctx, r, v)
			limits.note(r, outcome.Err)
			take(ctx, outcome)
		}
	}
	return errors.Join(err, limits.err(), ctx.Err())
}

// Ready returns nil once any repository opens, which shows that the credential works.
func (f *Fleet) Ready(ctx context.Context) error {
	repositories, err := f.Repositories(ctx)
	for _, r := range repositories {
		if _, err = r.Account.Forge.Open(ctx, r.Name); err == nil {
			return nil
		}
	}
	return err
}

// These end a repository's run early, and are no failures.
var (
	errNothingToDo = errors.New("there is nothing to do")
	errBudgetSpent = errors.New("the write budget is spent")
)

// run does all three steps for one repository.
func (f *Fleet) run(ctx context.Context, r Repository, v Visit) Outcome {
	runThere := f.runInClone
	if v.Dir != "" {
		runThere = f.runInFolder
	}
	outcome := runThere(ctx, r, v)
	outcome.Repository = r.Name
	switch {
	case errors.Is(outcome.Err, errNothingToDo):
		outcome.Err = nil
	case errors.Is(outcome.Err, errBudgetSpent):
		outcome.Err = nil
		outcome.Deferred = []string{"commands"}
	}
	return outcome
}

// openFor opens the repository if the visit has work there. It comes first, so that a bad token does not cost a whole scan.
func (f *Fleet) openFor(ctx context.Context, r Repository, v Visit) (*bot.Bot, error) {
	switch {
	case v.CommandsOnly:
		return f.openToAnswer(ctx, r)
	case v.Push != nil:
		return f.openAfterPush(ctx, r, *v.Push)
	}
	return f.Open(ctx, r)
}

func (f *Fleet) openAfterPush(ctx context.Context, r Repository, push Push) (*bot.Bot, error) {
	b, err := f.Open(ctx, r)
	if err == nil && b.Branch != push.Branch {
		return nil, errNothingToDo
	}
	return b, err
}

// scanFor scans a checkout, and after a push only the targets that it has touched.
func (f *Fleet) scanFor(ctx context.Context, v Visit, b *bot.Bot, workspace string, checkout Checkout) (drift.Document, error) {
	if v.Push != nil {
		checkout.Jobs = nil // they are the poll's
		checkout.Only = f.touched(ctx, b, *v.Push, filepath.Join(workspace, checkout.Dir))
		if checkout.Only != nil && len(checkout.Only) == 0 {
			return drift.Document{}, errNothingToDo
		}
	}
	return f.scanCheckout(ctx, workspace, checkout)
}
