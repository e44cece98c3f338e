package main

import (
	"encoding/json"
	"net/http"
	"os"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// TestAPlatformStackDriftsAndIsPutRight is the main job with nothing faked:
// OpenTofu plans against a Kubernetes API server, and the issue is on Gitea.
func TestAPlatformStackDriftsAndIsPutRight(t *testing.T) {
	t.Parallel()
	lab.Need(t, "tofu", "etcd", "kube-apiserver")
	lab.NeedProviders(t, "kubernetes", "helm", "null")
	u := newUser(t, Gitea(t))
	cluster := Try(lab.StartKubernetes(t.TempDir())).Must(t)
	t.Cleanup(cluster.Stop)
	u.setenv("KUBE_CONFIG_PATH=" + cluster.Kubeconfig)
	const stack = "stacks/platform"
	u.write(map[string]string{".gitignore": ".terraform\n"})
	Must(t, os.CopyFS(u.path(stack), os.DirFS("testdata/platform/v1")))
	u.apply(stack)
	lab.Commit(t, u.dir, "Add the platform")

	u.tool(stack, "tofu", "taint", "null_resource.registry_oidc")
	for _, edit := range [][3]string{
		{http.MethodDelete, "/api/v1/namespaces/platform/secrets/billing-db-url", ""},
		{http.MethodPatch, "/apis/networking.k8s.io/v1/namespaces/platform/networkpolicies/database", `[{"op":"add","path":"/spec/ingress/0/from/-","value":{"ipBlock":{"cidr":"0.0.0.0/0"}}}]`},
		{http.MethodPatch, "/apis/apps/v1/namespaces/platform/deployments/portal-proxy", `[{"op":"replace","path":"/spec/replicas","value":5}]`},
	} {
		Try(cluster.Do(edit[0], edit[1], "application/json-patch+json", edit[2])).Must(t)
	}
	Must(t, os.RemoveAll(u.path(stack+"/charts")))
	Must(t, os.Remove(u.path(stack+"/main.tf")))
	Must(t, os.CopyFS(u.path(stack), os.DirFS("testdata/platform/v2")))
	commit := lab.Commit(t, u.dir, "Upgrade the object store")

	run := u.exits(0, "run", u.dir, "--log-level", "debug")
	issue := u.issue()
	Equal(t, "title", issue.Title, "Drift in stacks/platform: network policy platform/database was opened to 0.0.0.0/0 outside OpenTofu, and 9 more")
	Equal(t, "labels", sorted(issue.Labels), []string{"drift", "risk/high"})
	contains(t, issue.Body,
		"Applying runs its `local-exec` provisioner again. It is tainted.", "**Running the provisioner of [`null_resource.registry_oidc`]",
		"**Re-creating secret [`platform/billing-db-url`]", "opened to `0.0.0.0/0` outside OpenTofu",
		"/src/commit/"+commit+"/stacks/platform/main.tf#L", "Upgrade the object store")
	for _, issue := range u.site.Issues() {
		lacks(t, issue.Body+issue.Title, "CANARY")
	}
	lacks(t, run.stdout+run.stderr, "CANARY")
	Equal(t, "changes to the working copy", u.tool(".", "git", "status", "--porcelain"), "")

	u.quietly("run", u.dir)

	u.tool(stack, "tofu", "apply", "-auto-approve", "-no-color")
	u.driftbot("run", u.dir)
	contains(t, u.lastSaid(), "stays open", "0 of 2 pods ready")

	var deployments struct {
		Items []struct{ Metadata struct{ Name string } }
	}
	const all = "/apis/apps/v1/namespaces/platform/deployments"
	Must(t, json.Unmarshal(Try(cluster.Do(http.MethodGet, all, "", "")).Must(t), &deployments))
	for _, deployment := range deployments.Items { // as a kubelet and the controller would
		Try(cluster.Do(http.MethodPatch, all+"/"+deployment.Metadata.Name+"/status", "application/merge-patch+json", `{"status": {"replicas": 3, "readyReplicas": 3}}`)).Must(t)
	}
	u.driftbot("run", u.dir)
	Equal(t, "open", u.issue().Open, false)
	contains(t, u.lastSaid(), commit[:7], "is clean")
}
