package pulls

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/prose"
)

// StatusName is what branch protection can require.
const StatusName = "driftbot/drift"

// A Status is a pull request's commit status.
type Status struct {
	State       State
	Description string
}

// State is spelled as the forges do.
type State string

// The states.
const (
	Success State = "success"
	Pending State = "pending"
	Failure State = "failure"
)

// Unswept is the status while nothing is known of the targets that have no issue.
var Unswept = newStatus(Pending, "Waits for a sweep of the whole repository")

// StatusOf returns that of a pull request which touches these targets, and the issue that explains it, or 0.
func StatusOf(touched []Target, wasSwept bool) (status Status, issue int) {
	open := pie.Sum(pie.Map(touched, Target.Open))
	unknown := slices.IndexFunc(touched, func(target Target) bool { return target.IsUnknown })
	switch {
	case open > 0:
		first := touched[slices.IndexFunc(touched, func(target Target) bool { return target.Open() > 0 })]
		return newStatus(Failure, "Applying acts on "+prose.Count(open, "finding")+" that nobody has agreed to, first in "+prose.Name(first.Name)), first.Issue
	case unknown >= 0:
		return newStatus(Pending, "Waits for a whole scan of "+prose.Name(touched[unknown].Name)), touched[unknown].Issue
	case !wasSwept:
		return Unswept, 0
	case slices.ContainsFunc(touched, func(target Target) bool { return target.Count() > 0 }):
		return newStatus(Success, "All that applying undoes or destroys is reviewed"), 0
	}
	return newStatus(Success, "By the last scan, applying undoes nothing"), 0
}

func newStatus(state State, description prose.Text) Status {
	const longest = 130 // GitHub takes 140 characters
	return Status{State: state, Description: prose.Clip(prose.OneLine(prose.Plain(description)), longest)}
}
