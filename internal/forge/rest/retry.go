package rest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	"driftbot/internal/forge"
)

const (
	maxAttempts  = 4
	firstBackOff = 400 * time.Millisecond
	// firstLimitPause is what GitHub asks for when a rate limit names no time.
	firstLimitPause = time.Minute
	// leastLimitPause keeps "retry in 0 seconds", or a time already past, from becoming a burst.
	leastLimitPause = time.Second
	// longestLimitPause is GitHub's period. A server that asks for more is asked again after that.
	longestLimitPause = time.Hour
)

// rateLimit is a pause that a forge wants of one credential. Each installation of an App has a limit of its own.
type rateLimit struct {
	credential string
	until      time.Time
}

func limitError(request *http.Request, pause time.Duration) error {
	return fmt.Errorf("%w by %s, which wants a pause of %s; run again later, or less often",
		forge.ErrRateLimited, request.URL.Host, pause.Round(time.Second))
}

// retry sends the request until it succeeds, or until another attempt is unsafe or pointless.
func (t *Transport) retry(request *http.Request) (*http.Response, error) {
	credential := request.Header.Get("Authorization")
	if limit := t.limit.Load(); limit != nil && limit.credential == credential && time.Now().Before(limit.until) {
		return nil, limitError(request, time.Until(limit.until)) // GitHub bans a client that keeps asking
	}
	budget := t.options.MaxWait
	for attempt := 1; ; attempt++ {
		response, err := t.attempt(request)
		if err == nil {
			return response, nil
		}
		pause, limited := pauseAfter(err, attempt)
		exhausted := attempt == maxAttempts || pause > budget
		switch {
		case limited && exhausted:
			t.limit.Store(&rateLimit{credential, time.Now().Add(min(pause, longestLimitPause))})
			return nil, limitError(request, pause)
		case limited:
			// The forge did nothing, so even a create can go again.
		case exhausted || !isTransient(err) || !isRepeatable(request):
			return nil, err
		}
		budget -= pause
		if err := t.options.Sleep(request.Context(), pause); err != nil {
			return nil, err
		}
	}
}

func isRepeatable(request *http.Request) bool {
	return request.Method != http.MethodPost || request.Context().Value(repeatableKey) != nil
}

func isTransient(err error) bool {
	_, failed := errors.AsType[transient](err)
	return failed || HasStatus(err, http.StatusRequestTimeout, http.StatusInternalServerError,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout)
}

// pauseAfter returns how long to wait after a failed attempt, and whether a rate limit caused it.
func pauseAfter(err error, attempt int) (pause time.Duration, limited bool) {
	if refusal, ok := errors.AsType[*StatusError](err); ok {
		limited = isRateLimit(refusal)
		if asked, ok := askedPause(refusal.Header); ok {
			return max(asked, leastLimitPause), limited
		}
	}
	if limited {
		return firstLimitPause << (attempt - 1), true
	}
	// The jitter keeps shards that failed together from returning together.
	pause = firstBackOff << (attempt - 1)
	return pause + rand.N(pause/2), false
}

func isRateLimit(refusal *StatusError) bool {
	_, asked := askedPause(refusal.Header)
	return refusal.Status == http.StatusTooManyRequests ||
		refusal.Status == http.StatusForbidden && (asked || strings.Contains(strings.ToLower(refusal.Message), "rate limit"))
}

// askedPause reads the pause that a reply asks for. Times are measured by the
// server's clock, since ours may differ from it.
func askedPause(header http.Header) (time.Duration, bool) {
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	retryAfter := header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(retryAfter, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second, true
	}
	if then, err := http.ParseTime(retryAfter); err == nil {
		return then.Sub(now), true
	}
	reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	if err != nil || header.Get("X-RateLimit-Remaining") != "0" {
		return 0, false
	}
	// The reset time is rounded down to a whole second.
	return time.Unix(reset+1, 0).Sub(now), true
}
