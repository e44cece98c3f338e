package drift

import "strings"

// This file is what the report of a cloud's account has that a target's has not.

// InventoryEngine is the Engine of such a report. Its observed items are the resources in no code.
const InventoryEngine Engine = "inventory"

const inventoryPrefix = string(InventoryEngine) + ":"

// InventoryName is the Target of an account's report.
func InventoryName(provider, account string) string {
	return inventoryPrefix + provider + ":" + account
}

// IsInventory reports whether the name is an account's. That of a workspace has one colon.
func IsInventory(name string) bool {
	return MayBeInventory(name) && strings.Count(name, ":") == 2
}

// MayBeInventory reports whether a filter asks for accounts.
func MayBeInventory(filter string) bool { return strings.HasPrefix(filter, inventoryPrefix) }

// A Count is how many resources of one type an account has, without those that a service made or that are owned elsewhere.
type Count struct {
	Type     string `json:"type"`
	InCode   int    `json:"in_code"`
	InNoCode int    `json:"in_no_code"`
}

// ForIssue returns an account's report without what is only counted.
// Its gaps say what it cannot end, so a list that is missing does not make it a failure.
func (r Report) ForIssue() Report {
	if !IsInventory(r.Target) || r.Skipped || r.Status == Failed {
		return r
	}
	r.Observed = r.Findings()
	r.Counts = nil
	r.Status = Clean
	r.Error = ""
	r.Settle()
	return r
}
