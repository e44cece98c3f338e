// Package rest is what the GitHub and Gitea clients share: one HTTP transport, and the few rules
// that hold for both APIs.
//
// The transport hands an SDK either a whole, well-formed 2xx reply or an error, so neither SDK's
// own handling of statuses and redirects ever runs. It repeats a request only when that cannot
// do a thing twice, follows a redirect only for a read and only within the server, and keeps the
// request's credential out of its errors.
package rest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"driftbot/internal/forge"
)

const (
	defaultTimeout = time.Minute
	defaultMaxWait = 5 * time.Minute
	maxRedirects   = 5
	// maxReplyBytes is well above a full page of the largest issues that either forge accepts.
	maxReplyBytes = 256 << 20
)

type contextKey int

const (
	repeatableKey contextKey = iota
	noRedirectKey
	conditionalKey
	downloadKey
)

// Repeatable marks the POSTs made with the context as harmless when done twice.
func Repeatable(ctx context.Context) context.Context {
	return context.WithValue(ctx, repeatableKey, true)
}

// NoRedirect makes a redirect an error for the reads made with the context, as it is for writes.
func NoRedirect(ctx context.Context) context.Context {
	return context.WithValue(ctx, noRedirectKey, true)
}

// Download lets the replies to the reads made with the context be other than JSON.
func Download(ctx context.Context) context.Context {
	return context.WithValue(ctx, downloadKey, true)
}

// Transport is the http.RoundTripper under both SDKs. It is safe for concurrent use.
type Transport struct {
	options forge.HTTPOptions
	advise  func(*StatusError) string
	writes  *rate.Limiter
	// limit is the last rate limit that was too long to wait for.
	limit atomic.Pointer[rateLimit]
}

// NewTransport returns a transport. advise gives the fix for a refusal, or "" when it knows none.
func NewTransport(options forge.HTTPOptions, advise func(*StatusError) string) *Transport {
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	options.MaxWait = cmp.Or(options.MaxWait, defaultMaxWait)
	if options.Sleep == nil {
		options.Sleep = sleep
	}
	if options.Network == nil {
		options.Network = http.DefaultTransport
	}
	return &Transport{options: options, advise: advise, writes: rate.NewLimiter(rate.Every(options.WriteInterval), 1)}
}

// RoundTrip returns a 2xx reply that has been read to its end, or an error.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body != nil {
		defer func(body io.Closer) { _ = body.Close() }(request.Body) // each attempt reads its own copy
	}
	request, err := inASCII(request)
	if err != nil {
		return nil, err
	}
	follow := isRead(request) && request.Context().Value(noRedirectKey) == nil
	send := t.retry
	if isRead(request) && request.Context().Value(conditionalKey) != nil {
		send = t.revalidate
	}
	for redirects := 0; ; redirects++ {
		response, err := send(request)
		refusal, ok := errors.AsType[*StatusError](err)
		if !ok || refusal.movedTo == nil || !follow || redirects == maxRedirects {
			return response, err
		}
		request = request.Clone(request.Context())
		request.URL = refusal.movedTo
	}
}

// attempt sends the request once.
func (t *Transport) attempt(request *http.Request) (*http.Response, error) {
	if err := t.pace(request); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(request.Context(), t.options.Timeout)
	defer cancel()
	response, body, err := t.exchange(request.Clone(ctx))
	switch {
	case request.Context().Err() != nil && err != nil:
		return nil, request.Context().Err()
	case ctx.Err() != nil && err != nil:
		return nil, transient{fmt.Errorf("%s did not answer within %s; check that the server is well", request.URL.Host, t.options.Timeout)}
	case err != nil:
		return nil, explainNetwork(request.URL.Host, err)
	case len(body) > maxReplyBytes:
		return nil, fmt.Errorf("%s sent a reply of more than %d MiB", request.URL.Host, maxReplyBytes>>20)
	case response.StatusCode >= http.StatusMultipleChoices || isWebPage(body):
		refusal := newStatusError(request, response, body)
		refusal.fix = cmp.Or(refusal.fix, t.advise(refusal))
		return nil, refusal
	case ctx.Value(downloadKey) != nil:
	case response.StatusCode != http.StatusNoContent && request.Method != http.MethodDelete && !json.Valid(body):
		// A proxy can end a reply early and still frame it well, and an SDK reads no bytes as an empty list.
		return nil, transient{fmt.Errorf("%s sent a reply that is cut short or is not JSON; check --forge-url and any proxy", request.URL.Host)}
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// exchange sends a private copy of a request and reads the reply.
func (t *Transport) exchange(request *http.Request) (response *http.Response, body []byte, err error) {
	request.Header.Set("User-Agent", "driftbot")
	if request.GetBody != nil {
		if request.Body, err = request.GetBody(); err != nil {
			return nil, nil, err
		}
	}
	if response, err = t.options.Network.RoundTrip(request); err != nil {
		return nil, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	return response, body, err
}

func (t *Transport) pace(request *http.Request) error {
	if isRead(request) {
		return nil
	}
	if pause := t.writes.Reserve().Delay(); pause > 0 {
		return t.options.Sleep(request.Context(), pause)
	}
	return nil
}

func isRead(request *http.Request) bool { return request.Method == http.MethodGet }

func isWebPage(body []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) }

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
