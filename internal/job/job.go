// Package job is how a comment command has an effect outside its issue.
//
// fetch finds the waiting jobs, scan scans their targets and prepares them with no
// credential, and sync performs each at most once, however many runs see its comment.
package job

import (
	"context"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
)

// Steps are what a command's job does besides having its targets scanned afresh. Either may be nil.
type Steps struct {
	// Prepare runs in scan, after the targets. What it returns is public, and becomes the job's Output.
	Prepare func(context.Context, Checkout, drift.Job) (string, error)
	// Perform runs in sync. The job's Output came from where the repository's code ran, and cannot be trusted.
	// What it returns is for the reply.
	Perform func(context.Context, forge.Writer, drift.Job) (string, error)
}

// Checkout is what Prepare works on.
type Checkout struct {
	// Root is the repository's absolute path, and Env the environment for children.
	Root string
	Env  []string
	// Reports are those of the job's targets.
	Reports []drift.Report
}
