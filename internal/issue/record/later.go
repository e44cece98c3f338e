package record

import (
	"slices"

	"driftbot/internal/drift"
)

// This file remembers which findings a comment's author cannot have seen. Comments are numbered in the order in which they are written.

// In Later, leftOutKey stands for all the findings that the record does not list, and codeKey for the code that it is of.
const (
	leftOutKey = "left-out"
	codeKey    = "code"
)

// Unseen is what a write shows for the first time.
type Unseen struct {
	Findings []drift.Item
	// Code means that there is something to apply, from another commit or with other modules.
	Code bool
}

// Any reports whether there is anything.
func (u Unseen) Any() bool { return len(u.Findings) > 0 || u.Code }

// ShownAfter returns the record with a note that the issue first shows that after this comment.
func (r Record) ShownAfter(comment int64, unseen Unseen) Record {
	if comment == 0 || !unseen.Any() {
		return r
	}
	r.Later = cloneOrMake(r.Later)
	if unseen.Code {
		r.Later[codeKey] = comment
	}
	for _, item := range unseen.Findings {
		r.Later[leftOutKey] = comment
		r.Later[item.Fingerprint()] = comment
	}
	return r
}

// CameAfter reports whether the issue first showed the finding after the comment was written.
func (r Record) CameAfter(comment int64, item drift.Item) bool {
	last, noted := r.Later[item.Fingerprint()]
	return noted && comment <= last
}

// GrewAfter reports whether any finding, listed or not, may have come after the comment.
func (r Record) GrewAfter(comment int64) bool {
	last, noted := r.Later[leftOutKey]
	return noted && comment <= last && r.LeftOut.Digest != "" ||
		slices.ContainsFunc(r.Report.Items, func(item drift.Item) bool { return r.CameAfter(comment, item) })
}

func (r *Record) trimLater() {
	if len(r.Later) == 0 {
		return
	}
	kept := map[string]int64{leftOutKey: r.Later[leftOutKey]}
	if last, noted := r.Later[codeKey]; noted {
		kept[codeKey] = last
	}
	for _, item := range r.Report.Items {
		if last, noted := r.Later[item.Fingerprint()]; noted {
			kept[item.Fingerprint()] = last
		}
	}
	r.Later = kept
}
