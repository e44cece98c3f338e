package scan

import (
	"context"
	"errors"
	"fmt"

	"driftbot/internal/assess"
	"driftbot/internal/drift"
	"driftbot/internal/scan/engine"
)

// Apply plans a target with its state's lock, and applies that plan if the review says so. No timeout cuts it short.
// An error of the review's comes back as it is. Any other is scrubbed.
func (p *Project) Apply(ctx context.Context, options Options, name string, review func(plan drift.Report) (engine.Verdict, error)) error {
	r, target, err := p.single(ctx, options, name)
	if err != nil {
		return err
	}
	defer r.end()
	definition := p.engines.Of(target.Engine)
	if definition.Apply == nil {
		return fmt.Errorf("driftbot does not apply %s; apply it with that tool", definition.Title())
	}
	heading := r.headingOf(target)
	var refusal error
	result := r.assess(ctx, target, heading, func(ctx context.Context, target engine.Target) (assess.Evidence, error) {
		return definition.Apply(ctx, target, func(plan assess.Evidence) (verdict engine.Verdict, _ error) {
			around := surroundings{target: target, credentials: r.Credentials}
			reports, _ := settle([]assess.Result{assess.Report(heading, p.policy(options, target.Config.Values), around, plan)}, r.claimsBesides(name))
			verdict, refusal = review(reports[0])
			return verdict, refusal
		})
	})
	if refusal == nil && result.Status == drift.Failed {
		return errors.New(result.Error)
	}
	return refusal
}
