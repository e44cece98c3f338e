package fleet

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/bot"
	"driftbot/internal/scan"
	"driftbot/internal/system/git"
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
		r.Dir = v.Dir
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

// run does all three steps for one repository.
func (f *Fleet) run(ctx context.Context, r Repository, v Visit) Outcome {
	commandsOnly := v.CommandsOnly
	failed := func(err error) Outcome { return Outcome{Repository: r.Name, Err: err} }
	workspace, checkout := "", Checkout{Dir: r.Dir}
	followed := r
	if r.Dir != "" { // Git says so before any of the repository's code has run
		checkout.Origin = OriginOf(ctx, r.Dir, f.Scan.Env)
		followed.Branch = cmp.Or(r.Branch, checkout.Origin.Branch)
	}
	b, err := f.openIfDue(ctx, followed, commandsOnly) // first, so that a bad token does not cost a whole scan
	if err != nil || b == nil || v.Push != nil && v.Push.Branch != b.Branch {
		return failed(err)
	}
	if commandsOnly && b.Budget.Spent() { // each poll would clone and scan for a reply that it cannot post
		return Outcome{Repository: r.Name, Result: bot.Result{Deferred: []string{"commands"}}}
	}
	if r.Dir == "" {
		var release func()
		if workspace, release, err = f.borrowWorkspace(ctx, r, commandsOnly); err != nil {
			return failed(err)
		}
		defer release()
		if checkout, err = f.fetch(ctx, b, r, workspace, commandsOnly); err != nil || checkout.Dir == "" {
			return failed(err)
		}
	} else if err := f.addJobs(ctx, b, &checkout, r.Dir, commandsOnly); err != nil {
		return failed(err)
	}

	if v.Push != nil {
		if checkout.Only = f.touched(ctx, b, *v.Push, filepath.Join(workspace, checkout.Dir)); checkout.Only != nil && len(checkout.Only) == 0 {
			return Outcome{Repository: r.Name}
		}
		checkout.Jobs = nil // they are the poll's
	}
	document, err := f.scanCheckout(ctx, workspace, checkout)
	if err != nil {
		return failed(err)
	}
	if r.Dir != "" && document.Error != "" { // its owner is at the terminal, and needs no issue to hear of it
		return failed(errors.New(document.Error))
	}
	// A missing checkout or an unmounted volume must not pass for a repository whose targets are all gone.
	if r.Dir != "" && !commandsOnly && len(document.Scope.Targets) == 0 && !git.HasCommit(ctx, r.Dir, f.Scan.Env) {
		return failed(scan.CheckSelection(r.Dir, *document.Scope))
	}
	outcome := f.sync(ctx, b, r, f.withoutForeignScope(ctx, b, r, document))
	if r.Dir != "" && !commandsOnly && outcome.Err == nil && len(outcome.Done) == 0 {
		outcome.Err = scan.CheckSelection(r.Dir, *document.Scope)
	}
	return outcome
}
