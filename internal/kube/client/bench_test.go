package client_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"driftbot/internal/kube"
	"driftbot/internal/kube/client"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

func TestMain(m *testing.M) {
	lab.UseTools()
	os.Exit(m.Run())
}

// twentyObjects are five each of four kinds.
const twentyObjects = `{{- range $i := until 5 }}
{{- $name := printf "%s-%d" $.Release.Name $i }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $name }}}
spec:
  selector: {matchLabels: {app: {{ $name }}}}
  template:
    metadata: {labels: {app: {{ $name }}}}
    spec:
      containers: [{name: app, image: "app:1", ports: [{containerPort: 80}], env: [{name: A, value: b}], resources: {requests: {cpu: "0.5"}}}]
---
apiVersion: v1
kind: Service
metadata: {name: {{ $name }}}
spec: {clusterIP: None, selector: {app: {{ $name }}}, ports: [{port: 80}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $name }}}
data: {settings: {{ repeat 200 "a = b; " | quote }}}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ $name }}}
stringData: {token: {{ randAlphaNum 32 | quote }}}
{{- end }}
`

// counted is a real cluster behind a proxy that counts requests, and refuses any that could write.
type counted struct {
	client.Connection
	server   *lab.Kubernetes
	dir      string
	requests atomic.Int64
	releases []kube.ReleaseRef
}

func newCounted(t testing.TB) *counted {
	lab.Need(t, "helm", "etcd", "kube-apiserver")
	k := Try(lab.StartKubernetes(t.TempDir())).Must(t)
	t.Cleanup(k.Stop)
	c := &counted{server: k, dir: t.TempDir()}
	lab.WriteFiles(t, c.dir, map[string]string{"Chart.yaml": "{apiVersion: v2, name: many, version: 1.0.0}\n", "templates/all.yaml": twentyObjects})

	proxy := httputil.NewSingleHostReverseProxy(Try(url.Parse(k.URL)).Must(t))
	proxy.Transport = Try(rest.TransportFor(Try(clientcmd.BuildConfigFromFlags("", k.Kubeconfig)).Must(t))).Must(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if c.requests.Add(1); r.Method != http.MethodGet {
			t.Errorf("%s %s", r.Method, r.URL)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	c.Server = api.Cluster{Server: server.URL}
	return c
}

// install spreads more releases over some namespaces.
func (c *counted) install(t testing.TB, count, namespaces int) {
	for range count {
		ref := kube.ReleaseRef{Namespace: "team-" + strconv.Itoa(len(c.releases)%namespaces), Name: "r" + strconv.Itoa(len(c.releases))}
		lab.Run(t, c.dir, "helm", "install", ref.Name, ".", "--kubeconfig", c.server.Kubeconfig, "--namespace", ref.Namespace, "--create-namespace")
		c.releases = append(c.releases, ref)
	}
}

// check reads and compares every object, and returns how many there were and how many requests that took.
func (c *counted) check(t testing.TB) (objects, requests int) {
	c.requests.Store(0)
	found := client.Read(t.Context(), c.Connection, client.Request{Wants: kube.Wants{Releases: c.releases}})
	Must(t, found.Err)
	for _, release := range found.Releases {
		for _, manifest := range release.Objects {
			if edits := kube.Compare(manifest, found.Objects[manifest.Ref()], found.OwnersOf(release, manifest.Ref())); edits.Exist() {
				t.Errorf("%s looks edited", manifest.Ref())
			}
			objects++
		}
	}
	return objects, int(c.requests.Load())
}

func TestRequestsDoNotGrowWithObjects(t *testing.T) {
	c := newCounted(t)
	c.install(t, 1, 1)
	_, forOne := c.check(t)
	c.install(t, 3, 1)
	objects, forFour := c.check(t)
	Equal(t, "objects", objects, 80)
	Equal(t, "requests", forFour, forOne)

	t.Run("connections", func(t *testing.T) { connectsAsClientGoDoes(t, c.server) })
}

func BenchmarkRatioReleases(b *testing.B) {
	c := newCounted(b)
	c.install(b, 50, 5)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	objects, requests := c.check(b)
	took := time.Since(start)
	runtime.ReadMemStats(&after)
	fmt.Printf("%d objects: %d requests, %.2f s, %d MB allocated in all\n", objects, requests, took.Seconds(), (after.TotalAlloc-before.TotalAlloc)>>20)
}
