// Package job is how a comment command has an effect outside its issue.
//
// fetch finds the waiting jobs, scan scans their targets and prepares them with no
// credential, and sync performs each at most once, however many runs see its comment.
package job

import (
	"context"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/record"
	"driftbot/internal/text/prose"
)

// Steps are what a command's job does besides having its targets scanned afresh. Either may be nil.
type Steps struct {
	// Prepare runs in scan, after the targets. What it returns is public, and becomes the job's Output.
	Prepare func(context.Context, Checkout, drift.Job) (string, error)
	// Perform runs in sync. The job's Output came from where the repository's code ran, and cannot be trusted.
	// What it returns is for the reply.
	Perform func(context.Context, Site, Order) (string, error)
	// Resumes means that Perform finds what an earlier attempt did, and does only the rest, so it may run again after a crash.
	Resumes bool
}

// Checkout is what Prepare works on.
type Checkout struct {
	// Root is the repository's absolute path, and Env the environment for children.
	Root string
	Env  []string
	// Reports are those of the job's targets.
	Reports []drift.Report
	// Adopt makes and proves a patch of what is committed.
	Adopt func(ctx context.Context, target string, addresses []string) (drift.Adoption, error)
}

// Site is what Perform works on. None of it comes from a report.
type Site struct {
	Reader forge.Reader
	Writer forge.Writer
	// Branch is the one that the operator has scanned.
	Branch string
	// CheckPatch returns an error unless a commit has the target in that folder, and every file is that target's own code.
	CheckPatch func(ctx context.Context, commit string, adoption drift.Adoption) error
}

// Order is one job to perform.
type Order struct {
	drift.Job
	Author string
	// Decision is what the command made of the issue as its author saw it, and Record is the issue after this run's scan.
	Decision string
	Record   record.Record
	// Scan is this run's of a target's issue, and comes from a report.
	Scan *drift.Report
	// Policy is the one that admitted the author.
	Policy drift.Policy
}

// A Refusal is an error that is the whole reply: the job was not done, and nothing went wrong.
type Refusal prose.Text

func (r Refusal) Error() string { return prose.Plain(prose.Text(r)) }
