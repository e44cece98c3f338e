package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/bot"
	"driftbot/internal/drift"
	"driftbot/internal/scan"
	"driftbot/internal/system/proc"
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
	open := f.Open
	if v.CommandsOnly {
		open = f.openIfAsked
	}
	b, err := open(ctx, r)
	switch {
	case err != nil:
		return nil, err
	case v.CommandsOnly && b.Budget.Spent(): // each poll would clone and scan for a reply that it cannot post
		return nil, errBudgetSpent
	case v.Push != nil && v.Push.Branch != b.Branch:
		return nil, errNothingToDo
	}
	return b, nil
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

// runInClone fetches, scans and syncs a repository, and removes the clone.
func (f *Fleet) runInClone(ctx context.Context, r Repository, v Visit) Outcome {
	b, err := f.openFor(ctx, r, v)
	if err != nil {
		return Outcome{Err: err}
	}
	// The path is the same each time, which keeps the scan's cache warm.
	name := drift.Hash(r.Account.URL, r.Name, fmt.Sprint(v.CommandsOnly, f.Scan.Share.Shard.Index))
	workspace := filepath.Join(f.Scan.CacheDir, "checkouts", name)
	if err := os.MkdirAll(workspace, 0o700); err != nil {
		return Outcome{Err: err}
	}
	unlock, err := proc.Lock(ctx, workspace+".lock")
	if err != nil {
		return Outcome{Err: err}
	}
	defer unlock()
	defer func() { _ = os.RemoveAll(workspace) }() // the next clone clears it anyway

	checkout, err := f.fetch(ctx, b, r, workspace, v.CommandsOnly)
	if err != nil {
		return Outcome{Err: err}
	}
	document, err := f.scanFor(ctx, v, b, workspace, checkout)
	if err != nil {
		return Outcome{Err: err}
	}
	return f.sync(ctx, b, r, f.withoutForeignScope(ctx, b, r, document))
}

// runInFolder scans a person's own working copy as it stands, and syncs the result.
func (f *Fleet) runInFolder(ctx context.Context, r Repository, v Visit) Outcome {
	checkout := Checkout{Dir: v.Dir, Origin: OriginOf(ctx, v.Dir, f.Scan.Env)} // before any of the repository's code has run
	followed := r
	followed.Branch = cmp.Or(r.Branch, checkout.Origin.Branch)
	b, err := f.openFor(ctx, followed, v)
	if err != nil {
		return Outcome{Err: err}
	}
	if err := f.addJobs(ctx, b, &checkout, v.Dir, v.CommandsOnly); err != nil {
		return Outcome{Err: err}
	}
	document, err := f.scanFor(ctx, v, b, "", checkout)
	if err != nil {
		return Outcome{Err: err}
	}
	if document.Error != "" { // its owner is at the terminal, and needs no issue to hear of it
		return Outcome{Err: errors.New(document.Error)}
	}
	// A missing checkout or an unmounted volume must not pass for a repository whose targets are all gone.
	if !v.CommandsOnly && len(document.Scope.Targets) == 0 && checkout.Origin.Commit == "" {
		return Outcome{Err: scan.CheckSelection(v.Dir, *document.Scope)}
	}
	outcome := f.sync(ctx, b, r, f.withoutForeignScope(ctx, b, r, document))
	if !v.CommandsOnly && outcome.Err == nil && len(outcome.Done) == 0 {
		outcome.Err = scan.CheckSelection(v.Dir, *document.Scope)
	}
	return outcome
}

// Push is a branch that has moved on from a commit.
type Push struct{ Branch, Before string }

// touched names the targets that read what has changed since, or returns nil for all when the forge cannot list that.
// A delivery's own list of files is cut short after a few commits.
func (f *Fleet) touched(ctx context.Context, b *bot.Bot, push Push, dir string) []string {
	if !drift.IsCommit(push.Before) {
		return nil
	}
	since, err := b.Reader.Compare(ctx, push.Before, push.Branch)
	if err != nil || since.MoreFiles || !since.Follows(push.Before) {
		return nil
	}
	project, err := scan.Open(dir, f.Engines, f.Scan.Env)
	if err != nil {
		return nil
	}
	return project.Touched(since.Files, f.Scan.Env)
}
