package record

import (
	"maps"
	"slices"
	"strings"

	"driftbot/internal/drift"
)

// This file keeps the ticks of an issue whose record was lost, as far as they still hold.

const lostPrefix = "lost:"

func isLost(token string) bool { return strings.HasPrefix(token, lostPrefix) }

func (a Approvals) anyLost() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(a)), func(token string) bool {
		return isLost(token) && !strings.HasPrefix(token, lostPrefix+"seal")
	})
}

// LostApprovals are those of the ticked boxes, by their keys, and of the seals that the body has for all its boxes.
// In a body with no seals, a box's key alone has to do.
func LostApprovals(ticked, seals []string) Approvals {
	approved := Approvals{}
	for _, key := range ticked {
		approved[lostPrefix+key] = true
	}
	for _, seal := range seals {
		approved[lostPrefix+"seal:"+seal] = true
		approved[lostPrefix+"sealed"] = true
	}
	return approved
}

// ForgetLost withdraws the lost ticks of the boxes that would cover one of these findings.
func (a Approvals) ForgetLost(r Record, findings []drift.Item) {
	isNew := map[string]bool{}
	for _, item := range findings {
		isNew[item.ID()] = true
	}
	for _, c := range r.Criteria() {
		for _, row := range c.Rows {
			if slices.ContainsFunc(row.Items, func(item drift.Item) bool { return isNew[item.ID()] }) && !a[lostPrefix+"sealed"] {
				delete(a, lostPrefix+c.Key)
			}
		}
	}
}

// findLost approves the criteria whose boxes were ticked, and stand for what they did then.
func (a Approvals) findLost(r Record) {
	for _, c := range r.Criteria() {
		if a[lostPrefix+c.Key] && (!a[lostPrefix+"sealed"] || a[lostPrefix+"seal:"+r.Seal(c)]) {
			a.add(c)
		}
	}
}
