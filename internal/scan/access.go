package scan

import (
	"context"
	"errors"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/engine"
)

// This file finds out what a sweep would not be allowed to ask of the targets' accounts.

// A Trial is what one account refused.
type Trial struct {
	Name string
	// Gaps are what its search had to leave out, and LogError is why its log of calls cannot be read.
	Gaps     []drift.Gap
	LogError error
}

// TryAccounts reads the targets' states, searches their accounts, and asks each one's log a question.
func (p *Project) TryAccounts(ctx context.Context, options Options) ([]Trial, error) {
	options.Share = drift.Share{Filters: []string{drift.InventoryName("*", "*")}}
	options.Known = map[string]drift.Known{} // no issue will hear of it
	r, err := p.begin(ctx, options)
	if err != nil {
		return nil, err
	}
	defer r.end()
	r.inventory = r.beginInventory()
	if !r.maySearch() {
		return nil, nil
	}
	results := r.searchAccounts(ctx)
	if len(results) == 0 {
		return nil, errors.New("no stack's provider could name its account; `driftbot scan` says why")
	}
	accounts := r.inventory.Accounts()
	return pie.Map(results, func(result assess.Assessment) Trial {
		saysWhereItLooked := func(gap drift.Gap) bool { return len(gap.Besides) > 0 }
		at := slices.IndexFunc(accounts, func(account engine.Account) bool { return account.Name == result.Target })
		return Trial{Name: result.Target, Gaps: pie.FilterNot(result.NotChecked, saysWhereItLooked), LogError: accounts[at].Log.Try(ctx)}
	}), nil
}
