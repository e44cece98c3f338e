package scan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/engine"
)

// This file sets up the work on one target, for adopting and applying.

// single begins a run about one target, which runs none of its checks.
func (p *Project) single(ctx context.Context, options Options, name string) (*run, engine.Target, error) {
	r, target, err := p.whole(ctx, options, name)
	target.Config.Checks, target.Config.Health = nil, nil
	return r, target, err
}

// whole begins a run about one target, as it is configured.
func (p *Project) whole(ctx context.Context, options Options, name string) (*run, engine.Target, error) {
	options.Only = []string{name}
	r, err := p.begin(ctx, options)
	if err != nil {
		return nil, engine.Target{}, err
	}
	at := slices.IndexFunc(r.found.targets, func(target engine.Target) bool { return target.Name == name })
	if at < 0 {
		r.end()
		if len(r.found.failures) > 0 {
			return nil, engine.Target{}, errors.New(r.found.failures[0].Error)
		}
		return nil, engine.Target{}, fmt.Errorf("there is no target %q here; `driftbot list` names those that there are", name)
	}
	return r, r.found.targets[at], nil
}

// settleAlone returns one target's report, less what the other targets claimed at their last scans.
func (r *run) settleAlone(ctx context.Context, result assess.Assessment) drift.Report {
	others := pie.Filter(r.found.targets, func(target engine.Target) bool { return target.Name != result.Target })
	results := []assess.Assessment{result}
	discount(results, r.history.claimsOf(others, nil))
	r.callers().Name(ctx, results)
	return results[0].Report
}
