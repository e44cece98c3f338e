package scan

import (
	"context"
	"errors"
	"fmt"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/probe"
)

// A Reviewer decides about an apply.
type Reviewer interface {
	// FollowsFolder is that of the report which was reviewed.
	FollowsFolder() bool
	// Admit is asked before any of the repository's code runs.
	Admit(ctx context.Context, commands engine.Commands) error
	// Review is asked about each plan.
	Review(ctx context.Context, plan drift.Report, reach engine.Reach) (engine.Verdict, error)
}

// Apply plans a target with its state's lock, and applies that plan if the review says so. No timeout cuts it short.
// An error of the review's, or a refusal, comes back as it is. Any other is scrubbed.
func (p *Project) Apply(ctx context.Context, options Options, name string, reviewer Reviewer) (engine.Outcome, error) {
	r, target, err := p.single(ctx, options, name)
	if err != nil {
		return engine.Outcome{}, err
	}
	defer r.end()
	definition := p.engines.Of(target.Engine)
	if definition.Apply == nil {
		return engine.Outcome{}, fmt.Errorf("driftbot does not apply %s; apply it with that tool", definition.Title())
	}
	target.FollowsFolder = reviewer.FollowsFolder()
	heading := r.headingOf(target)
	var outcome engine.Outcome
	var refusal error
	result := r.assess(ctx, target, heading, func(ctx context.Context, target engine.Target) (evidence assess.Evidence, err error) {
		refusal = reviewer.Admit(ctx, definition.Runs(target))
		if refusal != nil {
			return nil, refusal
		}
		outcome, evidence, err = definition.Apply(ctx, target, func(plan assess.Evidence, reach engine.Reach) (verdict engine.Verdict, _ error) {
			planned := assess.Report(heading, p.policy(options, target.Config.Values), r.around(target), plan)
			verdict, refusal = reviewer.Review(ctx, r.settleAlone(ctx, planned), reach)
			return verdict, refusal
		})
		if own, isRefusal := errors.AsType[*engine.Refusal](err); isRefusal {
			refusal = own
		}
		return evidence, err
	})
	if refusal == nil && result.Status == drift.Failed {
		return outcome, errors.New(result.Error)
	}
	return outcome, refusal
}

// AwaitHealth asks each of a target's health checks again, until it passes or its timeout is over.
func (p *Project) AwaitHealth(ctx context.Context, options Options, name string) {
	r, target, err := p.whole(ctx, options, name)
	if err != nil { // the scan that follows says so
		return
	}
	defer r.end()
	_ = r.workOn(ctx, &target, func() error { // the scan that follows reports a failure
		probe.Await(ctx, target)
		return nil
	})
}
