package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/scan"
	"driftbot/internal/system/git"
)

// This file scans the targets that the checkout's branch touches.

func (c *checker) scanTouched(ctx context.Context) (drift.Document, error) {
	options := c.Scan
	options.NoInventory = true
	// A target that was not found may be one that the branch touches.
	if err := cmp.Or(c.project.Err(), scan.CheckSelection(c.order.Dir, *c.project.Scope(options.Share))); err != nil {
		return drift.Document{}, err
	}
	touched, err := c.touched(ctx)
	if err != nil {
		return drift.Document{}, err
	}
	if touched != nil {
		c.isUntouched = func(name string) bool {
			isIt := func(target string) bool { return name == target || strings.HasPrefix(name, target+":") }
			return c.Scan.Share.Selects(name) && slices.ContainsFunc(namesOf(slices.Concat(c.project.Targets, c.project.Unlisted)), isIt)
		}
		options.Share.Filters = pie.Filter(touched, c.isSelected)
		if len(options.Share.Filters) == 0 {
			return drift.Document{}, nil
		}
	}
	issues, err := c.readIssues(ctx)
	if err != nil {
		return drift.Document{}, err
	}
	options.Known = map[string]drift.Known{}
	for target, issue := range issues { // so that a hidden value which differs at every run costs no tick
		options.Known[target] = drift.Known{Hidden: drift.HiddenIn(issue.Record.Report.Items)}
	}
	return c.project.Scan(ctx, options)
}

// isSelected reports whether --target lets through a target, or some workspace of a stack.
func (c *checker) isSelected(name string) bool {
	isStack := slices.Contains(namesOf(c.project.Unlisted), name)
	return c.Scan.Share.Selects(name) || isStack && drift.Scope{Share: c.Scan.Share}.MayScan(name, "")
}

// touched returns nil for all targets. A commit that is on the scanned branch has no change to go by, and any of them may be applied from it.
func (c *checker) touched(ctx context.Context) ([]string, error) {
	checkout := git.Repository{Dir: c.project.Root, Env: c.Scan.Env}
	head := checkout.Resolve(ctx, "HEAD")
	if git.Root(c.project.Root) == "" || head == "" {
		return nil, fmt.Errorf("%s is no Git checkout, so it is not known which targets have changed; give a saved plan instead", c.order.Dir)
	}
	base, err := c.mergeBase(ctx, checkout)
	if err != nil {
		return nil, err
	}
	if base == head {
		c.Log.Info("this commit is on the scanned branch, so every target is checked", "branch", c.bot.Branch)
		return nil, nil
	}
	committed, committedErr := checkout.Between(ctx, base, head)
	changed, changedErr := checkout.Changed(ctx)
	added, _, addedErr := checkout.Untracked(ctx)
	return c.project.Touched(slices.Concat(committed, changed, added), c.Scan.Env), errors.Join(committedErr, changedErr, addedErr)
}

func (c *checker) mergeBase(ctx context.Context, checkout git.Repository) (string, error) {
	branch := c.bot.Branch
	tip := cmp.Or(checkout.Resolve(ctx, "refs/remotes/origin/"+branch), checkout.Resolve(ctx, "refs/heads/"+branch))
	if tip != "" {
		if base, err := checkout.Run(ctx, "merge-base", tip, "HEAD"); err == nil {
			return base, nil
		}
	}
	refspec := "+refs/heads/" + branch + ":refs/remotes/origin/" + branch
	switch {
	case checkout.IsShallow():
		return "", fmt.Errorf("this clone is shallow, and lacks the commit at which it left the branch %s; "+
			"give actions/checkout `fetch-depth: 0`, or run `git fetch --unshallow origin %s`", branch, refspec)
	case tip == "":
		return "", fmt.Errorf("this clone lacks the branch %s; run `git fetch origin %s`, or if driftbot scans another, name that with --branch", branch, refspec)
	}
	return "", fmt.Errorf("this checkout has no commit in common with the branch %s; if driftbot scans another, name that with --branch", branch)
}
