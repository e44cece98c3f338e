package run

import (
	"context"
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
	// It lies deeper, so that the length and the depth of its path differ too.
	other := place{kind: inMirror, below: "elsewhere"}
	apart := target
	apart.TempDir = filepath.Join(target.TempDir, "2") // short, since sockets lie in it
	if err := os.MkdirAll(apart.TempDir, 0o700); err != nil {
		return result, err
	}
	elsewhere, err := e.doIn(ctx, apart, other, (*Planning).try)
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
	moved := trials.SetAsideMoved(result.Stack.Whole)
	if len(target.Patched) == 0 || !moved.SetsAside() { // a patch is proved only by a plan that leaves nothing unchecked
		result.moved = moved
	}
	return result, nil
}

// folders are those whose paths the plan may hold: the repository's, that of Terragrunt's download, and the ones just above.
func (p *Planned) folders() []string {
	var folders []string
	for _, folder := range []string{p.toolFolder, p.Folder} {
		if folder == p.Folder || !paths.Inside(folder, p.Folder) {
			folders = append(folders, folder, filepath.Dir(folder), filepath.Dir(filepath.Dir(folder)))
		}
	}
	return folders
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
		p.moved = scanned.moved.Recognize(p.Shown)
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
