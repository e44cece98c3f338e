package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
)

// apiServerPod is the pod by which kubeadm shows an API server's flags.
func apiServerPod(issuer string) string {
	return `{"apiVersion": "v1", "kind": "Pod",
		"metadata": {"name": "kube-apiserver-cp1", "namespace": "kube-system", "labels": {"component": "kube-apiserver"}},
		"spec": {"containers": [{"name": "a", "image": "a", "command": ["kube-apiserver", "--oidc-issuer-url=` + issuer + `", "--v=1"]}]}}`
}

func TestChecksSeeWhatAPlanDoesNot(t *testing.T) {
	t.Parallel()
	lab.Need(t, "git", "tofu", "etcd", "kube-apiserver", "kubectl")
	cluster := forgelab.Try(lab.StartKubernetes(t.TempDir())).Must(t)
	t.Cleanup(cluster.Stop)
	u := newUser(t, forgelab.Gitea(t))
	u.setenv("KUBECONFIG="+cluster.Kubeconfig, "HOME="+t.TempDir())
	u.copyExample("checks")
	u.write(map[string]string{".tool-versions": "opentofu 1\n"})
	lab.Commit(t, u.dir, "Label the GPU node")
	create := func(path, object string) {
		forgelab.Try(cluster.Do(http.MethodPost, "/api/v1/"+path, "application/json", object)).Must(t)
	}
	create("nodes", `{"metadata": {"name": "gpu-1"}}`)
	create("namespaces/kube-system/serviceaccounts", `{"metadata": {"name": "default"}}`)
	create("namespaces/kube-system/pods", apiServerPod("https://registry.example.test"))
	u.apply(".")
	u.driftbot("run", u.dir)
	forgelab.Equal(t, "the issues while all is well", len(u.issues()), 0)

	u.tool(".", "kubectl", "label", "node", "gpu-1", "example.test/accelerator-")
	u.tool(".", "tofu", "plan", "-detailed-exitcode") // exits with 0 only when it is clean
	u.driftbot("run", u.dir)
	contains(t, u.issue().Body, "Failing checks (1)", "The GPU node carries its label", "- [x] The API server is ready")
	u.quietly("run", u.dir)

	u.tool(".", "kubectl", "label", "node", "gpu-1", "example.test/accelerator=nvidia")
	u.driftbot("run", u.dir)
	forgelab.Equal(t, "whether the issue is open with the label back", u.issue().Open, false)

	u.tool(".", "kubectl", "delete", "pod", "--namespace=kube-system", "kube-apiserver-cp1")
	create("namespaces/kube-system/pods", apiServerPod("https://other.example.test"))
	contains(t, u.driftbot("scan", "--values", "all", u.dir), "The API server trusts the registry's OIDC issuer", "https://other.example.test")

	cluster.Stop()
	contains(t, u.try("scan", "--format", "json", u.dir).stdout, `"partial"`, "not among its `fail_codes`")
}

func TestFailingHealthKeepsTheIssueOpen(t *testing.T) {
	t.Parallel()
	lab.Need(t, "git", "tofu")
	var status atomic.Int64
	status.Store(http.StatusServiceUnavailable)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) }))
	t.Cleanup(server.Close)
	u := newUser(t, forgelab.Gitea(t))
	stack := func(input string) map[string]string {
		return map[string]string{"main.tf": fmt.Sprintf("resource \"terraform_data\" \"a\" {\n  input = %q\n}\n", input)}
	}
	u.write(stack("old"))
	u.apply(".")
	u.write(stack("new"))
	u.write(map[string]string{".driftbot.yaml": fmt.Sprintf("targets: {engine: tofu, health: {name: The store answers, http: %q}}", server.URL)})
	lab.Commit(t, u.dir, "Change the store")
	u.driftbot("run", u.dir)
	contains(t, u.issue().Body, "- [ ] The store answers")

	u.apply(".")
	u.driftbot("run", u.dir)
	forgelab.Equal(t, "whether the issue is open while the store is down", u.issue().Open, true)
	contains(t, u.issue().Body, "stays open until its health checks pass", "503 Service Unavailable")

	status.Store(http.StatusOK)
	u.driftbot("run", u.dir)
	forgelab.Equal(t, "whether the issue is open once it answers", u.issue().Open, false)
	contains(t, u.issue().Body, "- [x] The store answers")
}
