package rest

import (
	"errors"
	"fmt"
	"net/http"

	"driftbot/internal/forge"
)

// This file words the refusals of writes to a repository's code, for which a token needs more than it does for issues.

// CodeWrite wraps the outcome of a write to a branch or a pull request. needs is the access that the token may lack.
func CodeWrite(err error, doing, needs string) error {
	if refusal, ok := errors.AsType[*StatusError](err); ok && Withheld(err) && refusal.FromAPI {
		return fmt.Errorf("%s: %w: %s; it needs %s", doing, forge.ErrMayNotWrite, refusal.Answer(), needs)
	}
	return Wrap(err, "%s", doing)
}

// Dispatched wraps the outcome of starting a workflow.
func Dispatched(err error, workflow, needs string) error {
	refusal, isRefusal := errors.AsType[*StatusError](err)
	switch {
	case err == nil:
		return nil
	case !isRefusal || refusal.Status >= http.StatusInternalServerError:
		return fmt.Errorf("%w; it may have started all the same, so look at its runs before you ask again", Wrap(err, "start the workflow %s", workflow))
	case refusal.Status == http.StatusForbidden:
		return fmt.Errorf("start the workflow %s: %s; the token needs %s", workflow, refusal.Answer(), needs)
	}
	return fmt.Errorf("start the workflow %s: %s; check that the branch has it, with `workflow_dispatch` and the inputs `issue` and `digest`, and that Actions are on",
		workflow, refusal.Answer())
}
