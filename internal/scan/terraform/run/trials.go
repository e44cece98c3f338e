package run

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/plan"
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
	apart := target
	apart.TempDir = filepath.Join(target.TempDir, "2") // short, since sockets lie in it
	if err := os.MkdirAll(apart.TempDir, 0o700); err != nil {
		return result, err
	}
	elsewhere, err := e.planElsewhere(ctx, apart, result.Shown)
	if err != nil {
		return elsewhere, err
	}
	if result.Shown.PlansTheSame(elsewhere.Shown) && result.Shown.ReadsTheSame(elsewhere.Shown) {
		return result, nil
	}
	again, err := e.doIn(ctx, target, place{kind: inMirror}, (*Planning).try)
	if err != nil {
		return again, err
	}
	trials := plan.Trials{
		First: result.Shown, Elsewhere: elsewhere.Shown, Again: again.Shown, Folders: result.folders(), OtherFolders: elsewhere.folders(),
	}
	result.roots = newRootEvidence(ctx, result)
	trials.Judge, result.oldRoot = result.roots.weigh(ctx, trials.Guesses(result.Stack.Whole))
	moved := trials.SetAsideMoved(result.Stack.Whole)
	if len(target.Patched) == 0 || !moved.SetsAside() { // a patch is proved only by a plan that leaves nothing unchecked
		result.moved = moved
	}
	return result, nil
}

// planElsewhere plans in a root that lies deeper and has another name, so that all that can be said of its path differs.
func (e *Scanner) planElsewhere(ctx context.Context, target engine.Target, first *plan.Plan) (*Planned, error) {
	other := place{kind: inMirror, below: "elsewhere", rootName: "qzx7trial"}
	elsewhere, err := e.doIn(ctx, target, other, (*Planning).try)
	if err == nil && first.StartsTheSame(elsewhere.Shown) {
		return elsewhere, nil
	}
	// The code finds its state or a file by the root's name, so it works under no other.
	other.rootName = ""
	if err := errors.Join(os.RemoveAll(target.TempDir), os.Mkdir(target.TempDir, 0o700)); err != nil {
		return elsewhere, err
	}
	return e.doIn(ctx, target, other, (*Planning).try)
}

// folders are those whose paths the plan may hold: the repository's, that of Terragrunt's download, and the ones just above.
func (p *Planned) folders() plan.Folders {
	var folders []string
	for _, folder := range []string{p.toolFolder, p.Folder} {
		if folder == p.Folder || !paths.Inside(folder, p.Folder) {
			folders = append(folders, folder, filepath.Dir(folder), filepath.Dir(filepath.Dir(folder)))
		}
	}
	return plan.Folders{Root: p.Folder, All: folders}
}

// scanFirst finds out for an apply what depends on the folder, if the reviewed scan found any such thing.
func scanFirst(ctx context.Context, target engine.Target) (*Planned, error) {
	if !target.FollowsFolder {
		return &Planned{}, nil
	}
	target.Applies = false
	return new(Scanner).Plan(ctx, target)
}

// recognizeBy has an apply's plan described as that scan describes the same changes.
func (p *Planned) recognizeBy(scanned *Planned) {
	if scanned.moved != nil {
		p.moved = scanned.moved.Recognize(p.Shown, scanned.roots.judgeOwn, scanned.oldRoot == p.Original.Target.AsEntered(p.Folder))
		p.roots = scanned.roots
		scanned.Secrets(&p.named)
	}
}

// try makes a plan that is only compared with another.
func (p *Planning) try(ctx context.Context, result *Planned) (err error) {
	if _, err := p.initAndPlan(ctx); err != nil {
		return err
	}
	result.toolFolder, _ = p.fetched()
	result.Shown, err = p.show(ctx)
	return err
}

// judgeFolder notes whether the plan's changes may come from its folder. Any command can ask where it runs.
func (p *Planning) judgeFolder(shown *plan.Plan, result *Planned) {
	result.toolFolder, _ = p.fetched()
	readsPath := shown.WouldStore(result.Folder) || p.Evaluate(p.Whole, nil).ReadsOwnPath()
	result.mayShowFolder = readsPath || stack.NeedsCopy(p.Target) || p.workdir.mirror.IsWhole()
}
