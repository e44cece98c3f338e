package run

import (
	"context"
	"os"
	"path/filepath"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/system/paths"
)

// This file keeps the folder that a stack is planned in from showing as drift.

// Plan plans one target. If the changes may come from the folder, it plans again to find those that do, and sets them aside.
func (e *Scanner) Plan(ctx context.Context, target engine.Target) (*Planned, error) {
	result, err := e.Do(ctx, target, (*Planning).Run)
	if err != nil || !result.mayShowFolder {
		return result, err
	}
	// It lies deeper, so that the length and the depth of its path differ too.
	other := place{kind: result.kind, below: "elsewhere"}
	apart := target
	apart.TempDir = filepath.Join(target.TempDir, "2") // short, since sockets lie in it
	if err := os.MkdirAll(apart.TempDir, 0o700); err != nil {
		return result, err
	}
	elsewhere, err := e.doIn(ctx, apart, other, (*Planning).try)
	if err != nil {
		return elsewhere, err
	}
	if result.Shown.PlansTheSame(elsewhere.Shown) {
		return result, nil
	}
	again, err := e.doIn(ctx, target, place{kind: result.kind}, (*Planning).try)
	if err != nil {
		return again, err
	}
	trials := plan.Trials{Elsewhere: elsewhere.Shown, Again: again.Shown, Folder: result.folder, OtherFolder: elsewhere.folder}
	result.log.Moved = result.Shown.SetAsideMoved(trials, result.Stack.Whole)
	return result, nil
}

// try makes a plan that is only compared with another.
func (p *Planning) try(ctx context.Context, result *Planned) (err error) {
	if _, err := p.initAndPlan(ctx); err != nil {
		return err
	}
	result.Shown, err = p.show(ctx)
	return err
}

// judgeFolder notes whether the plan's changes may come from its folder, or returns errMirrorShows if the working copy can tell.
func (p *Planning) judgeFolder(shown *plan.Plan, isEventful bool, result *Planned) error {
	kind := p.workdir.kind
	// A patch is proved only by a plan that leaves nothing unchecked.
	if !isEventful || kind == inCheckout || len(p.Target.Patched) > 0 {
		return nil
	}
	readsPath := shown.WouldStore(result.folder) || p.Evaluate(p.Whole, nil).ReadsOwnPath()
	isUnit := p.Target.Engine == program.Terragrunt
	switch {
	case kind == inPlace: // downloaded modules lie in a temporary folder, if the person has a .terraform
		result.mayShowFolder = readsPath && !p.Tree.IsLocal() && !paths.Inside(p.workdir.data, p.Dir)
	case kind == inMirror && !isUnit && !p.writesFiles && (readsPath || p.listsOwnData):
		return errMirrorShows
	default: // any command can ask where it runs
		result.mayShowFolder = readsPath || stack.NeedsCopy(p.Target) || p.workdir.mirror.IsWhole()
	}
	return nil
}
