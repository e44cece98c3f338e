// Package record is what an issue remembers, since driftbot has no database.
//
// A Record is stored in a hidden marker in the body, and the rest of
// the body is drawn from it. Anyone who can edit the issue can edit the marker,
// so a decoded Record is untrusted: it is bounded in size, it grants nothing,
// and its text is escaped like any other. The format is in docs/reference/formats.md. Add
// fields, and never rename or remove one. The package does no I/O and reads no clock.
package record

import (
	"slices"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// Kind is what an issue is about.
type Kind string

// The kinds of issue.
const (
	Target    Kind = "target"    // Key is the target's name
	Failures  Kind = "failures"  // many targets that fail for one reason; Key is that reason
	Dashboard Kind = "dashboard" // one per repository
)

// Identity says which issue a record is. There is at most one open issue for each.
type Identity struct {
	Kind Kind
	Key  string
}

// Record is one issue's state.
type Record struct {
	Identity `json:"-"`

	// Report is the last scan that found something. Its Items hold all findings, observed ones too.
	Report  drift.Report `json:"report,omitzero"`
	LeftOut LeftOut      `json:"left_out,omitzero"`
	// Reads are the folders and files that its scans read, by which a pull request is known to touch it.
	Reads []string `json:"reads,omitempty"`
	// Workloads had findings earlier, and must be ready too before the issue closes.
	Workloads []string `json:"workloads,omitempty"`
	// Digest sums up the scan that was last written. An equal one means nothing new.
	Digest      string    `json:"digest,omitempty"`
	FirstSeen   time.Time `json:"first_seen,omitzero"`
	FirstCommit string    `json:"first_commit,omitempty"`
	// Branch is the one that was scanned, unless that is the default one.
	Branch string `json:"branch,omitempty"`
	// BranchUnknown means that no scan has noted its branch yet.
	BranchUnknown bool `json:"branch_unknown,omitempty"`
	// Failure is set while scans are failed or partial.
	Failure *Failure `json:"failure,omitempty"`
	// Clean is set once a scan has found nothing. The findings then stay as history.
	Clean *Moment `json:"clean,omitempty"`
	// Closed is set when driftbot closed the issue. A closed issue without it was closed by a person.
	Closed *Closure `json:"closed,omitempty"`
	// Dismissed means that a person had closed the issue, and it is open only because scans fail.
	Dismissed    bool          `json:"dismissed,omitempty"`
	Previous     int           `json:"previous,omitempty"` // the target's earlier issue
	PullRequests []PullRequest `json:"pull_requests,omitempty"`
	// PullRequestsUnknown means that the forge would not list them.
	PullRequestsUnknown bool `json:"pull_requests_unknown,omitempty"`

	Snooze *Hold  `json:"snooze,omitempty"` // of the whole issue
	Holds  []Hold `json:"holds,omitempty"`
	Acks   []Ack  `json:"acks,omitempty"`
	// Lapsed are holds that a change has ended, and no person. They hold nothing, but their reasons still stand if an apply undoes the finding.
	Lapsed []Hold `json:"lapsed,omitempty"`
	// UnsettledUpTo is set once an apply is not known to have saved its state. Only an ack in a comment with a higher ID answers for that.
	UnsettledUpTo int64 `json:"unsettled_up_to,omitempty"`
	// Begun is the ID of the latest apply's comment, until that apply itself says that its state is whole.
	Begun int64 `json:"begun,omitempty"`
	// Left is the version of the state that the latest apply left, LeftAt a hash of its place, and LeftBy the ID of that apply's comment.
	Left   drift.StateVersion `json:"left,omitzero"`
	LeftAt string             `json:"left_at,omitempty"`
	LeftBy int64              `json:"left_by,omitempty"`
	// Made has the objects that applies have made, and that this state should hold. The latest come first.
	Made []drift.Made `json:"made,omitempty"`
	// TickedAt is the commit that the issue showed when its oldest tick was given, if it has moved on since.
	TickedAt string `json:"ticked_at,omitempty"`
	// Doubt, if set, is why the ticks may not cover an apply, though the findings read the same.
	Doubt Doubt `json:"doubt,omitempty"`
	// ChangedAgain names the findings that lost a tick because a hidden value changed.
	ChangedAgain []string `json:"changed_again,omitempty"`
	// Commands are the latest comments whose commands have taken effect.
	Commands []int64 `json:"commands,omitempty"`
	// Carried are the approvals that no ticked box shows at present.
	Carried []string `json:"carried,omitempty"`

	// Later maps a finding's fingerprint to the last comment that was written before the issue showed that finding.
	Later map[string]int64 `json:"later,omitempty"`

	Flaps  Flaps    `json:"flaps,omitempty"`
	Undone Undoings `json:"undone,omitzero"`
	// Announced is the highest risk at which a notification was due, since the issue was last resolved.
	Announced drift.Risk `json:"announced,omitempty"`
	// Idle is kept only while the repository wants reminders.
	Idle Idle `json:"idle,omitzero"`

	// Saved are the members that came from saved output, and so are in no list of a repository's targets.
	Saved []string `json:"saved,omitempty"`
	// Sweep is the Dashboard's.
	Sweep Sweep `json:"sweep,omitzero"`
	// Refused is the Dashboard's too. It has the access that the token lacks for some work.
	Refused map[Work]prose.Text `json:"refused,omitempty"`
	// Members are the targets of a Failures issue, and Remarks the Dashboard's own memory.
	Members []string          `json:"members,omitempty"`
	Remarks map[string]Remark `json:"sidelights,omitempty"`

	// Attachment is the ID of the full report that driftbot last uploaded. The forge does not say who uploaded a file.
	Attachment int64 `json:"attachment,omitempty"`

	// What driftbot last wrote, to tell it from what people did since.
	Layout   int      `json:"layout,omitempty"`
	Revision int      `json:"revision,omitempty"`
	Title    string   `json:"title,omitempty"`
	Labels   []string `json:"labels,omitempty"`
	Lines    []byte   `json:"lines,omitempty"` // a short hash of each line of the body
}

// Work is something that a token may be refused, and a run can do without.
type Work string

// The kinds of work.
const (
	ReadingPulls    Work = "read pull requests"
	WarningPulls    Work = "comment on pull requests"
	SettingStatuses Work = "set commit statuses"
)

// Reading returns the record with these places added to Reads. Too many stand for the whole repository.
func (r Record) Reading(places []string) Record {
	const most = 50
	r.Reads = drift.SortedSet(slices.Concat(r.Reads, places))
	if len(r.Reads) > most {
		r.Reads = []string{"."}
	}
	return r
}

// Layout numbers the way in which this build arranges an issue's boxes. Package migrate reads the earlier ones.
const Layout = 2

// Moment is a scan's time and commit.
type Moment struct {
	At     time.Time `json:"at"`
	Commit string    `json:"commit,omitempty"`
}

// Idle is how long an issue has been left alone.
type Idle struct {
	// Since is the latest of a person's touch, a reminder, and the arrival of serious drift, as far as the last write knew.
	Since time.Time `json:"since"`
	// Text is a hash of the title and the body as that write left them.
	Text      string `json:"text,omitempty"`
	Reminders int    `json:"reminders,omitempty"`
}

// Sweep is when driftbot last scanned, and what it found then.
type Sweep struct {
	At      time.Time `json:"at"`
	Clean   int       `json:"clean"`
	Targets int       `json:"targets"`
	// Part means that the repository may have other targets.
	Part bool `json:"part,omitempty"`
	// UnfilteredAt is the time of the last one that left out no target, but for those of other shards.
	UnfilteredAt time.Time `json:"unfiltered_at,omitzero"`
}

// Failure is why a target cannot be scanned in full.
type Failure struct {
	Status drift.Status `json:"status"`
	Error  string       `json:"error"`
	// Reason is equal for errors that differ only in names, times and request IDs. It is "" when it is unknown.
	Reason string    `json:"reason"`
	Since  time.Time `json:"since"`
}

// LacksReason reports whether there is a failure, and its reason is unknown.
func (r Record) LacksReason() bool { return r.Failure != nil && r.Failure.Reason == "" }

// Outcome is why driftbot closed an issue.
type Outcome string

// The outcomes.
const (
	Resolved  Outcome = "resolved"
	Retired   Outcome = "retired"
	Accepted  Outcome = "accepted"
	Duplicate Outcome = "duplicate"
	Dismissed Outcome = "dismissed"
)

// Closure is when and why driftbot closed an issue.
type Closure struct {
	Outcome Outcome   `json:"outcome"`
	At      time.Time `json:"at"`
	// Unannounced, if set, is the risk at which the bot has yet to announce what an apply has resolved.
	Unannounced drift.Risk `json:"unannounced,omitempty"`
}

// PullRequest is an open pull request that touches the target.
type PullRequest struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
}

// Ack records who reviewed.
type Ack struct {
	By     string    `json:"by"`
	At     time.Time `json:"at"`
	Items  int       `json:"items"`
	Reason string    `json:"reason,omitempty"`
	// Comment is the ID of a command that reviewed the whole issue. It may have been written long before it was answered.
	Comment int64 `json:"comment,omitempty"`
}

// Remark is what the dashboard shows of a target besides its drift.
type Remark struct {
	Path       string          `json:"path,omitempty"`
	Reads      []string        `json:"reads,omitempty"` // as a Record's, if something is ignored
	Observed   []string        `json:"observed,omitempty"`
	Counts     []drift.Count   `json:"counts,omitempty"`
	NotChecked []drift.Gap     `json:"not_checked,omitempty"`
	Ignored    []drift.Ignored `json:"ignored,omitempty"`
	Warnings   []prose.Text    `json:"warnings,omitempty"`
	Skipped    bool            `json:"skipped,omitempty"` // the last run's deadline came first
	More       int             `json:"more,omitempty"`    // entries that were cut from those lists
}

// Risk is the highest among the active findings, or none.
func (r Record) Risk() drift.Risk { return drift.HighestRisk(r.Active()) }

// Total counts the active findings, with those that the issue has no room for.
func (r Record) Total() int {
	return len(r.Active()) + r.LeftOut.Total() + pie.Sum(pie.Values(r.LeftOut.Folded))
}

// Incidental counts the active findings that only hold others. They are left out of titles, unless they are all that there is.
func (r Record) Incidental() int {
	count := pie.Sum(pie.Values(r.LeftOut.Incidental))
	if count == 0 && !slices.ContainsFunc(r.Report.Items, drift.Item.IsIncidental) {
		return 0
	}
	for _, row := range drift.Groups(r.Active()) {
		if row.Items[0].IsIncidental() {
			count += r.Count(row)
		}
	}
	if count == r.Total() {
		return 0
	}
	return count
}

// State is where an issue stands. Every decision about an issue starts from it.
type State string

// The states.
const (
	// None means that there is no issue yet.
	None State = "none"
	Open State = "open"
	// ClosedByPerson silences an issue, and does not end what it is about.
	ClosedByPerson State = "closed by a person"
	// ClosedAsAccepted has drift, all of it ignored by comment.
	ClosedAsAccepted State = "accepted"
	// Over means that driftbot closed it with nothing left of it.
	Over State = "over"
)

// States lists every state.
var States = []State{None, Open, ClosedByPerson, ClosedAsAccepted, Over}

// State returns the state of an issue that has this record.
func (r Record) State(open bool) State {
	switch {
	case open:
		return Open
	case r.Closed == nil, r.Closed.Outcome == Dismissed:
		return ClosedByPerson
	case r.Closed.Outcome == Accepted:
		return ClosedAsAccepted
	default:
		return Over
	}
}
