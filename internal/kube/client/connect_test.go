package client_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"driftbot/internal/kube"
	"driftbot/internal/kube/client"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

const printToken = `printf '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "%s"}}' "$TOKEN"`

func connectsAsClientGoDoes(t *testing.T, k *lab.Kubernetes) {
	admin := Try(clientcmd.BuildConfigFromFlags("", k.Kubeconfig)).Must(t)
	direct := api.Cluster{Server: k.URL, CertificateAuthority: k.Certificate()}
	plugin := func(script string) *api.ExecConfig {
		return &api.ExecConfig{APIVersion: "client.authentication.k8s.io/v1", Command: "sh", Args: []string{"-c", script}, ProvideClusterInfo: true}
	}

	proxy := httputil.NewSingleHostReverseProxy(Try(url.Parse(k.URL)).Must(t))
	proxy.Transport = Try(rest.TransportFor(admin)).Must(t)
	var requests atomic.Int64
	busy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 2 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(busy.Close)

	missing := &api.ExecConfig{APIVersion: "client.authentication.k8s.io/v1", Command: "not-installed"}
	for name, connection := range map[string]client.Connection{
		"a token beside a plugin that is not installed": {Server: direct, Credentials: api.AuthInfo{Token: admin.BearerToken, Exec: missing}},
		"a plugin that wants to know the cluster": {
			Server: direct, Credentials: api.AuthInfo{Exec: plugin(`case "$KUBERNETES_EXEC_INFO" in *'"server":"` + k.URL + `"'*certificate-authority-data*) ` + printToken + `;; esac`)},
		},
		"a plugin whose first token has expired": {Server: direct, Credentials: api.AuthInfo{Exec: plugin(`[ -e asked ] || TOKEN=expired; touch asked; ` + printToken)}},
		"a server that is busy once":             {Server: api.Cluster{Server: busy.URL}},
	} {
		connection.Dir, connection.Env = t.TempDir(), []string{"PATH=" + os.Getenv("PATH"), "TOKEN=" + admin.BearerToken}
		ref := kube.Ref{APIVersion: "v1", Kind: "Namespace", Name: "default"}
		found := client.Read(t.Context(), connection, client.Request{Wants: kube.Wants{Objects: []kube.Own{{Ref: ref}}}})
		if found.Err != nil || found.Objects[ref] == nil {
			t.Errorf("%s: %v %v", name, found.Err, found.Denied)
		}
	}
}
