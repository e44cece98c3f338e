package run

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/elliotchance/pie/v2"
	"github.com/google/renameio/v2"

	"driftbot/internal/drift"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/relay"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// This file has the tool install and verify each provider's package once, and hands it to the relay.

// findPackages hands the relay the packages that the tool has verified for the lock file and the requirements.
// It reports whether that is all of them.
func (p *Planning) findPackages(requirements []code.Requirement) bool {
	r := p.tool.relays
	r.Packages = map[string]relay.Package{}
	r.Dir = paths.Resolved(p.workdir.dir)
	locks := code.ReadLocks(filepath.Join(p.workdir.dir, code.LockFile))
	for _, lock := range locks {
		if found, isFound := r.Store.Find(lock); isFound && found.Fits(code.Constraints(requirements, lock.Address)) {
			r.Packages[lock.Address] = found
		}
	}
	return len(r.Packages) == len(locks)
}

// resumePackages is findPackages for a stack that an earlier run initialized.
func (p *Planning) resumePackages() bool {
	p.Tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	return p.findPackages(p.Tree.Requirements())
}

// initWithRelay has the tool install only what it has not verified yet.
// Stacks that lack the same packages take turns, so that one does it for all.
func (p *Planning) initWithRelay(ctx context.Context) error {
	r := p.tool.relays
	lock := filepath.Join(p.workdir.dir, code.LockFile)
	asked := code.ReadLocks(lock)
	declared := p.Tree.Requirements()
	// With no lock file, the newest versions that fit are the same for all in a run that ask for the same.
	wish := drift.Hash(r.Store.Source, fmt.Sprint(asked, declared))
	shared := filepath.Join(p.Target.RunDir, wish+".hcl")
	borrows := !paths.Exists(lock) && p.Target.Engine != program.Terragrunt && p.Tree.IsLocal() && len(declared) > 0
	isComplete := func() bool {
		if borrows && paths.Exists(shared) {
			p.borrowedLock = copyLock(shared, lock) == nil
		}
		return p.findPackages(declared) && paths.Exists(lock)
	}
	if !isComplete() && (borrows || len(asked) > 0) {
		waiting, cancel := context.WithTimeout(ctx, longestWait(ctx))
		defer cancel()
		if unlock, err := proc.Lock(waiting, shared+".lock"); err == nil {
			if isComplete() {
				unlock()
			} else {
				defer unlock()
			}
		}
	}
	if err := p.runInit(ctx); err != nil {
		return err
	}
	// Only now is it known what the downloaded modules ask for.
	dir, tree := p.initialized()
	requirements := tree.Requirements()
	for address, found := range r.Packages {
		if !found.Fits(code.Constraints(requirements, address)) {
			r.Packages = nil
			if err := p.runInit(ctx); err != nil {
				return err
			}
			break
		}
	}
	p.addPackages(ctx, dir, requirements, asked)
	if text, err := os.ReadFile(lock); err == nil && borrows && !p.borrowedLock {
		_ = renameio.WriteFile(shared, text, 0o600, renameio.WithTempDir(p.Target.RunDir)) // or else the next stack installs them too
	}
	return nil
}

// returnLock takes away a lock file that came from another stack.
func (p *Planning) returnLock() error {
	if !p.borrowedLock {
		return nil
	}
	return paths.IgnoreMissing(os.Remove(filepath.Join(p.workdir.dir, code.LockFile)))
}

// initialized returns the folder that the tool ran in, and its code, to which a wrapper may have added.
func (p *Planning) initialized() (string, *code.Tree) {
	if p.Target.Engine != program.Terragrunt && !paths.Exists(filepath.Join(p.workdir.dir, code.LockFile)) { // it has no providers
		return p.workdir.dir, p.Tree
	}
	if fetched := p.FetchedTree(); fetched != nil {
		return fetched.Root().Dir, fetched
	}
	tree := code.LoadTree(p.workdir.dir)
	tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	return p.workdir.dir, tree
}

// fetched is initialized, without reading again the code that nothing can have added to.
func (p *Planning) fetched() (string, *code.Tree) {
	if p.Target.Engine == program.Terragrunt || stack.NeedsCopy(p.Target) {
		return p.initialized()
	}
	tree := &code.Tree{Modules: maps.Clone(p.Tree.Modules)}
	tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	return p.workdir.dir, tree
}

// addPackages takes over those that init has just installed. One that it cannot stays the tool's to start.
func (p *Planning) addPackages(ctx context.Context, dir string, requirements []code.Requirement, asked []code.Lock) {
	r := p.tool.relays
	from := relay.Installation{
		Data:    p.tool.dataDir(dir),
		Sockets: r.Sockets,
		Caller:  relay.Caller{Dir: dir, Env: proc.Entries(p.tool.env)},
	}
	packages := map[string]relay.Package{}
	for _, lock := range code.ReadLocks(filepath.Join(dir, code.LockFile)) {
		if found, isFound := r.Packages[lock.Address]; isFound {
			packages[lock.Address] = found
			continue
		}
		before := pie.First(pie.Filter(asked, func(other code.Lock) bool { return other.Address == lock.Address }))
		// The tool has not looked at one that an override file replaces.
		fits := func(constraint string) bool { return program.Fits(lock.Version, constraint) }
		checked := pie.Filter(code.Constraints(requirements, lock.Address), fits)
		added, err := r.Store.Add(ctx, from, before, lock, checked)
		if err != nil {
			p.Target.Log.Info("the tool starts this provider itself", "target", p.Target.Name, "why", err)
			continue
		}
		packages[lock.Address] = added
	}
	r.Packages = packages
	r.Dir = paths.Resolved(dir)
}

// longestWait is how long one stack's init may hold up another's.
func longestWait(ctx context.Context) time.Duration {
	wait := 2 * time.Minute
	if deadline, limited := ctx.Deadline(); limited {
		wait = min(wait, time.Until(deadline)/4)
	}
	return wait
}
