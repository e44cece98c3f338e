package drift

import (
	"slices"
	"time"

	"github.com/elliotchance/pie/v2"
)

// This file is about who made an outside change.

// ChangedBy is the client that a cluster names for an outside change, or the last call that a cloud has logged about the object.
// It is no part of an item's identity.
type ChangedBy struct {
	Who string `json:"who,omitempty"`
	// At is when that client last changed the object.
	At time.Time `json:"at,omitzero"`

	// The rest comes only from a cloud's log. Kind is "" where the call does not prove one.
	Call string     `json:"call,omitempty"`
	Kind CallerKind `json:"kind,omitempty"`
	// On names what the call was about, if the object is only a part of that.
	On string `json:"on,omitempty"`
	// Earlier are the other callers that were seen to change it, so the difference may be theirs.
	Earlier []string `json:"earlier,omitempty"`
	// NotFound means that the log was read, and names nobody.
	NotFound bool `json:"not_found,omitempty"`
}

// CallerKind says what made a call.
type CallerKind string

// The kinds of caller.
const (
	Person   CallerKind = "person"
	Pipeline CallerKind = "pipeline"
	Service  CallerKind = "service"
)

// Callers lists all who may have made the change.
func (c ChangedBy) Callers() []string { return append([]string{c.Who}, c.Earlier...) }

// IsFromLog reports whether a cloud's log was read for it.
func (c ChangedBy) IsFromLog() bool { return c.Call != "" || c.NotFound }

// Logged is how a cloud's log of calls knows an object.
type Logged struct {
	// Name is its own, or with IsPart that of what it is a part of. With, if set, is another that a call about the part has. Both are raw.
	Name, With string
	// Shown is a name of the same thing that may be shown, if there is one.
	Shown            string
	IsPart, IsGlobal bool
	// Service takes the Calls that change it. Those are patterns, and without any, each call that changes something counts.
	Service string
	Calls   []string
}

// An Attribution is what a log said about one finding.
type Attribution struct {
	// Finding is its AttributionKey, and Keyed its hidden values.
	Finding string    `json:"finding"`
	Keyed   Keyed     `json:"keyed,omitempty"`
	By      ChangedBy `json:"changed_by"`
}

// AttributionKey is another whenever somebody else may have changed the item since. One with no changes goes by its rules.
func (i Item) AttributionKey() string {
	if i.ChangeCount() > 0 {
		return i.Fingerprint()
	}
	rules := pie.Map(i.Notes, func(note Note) string { return note.Rule })
	return Hash(append(SortedSet(rules), i.Fingerprint(), i.Digest)...)
}

// Attributions is what an issue knows of its findings' callers.
type Attributions struct {
	// At is the time of the scan that it shows.
	At    time.Time     `json:"at"`
	Known []Attribution `json:"known"`
	// Ignored has those that an ignore hides for their callers, by address.
	Ignored map[string]Attribution `json:"ignored,omitempty"`
}

// Attributions collects those of a report.
func (r Report) Attributions() Attributions {
	all := Attributions{At: r.ScannedAt, Ignored: map[string]Attribution{}}
	for _, item := range slices.Concat(r.Items, r.Observed) {
		if item.ChangedBy.IsFromLog() {
			all.Known = append(all.Known, Attribution{Finding: item.AttributionKey(), Keyed: item.Keyed, By: item.ChangedBy})
		}
	}
	for _, entry := range r.Ignored {
		if entry.Attribution != nil {
			all.Known = append(all.Known, *entry.Attribution)
			all.Ignored[entry.Address] = *entry.Attribution
		}
	}
	return all
}
