package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/issue/verdict"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/git"
	"driftbot/internal/system/paths"
)

// This file scans the targets that the checkout's branch touches.

func (c *checker) scanTouched(ctx context.Context) (drift.Document, error) {
	options := c.Scan
	options.NoInventory = true
	// A target that was not found may be one that the branch touches.
	if err := cmp.Or(c.project.Err(), scan.CheckSelection(c.order.Dir, *c.project.Scope(options.Share))); err != nil {
		return drift.Document{}, err
	}
	change, err := c.readBranch(ctx)
	if err != nil {
		return drift.Document{}, err
	}
	changesConfiguration := slices.ContainsFunc(change.files, config.IsFile)
	if changesConfiguration && c.order.IsPosted && options.MaxValues != redact.None {
		options.MaxValues = redact.Safe // nobody has agreed yet to show more
	}
	if change.base != "" && !changesConfiguration {
		touched := c.project.Touched(change.files, c.Scan.Env)
		c.isUntouched = func(name string) bool { return c.Scan.Share.Selects(name) && c.isListed(name) }
		options.Share.Filters = pie.Filter(touched, c.isSelected)
		if len(options.Share.Filters) == 0 {
			return drift.Document{}, nil
		}
	}
	issues, err := c.readIssues(ctx)
	if err != nil {
		return drift.Document{}, err
	}
	if left := c.leftOut(issues); changesConfiguration && len(left) > 0 {
		return drift.Document{}, fmt.Errorf("this branch's configuration leaves out %s, where applying undoes what nobody has agreed to lose; "+
			"resolve or tick that on its issue first", strings.Join(left, ", "))
	}
	options.Known = map[string]drift.Known{}
	for target, issue := range issues { // so that a hidden value which differs at every run costs no tick
		options.Known[target] = drift.Known{Hidden: drift.HiddenIn(issue.Record.Report.Items)}
	}
	c.allowNewStacks(ctx, change)
	return c.project.Scan(ctx, options)
}

func (c *checker) isListed(name string) bool {
	isIt := func(target string) bool { return drift.IsOfStack(name, target) }
	return slices.ContainsFunc(namesOf(slices.Concat(c.project.Targets, c.project.Unlisted)), isIt)
}

// leftOut names the targets whose code is still there for a pipeline to apply, that no scan would see, and that have something at stake.
func (c *checker) leftOut(issues map[string]verdict.Issue) []string {
	return pie.Filter(slices.Sorted(maps.Keys(issues)), func(name string) bool {
		report := issues[name].Record.Report
		hasCode := report.Path != "" && !drift.IsInventory(name) && paths.Exists(filepath.Join(c.project.Root, report.Path))
		return hasCode && !c.isListed(name) && c.Scan.Share.Selects(name) && issues[name].Blocks(c.bot.Engines.Of(report).KeepsState)
	})
}

// isSelected reports whether --target lets through a target, or some workspace of a stack.
func (c *checker) isSelected(name string) bool {
	isStack := slices.Contains(namesOf(c.project.Unlisted), name)
	return c.Scan.Share.Selects(name) || isStack && drift.Scope{Share: c.Scan.Share}.MayScan(name, "")
}

// A branch has changed these files since the commit base. That is "" for a commit that is on the scanned branch, from which any target may be applied.
type branch struct {
	base  string
	files []string
}

func (c *checker) readBranch(ctx context.Context) (branch, error) {
	checkout := c.checkout()
	head := checkout.Resolve(ctx, "HEAD")
	if git.Root(c.project.Root) == "" || head == "" {
		return branch{}, fmt.Errorf("%s is no Git checkout, so it is not known which targets have changed; give a saved plan instead", c.order.Dir)
	}
	base, err := c.mergeBase(ctx)
	if err != nil {
		return branch{}, err
	}
	if base == head {
		c.Log.Info("this commit is on the scanned branch, so every target is checked", "branch", c.bot.Branch)
		return branch{}, nil
	}
	committed, committedErr := checkout.Between(ctx, base, head)
	changed, changedErr := checkout.Changed(ctx)
	added, _, addedErr := checkout.Untracked(ctx)
	return branch{base: base, files: slices.Concat(committed, changed, added)}, errors.Join(committedErr, changedErr, addedErr)
}

// allowNewStacks lets a folder that the branch adds have no state yet. If another has gone, it may be a move that has lost its state.
func (c *checker) allowNewStacks(ctx context.Context, b branch) {
	hasNoFolder := func(file string) bool { return !paths.Exists(filepath.Join(c.project.Root, filepath.Dir(file))) }
	if b.base == "" || slices.ContainsFunc(b.files, hasNoFolder) {
		return
	}
	for _, targets := range [][]engine.Target{c.project.Targets, c.project.Unlisted} {
		for i, target := range targets {
			isInside := func(file string) bool { return paths.Inside(file, target.Path) }
			if !slices.ContainsFunc(b.files, isInside) {
				continue
			}
			had, err := c.checkout().Run(ctx, "ls-tree", b.base, "--", target.Path+"/")
			if err == nil && had == "" {
				targets[i].Config.AllowEmptyState = true
			}
		}
	}
}

func (c *checker) checkout() git.Repository {
	return git.Repository{Dir: c.project.Root, Env: c.Scan.Env}
}

func (c *checker) mergeBase(ctx context.Context) (string, error) {
	checkout := c.checkout()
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
