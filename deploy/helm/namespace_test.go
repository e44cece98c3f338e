package helm

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

type object = map[string]any

var (
	cluster    *lab.Kubernetes
	namespaces atomic.Int64
)

var startCluster = sync.OnceValue(func() (err error) {
	if cluster, err = lab.StartKubernetes(filepath.Join(scratch, "cluster")); err != nil {
		return err
	}
	return errors.Join(defineMonitoringKind("ServiceMonitor"), defineMonitoringKind("PrometheusRule"), cluster.StartControllers())
})

// defineMonitoringKind stands in for a definition of the Prometheus Operator's, and accepts any spec.
func defineMonitoringKind(kind string) error {
	definition := fmt.Sprintf(`
metadata: {name: %[1]s.monitoring.coreos.com}
spec:
  group: monitoring.coreos.com
  scope: Namespaced
  names: {kind: %[2]s, plural: %[1]s}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
`, strings.ToLower(kind)+"s", kind)
	_, err := cluster.Do(http.MethodPost, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", "application/yaml", definition)
	return err
}

// namespace enforces the "restricted" Pod Security Standard.
type namespace struct {
	t    *testing.T
	name string
}

func newNamespace(t *testing.T) namespace {
	lab.Need(t, "helm", "etcd", "kube-apiserver", "kube-controller-manager")
	Must(t, startCluster())
	n := namespace{t, fmt.Sprint("drift-", namespaces.Add(1))}
	labels := object{"pod-security.kubernetes.io/enforce": "restricted", "pod-security.kubernetes.io/warn": "restricted"}
	Must(t, send(http.MethodPost, "/api/v1/namespaces", object{"metadata": object{"name": n.name, "labels": labels}}))
	return n
}

func send(method, path string, body object) error {
	text, err := json.Marshal(body)
	if err != nil {
		return err
	}
	contentType := map[string]string{http.MethodPost: "application/json", http.MethodPatch: "application/merge-patch+json"}[method]
	_, err = cluster.Do(method, path, contentType, string(text))
	return err
}

// path is the address of a resource such as "pods" or "jobs/NAME".
func (n namespace) path(resource string) string {
	group := "/api/v1"
	if strings.HasPrefix(strings.TrimPrefix(resource, "cron"), "jobs") {
		group = "/apis/batch/v1"
	}
	return group + "/namespaces/" + n.name + "/" + resource
}

func (n namespace) get(resource string, into any) {
	n.t.Helper()
	Must(n.t, json.Unmarshal(Try(cluster.Do(http.MethodGet, n.path(resource), "", "")).Must(n.t), into))
}

func (n namespace) createSecret(name, key, value string) {
	Must(n.t, send(http.MethodPost, n.path("secrets"), object{"metadata": object{"name": name}, "stringData": object{key: value}}))
}

func helm(t *testing.T, args ...string) (string, error) {
	lab.Need(t, "helm")
	cmd, home := exec.Command("helm", args...), t.TempDir()
	// The developer's own cluster and Helm settings stay out of it.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "KUBECONFIG=" + filepath.Join(home, "none")}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// install installs the chart as the release "driftbot", and returns what Helm printed.
func (n namespace) install(flags ...string) string {
	n.t.Helper()
	out, err := helm(n.t, append([]string{"install", "driftbot", ".", "--kubeconfig", cluster.Kubeconfig, "--namespace", n.name}, flags...)...)
	if err != nil || strings.Contains(out, "Warning") {
		n.t.Fatalf("helm install: %v\n%s", err, out)
	}
	return out
}

// installWith installs the least values, with more on top.
func (n namespace) installWith(values object) {
	n.t.Helper()
	n.install("--values", "ci/minimal-values.yaml", "--set-json", string(Try(json.Marshal(values)).Must(n.t)))
}

type cronJob struct {
	Metadata metadata
	Spec     struct {
		ConcurrencyPolicy string
		JobTemplate       struct{ Spec object }
	}
}

// startJob does what `kubectl create job --from=cronjob/NAME` does, and returns the Pods that start at once.
func (n namespace) startJob(cronJobName, name string) []pod {
	n.t.Helper()
	var from cronJob
	n.get("cronjobs/"+cronJobName, &from)
	spec := from.Spec.JobTemplate.Spec
	Must(n.t, send(http.MethodPost, n.path("jobs"), object{"metadata": object{"name": name}, "spec": spec}))
	return n.awaitPods("job-name="+name, int(spec["parallelism"].(float64)))
}

// awaitPods waits until so many Pods have been admitted, and returns them by index.
func (n namespace) awaitPods(selector string, count int) []pod {
	n.t.Helper()
	var pods struct{ Items []pod }
	n.await(fmt.Sprint(count, " pods with ", selector), func() bool {
		pods.Items = nil
		n.get("pods?labelSelector="+url.QueryEscape(selector), &pods)
		return len(pods.Items) == count
	})
	slices.SortFunc(pods.Items, func(a, b pod) int { return strings.Compare(a.index(), b.index()) })
	return pods.Items
}

// finish reports the exit code of a Pod's last container, as a kubelet would.
func (n namespace) finish(p pod, code int) {
	status := object{
		"phase":             map[bool]string{true: "Succeeded", false: "Failed"}[code == 0],
		"containerStatuses": []object{{"name": p.Spec.Containers[0].Name, "state": object{"terminated": object{"exitCode": code}}}},
	}
	Must(n.t, send(http.MethodPatch, n.path("pods/"+p.Metadata.Name+"/status"), object{"status": status}))
}

type jobStatus struct {
	CompletedIndexes, FailedIndexes string
	Conditions                      []struct{ Type string }
}

func (n namespace) awaitJob(name, condition string) jobStatus {
	n.t.Helper()
	var job struct{ Status jobStatus }
	n.await("the job "+name+" to be "+condition, func() bool {
		n.get("jobs/"+name, &job)
		return slices.Contains(job.Status.Conditions, struct{ Type string }{condition})
	})
	return job.Status
}

func (n namespace) await(what string, condition func() bool) {
	n.t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !condition(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			var events struct{ Items []struct{ Message string } }
			n.get("events", &events)
			n.t.Fatalf("gave up waiting for %s; the events are %q", what, events.Items)
		}
	}
}
