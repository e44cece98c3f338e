package rest_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
	. "driftbot/internal/lab/forgelab"
)

const token = "s3cr3t-t0k3n"

// script is a server that gives each of its replies once, and after them echoes the request.
type script struct {
	url      string
	options  forge.HTTPOptions
	requests atomic.Int64
	pauses   []time.Duration
}

func play(t *testing.T, replies ...http.HandlerFunc) *script {
	t.Helper()
	s := &script{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if turn := int(s.requests.Add(1)); turn <= len(replies) {
			replies[turn-1](w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprintf(w, `"%s %s %s"`, r.Method, r.URL.Path, body)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	s.options.Sleep = func(ctx context.Context, pause time.Duration) error {
		s.pauses = append(s.pauses, pause)
		return ctx.Err()
	}
	return s
}

// send makes one request for each method through one transport, and returns the last reply.
func (s *script) send(ctx context.Context, methods ...string) (string, error) {
	client := http.Client{Transport: rest.NewTransport(s.options, func(*rest.StatusError) string { return "the advice" })}
	var reply []byte
	for _, method := range methods {
		request, err := http.NewRequestWithContext(ctx, method, s.url+"/old", strings.NewReader("payload"))
		if err != nil {
			return "", err
		}
		request.Header.Set("Authorization", "token "+token)
		response, err := client.Do(request)
		if err != nil {
			return "", rest.Wrap(err, "test")
		}
		reply, err = io.ReadAll(response.Body)
		if err = errors.Join(err, response.Body.Close()); err != nil {
			return "", err
		}
	}
	return string(reply), nil
}

func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestARateLimitIsWaitedOutAsAsked(t *testing.T) {
	// The server's clock is years from ours.
	const date, later, reset = "Sun, 09 Sep 2001 01:46:40 GMT", "Sun, 09 Sep 2001 01:47:10 GMT", "1000000090"
	for name, test := range map[string]struct {
		refusal http.HandlerFunc
		pause   time.Duration
	}{
		"seconds":       {reply(429, "", "Retry-After", "7"), 7 * time.Second},
		"zero seconds":  {reply(429, "", "Retry-After", "0"), time.Second},
		"a date":        {reply(403, "{}", "Date", date, "Retry-After", later), 30 * time.Second},
		"a reset":       {reply(403, "{}", "Date", date, "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset), 91 * time.Second},
		"both":          {reply(403, "{}", "Date", date, "Retry-After", "5", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset), 5 * time.Second},
		"no time":       {reply(429, "<html>", "Retry-After", "soon"), time.Minute},
		"only in words": {reply(403, `{"message": "You have exceeded a secondary rate limit"}`), time.Minute},
	} {
		s := play(t, test.refusal)
		Equal(t, name, Try(s.send(t.Context(), http.MethodPost)).Must(t), `"POST /old payload"`)
		Equal(t, name+": pauses", s.pauses, []time.Duration{test.pause})
	}
}

func TestARateLimitPastTheMaximumWaitIsAnError(t *testing.T) {
	unexplained := reply(429, "")
	s := play(t, unexplained, unexplained, unexplained)
	Is(t, Try(s.send(t.Context(), http.MethodGet)).Err(), forge.ErrRateLimited, "4m0s")
	Equal(t, "pauses", s.pauses, []time.Duration{time.Minute, 2 * time.Minute})

	for _, seconds := range []string{"11", "99999999999999999999"} {
		s = play(t, reply(429, "", "Retry-After", seconds))
		s.options.MaxWait = 10 * time.Second
		Is(t, Try(s.send(t.Context(), http.MethodGet)).Err(), forge.ErrRateLimited)
		Equal(t, "pauses", len(s.pauses), 0)
	}
}

func TestFailuresAreRetriedABoundedNumberOfTimesWithGrowingPauses(t *testing.T) {
	s := play(t, reply(500, ""), reply(502, ""), reply(503, ""), reply(504, ""))
	Says(t, Try(s.send(t.Context(), http.MethodPatch)).Err(), "504")
	if len(s.pauses) != 3 || s.pauses[0] >= s.pauses[1] || s.pauses[1] >= s.pauses[2] {
		t.Errorf("paused for %v, want three growing pauses", s.pauses)
	}
}

func TestWhatIsRetried(t *testing.T) {
	for _, test := range []struct {
		method     string
		repeatable bool
		refusal    http.HandlerFunc
		requests   int64
	}{
		{http.MethodGet, false, reply(500, ""), 2},
		{http.MethodDelete, false, reply(502, ""), 2},
		{http.MethodPost, true, reply(500, ""), 2},
		{http.MethodPost, false, reply(500, ""), 1},
		{http.MethodPost, false, reply(201, `{"id":`), 1},
		{http.MethodGet, false, reply(404, "{}"), 1},
		{http.MethodGet, false, reply(403, "{}", "X-RateLimit-Remaining", "4999", "X-RateLimit-Reset", "1"), 1},
	} {
		s, ctx := play(t, test.refusal), t.Context()
		if test.repeatable {
			ctx = rest.Repeatable(ctx)
		}
		Equal(t, fmt.Sprintf("%+v: success", test), Try(s.send(ctx, test.method)).Err() == nil, test.requests == 2)
		Equal(t, fmt.Sprintf("%+v: requests", test), s.requests.Load(), test.requests)
	}
}

func TestOnlyAReadFollowsARedirectAndOnlyWithinTheServer(t *testing.T) {
	for _, status := range []int{301, 302, 303, 307, 308} {
		moved := reply(status, "", "Location", "/new")
		Equal(t, "read", Try(play(t, moved).send(t.Context(), http.MethodGet)).Must(t), `"GET /new payload"`)
		Says(t, Try(play(t, moved).send(rest.NoRedirect(t.Context()), http.MethodGet)).Err(), "a redirect to /new")
		for _, method := range []string{http.MethodPost, http.MethodPatch, http.MethodDelete} {
			Says(t, Try(play(t, moved).send(t.Context(), method)).Err(), "a redirect to /new")
		}
		other := play(t)
		Says(t, Try(play(t, reply(status, "", "Location", other.url)).send(t.Context(), http.MethodGet)).Err(), other.url, "not sent on")
		Equal(t, "requests to the other server", other.requests.Load(), 0)
	}
	loop := reply(301, "", "Location", "/old")
	Says(t, Try(play(t, loop, loop, loop, loop, loop, loop).send(t.Context(), http.MethodGet)).Err(), "a redirect")
}

func TestAnErrorIsOneShortLineWithoutTheCredential(t *testing.T) {
	body := fmt.Sprintf(`{"message": "no such token\n\u001b[sha: %s] %s"}`, token, strings.Repeat("x", 9000))
	err := Try(play(t, reply(401, body)).send(t.Context(), http.MethodGet)).Err()
	Is(t, err, forge.ErrUnauthorized, "no such token [sha: [credential]]", "the advice")
	if len(err.Error()) > 500 {
		t.Errorf("the error has %d bytes", len(err.Error()))
	}
}

func TestOnlyWritesArePaced(t *testing.T) {
	for interval, pauses := range map[time.Duration]int{0: 0, time.Hour: 2} {
		s := play(t)
		s.options.WriteInterval = interval
		Try(s.send(t.Context(), http.MethodPost, http.MethodGet, http.MethodPatch, http.MethodGet, http.MethodDelete)).Must(t)
		Equal(t, "pauses", len(s.pauses), pauses)
	}
}

func TestASilentServerTimesOut(t *testing.T) {
	s := play(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	s.options.Timeout = 20 * time.Millisecond
	Says(t, Try(s.send(t.Context(), http.MethodPost)).Err(), "did not answer within 20ms")
}

type network func(*http.Request) (*http.Response, error)

func (n network) RoundTrip(r *http.Request) (*http.Response, error) { return n(r) }

func TestCancellingEndsARealPause(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := play(t)
	s.options = forge.HTTPOptions{MaxWait: 48 * time.Hour, Network: network(func(*http.Request) (*http.Response, error) {
		cancel()
		return &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"86400"}}, Body: http.NoBody}, nil
	})}
	Is(t, Try(s.send(ctx, http.MethodGet)).Err(), context.Canceled)
}

func TestAnUnknownHostIsNotRetried(t *testing.T) {
	s := play(t)
	s.options.Network = network(func(*http.Request) (*http.Response, error) {
		return nil, &net.DNSError{Name: "git.example.test", IsNotFound: true}
	})
	Says(t, Try(s.send(t.Context(), http.MethodGet)).Err(), "no host named git.example.test", "--forge-url")
	Equal(t, "pauses", len(s.pauses), 0)
}
