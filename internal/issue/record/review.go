package record

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/elliotchance/pie/v2"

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

// Unreviewed lists the review boxes about what is applied that are not ticked.
func (r Record) Unreviewed(ticked func(Criterion) bool) []Criterion {
	return slices.DeleteFunc(r.Criteria(), func(c Criterion) bool { return !r.isAboutApplied(c) || ticked(c) })
}

func (r Record) isAboutApplied(c Criterion) bool {
	isApplied := func(row drift.Group) bool { return row.Items[0].IsTouched() }
	return slices.ContainsFunc(c.Rows, isApplied) || c.Question == AboutOthers && r.LeftOut.Total() > 0
}

// ToApply lists the active findings that applying acts on.
func (r Record) ToApply() []drift.Item { return pie.Filter(r.Active(), drift.Item.IsApplied) }

// ApplyDigest sums up what applying the issue would do, from which code, and what it would leave out.
func (r Record) ApplyDigest() string {
	parts := []string{r.LeftOut.Digest, string(r.LeftOut.Keyed), r.ReviewedCommit(), r.Report.Modules}
	for _, item := range r.Report.Items {
		if item.IsTouched() && (r.LeftOut.Digest == "" || r.IsHeld(item)) { // which of many are listed depends on the room
			parts = append(parts, fmt.Sprint(item.Seal(), item.Keyed, r.IsHeld(item)))
		}
	}
	slices.Sort(parts)
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", r.Key, r.Report.Workspace, parts)))
}

// A Doubt is why ticks that still stand may not cover what an apply would do. Only a new review ends it.
type Doubt string

// The doubts.
const (
	// OtherModules means that a downloaded module has changed since a tick.
	OtherModules Doubt = "modules"
	// OtherKey means that a tick is older than the key of the hidden values.
	OtherKey Doubt = "key"
	// UnknownCode means that it is not known which code the issue showed when a box was ticked.
	UnknownCode Doubt = "code"
	// CameBack means that a clean scan lies between a tick and the drift that it stands on now.
	CameBack Doubt = "returned"
)

// ReviewedAs returns the record with TickedAt and Doubt set, for ticks that it takes over from the earlier one.
func (r Record) ReviewedAs(earlier Record, approved Approvals) Record {
	r.TickedAt = ""
	r.Doubt = ""
	applied := pie.Filter(r.Report.Items, drift.Item.IsTouched)
	if !approved.AnyReview(applied) && !approved[r.LeftOut.Digest] && !approved.anyLost() {
		return r
	}
	if reviewed := earlier.ReviewedCommit(); reviewed != r.Report.Commit {
		r.TickedAt = reviewed
	}
	isHiddenAndReviewed := func(item drift.Item) bool { return item.HidesValues && r.IsReviewed(approved, item) }
	switch {
	case earlier.Doubt != "":
		r.Doubt = earlier.Doubt
	case earlier.Clean != nil:
		r.Doubt = CameBack
	case earlier.ReviewedCommit() == "" && r.Report.Commit != "":
		r.Doubt = UnknownCode
	case earlier.Report.Modules != r.Report.Modules:
		r.Doubt = OtherModules
	case earlier.Report.Key != r.Report.Key && slices.ContainsFunc(applied, isHiddenAndReviewed):
		r.Doubt = OtherKey
	}
	return r
}

// Inheriting returns the record once it has taken over the ticks that were given on another issue.
func (r Record) Inheriting(other Record, given Approvals) Record {
	if moved := r.ReviewedAs(other, given); moved.TickedAt != "" || moved.Doubt != "" {
		r.Doubt = cmp.Or(r.Doubt, UnknownCode)
	}
	return r
}

// Acknowledging returns the record once a comment has reviewed these items, or with none the whole issue.
func (r Record) Acknowledging(comment int64, items []drift.Item) Record {
	if last, noted := r.Later[codeKey]; noted && comment <= last {
		r.Doubt = cmp.Or(r.Doubt, UnknownCode)
		return r
	}
	others := drift.Without(drift.Addresses(r.ToApply()), drift.Addresses(items))
	if len(items) == 0 || len(others) == 0 && r.LeftOut.Digest == "" {
		r.TickedAt = ""
		r.Doubt = ""
		r.ChangedAgain = nil
	}
	return r
}

// IsBlocked reports whether no apply may begin until somebody has seen to the state that an earlier one left.
func (r Record) IsBlocked() bool {
	return r.UnsettledUpTo != 0 && !slices.ContainsFunc(r.Acks, func(ack Ack) bool { return ack.Comment > r.UnsettledUpTo })
}

// TakingBlockOf returns the record with the block of an issue whose place it takes. Comments' IDs rise across issues.
func (r Record) TakingBlockOf(other Record) Record {
	other.UnsettledUpTo = max(other.UnsettledUpTo, other.Begun)
	if other.IsBlocked() {
		r.UnsettledUpTo = max(r.UnsettledUpTo, other.UnsettledUpTo)
	}
	return r
}

// IsReviewed reports whether a tick may stand for the finding, listed or not.
func (r Record) IsReviewed(approved Approvals, item drift.Item) bool {
	return approved.AnyReview([]drift.Item{item}) || r.LeftOut.Digest != "" && len(approved) > 0
}

// HasReviewed reports whether the issue showed this very change, and every box about it is ticked.
func (r Record) HasReviewed(approved Approvals, item drift.Item) bool {
	keys := []string{item.GroupKey(), item.Fingerprint()} // a row of one goes by its fingerprint
	isAbout := func(c Criterion) bool {
		return slices.ContainsFunc(c.Rows, func(row drift.Group) bool { return slices.Contains(keys, row.Key) })
	}
	criteria := pie.Filter(r.Criteria(), Criterion.IsReview)
	boxes := pie.Filter(criteria, isAbout)
	if len(boxes) == 0 && r.LeftOut.Digest != "" { // one box stands for all that have no row
		boxes = pie.Filter(criteria, func(c Criterion) bool { return c.Question == AboutOthers })
	}
	return len(boxes) > 0 && pie.All(boxes, approved.Ticks) && r.Compare([]drift.Item{item}).SawAll()
}

// ReviewedCommit is the earliest commit at which one of the ticks may have been given.
func (r Record) ReviewedCommit() string { return cmp.Or(r.TickedAt, r.Report.Commit) }

// HasExactly reports whether a record that leaves findings out was made from just these.
func (r Record) HasExactly(findings []drift.Item) bool {
	whole := Record{Holds: r.Holds, Report: drift.Report{Items: findings}}
	return fingerprints(findings) == r.LeftOut.Digest && whole.Total() == r.Total() && r.Compare(findings).SawAll()
}
