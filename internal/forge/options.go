package forge

import (
	"context"
	"net/http"
	"time"
)

// HTTPOptions tunes how a client talks to its forge. The zero value is fit for use.
type HTTPOptions struct {
	// Timeout bounds one attempt, from connecting to the reply's last byte. Zero means one minute.
	Timeout time.Duration
	// MaxWait bounds the pauses of one request, added up; past it comes ErrRateLimited. Zero means five minutes.
	MaxWait time.Duration
	// WriteInterval is the least time between two writes of one Forge. Zero means no pacing.
	WriteInterval time.Duration
	// Sleep makes every pause, and returns early with the context's error. Nil means a real timer.
	Sleep func(ctx context.Context, pause time.Duration) error
	// Network carries the requests. Nil means http.DefaultTransport, which obeys HTTPS_PROXY.
	Network http.RoundTripper
	// Cache keeps the replies that are asked for again only if they have changed.
	Cache Cache
}
