package client

import (
	"crypto/rand"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"regexp"
	"strings"
	"sync/atomic"
)

// A window is Helm's only way to the cluster. It passes on nothing but reads, and Helm gets no credential.
type window struct {
	// url is on the loopback address, and has a path that no other user of the machine can guess.
	url    string
	server *http.Server
	// isBlind makes it answer that there are no objects, besides the records of releases.
	isBlind atomic.Bool
	// showedObject, wasDenied and failed say how the requests so far have gone.
	showedObject, wasDenied, failed atomic.Bool
}

// discovery is a path that says what the cluster serves, and holds no object.
var discovery = regexp.MustCompile(`^/(version|openapi/.*|api(/[^/]+)?|apis(/[^/]+){0,2})/?$`)

func asksForObject(request *http.Request) bool {
	return !discovery.MatchString(request.URL.Path) && !strings.Contains(request.URL.Query().Get("labelSelector"), "owner=helm")
}

func (c *client) openWindow() (*window, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	prefix := "/" + rand.Text()
	w := &window{url: "http://" + listener.Addr().String() + prefix}
	cluster := c.rest.Get().AbsPath().URL()
	cluster.RawQuery = ""
	quiet := log.New(io.Discard, "", 0)
	proxy := &httputil.ReverseProxy{
		Transport: c.rest.Client.Transport,
		Rewrite:   func(request *httputil.ProxyRequest) { request.SetURL(cluster) },
		ErrorLog:  quiet,
		ErrorHandler: func(reply http.ResponseWriter, request *http.Request, _ error) {
			if request.Context().Err() == nil {
				w.failed.Store(true)
			}
			reply.WriteHeader(http.StatusBadGateway)
		},
	}
	pass := func(reply http.ResponseWriter, request *http.Request) {
		isForObject := asksForObject(request)
		switch {
		case request.Method != http.MethodGet, request.Header.Get("Upgrade") != "": // the second would open a shell in a pod
			reply.WriteHeader(http.StatusMethodNotAllowed)
		case isForObject && w.isBlind.Load():
			reply.WriteHeader(http.StatusNotFound)
		default:
			noting := *proxy
			noting.ModifyResponse = func(answer *http.Response) error { return w.note(answer, isForObject) }
			noting.ServeHTTP(reply, request)
		}
	}
	w.server = &http.Server{Handler: http.StripPrefix(prefix, http.HandlerFunc(pass)), ReadHeaderTimeout: requestTimeout, ErrorLog: quiet}
	go func() { _ = w.server.Serve(listener) }() // until it is closed
	return w, nil
}

func (w *window) note(answer *http.Response, isForObject bool) error {
	answer.Header.Del("Location") // Helm would follow it to another host
	switch status := answer.StatusCode; {
	case status == http.StatusForbidden:
		w.wasDenied.Store(true)
	case status == http.StatusOK && isForObject:
		w.showedObject.Store(true)
	case status == http.StatusUnauthorized:
		w.failed.Store(true)
	}
	return nil
}
