package rest

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
)

// Conditional makes the reads with the context ask only for what has changed since the
// same read was last made. GitHub does not count a "nothing" against the rate limit.
func Conditional(ctx context.Context) context.Context {
	return context.WithValue(ctx, conditionalKey, true)
}

// savedReply is a reply as the cache holds it.
type savedReply struct {
	Tag, Link string
	Body      []byte
	// Seal is keyed by the credential, so that a scan which can write to the cache cannot speak for the forge.
	Seal []byte
}

func (s savedReply) sealFor(request *http.Request) []byte {
	mac := hmac.New(sha256.New, []byte(request.Header.Get("Authorization")))
	_, _ = fmt.Fprintf(mac, "%q %q %q %s", request.URL, s.Tag, s.Link, s.Body)
	return mac.Sum(nil)
}

// revalidate answers a read from the cache if the forge says that the saved reply still holds.
func (t *Transport) revalidate(request *http.Request) (*http.Response, error) {
	var saved savedReply
	key := request.URL.String()
	known := t.options.Cache.Load(key, &saved) && hmac.Equal(saved.Seal, saved.sealFor(request))
	if known {
		request = request.Clone(request.Context())
		request.Header.Set("If-None-Match", saved.Tag)
	}
	response, err := t.retry(request)
	switch {
	case known && HasStatus(err, http.StatusNotModified):
		response = &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Link": {saved.Link}}, Request: request}
	case err != nil || response.Header.Get("ETag") == "":
		return response, err
	default:
		saved = savedReply{Tag: response.Header.Get("ETag"), Link: response.Header.Get("Link")}
		saved.Body, _ = io.ReadAll(response.Body) // it is in memory already
		saved.Seal = saved.sealFor(request)
		t.options.Cache.Save(key, saved)
	}
	response.Body = io.NopCloser(bytes.NewReader(saved.Body))
	return response, nil
}
