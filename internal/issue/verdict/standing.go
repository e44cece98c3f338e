package verdict

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/stakes"
)

// This file finds what the issue has decided about the drift that rides along with one item.

func (i Issue) stakeOf(p parts) stakes.Stake {
	stake := stakes.Stake{Item: *p.riding, Hold: i.holdOn(p)}
	stake.IsReviewed = slices.ContainsFunc(i.reviewed(p.listed), p.isShownBy) || stakes.On(i.Record, i.Approved, p.whole).IsReviewed
	return stake
}

func (i Issue) reviewed(listed []drift.Item) []drift.Item {
	return pie.Filter(listed, func(item drift.Item) bool { return stakes.On(i.Record, i.Approved, item).IsReviewed })
}

// holdOn passes over a hold on attributes that the plan leaves alone.
func (i Issue) holdOn(p parts) *record.Hold {
	isUndone := func(attribute record.Attribute) bool {
		return slices.ContainsFunc(p.riding.Changes, func(c drift.Change) bool { return withoutIndexes(c.Path) == withoutIndexes(attribute.Path) })
	}
	r := i.Record
	r.Holds = pie.Filter(r.Holds, func(hold record.Hold) bool {
		return len(hold.Attributes) == 0 || p.whole.Destroys() || slices.ContainsFunc(hold.Attributes, isUndone)
	})
	for _, listed := range p.listed {
		if hold := stakes.On(r, i.Approved, listed).Hold; hold != nil {
			return hold
		}
	}
	if r.LeftOut.Digest != "" && len(r.Compare([]drift.Item{p.whole}).Fresh) == 0 { // the issue has it, and no room to list it
		return r.Snooze
	}
	return nil
}

// isShownBy reports whether one of the issue's findings has all of the drift, with the same values and on the same hosts.
func (p parts) isShownBy(listed drift.Item) bool {
	riding := *p.riding
	isAlike := riding.Fingerprint() == listed.Fingerprint()
	switch {
	case riding.HostsHash() != listed.HostsHash() && len(drift.Without(riding.Places(), listed.Places())) > 0:
		return false
	case riding.Action == drift.Create && len(riding.Hosts) == 0: // what was done outside is the deletion, whatever takes its place
		return listed.Action == drift.Create && (listed.Cause.FromOutside() || listed.SameChange(riding))
	case p.whole.Action == drift.Delete, isAlike && p.own == nil:
		return listed.SameChange(riding)
	case isAlike && !listed.HidesValues && !slices.ContainsFunc(riding.Changes, drift.Change.IsHidden):
		return true
	}
	return hasChanges(listed, riding)
}

// hasChanges compares attribute by attribute, since the item's own hashes also cover what the change does.
func hasChanges(listed, riding drift.Item) bool {
	undone := pie.Filter(riding.Changes, func(change drift.Change) bool { return change.Cause != "" || change.Kind != drift.Computed })
	left := slices.Clone(listed.Changes)
	for _, change := range undone {
		at := slices.IndexFunc(left, func(shown drift.Change) bool { return isSameChange(shown, change) || isReplacedEntry(shown, change) })
		if at < 0 {
			return false
		}
		differs := listed.Keyed.Contradicts(riding.Keyed) // the item's hash cannot say which value differs
		if shown := left[at].Keyed; shown.Compares(change.Keyed) {
			differs = shown.Contradicts(change.Keyed)
		} else if change.Keyed == "" && !change.IsHidden() && riding.Action == drift.Update {
			differs = false // it is known to be harmless, and shown whole
		}
		if differs && (listed.HidesValues || change.IsHidden()) {
			return false
		}
		left = slices.Delete(left, at, at+1)
	}
	return len(undone) > 0
}

// isSameChange allows for another place in a list, since the change may add entries before it.
func isSameChange(shown, change drift.Change) bool {
	shown.Path = withoutIndexes(shown.Path)
	change.Path = withoutIndexes(change.Path)
	return shown.Seal() == change.Seal() && shown.Entry.Text == change.Entry.Text && shown.ForcesReplacement == change.ForcesReplacement
}

// isReplacedEntry finds an entry of a list that was ticked to go, and that a plan shows as turning into one which the change adds.
func isReplacedEntry(shown, change drift.Change) bool {
	staying := strings.Fields(change.Entry.Text)
	return shown.Entry.Kind == drift.Removed && change.Entry.Kind == drift.Modified && withoutIndexes(shown.Path) == withoutIndexes(change.Path) &&
		change.Before != "" && shown.Before == change.Before && len(drift.Without(staying, strings.Fields(shown.Entry.Text))) == 0
}

// hidesUnverified reports whether the drift has hidden values that no key compares with the issue's.
func (p parts) hidesUnverified() bool {
	isCompared := func(listed drift.Item) bool { return listed.Keyed.Compares(p.riding.Keyed) }
	return slices.ContainsFunc(p.riding.Changes, drift.Change.IsHidden) && !slices.ContainsFunc(p.listed, isCompared)
}
