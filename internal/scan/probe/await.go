package probe

import (
	"context"
	"time"

	"driftbot/internal/scan/engine"
)

// Await asks each health check again, until it passes or its timeout is over. What was just applied takes time to come up.
func Await(ctx context.Context, target engine.Target) {
	p := newProber(ctx, target)
	for _, check := range target.Config.Health {
		p.prepareFor(check)
		waiting, cancel := context.WithTimeout(ctx, check.Timeout.Or(defaultTimeout))
		for waiting.Err() == nil {
			if got, err := p.run(waiting, check); err == nil && got.failure == "" {
				break
			}
			select {
			case <-waiting.Done():
			case <-time.After(time.Second):
			}
		}
		cancel()
	}
}
