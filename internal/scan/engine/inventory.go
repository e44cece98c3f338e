package engine

import (
	"context"
	"time"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/issue/wording"
)

// This file is how an engine finds what is in a cloud's account and in none of its targets.

// Inventories is the part of a Definition that does so.
type Inventories struct {
	// New is called once for each run that searches.
	New func() Inventory
	// MayUse reports whether a target's own files name a cloud that can be searched.
	MayUse  func(Target) bool
	Wording wording.Engine
}

// An Inventory gathers the targets' states, side by side, and then names their accounts.
type Inventory interface {
	// Take is given the evidence of a scan that did not fail, and reports whether that has the target's state.
	Take(Target, assess.Evidence) (isRead bool)
	Accounts() []Account
}

// An Account is one that a target works in.
type Account struct {
	// Name is that of its report, and Engine that of the target through which it is reached.
	Name   string
	Engine drift.Engine
	Search func(context.Context, SearchOrder) assess.Evidence
	Log    assess.Log
}

// A SearchOrder says how to search an account.
type SearchOrder struct {
	Regions   []string
	Elsewhere config.OwnedElsewhere
	// Unread names the targets whose states were not read, and StatesReadFrom is when the first of the others may have been.
	Unread         []string
	StatesReadFrom time.Time
	// Reported has the addresses that the account's issue shows. KnowsIssue is false in a run that has not read that.
	Reported   []string
	KnowsIssue bool
	// TempDir is private, and is removed when the search ends.
	TempDir string
}
