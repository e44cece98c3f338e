// Package stakes says what an apply of a target would undo or destroy, and whether people have agreed to that.
//
// Only a tick on the very change is agreement, and a snooze or an ignore overrules it. The package does no I/O and reads no clock.
package stakes

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

// A Stake is one finding that an apply acts on.
type Stake struct {
	drift.Item
	// Hold is set if a comment has snoozed or ignored any of it, and Ignored if the configuration hides it.
	Hold    *record.Hold
	Ignored *drift.Ignored
	// IsReviewed means that all its boxes are ticked.
	IsReviewed bool
}

// IsHeld reports whether somebody has asked for it to be left as it is.
func (s Stake) IsHeld() bool { return s.Hold != nil || s.Ignored != nil }

// IsAgreed reports whether an apply may go ahead with it.
func (s Stake) IsAgreed() bool { return s.IsReviewed && !s.IsHeld() }

// IsSeriousUndoing reports whether applying undoes an outside change that is held, or of at least medium risk.
func (s Stake) IsSeriousUndoing() bool {
	return s.Cause.FromOutside() && (s.IsHeld() || s.Risk.Rank() >= drift.Medium.Rank())
}

// On returns what an issue has decided about a finding, which may come from a later plan than the issue's.
// A hold counts even if the change has grown since, and a tick only if it has not.
func On(r record.Record, approved record.Approvals, item drift.Item) Stake {
	stake := Stake{Item: item}
	if r.Clean != nil { // its findings are history
		return stake
	}
	stake.IsReviewed = r.Doubt != record.CameBack && r.HasReviewed(approved, item)
	isListed := slices.ContainsFunc(r.Report.Items, func(listed drift.Item) bool { return listed.Address == item.Address })
	if at := slices.IndexFunc(r.Holds, func(hold record.Hold) bool { return hold.Address == item.Address && holdsAny(r, hold) }); at >= 0 {
		stake.Hold = &r.Holds[at]
	} else if isListed {
		stake.Hold = r.Snooze
	}
	return stake
}

func holdsAny(r record.Record, hold record.Hold) bool {
	return slices.ContainsFunc(r.Report.Items, hold.Touches)
}

// Of lists those of an issue that a pull request is warned of: outside changes, what is held, and what is destroyed.
// Only an engine that keeps a state destroys anything.
func Of(r record.Record, approved record.Approvals, keepsState bool) []Stake {
	var all []Stake
	if r.Clean == nil {
		all = pie.Map(pie.Filter(r.Report.Items, drift.Item.IsTouched), func(item drift.Item) Stake { return On(r, approved, item) })
	}
	all = pie.Filter(all, func(s Stake) bool { return s.IsHeld() || s.IsSeriousUndoing() || keepsState && s.Destroys() })
	return append(all, OfIgnored(r.Report.Ignored, keepsState)...)
}

// OfIgnored lists what the configuration hides, and applying undoes or destroys all the same.
func OfIgnored(entries []drift.Ignored, keepsState bool) []Stake {
	var all []Stake
	for _, entry := range entries {
		item := drift.Item{Address: entry.Address, Action: entry.Action, Cause: entry.Cause, Risk: entry.Risk}
		isWhole := len(entry.Attributes) == 0
		if item.Action != "" && item.IsApplied() && (item.Cause.FromOutside() || keepsState && isWhole && item.Destroys()) {
			all = append(all, Stake{Item: item, Ignored: &entry})
		}
	}
	return all
}
