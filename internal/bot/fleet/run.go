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

// A purpose is what a run is for: a sweep, the waiting commands, or a push. It is the same in a clone and in a person's folder.
type purpose struct {
	commandsOnly bool
	// open comes before all else, so that a bad token does not cost a whole scan.
	open func(context.Context, Repository) (*bot.Bot, error)
	// narrow, if set, chooses what to scan of the checkout in dir.
	narrow func(ctx context.Context, b *bot.Bot, dir string, checkout *Checkout) error
}

// run does all three steps for one repository.
func (f *Fleet) run(ctx context.Context, r Repository, v Visit) Outcome {
	p := purpose{open: f.Open}
	switch {
	case v.CommandsOnly:
		p = purpose{commandsOnly: true, open: f.openToAnswer}
	case v.Push != nil:
		p = f.afterPush(*v.Push)
	}
	var outcome Outcome
	if v.Dir == "" {
		outcome = f.runInClone(ctx, r, p)
	} else {
		outcome = f.runInFolder(ctx, r, p, v.Dir)
	}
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

// afterPush scans the targets that a push to the scanned branch has touched.
func (f *Fleet) afterPush(push Push) purpose {
	return purpose{
		open: func(ctx context.Context, r Repository) (*bot.Bot, error) {
			b, err := f.Open(ctx, r)
			if err == nil && b.Branch != push.Branch {
				return nil, errNothingToDo
			}
			return b, err
		},
		narrow: func(ctx context.Context, b *bot.Bot, dir string, checkout *Checkout) error {
			checkout.Jobs = nil // they are the poll's
			checkout.Only = f.touched(ctx, b, push, dir)
			if checkout.Only != nil && len(checkout.Only) == 0 {
				return errNothingToDo
			}
			return nil
		},
	}
}

// scanFor scans what the purpose needs of a checkout.
func (f *Fleet) scanFor(ctx context.Context, p purpose, b *bot.Bot, workspace string, checkout Checkout) (drift.Document, error) {
	if p.narrow != nil {
		if err := p.narrow(ctx, b, filepath.Join(workspace, checkout.Dir), &checkout); err != nil {
			return drift.Document{}, err
		}
	}
	return f.scanCheckout(ctx, workspace, checkout)
}
