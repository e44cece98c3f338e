package run

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"
	"golang.org/x/sys/unix"

	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/system/paths"
)

// This file sees to it that an apply starts from the newest state, and that the next run gets the one which it leaves.
// `prepare`, a wrapper or a hook can put any state anywhere, so it goes by what the states hold, and not by where they lie.

// A keeper follows a stack's state through one apply.
type keeper struct {
	checkout engine.Target
	// metadata is Git's own folder, and folder the place in it for this target's copies.
	metadata, folder string
	// found has the states that lay around before any command ran, by their paths.
	found map[string]snapshot
	// workspaces says whose each file of the checkout's local backend is. A command may choose any of them.
	workspaces map[string]string
	began      time.Time
	// start is the state that was planned. left is the newer one that the apply has left, and copy is the file that keeps it.
	start, left snapshot
	copy        string
	// isWatched means that commands or flags had a say in an apply. brought lists the states that commands made, which a fresh clone lacks.
	isWatched bool
	brought   []string
}

// newKeeper comes before any command, which could replace a state. It also looks at the files that were lent to a killed apply.
func newKeeper(checkout engine.Target, metadata string, abandoned []string) *keeper {
	k := &keeper{checkout: checkout, metadata: metadata, found: map[string]snapshot{}, workspaces: map[string]string{}, began: time.Now()}
	k.folder = filepath.Join(metadata, "driftbot-kept", drift.Hash(checkout.Name))
	dir := checkout.Dir()
	lastUsed := localBackendOf(recordedBackend(filepath.Join(dir, code.DataDir)))
	for _, site := range lastUsed.sites(dir) {
		k.workspaces[paths.From(dir, site.file)] = site.workspace
	}
	for _, file := range slices.Concat(filesIn(dir), abandoned, pie.Keys(k.workspaces)) {
		if versionAt(file).Serial > 0 {
			text, _ := os.ReadFile(file) // it has just been read
			k.found[file] = snapshotOf(text)
		}
	}
	return k
}

func filesIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // the tool could not have read it either
	var files []string
	for _, entry := range entries {
		files = append(files, filepath.Join(dir, entry.Name()))
	}
	return files
}

// copies lists the kept states. With a lineage to go by, those of every target count, since this one may have had another name.
func (k *keeper) copies() []string {
	if k.start.Lineage == "" {
		return filesIn(k.folder)
	}
	var files []string
	for _, folder := range filesIn(filepath.Dir(k.folder)) {
		files = append(files, filesIn(folder)...)
	}
	return files
}

// outlivesCheckout reports whether something shows that the new state is still there when the checkout and its machine are gone.
// Nothing shows that of a command which should store it.
func (k *keeper) outlivesCheckout(p *Planning) bool {
	file := p.stateFile()
	if file == "" {
		return true
	}
	isPlanned := k.start.Lineage != "" && versionAt(file).Lineage == k.start.Lineage
	return isPlanned && p.stateInCheckout() == "" && isUntouchedSince(file, k.began) && !p.mayMoveState()
}

// isUntouchedSince goes by the inode's time, since a copy or a download may be given the time of its source.
func isUntouchedSince(file string, moment time.Time) bool {
	var stat unix.Stat_t
	return unix.Stat(file, &stat) == nil && time.Unix(stat.Ctim.Unix()).Before(moment)
}

// setAside lists the person's own files that `prepare` has replaced, now or earlier.
func (k *keeper) setAside() []string {
	var files []string
	for _, folder := range filesIn(k.metadata) {
		if strings.HasPrefix(filepath.Base(folder), asidePrefix) {
			_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error { // the visit never fails
				files = append(files, path)
				return nil
			})
		}
	}
	return files
}

// checkStart refuses a plan while a newer state lies around, since the issue may know nothing of the apply that left it.
func (k *keeper) checkStart(ctx context.Context, p *Planning, result *Planned) (err error) {
	lent := result.prepared.lent()
	k.start, err = p.plannedState(ctx)
	if err != nil {
		return err
	}
	k.saveReplaced(lent)
	if err := p.locate(p.usedBackend(), k.start, result.Shown); err != nil {
		return err
	}
	found := slices.DeleteFunc(slices.Sorted(maps.Keys(k.found)), func(file string) bool {
		workspace, isOfOne := k.workspaces[file]
		return isOfOne && workspace != p.site.workspace // it may have begun as a copy of this one, with its lineage
	})
	for _, file := range slices.Concat(found, k.copies(), filesIn(p.Whole.Root().Dir), k.setAside()) {
		// With no state there is no lineage to go by, and the folder may have the states of other workspaces.
		mayBeOwn := k.start.Lineage != "" || strings.HasPrefix(filepath.Base(file), erroredPrefix)
		version := versionAt(file)
		if lent.hasSetAside(file) {
			version = k.found[file].StateVersion
		}
		if mayBeOwn && k.start.IsBehind(version) {
			return &engine.Refusal{Detail: file, Why: "A state that an earlier apply could not store is newer than the stored one, " +
				"so this could make everything a second time. The run's log names its file. " +
				"Store that as the log of its own apply says, since it may be of another workspace or target. " +
				"Move it away only once the state has been put right."}
		}
	}
	return nil
}

// saveReplaced keeps each state that a command has replaced with an older one, or removed, unless the planned one is as new.
func (k *keeper) saveReplaced(lent *overlay) {
	for file, found := range maps.Clone(k.found) {
		isNeeded := k.start.text == nil || k.start.IsBehind(found.StateVersion)
		if isNeeded && !lent.hasSetAside(file) && versionAt(file).IsBehind(found.StateVersion) {
			kept := k.keep(found.text)
			k.checkout.Log.Warn("a command has replaced a newer state, so that is kept", "file", file, "kept_in", kept)
			delete(k.found, file)
			k.found[kept] = found
		}
	}
}

// keep returns the path of a private file with the state, or "".
func (k *keeper) keep(state []byte) string {
	if file := copyIn(k.folder, state); file != "" {
		return file
	}
	_ = os.MkdirAll(k.folder, 0o700) // there is another folder to try
	return keepIn([]string{k.folder, os.TempDir()}, erroredPrefix+"-*.tfstate", state)
}

// spareFile is where the state is kept if driftbot is killed.
func (k *keeper) spareFile() string {
	_ = os.MkdirAll(k.folder, 0o700) // without it, the state is still where the tool saves it
	return filepath.Join(k.folder, erroredPrefix+"-"+strings.ToLower(rand.Text())+".tfstate")
}

// takeLeft comes right after the apply, and keeps its state before a command can replace that.
func (k *keeper) takeLeft(ctx context.Context, p *Planning, prepared *preparation) {
	file := p.stateFile()
	k.isWatched = p.runsCommands() || p.mayMoveState()
	if !k.isWatched {
		k.left.StateVersion = versionAt(file)
		return
	}
	k.brought = slices.DeleteFunc(prepared.lent().lentPaths(), func(lent string) bool { return !k.start.IsBehind(versionAt(lent)) })
	if k.start.Lineage != "" && prepared.lacked(paths.Resolved(file)) { // so a wrapper has fetched it
		k.brought = append(k.brought, file)
	}

	files := []string{file}
	if k.start.Lineage != "" { // a wrapper may have told the tool to use another
		files = slices.Concat(files, filesIn(p.Whole.Root().Dir), k.brought)
	}
	newest := k.start
	for _, file := range files {
		if newest.IsBehind(versionAt(file)) {
			text, _ := os.ReadFile(file) // it has just been read
			newest = snapshotOf(text)
		}
	}
	if file == "" {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		newest, _ = p.pullState(ctx) // with no copy, the next plan still shows what is missing
	}
	if k.start.IsBehind(newest.StateVersion) {
		k.left = newest
		k.copy = k.keep(newest.text)
	}
}

// confirm plans as the next run will, and lets go of the copy only if that gets the new state.
func (k *keeper) confirm(ctx context.Context, outcome *engine.Outcome) error {
	outcome.Left = cmp.Or(k.left.StateVersion, outcome.Left)
	if !k.isWatched || k.left.Serial == 0 && len(outcome.Done) == 0 {
		return nil
	}
	next, repeats, err := k.planAgain(ctx, outcome.Done)
	// A push gives an old state a new serial, so that alone shows nothing.
	hasChanged := k.left.resources() != "" && k.left.resources() != k.start.resources()
	isAsBefore := next.resources() == k.start.resources() && (hasChanged || repeats)
	isOlder := next.IsBehind(k.start.StateVersion) || k.left.Serial > 0 && (next.Lineage != k.left.Lineage || next.Serial < k.left.Serial)
	if err == nil && !isAsBefore && !isOlder {
		if k.copy != "" && os.Remove(k.copy) != nil {
			k.checkout.Log.Warn("cannot remove a copy of the state", "file", k.copy)
		}
		return nil
	}

	outcome.Rescued = k.copy
	if k.copy == "" {
		outcome.Dump = k.left.text
	}
	if err != nil {
		outcome.State = engine.NotKnown
		return fmt.Errorf("the state cannot be read again, so it is not known whether the next run gets the new one: %w", err)
	}
	outcome.State = engine.NotKept
	if next.Lineage == k.start.Lineage && next.Lineage != "" {
		outcome.Left = drift.StateVersion{Lineage: next.Lineage, Serial: max(k.left.Serial, next.Serial+1)}
	}
	return errors.New("the next run would get an older state than this apply left. " +
		"Store the new one where that run takes it from before anyone applies again")
}

// planAgain returns the state that a scan gets, and whether its plan would again make or destroy what is done.
func (k *keeper) planAgain(interrupted context.Context, done []string) (next snapshot, repeats bool, err error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(interrupted))
	defer cancel()
	defer context.AfterFunc(interrupted, func() { time.AfterFunc(patience, cancel) })()
	target := k.checkout
	target.Applies = false
	fresh := place{kind: inMirror, without: k.brought}
	_, err = new(Scanner).doIn(ctx, target, fresh, func(p *Planning, ctx context.Context, _ *Planned) (err error) {
		_, planErr := p.initAndPlan(ctx) // one that fails may still show the state
		next, err = p.plannedState(ctx)
		if err != nil || planErr != nil && next.Serial == 0 {
			return errors.Join(planErr, err)
		}
		if next.resources() != k.start.resources() {
			return nil
		}
		shown, err := p.show(ctx)
		repeats = err == nil && shown.MakesOrDestroys(done)
		return err
	})
	if err != nil {
		return next, false, errWithheld
	}
	return next, repeats, nil
}
