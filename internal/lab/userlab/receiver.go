package userlab

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// Receiver stands for a chat's webhook or a Pushgateway. It keeps what is sent to each path, and answers 404 to one that holds "broken".
type Receiver struct {
	*httptest.Server
	mutex  sync.Mutex
	bodies map[string][]string
}

// NewReceiver starts one that ends with the test.
func NewReceiver(t testing.TB) *Receiver {
	r := &Receiver{bodies: map[string][]string{}}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.bodies[request.URL.Path] = append(r.bodies[request.URL.Path], string(body))
		if strings.Contains(request.URL.Path, "broken") {
			w.WriteHeader(http.StatusNotFound)
		} else if request.Method == http.MethodDelete {
			delete(r.bodies, request.URL.Path)
			w.WriteHeader(http.StatusAccepted)
		}
	}))
	t.Cleanup(r.Close)
	return r
}

// Got returns the bodies that a path has been sent.
func (r *Receiver) Got(path string) []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.bodies[path]
}
