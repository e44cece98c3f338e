package terraform

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/relay"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// This file has the tool install and verify each provider's package once, and hands it to the relay.

// findPackages hands the relay the packages that the tool has verified for the lock file and the requirements, and reports whether that is all of them.
func (p *planning) findPackages(requirements []code.Requirement) bool {
	r, dir := p.tool.relays, p.workdir.dir
	r.Packages, r.Dir = map[string]relay.Package{}, resolved(dir)
	locks := code.ReadLocks(filepath.Join(dir, lockFile))
	for _, lock := range locks {
		if found, isFound := r.Store.Find(relay.Locked(lock)); isFound && found.Fits(code.Constraints(requirements, lock.Address)) {
			r.Packages[lock.Address] = found
		}
	}
	return len(r.Packages) == len(locks)
}

// resumePackages is findPackages for a stack that an earlier run initialized.
func (p *planning) resumePackages() bool {
	p.tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	return p.findPackages(p.tree.Requirements())
}

// initWithRelay has the tool install only what it has not verified yet. Stacks that lack the same packages take turns, so that one does it for all.
func (p *planning) initWithRelay(ctx context.Context, initialize func() error) error {
	r, lock := p.tool.relays, filepath.Join(p.workdir.dir, lockFile)
	asked := code.ReadLocks(lock)
	declared := p.tree.Requirements()
	// With no lock file, the newest versions that fit are the same for all in a run that ask for the same.
	wish := drift.Hash(r.Store.Source, fmt.Sprint(asked, declared))
	shared := filepath.Join(p.target.RunDir, wish+".hcl")
	borrows := !paths.Exists(lock) && p.target.Engine != Terragrunt && p.tree.IsLocal() && len(declared) > 0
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
	if err := initialize(); err != nil {
		return err
	}
	// Only now is it known what the downloaded modules ask for.
	dir, tree := p.initialized()
	requirements := tree.Requirements()
	for address, found := range r.Packages {
		if !found.Fits(code.Constraints(requirements, address)) {
			r.Packages = nil
			if err := initialize(); err != nil {
				return err
			}
			break
		}
	}
	p.addPackages(ctx, dir, requirements, asked)
	if borrows && !p.borrowedLock {
		_ = copyLock(lock, shared+".new") // or else the next stack installs them too
		_ = os.Rename(shared+".new", shared)
	}
	return nil
}

// returnLock takes away a lock file that came from another stack.
func (p *planning) returnLock() error {
	if !p.borrowedLock {
		return nil
	}
	return ignoreMissing(os.Remove(filepath.Join(p.workdir.dir, lockFile)))
}

// initialized returns the folder that the tool ran in, and its code, to which a wrapper may have added.
func (p *planning) initialized() (string, *code.Tree) {
	if p.target.Engine != Terragrunt && !paths.Exists(filepath.Join(p.workdir.dir, lockFile)) { // it has no providers
		return p.workdir.dir, p.tree
	}
	if fetched := p.fetchedTree(); fetched != nil {
		return fetched.Root().Dir, fetched
	}
	tree := code.LoadTree(p.workdir.dir)
	tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	return p.workdir.dir, tree
}

// fetched is initialized, without reading again the code that nothing can have added to.
func (p *planning) fetched() (string, *code.Tree) {
	if p.target.Engine == Terragrunt || needsCopy(p.target) {
		return p.initialized()
	}
	tree := &code.Tree{Modules: maps.Clone(p.tree.Modules)}
	tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	return p.workdir.dir, tree
}

// addPackages takes over those that init has just installed. One that it cannot stays the tool's to start.
func (p *planning) addPackages(ctx context.Context, dir string, requirements []code.Requirement, asked []code.Lock) {
	r := p.tool.relays
	from := relay.Installation{
		Data: cmp.Or(p.tool.env["TF_DATA_DIR"], filepath.Join(dir, dataDir)), Sockets: r.Sockets, Caller: relay.Caller{Dir: dir, Env: entries(p.tool.env)},
	}
	packages := map[string]relay.Package{}
	for _, lock := range code.ReadLocks(filepath.Join(dir, lockFile)) {
		if found, isFound := r.Packages[lock.Address]; isFound {
			packages[lock.Address] = found
			continue
		}
		var before code.Lock
		if at := slices.IndexFunc(asked, func(other code.Lock) bool { return other.Address == lock.Address }); at >= 0 {
			before = asked[at]
		}
		// The tool has not looked at one that an override file replaces.
		checked := slices.DeleteFunc(code.Constraints(requirements, lock.Address), func(constraint string) bool { return !fits(lock.Version, constraint) })
		added, err := r.Store.Add(ctx, from, relay.Locked(before), relay.Locked(lock), checked)
		if err != nil {
			p.target.Log.Info("the tool starts this provider itself", "target", p.target.Name, "why", err)
			continue
		}
		packages[lock.Address] = added
	}
	r.Packages, r.Dir = packages, resolved(dir)
}

// longestWait is how long one stack's init may hold up another's.
func longestWait(ctx context.Context) time.Duration {
	wait := 2 * time.Minute
	if deadline, limited := ctx.Deadline(); limited {
		wait = min(wait, time.Until(deadline)/4)
	}
	return wait
}
