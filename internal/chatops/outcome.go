package chatops

import (
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/wording"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Issue is what a command decides about. Its Record shares its lists with the stored one, so replace them and never write into them.
type Issue struct {
	Record   record.Record
	Approved record.Approvals
	Open     bool
	Now      time.Time
	Words    wording.Engine
	// Altered means that its text does not show what its marker says.
	Altered bool
	// RunningBy is the account that is applying it at this moment, if any is.
	RunningBy string
	// Shown is the part of Approved that a reader can see: the ticked boxes, and this run's commands.
	Shown record.Approvals
}

// Outcome is what came of a command.
type Outcome struct {
	// Items are the findings that it was about. A command for the whole issue has none.
	Items []drift.Item
	// Later are findings that it would have been about, had the issue shown them when it was written.
	Later []drift.Item
	// Holds are the snoozes or ignores that it made.
	Holds []record.Hold
	// Elsewhere is the issue on which it should have been given.
	Elsewhere int
	// Until is when its effect ends, if it does.
	Until time.Time
	// Decision is for its job.
	Decision string
	// Edited means that it changed the Issue. That is remembered, and never done twice.
	Edited bool
	// Redraws has the issue written anew after the scan, where an apply would otherwise be refused for its text or its commit.
	Redraws bool
	// Problem says why nothing came of it.
	Problem prose.Text
}

// Failed words the error of a job.
func Failed(cause string) prose.Text {
	const longest = 500
	return "This failed, and I will not try it again by myself: " + prose.Quote(prose.Clip(cause, longest))
}

// CallResult is one command with everything that came of it.
type CallResult struct {
	Call    Call
	Outcome Outcome
	// These are set for a command with a job. Scan is what was found of the issue's one target,
	// and Outdated means that the issue shows a later commit, and ignores it.
	Scan     *drift.Report
	Outdated bool
	// Performed is what the job's Perform returned.
	Performed string
}

// Answer is what a reply is made from.
type Answer struct {
	CallResult
	// Record is the issue after this run.
	Record   record.Record
	Words    wording.Engine
	Links    markdown.Links
	Commands Set
	// Number is the issue's, and Offers what its repository has turned on.
	Number int
	Offers Offers
	// Sweep is what was scanned for a command on the dashboard.
	Sweep *drift.Document
}

// Offers says which of the two ways out can be taken by a comment.
type Offers struct{ Adopt, Apply bool }
