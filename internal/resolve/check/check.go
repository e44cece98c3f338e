// Package check carries out `driftbot check`: it gets a pipeline's plans, reads the issues, and has package verdict judge.
//
// It believes only the issues of the bot's account, and never writes to one. Its only writes are comments on a pull request, on request.
package check

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/bot"
	"driftbot/internal/bot/fleet"
	"driftbot/internal/drift"
	"driftbot/internal/issue/verdict"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
)

// An Order says what to check.
type Order struct {
	// Dir is the folder to scan, or with Saved one in the repository.
	Dir string
	// Saved, if set, reads plans that the pipeline has made, in place of a scan.
	Saved func(*scan.Project, scan.Options) drift.Document
	// Branch and Bot, if set, name the scanned branch and the account that writes the issues.
	Branch, Bot string
	// IsPosted means that the result goes on a pull request.
	IsPosted bool
}

// A Result has a verdict for each plan, or for each target that the branch touches.
type Result struct {
	Verdicts []verdict.Verdict

	bot *bot.Bot
	// isUntouched, if set, reports whether a target could have been scanned, had the branch touched it.
	isUntouched func(name string) bool
}

// Passes reports whether all of it may be applied.
func (r Result) Passes() bool { return pie.All(r.Verdicts, verdict.Verdict.Passes) }

// A checker is one check in progress.
type checker struct {
	*fleet.Fleet
	Result
	order   Order
	project *scan.Project
}

// Run judges the plans. An error means that there is no verdict, which must not be taken for a pass.
func Run(ctx context.Context, f *fleet.Fleet, order Order) (Result, error) {
	c := &checker{Fleet: f, order: order}
	if err := c.openForge(ctx); err != nil {
		return Result{}, unreadable(err)
	}
	if err := c.openProject(); err != nil {
		return Result{}, err
	}
	document, err := c.plans(ctx)
	if err != nil {
		return Result{}, err
	}
	issues, err := c.readIssues(ctx) // only now, since somebody may snooze while a scan runs
	if err != nil {
		return Result{}, err
	}
	repository := verdict.Repository{Issues: issues, Targets: namesOf(c.project.Targets), Stacks: namesOf(c.project.Unlisted)}
	for _, plan := range document.Reports {
		c.Verdicts = append(c.Verdicts, repository.Judge(plan, c.bot.Engines.Of(plan).KeepsState))
	}
	return c.Result, nil
}

func unreadable(err error) error {
	return fmt.Errorf("cannot read the issues, so it is not known what applying would undo: %w", err)
}

func (c *checker) openForge(ctx context.Context) error {
	repositories, err := c.Repositories(ctx)
	if err != nil {
		return err
	}
	r := repositories[0]
	r.Branch = cmp.Or(c.order.Branch, r.Branch)
	c.bot, err = c.Open(ctx, r)
	return err
}

// openProject finds all the targets for a saved plan, which may be of any of them.
func (c *checker) openProject() (err error) {
	dir := c.order.Dir
	if c.order.Saved != nil {
		around, err := scan.OpenConfig(dir, c.Engines)
		if err != nil {
			return err
		}
		dir = around.Root
		if around.ConfigFile != "" {
			dir = filepath.Dir(around.ConfigFile)
		}
	}
	c.project, err = scan.Open(dir, c.Engines, c.Scan.Env)
	return err
}

func (c *checker) plans(ctx context.Context) (drift.Document, error) {
	if c.order.Saved != nil {
		return c.order.Saved(c.project, c.Scan), nil
	}
	return c.scanTouched(ctx)
}

func namesOf(targets []engine.Target) []string {
	return pie.Map(targets, func(target engine.Target) string { return target.Name })
}
