package record

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"driftbot/internal/drift"
)

// This file says what applying an issue would cover, and whether people have reviewed that.

// Shown returns the approvals of the boxes that are ticked. What the marker carries is not among them, since nobody sees it.
func (r Record) Shown(ticked func(Criterion) bool) Approvals {
	shown := Approvals{}
	if ticked == nil {
		return shown
	}
	for _, c := range r.Criteria() {
		if ticked(c) {
			shown.add(c)
		}
	}
	return shown
}

// Unreviewed lists the review boxes that are not ticked.
func (r Record) Unreviewed(ticked func(Criterion) bool) []Criterion {
	return slices.DeleteFunc(r.Criteria(), func(c Criterion) bool { return c.Question > AboutOthers || ticked(c) })
}

// ToApply lists the active findings that applying acts on.
func (r Record) ToApply() []drift.Item {
	return slices.DeleteFunc(slices.Clone(r.Active()), func(item drift.Item) bool { return !item.IsApplied() })
}

// ApplyDigest sums up what applying the issue would do, and what it would leave out.
func (r Record) ApplyDigest() string {
	parts := []string{r.LeftOut.Digest}
	for _, item := range r.Report.Items {
		if item.IsApplied() && (r.LeftOut.Digest == "" || r.IsHeld(item)) { // which of many are listed depends on the room
			parts = append(parts, fmt.Sprint(item.Seal(), r.IsHeld(item)))
		}
	}
	slices.Sort(parts)
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", r.Key, r.Report.Workspace, parts)))
}

// HidesValues reports whether something that applying acts on could change without the issue showing it.
func (r Record) HidesValues() bool {
	return r.LeftOut.Digest != "" || slices.ContainsFunc(r.ToApply(), func(item drift.Item) bool {
		isUnseen := func(c drift.Change) bool {
			return c.IsHidden() || c.Kind == drift.Computed || drift.TriggersWriteOnly(c.Path)
		}
		runsCommands := slices.Contains([]drift.Action{drift.Create, drift.Replace, drift.Delete}, item.Action) // which no row lists
		return runsCommands || item.Digest != "" || slices.ContainsFunc(item.Changes, isUnseen)
	})
}

// ReviewedCommit is the earliest commit at which one of the ticks may have been given.
func (r Record) ReviewedCommit() string { return cmp.Or(r.TickedAt, r.Report.Commit) }

// HasExactly reports whether a record that leaves findings out was made from just these.
func (r Record) HasExactly(findings []drift.Item) bool {
	whole := Record{Holds: r.Holds, Report: drift.Report{Items: findings}}
	return fingerprints(findings) == r.LeftOut.Digest && whole.Total() == r.Total()
}
