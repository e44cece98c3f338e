package client

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"k8s.io/client-go/tools/clientcmd/api"

	. "driftbot/internal/lab/forgelab"
)

func TestHelmsWindowPassesOnOnlyReads(t *testing.T) {
	asked := make(chan string, 10)
	cluster := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		asked <- request.Method + " " + request.URL.Path
		if request.URL.Path == "/base/apis/moved" {
			http.Redirect(reply, request, "/elsewhere", http.StatusFound)
		}
	}))
	defer cluster.Close()
	c := Try(Connection{Server: api.Cluster{Server: cluster.URL + "/base"}}.open(t.Context())).Must(t)
	w := Try(c.openWindow()).Must(t)
	defer func() { _ = w.server.Close() }()
	status := func(method, address string) int {
		reply, err := http.DefaultClient.Do(Try(http.NewRequest(method, address, nil)).Must(t))
		Must(t, err)
		Must(t, reply.Body.Close())
		return reply.StatusCode
	}

	const secret = "/api/v1/namespaces/shop/secrets/a"
	Equal(t, "a read", status(http.MethodGet, w.url+secret), http.StatusOK)
	Equal(t, "what the cluster was asked", <-asked, "GET /base"+secret)
	Equal(t, "a redirect", status(http.MethodGet, w.url+"/apis/moved"), http.StatusFound)
	<-asked
	for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		Equal(t, method, status(method, w.url+secret), http.StatusMethodNotAllowed)
	}
	Equal(t, "without its path", status(http.MethodGet, "http://"+Try(url.Parse(w.url)).Must(t).Host+secret), http.StatusNotFound)
	w.isBlind.Store(true)
	Equal(t, "while it is blind", status(http.MethodGet, w.url+secret), http.StatusNotFound)
	Equal(t, "other requests", len(asked), 0)
}
