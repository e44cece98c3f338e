package apply

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// This file holds a new plan against the issue.

// Planned lists all that a plan acts on, with what the configuration ignores as a whole.
func Planned(plan drift.Report) (listed, ignored []drift.Item) {
	listed = slices.DeleteFunc(slices.Clone(plan.Items), func(item drift.Item) bool { return !item.IsApplied() })
	return listed, plan.AppliedThoughIgnored()
}

// undone lists the changes inside a release that the plan's upgrade of it puts back.
func undone(plan drift.Report) []drift.Item {
	return slices.DeleteFunc(plan.Findings(), func(item drift.Item) bool { return !item.Undone })
}

// HeldAndUndone names what is snoozed or ignored inside a release that would be upgraded. No tool can leave that out.
func HeldAndUndone(shown record.Record, plan drift.Report) []string {
	aside, _ := SetAside(shown, plan)
	return drift.Addresses(slices.DeleteFunc(undone(plan), func(item drift.Item) bool {
		isItsRelease := func(release drift.Item) bool { return strings.HasPrefix(item.Address+" ", release.Address+" ") }
		isHeld := slices.ContainsFunc(shown.Holds, func(hold record.Hold) bool { return hold.Touches(item) })
		return !isHeld || slices.ContainsFunc(aside, isItsRelease)
	}))
}

// Differences lists how a whole plan differs from what the issue shows. It names addresses, and no value.
func Differences(shown record.Record, plan drift.Report) []prose.Text {
	if shown.Report.Workspace != plan.Workspace || shown.Report.Path != plan.Path {
		return []prose.Text{"the issue is about the workspace " + prose.Name(shown.Report.Workspace) + " of " + prose.Name(shown.Report.Path) +
			", and the plan about " + prose.Name(plan.Workspace) + " of " + prose.Name(plan.Path)}
	}
	planned, _ := Planned(plan)
	hasAll := shown.LeftOut.Digest != "" && shown.HasExactly(plan.Findings())
	var lines []prose.Text
	say := func(what prose.Text, item drift.Item) {
		lines = append(lines, what+": "+prose.Text(item.Action)+" "+prose.Name(item.Address))
	}
	for _, item := range slices.Concat(planned, undone(plan)) {
		at := slices.IndexFunc(shown.Report.Items, func(listed drift.Item) bool { return listed.ID() == item.ID() })
		if at >= 0 && shown.Report.OmitsUpgrade(item) { // the issue names none of its objects, so only a risk among them is news
			item.Digest = shown.Report.Items[at].Digest
		}
		switch {
		case at < 0 && shown.LeftOut.Digest == "":
			say("new", item)
		case at < 0:
		case plan.OmitsUpgrade(item) && !isShownAs(item, shown.Report.Items[at]) && !shown.Report.OmitsUpgrade(item):
			say("its chart cannot be rendered here, as when `helm` is missing", item)
		case !isShownAs(item, shown.Report.Items[at]):
			say("different", item)
		case shown.Report.Items[at].Keyed.Contradicts(item.Keyed):
			say("a hidden value differs", item)
		case isRiskier(item, shown.Report.Items[at]), item.Undone && !shown.Report.Items[at].Undone:
			say("riskier", item)
		}
	}
	for _, listed := range shown.ToApply() {
		if !slices.ContainsFunc(planned, func(item drift.Item) bool { return item.ID() == listed.ID() }) {
			say("gone", listed)
		}
	}
	if shown.LeftOut.Digest != "" && !hasAll {
		lines = append(lines, "new or different: some of the items that the issue has no room for")
	}
	return lines
}

// Unverified names the changes with hidden values that no key shows to be the reviewed ones.
func Unverified(shown record.Record, plan drift.Report) []string {
	planned, _ := Planned(plan)
	known := drift.HiddenIn(shown.Report.Items)
	return drift.Addresses(slices.DeleteFunc(planned, func(item drift.Item) bool {
		hidden, isListed := known[item.Fingerprint()]
		if !isListed {
			hidden.Item = shown.LeftOut.Keyed
		}
		return !item.HidesValues || hidden.Item.Compares(item.Keyed)
	}))
}

// isShownAs compares the values too, since a marker can give any hash for those that it has shortened.
func isShownAs(item, listed drift.Item) bool {
	if item.Seal() != listed.Seal() || item.ChangeCount() != listed.ChangeCount() || len(listed.Changes) > len(item.Changes) {
		return false
	}
	for at, shown := range listed.Changes {
		change := item.Changes[at]
		if shown.Diff == "" {
			change.Diff = ""
		}
		if shown.Seal() != change.Seal() {
			return false
		}
	}
	return true
}

// isRiskier reports whether the item has a higher risk, or a question, that the issue does not put to its reviewers.
func isRiskier(item, listed drift.Item) bool {
	return item.Risk.Rank() > listed.Risk.Rank() || slices.ContainsFunc(item.Notes, func(note drift.Note) bool {
		return note.Checklist != "" && !slices.ContainsFunc(listed.Notes, func(shown drift.Note) bool {
			return shown.Rule == note.Rule && shown.Checklist != "" && shown.Implied == note.Implied
		})
	})
}

// SetAside lists what the plan acts on though it is snoozed or ignored. partly names those of which only some attributes are.
func SetAside(shown record.Record, plan drift.Report) (whole []drift.Item, partly []string) {
	planned, whole := Planned(plan)
	for _, item := range planned {
		isIgnored := func(entry drift.Ignored) bool {
			return entry.Address == item.Address && entry.Action != "" && len(entry.Attributes) > 0
		}
		isHeld := func(hold record.Hold) bool { return hold.Touches(item) }
		switch {
		case shown.IsHeld(item):
			whole = append(whole, item)
		case slices.ContainsFunc(plan.Ignored, isIgnored), slices.ContainsFunc(shown.Holds, isHeld):
			partly = append(partly, item.Address)
		}
	}
	for _, item := range plan.Alongside {
		// One that is no item has no change for a hold to fit, so the address decides.
		isHeld := slices.ContainsFunc(shown.Holds, func(hold record.Hold) bool { return hold.Address == item.Address })
		if isHeld && !slices.Contains(drift.Addresses(slices.Concat(planned, whole)), item.Address) {
			whole = append(whole, item)
		}
	}
	return whole, partly
}

// Beyond names what a narrowed plan acts on that the whole one, less what is set aside, did not.
func Beyond(whole, narrowed drift.Report, aside []drift.Item) []string {
	allowed, _ := Planned(whole)
	planned, ignored := Planned(narrowed)
	beyond := drift.Addresses(ignored)
	for _, item := range planned {
		isAside := slices.ContainsFunc(aside, func(other drift.Item) bool { return other.ID() == item.ID() })
		if isAside || !slices.ContainsFunc(allowed, item.SameChange) {
			beyond = append(beyond, item.Address)
		}
	}
	for _, item := range narrowed.Alongside {
		if slices.Contains(drift.Addresses(aside), item.Address) {
			beyond = append(beyond, item.Address)
		}
	}
	return drift.SortedSet(beyond)
}
