package terraform

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/paths"
	"driftbot/internal/proc"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/relay"
)

// This file decides when the relay stands in for a stack's providers, and when the tool starts them itself.

// mayBeTheRelays matches the errors that a schema which was cut down, or a provider which was not installed, can cause.
var mayBeTheRelays = regexp.MustCompile(`(?i)schema|plugin|lock file|reattach|rpc error|(resource|action) type|(invalid|unknown|unsupported) (data source|ephemeral|list)|` +
	`does not support|provider.{0,60}(unavailable|not available|install)`)

// doWithRelay works the plain way whenever it doubts the other, and after a plain failure until that is fixed, so that no error is paid for twice.
func (p *planning) doWithRelay(ctx context.Context, result *planned, work work) error {
	failedBefore := filepath.Join(p.memory(), "failed-directly")
	if !p.target.DirectProviders && relay.Available && p.tool.env[relay.Variable] == "" && !paths.Exists(failedBefore) {
		p.tool.relays = &relays{Options: p.relayOptions()}
		err := work(p, ctx, result)
		doubt := p.tool.relays.doubt
		if _, isStep := errors.AsType[*stepFailure](err); isStep && len(p.tool.relays.Packages) > 0 && mayBeTheRelays.MatchString(err.Error()) {
			doubt = cmp.Or(doubt, errors.New("the step failed in a way that may be the relay's doing, such as a type that only the state has"))
		}
		if doubt == nil || ctx.Err() != nil {
			return err
		}
		p.target.Log.Info("planning again with direct providers", "target", p.target.Name, "why", doubt)
		p.tool.relays, result.shown = nil, nil
		if err := errors.Join(ignoreMissing(os.Remove(p.planFile)), p.returnLock()); err != nil {
			return err
		}
	} else if !paths.Exists(failedBefore) {
		return work(p, ctx, result)
	}
	err := work(p, ctx, result)
	// Without these notes the next sweep is only slower.
	_ = os.MkdirAll(p.memory(), 0o700)
	if _, isStep := errors.AsType[*stepFailure](err); isStep {
		_ = os.WriteFile(failedBefore, nil, 0o600)
	} else if result.shown != nil {
		_ = errors.Join(os.Remove(failedBefore), os.WriteFile(p.typesFile(), []byte(strings.Join(result.shown.Types(), "\n")), 0o600))
	}
	return err
}

// memory is the target's folder in the cache, also when it is planned in a copy.
func (p *planning) memory() string { return homeOf(p.original) }

// typesFile lists the types of the last plain plan, among which are those that only the state has.
func (p *planning) typesFile() string { return filepath.Join(p.memory(), "types") }

func (p *planning) relayOptions() relay.Options {
	return relay.Options{
		Store:   relay.Store{Dir: filepath.Join(p.target.CacheDir, "packages"), Source: string(p.tool.program.planner) + p.tool.env["TF_CLI_CONFIG_FILE"]},
		Sockets: p.target.TempDir,
		Types: func(caller relay.Caller) map[string]bool {
			tree := code.LoadTree(caller.Dir)
			tree.AddDownloaded(caller.Dir, cmp.Or(proc.Getenv(caller.Env, "TF_DATA_DIR"), filepath.Join(caller.Dir, dataDir)))
			types := tree.Words()
			known, _ := os.ReadFile(p.typesFile())
			for name := range strings.FieldsSeq(string(known)) {
				types[name] = true
			}
			return types
		},
	}
}

// relays is what each step's relay answers for, and the first doubt about any.
type relays struct {
	relay.Options
	doubt error
}

// around runs a step with a relay, if there is a package for one.
func (r *relays) around(ctx context.Context, step func(setting string) (proc.Result, error)) (proc.Result, error) {
	if r == nil || len(r.Packages) == 0 {
		return step("")
	}
	running, err := relay.Start(ctx, r.Options)
	if err != nil {
		r.doubt = cmp.Or(r.doubt, err)
		return proc.Result{}, err
	}
	printed, err := step(running.Setting)
	r.doubt = cmp.Or(r.doubt, running.Close())
	if overridesProviders(printed) {
		r.doubt = cmp.Or(r.doubt, errOverridden)
	}
	return printed, err
}

var errOverridden = errors.New("the tool's settings have `dev_overrides`")

func overridesProviders(printed proc.Result) bool {
	warning := []byte("Provider development overrides are in effect")
	return bytes.Contains(printed.Stdout, warning) || bytes.Contains(printed.Stderr, warning)
}

// findPackages hands the relay the packages that the tool has verified for the lock file and the tree, and reports whether that is all of them.
func (p *planning) findPackages(dir string, tree *code.Tree) bool {
	r := p.tool.relays
	r.Packages = map[string]relay.Package{}
	locks, requirements := code.ReadLocks(filepath.Join(dir, lockFile)), tree.Requirements()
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
	return p.findPackages(p.workdir.dir, p.tree)
}

// initWithRelay has the tool install only what it has not verified yet. Stacks that lack the same packages take turns, so that one does it for all.
func (p *planning) initWithRelay(ctx context.Context, initialize func() error) error {
	r, lock := p.tool.relays, filepath.Join(p.workdir.dir, lockFile)
	asked := code.ReadLocks(lock)
	// With no lock file, the newest versions that fit are the same for all in a run that ask for the same.
	wish := drift.Hash(r.Store.Source, fmt.Sprint(asked, p.tree.Requirements()))
	shared := filepath.Join(p.target.RunDir, wish+".hcl")
	borrows := !paths.Exists(lock) && p.target.Engine != Terragrunt && p.tree.IsLocal() && len(p.tree.Requirements()) > 0
	isComplete := func() bool {
		if borrows && paths.Exists(shared) {
			p.borrowedLock = copyLock(shared, lock) == nil
		}
		return p.findPackages(p.workdir.dir, p.tree) && paths.Exists(lock)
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
	for address, found := range r.Packages {
		if !found.Fits(code.Constraints(tree.Requirements(), address)) {
			r.Packages = nil
			if err := initialize(); err != nil {
				return err
			}
			break
		}
	}
	p.addPackages(ctx, dir, tree, asked)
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

// initialized returns the folder that the tool ran in, and its code.
func (p *planning) initialized() (string, *code.Tree) {
	if p.target.Engine != Terragrunt {
		return p.workdir.dir, p.tree
	}
	if fetched := p.fetchedTree(); fetched != nil {
		return fetched.Root().Dir, fetched
	}
	tree := code.LoadTree(p.workdir.dir)
	tree.AddDownloaded(p.workdir.dir, p.workdir.data)
	return p.workdir.dir, tree
}

// addPackages takes over those that init has just installed. One that it cannot stays the tool's to start.
func (p *planning) addPackages(ctx context.Context, dir string, tree *code.Tree, asked []code.Lock) {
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
		added, err := r.Store.Add(ctx, from, relay.Locked(before), relay.Locked(lock), code.Constraints(tree.Requirements(), lock.Address))
		if err != nil {
			p.target.Log.Info("the tool starts this provider itself", "target", p.target.Name, "why", err)
			continue
		}
		packages[lock.Address] = added
	}
	r.Packages = packages
}

// longestWait is how long one stack's init may hold up another's.
func longestWait(ctx context.Context) time.Duration {
	wait := 2 * time.Minute
	if deadline, limited := ctx.Deadline(); limited {
		wait = min(wait, time.Until(deadline)/4)
	}
	return wait
}
