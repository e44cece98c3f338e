package scan

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/elliotchance/pie/v2"
	"golang.org/x/sync/errgroup"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/engine"
)

// This file searches the targets' accounts for what is in no code, once every state has been read.

// An inventory is one run's search.
type inventory struct {
	engine.Inventory
	definition engine.Definition
	began      time.Time

	mutex  sync.Mutex
	isRead map[string]bool
}

// asksClouds reports whether anything besides the targets' own tools may ask a cloud.
func (r *run) asksClouds() bool { return !r.NoInventory && r.project.Config.Inventory.IsEnabled() }

// beginInventory returns nil unless this run answers for the accounts. Those fall to the first shard, and to no run of some targets.
func (r *run) beginInventory() *inventory {
	scope := r.scope
	at := slices.IndexFunc(r.project.engines, func(d engine.Definition) bool { return d.Inventories != nil })
	isSelected := len(scope.Filters) == 0 || slices.ContainsFunc(scope.Filters, drift.MayBeInventory)
	isRequested := !scope.OnRequest || slices.ContainsFunc(scope.Requested, drift.IsInventory)
	if at < 0 || !r.asksClouds() || !isSelected || !isRequested || scope.Under != "" || scope.Shard.Index != 0 {
		return nil
	}
	definition := r.project.engines[at]
	return &inventory{Inventory: definition.Inventories.New(), definition: definition, began: time.Now(), isRead: map[string]bool{}}
}

// take does nothing in a run that does not search.
func (v *inventory) take(target engine.Target, evidence assess.Evidence) {
	if v == nil || !v.answers(target) || v.hasRead(target) {
		return
	}
	isRead := v.Take(target, evidence)
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.isRead[target.Name] = isRead
}

func (v *inventory) answers(target engine.Target) bool { return v.definition.Answers(target.Engine) }

func (v *inventory) hasRead(target engine.Target) bool {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	return v.isRead[target.Name]
}

// maySearch is false when no target is known to use a cloud that is searched, or looks as if it did.
func (r *run) maySearch() bool {
	v := r.inventory
	if v == nil {
		return false
	}
	unread := pie.FilterNot(pie.Filter(slices.Concat(r.found.targets, r.project.Unlisted), v.answers), v.hasRead)
	return len(v.Accounts()) > 0 || slices.ContainsFunc(unread, v.definition.Inventories.MayUse)
}

// searchAccounts returns a report for each account.
func (r *run) searchAccounts(ctx context.Context) []assess.Assessment {
	if !r.maySearch() {
		return nil
	}
	v := r.inventory
	order := engine.SearchOrder{Regions: r.project.Config.Inventory.Regions, Elsewhere: r.project.Config.Inventory.OwnedElsewhere}
	order.Unread = r.readOtherStates(ctx)
	order.StatesReadFrom = v.began
	accounts := pie.Filter(v.Accounts(), func(account engine.Account) bool { return r.scope.Scans(account.Name, ".") })
	results := make([]assess.Assessment, len(accounts))
	workers := r.workers()
	for at, account := range accounts {
		workers.Go(func() error {
			results[at] = r.searchAccount(ctx, account, order)
			return nil
		})
	}
	_ = workers.Wait() // what went wrong is in each report
	return results
}

func (r *run) workers() *errgroup.Group {
	workers := new(errgroup.Group)
	workers.SetLimit(cmp.Or(r.Jobs, runtime.GOMAXPROCS(0)))
	return workers
}

// readOtherStates reads those of the targets that failed or fell to another run, and names the ones that stay unread.
func (r *run) readOtherStates(ctx context.Context) (unread []string) {
	scope, found := r.scope, r.found
	if !scope.Whole() {
		scope = r.project.Scope(drift.Share{})
		found = r.expand(ctx, scope)
	}
	targets := pie.Filter(found.targets, r.inventory.answers)
	workers := r.workers()
	for _, target := range pie.FilterNot(targets, r.inventory.hasRead) {
		workers.Go(func() error {
			limited, cancel := r.limit(ctx, target)
			defer cancel()
			target.OnlyState = true
			target.Config.Checks = nil
			target.Config.Health = nil
			if result := r.assess(limited, target, r.headingOf(target), r.scanners[target.Engine]); result.Error != "" {
				r.Log.Debug("cannot read the target's state", "target", target.Name, "error", result.Error)
			}
			return nil
		})
	}
	_ = workers.Wait() // one that fails stays unread
	for _, target := range pie.FilterNot(targets, r.inventory.hasRead) {
		unread = append(unread, target.Name)
	}
	if r.scope.Sparse {
		unread = append(unread, "what this checkout lacks")
	}
	return slices.Concat(unread, scope.Unchecked, scope.Unlisted)
}

func (r *run) searchAccount(ctx context.Context, account engine.Account, order engine.SearchOrder) (result assess.Assessment) {
	began := time.Now()
	target := engine.Target{Name: account.Name, Engine: account.Engine, Root: r.project.Root, Path: "."}
	heading := r.headingOf(target)
	heading.Engine = drift.InventoryEngine
	heading.Context.Folders = nil // no commit makes or explains what is in no code
	policy := r.project.policy(r.Options, r.project.Config.Defaults.Values)
	policy.OpensFrom = cmp.Or(r.project.Config.Inventory.MinRisk, drift.Medium)
	defer func() {
		if cause := recover(); cause != nil {
			err := fmt.Errorf("driftbot itself failed on this account, which is a bug: %v", cause)
			result = assess.Report(heading, policy, r.around(target), assess.Failure(err))
		}
	}()
	limited, cancel := r.limit(ctx, target)
	defer cancel()
	var found assess.Evidence
	err := r.workOn(limited, &target, func() error {
		order.Reported = r.Known[account.Name].Unmanaged
		order.KnowsIssue = r.Known != nil
		order.TempDir = target.TempDir
		found = account.Search(limited, order)
		return nil
	})
	if found == nil && limited.Err() != nil {
		return skipped(heading)
	}
	result = assess.Report(heading, policy, r.around(target), assess.Failure(err), found)
	result.Seconds = time.Since(began).Round(time.Millisecond).Seconds()
	return result
}
