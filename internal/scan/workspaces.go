package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/paths"
)

// This file turns globs over workspaces into targets. That takes a stack's backend, so only the run that answers for the stack does it.

// A listing is what came of asking for one stack's workspaces.
type listing struct {
	stack   engine.Target
	names   []string
	failure *assess.Assessment
}

// expansion is a project's targets once its workspaces are known.
type expansion struct {
	targets  []engine.Target
	failures []assess.Assessment
	leftOut  []LeftOut
}

// expand also brings the scope up to date.
func (r *run) expand(ctx context.Context, scope *drift.Scope) expansion {
	p := r.project
	var listings []*listing
	workers := r.workers()
	for _, stack := range p.Unlisted {
		if scope.MayScan(stack.Name, stack.Path) {
			one := &listing{stack: stack}
			listings = append(listings, one)
			workers.Go(func() error {
				r.list(ctx, one)
				return nil
			})
		}
	}
	_ = workers.Wait() // a failure is in its listing

	e := expansion{targets: slices.Clone(p.Targets), leftOut: slices.Clone(p.LeftOut)}
	for _, one := range listings {
		if one.failure != nil {
			e.failures = append(e.failures, *one.failure)
			continue
		}
		before := len(e.targets)
		names := e.add(one)
		if len(e.targets) == before && len(one.stack.WorkspaceGlobs) == len(one.stack.Config.Workspaces) && one.stack.Source == "" {
			err := fmt.Errorf("no workspace that has a state and its variable files matches %s; correct the target's `workspaces` or `var_files`",
				strings.Join(one.stack.WorkspaceGlobs, " or "))
			e.failures = append(e.failures, r.failure(one.stack, err, nil))
			continue
		}
		scope.Listed(one.stack.Name, names)
		for _, workspace := range one.names { // one that a glob no longer matches is not gone
			if name := (config.Target{Name: one.stack.Name}).NameIn("", workspace); !slices.Contains(scope.Targets, name) {
				scope.Unchecked = append(scope.Unchecked, name)
			}
		}
	}
	slices.SortFunc(e.targets, func(a, b engine.Target) int { return cmp.Compare(a.Name, b.Name) })
	shareWorkspaces(e.targets)
	return e
}

func (r *run) list(ctx context.Context, into *listing) {
	limited, cancel := r.limit(ctx, into.stack)
	defer cancel()
	target := into.stack
	var evidence assess.Evidence
	err := r.workOn(limited, &target, func() (err error) {
		into.names, evidence, err = r.project.engines.Of(target.Engine).ListWorkspaces(limited, target)
		return err
	})
	if err == nil {
		return
	}
	result := r.failure(target, fmt.Errorf("cannot list the stack's workspaces: %w", cmp.Or(context.Cause(limited), err)), evidence)
	result.Skipped = errors.Is(context.Cause(limited), errDeadline)
	into.failure = &result
}

func (r *run) failure(stack engine.Target, err error, evidence assess.Evidence) assess.Assessment {
	return assess.Report(r.headingOf(stack), r.project.policy(r.Options, ""), r.around(stack), assess.Failure(err), evidence)
}

// add returns the names of all that the stack's globs match, scanned or not.
func (e *expansion) add(one *listing) (names []string) {
	for _, workspace := range one.names {
		matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, workspace) }
		if !slices.ContainsFunc(one.stack.WorkspaceGlobs, matches) {
			continue
		}
		target := one.stack
		target.Workspace, target.WorkspaceGlobs, target.Existing = workspace, nil, one.names
		if workspace != config.DefaultWorkspace {
			target.Name += ":" + workspace
		}
		names = append(names, target.Name)
		switch missing := missingVarFile(target); {
		case slices.Contains(target.Config.Workspaces, workspace): // it is listed by name too
		case missing != "":
			e.leftOut = append(e.leftOut, LeftOut{Path: target.Name, Why: "it has no " + missing + ", and its variables are not guessed", Unchecked: true})
		default:
			e.targets = append(e.targets, target)
		}
	}
	return names
}

// missingVarFile returns the workspace's own variable file, if that is not there and nothing would make it.
func missingVarFile(target engine.Target) string {
	for _, file := range target.Config.VarFiles {
		own := target.Fill(file)
		if own != file && len(target.Config.Prepare) == 0 && !paths.Exists(filepath.Join(target.Dir(), own)) {
			return own
		}
	}
	return ""
}
