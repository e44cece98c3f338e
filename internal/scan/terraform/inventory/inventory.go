// Package inventory finds what is in a cloud's account and in no state of the repository.
//
// It asks through the providers that the stacks' own plans configured, and only reads. It knows no cloud: package catalog says
// what to list and what that means. It calls nothing unmanaged unless every state was read, and its report names each
// list that was whole, so that no other finding can end. No text of a provider's reaches a report or a log.
package inventory

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/plan"
)

// A Stack is what a scan has learned of one target.
type Stack struct {
	// Plan has its state. It is nil when that is not known.
	Plan   *plan.Plan
	Access []Access
	// HasOtherStates means that it has workspaces which no target plans, or may have.
	HasOtherStates bool
}

// A Scanned is the evidence of a stack's scan.
type Scanned interface {
	assess.Evidence
	ForInventory() Stack
}

// An Inventory gathers one run's states, and then searches their accounts.
type Inventory struct {
	mutex     sync.Mutex
	holdings  holdings
	entrances []entrance
	secrets   redact.Secrets
	// partlyRead names the stacks that have workspaces besides those that were read.
	partlyRead []string
}

// An entrance is a stack's way into an account.
type entrance struct {
	Access
	target engine.Target
}

// New returns an empty one.
func New() engine.Inventory { return &Inventory{holdings: newHoldings()} }

// Take implements engine.Inventory.
func (v *Inventory) Take(target engine.Target, evidence assess.Evidence) (isRead bool) {
	scanned, isStack := evidence.(Scanned)
	if !isStack || scanned.ForInventory().Plan == nil {
		return false
	}
	stack := scanned.ForInventory()
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if stack.HasOtherStates {
		v.partlyRead = append(v.partlyRead, strings.Split(target.Name, ":")[0]+":*")
	}
	if v.holdings.add(target.Name, stack) || len(stack.Access) > 0 {
		scanned.Secrets(&v.secrets)
	}
	for _, access := range pie.Filter(stack.Access, Access.IsIdentified) {
		v.secrets.AddEnvironment(access.Setup.Caller.Env)
		v.entrances = append(v.entrances, entrance{access, target})
	}
	return true
}

// Accounts implements engine.Inventory.
func (v *Inventory) Accounts() []engine.Account {
	// The order is the same in every run, however its scans were shared out.
	slices.SortFunc(v.entrances, func(a, b entrance) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.target.Name, b.target.Name), slices.Compare(a.Setup.Request, b.Setup.Request))
	})
	byName := pie.GroupBy(v.entrances, func(e entrance) string { return drift.InventoryName(e.Cloud, e.Account) })
	return pie.Map(slices.Sorted(maps.Keys(byName)), func(name string) engine.Account {
		search := func(ctx context.Context, order engine.SearchOrder) assess.Evidence {
			return v.search(ctx, order, byName[name])
		}
		first := byName[name][0]
		return engine.Account{Name: name, Engine: first.target.Engine, Search: search, Log: first.log()}
	})
}

// log names applies too, since one that made an object in no stack is somebody else's.
func (e entrance) log() assess.Log {
	log := e.Log(e.target.Dir())
	log.NamesApplies = true
	return log
}

func (e entrance) rank() int {
	if e.canList {
		return 0
	}
	return 1
}

func (v *Inventory) search(ctx context.Context, order engine.SearchOrder, entrances []entrance) *Account {
	first := entrances[0]
	account := &Account{Access: first.Access, cloud: cloudOf(first.Cloud), holdings: &v.holdings, secrets: &v.secrets}
	account.log = first.log()
	account.unread = drift.SortedSet(slices.Concat(order.Unread, v.partlyRead))
	if len(account.unread) > 0 {
		return account
	}
	regions := slices.Concat(order.Regions, v.holdings.regions[first.Account], pie.Map(entrances, func(e entrance) string { return e.Region }))
	regions = slices.DeleteFunc(drift.SortedSet(regions), func(region string) bool { return region == "" })
	// What is in no region is listed from one that is known to work.
	regions = slices.Insert(drift.Without(regions, []string{first.Region}), 0, first.Region)
	for _, region := range regions {
		way := entrances[max(0, slices.IndexFunc(entrances, func(e entrance) bool { return e.Region == region && e.canList }))]
		s := &search{Account: account, order: order, region: region, session: newSession(ctx, account.cloud, way, region, order.TempDir)}
		s.run(ctx, region == first.Region)
		s.session.close()
	}
	return account
}

// cloudOf returns the cloud of a provider, or of one of its types. It is nil for any other.
func cloudOf(name string) *catalog.Cloud {
	provider, _, _ := strings.Cut(name, "_")
	return pie.First(pie.Filter(catalog.Clouds(), func(cloud *catalog.Cloud) bool { return cloud.Provider == provider }))
}
