package forgelab

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

// Interceptor handles a request of the bot's. It may answer by itself, hand the request to
// forge, or both, and it may call the Site's actions. It can run on several goroutines at once.
type Interceptor func(w http.ResponseWriter, r *http.Request, forge http.Handler)

type proxy struct {
	reads, writes atomic.Int64
	interceptor   atomic.Pointer[Interceptor]
}

// Reads returns how many GET requests the bot has sent, intercepted or not.
func (p *proxy) Reads() int { return int(p.reads.Load()) }

// Writes returns how many other requests the bot has sent, intercepted or not.
func (p *proxy) Writes() int { return int(p.writes.Load()) }

// ResetCounts sets Reads and Writes to zero.
func (p *proxy) ResetCounts() {
	p.reads.Store(0)
	p.writes.Store(0)
}

// Intercept sends the bot's requests to the interceptor from now on. Nil ends that.
func (p *proxy) Intercept(interceptor Interceptor) { p.interceptor.Store(&interceptor) }

// InterceptOnce sends only the first request that matches to the interceptor.
func (p *proxy) InterceptOnce(match func(*http.Request) bool, interceptor Interceptor) {
	var done atomic.Bool
	p.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if match(r) && done.CompareAndSwap(false, true) {
			interceptor(w, r, forge)
		} else {
			forge.ServeHTTP(w, r)
		}
	})
}

// IsWrite reports whether a request counts among Writes. Git and GraphQL read with a POST.
func IsWrite(r *http.Request) bool {
	return r.Method != http.MethodGet && !strings.HasSuffix(r.URL.Path, "/git-upload-pack") && !strings.HasSuffix(r.URL.Path, "/graphql")
}

// DropReply is an Interceptor that lets the forge do the work, and then cuts the connection.
func DropReply(_ http.ResponseWriter, r *http.Request, forge http.Handler) {
	forge.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

// Rewrite returns an Interceptor that changes each object in the forge's JSON replies, to stand for another version of it.
func Rewrite(change func(object map[string]any)) Interceptor {
	var walk func(any)
	walk = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, element := range value {
				walk(element)
			}
		case map[string]any:
			change(value)
			for _, field := range value {
				walk(field)
			}
		}
	}
	return func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		reply := httptest.NewRecorder()
		r.Header.Del("Accept-Encoding")
		forge.ServeHTTP(reply, r)
		body := reply.Body.Bytes()
		var value any
		if json.Unmarshal(body, &value) == nil {
			walk(value)
			body, _ = json.Marshal(value) // it came from JSON
		}
		maps.Copy(w.Header(), reply.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(reply.Code)
		_, _ = w.Write(body)
	}
}

// Refuse returns an Interceptor that answers in the forge's place. header is names and values in turn.
func Refuse(status int, header ...string) Interceptor {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		for i := 0; i+1 < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write([]byte(`{"message": "injected fault"}`))
	}
}

// listen starts the proxy and returns its address.
func (p *proxy) listen(t testing.TB, forgeURL string) string {
	t.Helper()
	target, err := url.Parse(forgeURL)
	if err != nil {
		t.Fatal(err)
	}
	forge := httputil.NewSingleHostReverseProxy(target)
	// Closing any httptest server closes the default transport's idle connections, under other tests' feet.
	network := &http.Transport{}
	forge.Transport = network
	forge.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, err error) {
		http.Error(w, err.Error(), http.StatusBadGateway)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if IsWrite(r) {
			p.writes.Add(1)
		} else {
			p.reads.Add(1)
		}
		// On a reused connection net/http repeats a dropped read by itself, which would hide the fault.
		w.Header().Set("Connection", "close")
		if intercept := p.interceptor.Load(); intercept != nil && *intercept != nil {
			(*intercept)(w, r, forge)
		} else {
			forge.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(network.CloseIdleConnections)
	t.Cleanup(server.Close)
	return server.URL
}
