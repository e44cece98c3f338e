package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// These tests run the real API server with RBAC, Helm and the providers. driftbot reads with the Role of its own chart.

// A platform is a user with a cluster. Their tools are its administrator, and driftbot is not.
type platform struct {
	*user
	cluster *lab.Kubernetes
}

func newPlatform(t testing.TB, site *Site) *platform {
	lab.Need(t, "tofu", "helm", "kubectl", "etcd", "kube-apiserver")
	lab.NeedProviders(t, "kubernetes", "helm")
	p := &platform{user: newUser(t, site), cluster: Try(lab.StartKubernetes(t.TempDir())).Must(t)}
	t.Cleanup(p.cluster.Stop)
	p.setenv("KUBECONFIG="+p.cluster.Kubeconfig, "KUBE_CONFIG_PATH="+p.cluster.Kubeconfig, "HOME="+t.TempDir(), "TF_DISABLE_PLUGIN_TLS=1")
	p.write(map[string]string{".gitignore": ".terraform\n"})
	Must(t, os.CopyFS(p.path("charts"), os.DirFS("testdata/charts")))

	roles := p.tool(".", "helm", "template", "driftbot", filepath.Join(lab.Root(), "deploy/helm"), "--namespace=driftbot",
		"--values", filepath.Join(lab.Root(), "deploy/helm/ci/minimal-values.yaml"), "--show-only=templates/rbac.yaml", "--show-only=templates/serviceaccount.yaml",
		"--set=rbac.namespaces={default},rbac.clusterObjects=true,rbac.extraAPIGroups={example.test}")
	p.kubectl("create namespace driftbot")
	p.create(roles, "--field-manager=helm")
	p.readAs("driftbot")
	return p
}

func (p *platform) kubectl(command string, more ...string) string {
	p.t.Helper()
	return p.tool(".", slices.Concat([]string{"kubectl"}, strings.Fields(command), more)...)
}

func (p *platform) create(manifest string, flags ...string) {
	p.t.Helper()
	dir := p.t.TempDir()
	lab.WriteFiles(p.t, dir, map[string]string{"manifest.yaml": manifest})
	p.kubectl("create -f "+filepath.Join(dir, "manifest.yaml"), flags...)
}

// readAs gives driftbot's plans the token of a service account.
func (p *platform) readAs(account string, settings ...string) {
	token := strings.TrimSpace(p.kubectl("create token --namespace driftbot", account))
	kubeconfig := Try(p.cluster.KubeconfigWith(token)).Must(p.t)
	settings = append(settings, "path: .", "env: {KUBE_CONFIG_PATH: "+kubeconfig+"}")
	p.write(map[string]string{".driftbot.yaml": "targets: [{" + strings.Join(settings, ", ") + "}]\n"})
}

func (p *platform) scan() drift.Report {
	p.t.Helper()
	run := p.try("scan", p.dir, "--format", "json", "--log-level", "debug")
	lacks(p.t, run.stdout+run.stderr, "CANARY", "Q0FOQVJZ")
	return parseReport(p.t, run.stdout).Reports[0]
}

// expect scans, and compares each finding's address, risk and last editor.
func (p *platform) expect(status drift.Status, findings ...string) drift.Report {
	p.t.Helper()
	report := p.scan()
	var got []string
	for _, item := range report.Findings() {
		got = append(got, strings.TrimSpace(item.Address+": "+string(item.Risk)+" "+item.ChangedBy.Who))
	}
	Equal(p.t, "status, with the error "+report.Error, report.Status, status)
	Equal(p.t, "findings", sorted(got), sorted(findings))
	return report
}

// told is all that the findings say.
func told(report drift.Report) string {
	var text string
	for _, item := range report.Findings() {
		text += readable(item) + "\n"
	}
	return text
}

func release(name, chart, more string) string {
	return "resource \"helm_release\" \"" + name + "\" {\n name = \"" + name + "\"\n chart = \"./charts/" + chart + "\"\n wait = false\n" + more + "\n}\n"
}

func appWith(replicas string) map[string]string {
	return map[string]string{"main.tf": release("app", "app", "values = [yamlencode({ replicas = "+replicas+" })]")}
}

func TestAReleaseUpgradedByHand(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, nil)
	p.write(appWith("3"))
	p.apply(".")
	p.expect(drift.Clean)

	p.tool(".", "helm", "upgrade", "app", "charts/app", "--set", "replicas=9", "--server-side=false")
	p.apply(".")
	report := p.expect(drift.Drifted, "helm_release.app: medium Helm")
	Equal(t, "changes", report.Observed[0].Changes, []drift.Change{{Path: "values.replicas", Kind: drift.Modified, Before: "3", After: "9", Cause: drift.Outside}})

	t.Log("Changed in the code too, it is listed once, from the value that runs.")
	p.write(appWith("4"))
	report = p.expect(drift.Drifted, "helm_release.app: high Helm")
	contains(t, told(report), "takes away much of its capacity (`replicas` from `9` to `4`)")
	Equal(t, "changes", report.Items[0].Changes, []drift.Change{{Path: "values.0.replicas", Kind: drift.Modified, Before: "9", After: "4", Cause: drift.Both}})

	p.write(appWith("3"))
	p.tool(".", "helm", "rollback", "app", "1", "--server-side=false")
	p.expect(drift.Clean)

	template := string(Try(os.ReadFile(p.path("charts/app/templates/app.yaml"))).Must(t))
	p.write(map[string]string{"charts/app/templates/app.yaml": strings.ReplaceAll(template, "\n", "\r\n"), "charts/app/README.md": "Hello\n"})
	p.expect(drift.Clean)
	p.write(map[string]string{"charts/app/templates/app.yaml": strings.Replace(template, "1.0", "1.1", 1)})
	contains(t, told(p.expect(drift.Drifted, "helm_release.app (chart): medium Helm")), "templates/app.yaml", "`version`")

	p.write(map[string]string{"charts/app/templates/app.yaml": template})
	p.tool(".", "sh", "-c", "! helm upgrade app charts/app --set replicas=-1 --server-side=false")
	contains(t, told(p.expect(drift.Drifted, "helm_release.app: medium")), "the last upgrade failed")
}

func TestThreeChartsAreCleanUntilTheyAreEditedByHand(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, nil)
	Must(t, p.cluster.StartControllers())
	p.tool("charts", "helm", "create", "web")
	p.write(map[string]string{"main.tf": release("web", "web", "") + release("operator", "operator", "") +
		release("store", "store", `set_sensitive = [{ name = "password", value = "CANARY-installed" }]`)})
	p.apply(".")
	p.readAs("driftbot", "kubernetes: {unmanaged: {namespaces: [default], rbac: true}}")
	eventually(t, "the autoscaler", func() bool { return p.kubectl("get deployment operator -o jsonpath={.spec.replicas}") == "3" })
	p.kubectl("rollout restart deployment/web deployment/operator statefulset/store")
	p.kubectl("patch validatingwebhookconfiguration operator --field-manager=cainjector -p", `{"webhooks": [{"name": "gadgets.example.test", "clientConfig": {"caBundle": "Y2E="}}]}`)
	p.kubectl("annotate service web --field-manager=some-agent seen=yes agent.example.test/pool=blue")
	clean := p.expect(drift.Clean)
	Equal(t, "observed", drift.Addresses(clean.Observed), []string{"helm_release.web (Service default/web)"})
	Equal(t, "blind spots", len(clean.NotChecked), 1)

	p.kubectl("set image deployment/web web=nginx:9.9")
	p.kubectl("label serviceaccount web debug=on")
	p.kubectl("patch service web -p", `{"spec": {"type": "LoadBalancer"}}`)
	p.kubectl("scale deployment operator --replicas=0")
	p.kubectl("patch widget main --type=merge -p", `{"spec": {"size": 4}}`)
	p.kubectl("patch validatingwebhookconfiguration operator -p", `{"webhooks": [{"name": "gadgets.example.test", "failurePolicy": "Ignore"}]}`)
	p.kubectl("delete horizontalpodautoscaler operator")
	p.kubectl("set env statefulset/store API_TOKEN=CANARY-added LOG_LEVEL-")
	p.kubectl("patch secret store -p", `{"stringData": {"password": "CANARY-rotated"}}`)
	p.kubectl("patch configmap store --type=json -p", `[{"op": "remove", "path": "/data"}]`)
	p.kubectl("patch persistentvolumeclaim backups -p", `{"metadata": {"finalizers": null}}`)
	p.kubectl("delete persistentvolumeclaim backups")
	p.kubectl("patch role store --type=json -p", `[{"op": "add", "path": "/rules/-", "value": {"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}}]`)
	p.kubectl("patch networkpolicy store --type=json -p", `[{"op": "add", "path": "/spec/ingress/0/from/-", "value": {"namespaceSelector": {}}}]`)
	p.create(`{"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": {"name": "allow-all"}, "spec": {"podSelector": {}, "ingress": [{}]}}`)
	p.kubectl("create clusterrolebinding oncall --clusterrole=cluster-admin --user=mallory")
	p.kubectl("create secret generic debug --from-literal=token=CANARY-stray")
	report := p.expect(drift.Drifted,
		"helm_release.web (Deployment default/web): high kubectl-set",
		"helm_release.web (ServiceAccount default/web): medium kubectl-label",
		"helm_release.web (Service default/web): high kubectl-patch",
		"helm_release.operator (Deployment default/operator): high",
		"helm_release.operator (Widget default/main): medium kubectl-patch",
		"helm_release.operator (ValidatingWebhookConfiguration operator): high kubectl-patch",
		"helm_release.operator (HorizontalPodAutoscaler default/operator): high",
		"helm_release.store (StatefulSet default/store): medium kubectl-set",
		"helm_release.store (Secret default/store): high kubectl-patch",
		"helm_release.store (ConfigMap default/store): medium",
		"helm_release.store (PersistentVolumeClaim default/backups): critical",
		"helm_release.store (Role default/store): high kubectl-patch",
		"helm_release.store (NetworkPolicy default/store): medium kubectl-patch",
		"NetworkPolicy default/allow-all: high kubectl-create",
		"ClusterRoleBinding oncall: high kubectl-create",
		"Secret default/debug: medium kubectl-create")
	contains(t, told(report), "nginx:9.9", "API_TOKEN", "namespaceSelector", "leaves what was added",
		"to = kubernetes_network_policy_v1.allow_all\n  id = \"default/allow-all\"")
	lacks(t, told(report), "misspelt", "externalTrafficPolicy")
}

func TestWhatAnUpgradeUndoesIsSaidTruly(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, nil)
	p.write(map[string]string{"main.tf": release("a", "app", "") + release("b", "app", "")})
	p.apply(".")
	p.kubectl("set image deployment/a app=app:2.0")
	p.kubectl("set env deployment/b DEBUG=1")
	const more = `set = [{ name = "unused", value = "1" }]`
	p.write(map[string]string{"main.tf": release("a", "app", more) + release("b", "app", more)})
	const edited, added = "helm_release.a (Deployment default/a): high kubectl-set", "helm_release.b (Deployment default/b): medium kubectl-set"
	report := p.expect(drift.Drifted, "helm_release.a: low", "helm_release.b: low", edited, added)
	contains(t, readable(report.Observed[0]), "Applying upgrades the release, which undoes that")
	contains(t, readable(report.Observed[1]), "No upgrade of the release removes what was added")
	p.apply(".")
	p.expect(drift.Drifted, added)
}

func TestAClusterThatCannotBeReadDeletesNothing(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, nil)
	p.write(appWith("1"))
	p.apply(".")

	p.kubectl("create serviceaccount viewer --namespace driftbot")
	p.kubectl("create role viewer --verb=get,list --resource=deployments")
	p.kubectl("create rolebinding viewer --role=viewer --serviceaccount=driftbot:viewer")
	p.readAs("viewer")
	contains(t, p.expect(drift.Failed).Error, "list secrets in the namespace default")

	p.kubectl("patch role viewer --type=merge -p", `{"rules": [{"apiGroups": [""], "resources": ["secrets"], "verbs": ["get", "list"]}]}`)
	contains(t, p.expect(drift.Partial).Error, "list deployments.apps in the namespace default")

	other := Try(lab.StartKubernetes(t.TempDir())).Must(t)
	t.Cleanup(other.Stop)
	p.readAs("driftbot", "kubernetes: {kubeconfig: "+other.Kubeconfig+"}")
	contains(t, p.expect(drift.Failed).Error, "another cluster")

	p.readAs("driftbot")
	p.tool(".", "helm", "uninstall", "app")
	p.expect(drift.Drifted, "helm_release.app: high")
	p.cluster.Stop()
	contains(t, p.expect(drift.Failed).Error, "cannot reach the cluster")
}

const gpuNode = `
resource "kubernetes_manifest" "gpu" {
  computed_fields = ["spec.taints", "metadata.annotations"]
  manifest = {
    apiVersion = "v1"
    kind       = "Node"
    metadata   = { name = "gpu-1", labels = { gpu = "true" } }
    spec       = { taints = [{ effect = "NoSchedule", key = "example.test/gpu", value = "true" }] }
  }
}
`

func TestANodesTaintsAndLabels(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, nil)
	p.write(map[string]string{"main.tf": gpuNode})
	p.apply(".")
	p.kubectl("taint node gpu-1 node.kubernetes.io/unreachable:NoExecute")
	report := p.expect(drift.Clean)
	Equal(t, "observed", report.Observed, nil)
	Equal(t, "blind spot", report.NotChecked[0].What, "objects in no code")

	p.kubectl("taint node gpu-1 example.test/gpu-")
	p.apply(".")
	lacks(t, told(p.expect(drift.Drifted, "kubernetes_manifest.gpu: medium")), "node.kubernetes.io")

	p.kubectl("taint node gpu-1 example.test/gpu=true:NoSchedule")
	p.kubectl("label node gpu-1 extra=1")
	contains(t, told(p.expect(drift.Drifted, "kubernetes_manifest.gpu: medium kubectl-label")), "The apply will fail", "computed_fields")
}

func TestAnIssueWaitsForTheWorkloadsThatDrifted(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, Gitea(t))
	p.write(map[string]string{"main.tf": appWith("3")["main.tf"] + release("idle", "app", "")})
	p.apply(".")
	lab.Commit(t, p.dir, "Add the applications")
	p.kubectl("scale deployment app --replicas=7")
	p.driftbot("run", p.dir)
	contains(t, p.issue().Body, "Changed by `kubectl`.", "live `7`, was `3`", "driftbot scan --target .")

	t.Log("A saved plan does not see inside the release, so it ends nothing there.")
	p.tool(".", "sh", "-c", "tofu plan -out=saved && tofu show -json saved > saved.json")
	p.sync(p.reportOf("report", "--name", ".", p.path("saved.json")))
	contains(t, p.issue().Body, "**No longer checked**")

	p.kubectl("scale deployment app --replicas=3")
	p.driftbot("run", p.dir)
	Equal(t, "open", p.issue().Open, true)
	contains(t, p.lastSaid(), "`Deployment default/app` has 0 of 3 pods ready")
	lacks(t, p.issue().Body, "`idle` is healthy")
	p.sync(p.reportOf("report", "--name", ".", p.path("saved.json")))
	Equal(t, "open after a saved plan", p.issue().Open, true)

	p.kubectl("patch deployment app --subresource=status -p", `{"status": {"replicas": 3, "readyReplicas": 3}}`)
	p.driftbot("run", p.dir)
	Equal(t, "open", p.issue().Open, false)
	contains(t, p.issue().Body, "- [x] `app` is healthy afterwards (driftbot ticks this)")
}

func TestTheProvidersOwnConnectionIsUsed(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, nil)
	token := strings.TrimSpace(p.kubectl("config view --raw -o jsonpath={.users[0].user.token}"))
	authority := p.kubectl("config view -o jsonpath={.clusters[0].cluster.certificate-authority}")
	p.env = slices.DeleteFunc(p.env, func(entry string) bool { return strings.HasPrefix(entry, "KUBE_CONFIG_PATH=") })
	p.setenv("DRIFTBOT_TOKEN=CANARY-forge", "CLUSTER_TOKEN="+token)
	p.write(map[string]string{
		".driftbot.yaml":  "targets: [{path: .}]\n",
		"token.sh":        "#!/bin/sh\nprintf '{\"apiVersion\": \"client.authentication.k8s.io/v1beta1\", \"kind\": \"ExecCredential\", \"status\": {\"token\": \"%s\"}}' \"$CLUSTER_TOKEN\"\n",
		"cluster/main.tf": "resource \"terraform_data\" \"this\" {\n count = 1\n input = \"" + p.cluster.URL + "\"\n}\noutput \"host\" {\n value = try(terraform_data.this[0].input, null)\n}\n",
		"main.tf": release("app", "app", "provider = helm.prod") + `
module "cluster" {
  source = "./cluster"
}
provider "helm" {
  alias = "prod"
  kubernetes = {
    host                   = module.cluster.host
    cluster_ca_certificate = file("` + authority + `")
    exec                   = { api_version = "client.authentication.k8s.io/v1beta1", command = "./token.sh" }
  }
}
`})
	p.apply(".")
	p.kubectl("delete deployment app")
	p.expect(drift.Drifted, "helm_release.app (Deployment default/app): high")
}

const strictChart = `
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: strict}
spec:
  selector: {matchLabels: {app: strict}}
  template:
    metadata: {labels: {app: strict}}
    spec: {hostNetwork: false, containers: [{name: app, image: "app:1", securityContext: {allowPrivilegeEscalation: false}}]}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: strict}, spec: {selector: {}, maxUnavailable: 1}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: strict}, spec: {podSelector: {}}}
---
{apiVersion: example.test/v1, kind: Widget, metadata: {name: strict}, spec: {size: 1}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: strict}, data: {owner: {{ .Values.owner }}, region: {{ upper .Values.region }}}}
`

func TestEditsThatLeaveLittleTrace(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, nil)
	p.kubectl("create -f charts/operator/crds")
	context := strings.TrimSpace(p.kubectl("config current-context"))
	stack := func(unused string) map[string]string {
		return map[string]string{"main.tf": release("strict", "strict", `
values          = ["big: 1234567890123456789", "unused: `+unused+`"]
set_sensitive   = [{ name = "region", value = "canary-marked" }]
set_wo          = [{ name = "owner", value = "CANARY-unstored" }]
set_wo_revision = 1`) + "provider \"helm\" {\n kubernetes = { config_context = \"" + context + "\" }\n}\n" +
			"resource \"kubernetes_service_account_v1\" \"own\" {\n metadata { name = \"own\" }\n}\n"}
	}
	p.write(map[string]string{
		"charts/strict/Chart.yaml": "{apiVersion: v2, name: strict, version: 1.0.0}", "charts/strict/values.yaml": "owner: nobody\n", "charts/strict/templates/all.yaml": strictChart,
	})
	p.write(stack("1"))
	p.apply(".")
	p.tool(".", "helm", "upgrade", "strict", "charts/strict", "--reuse-values", "--server-side=false")
	p.tool(".", "tofu", "apply", "-auto-approve")
	p.readAs("driftbot", "kubernetes: {unmanaged: {namespaces: [default], rbac: true}}")
	p.expect(drift.Clean)

	p.kubectl("patch statefulset strict --type=json -p", `[{"op": "remove", "path": "/spec/template/spec/containers/0/securityContext"}]`)
	p.kubectl("scale statefulset strict --replicas=0")
	p.kubectl("patch poddisruptionbudget strict -p", `{"spec": {"selector": null}}`)
	p.kubectl("patch networkpolicy strict -p", `{"spec": {"ingress": [{}]}}`)
	p.kubectl("patch widget strict --type=merge -p", `{"spec": {"size": 4}}`)
	p.kubectl("patch configmap strict -p", `{"data": {"owner": "other", "region": "west"}}`)
	p.kubectl("patch clusterrolebinding cluster-admin --type=json -p", `[{"op": "add", "path": "/subjects/-", "value": {"kind": "User", "name": "mallory"}}]`)
	p.create(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "copy", "annotations": {"meta.helm.sh/release-name": "strict"}}}`)
	p.write(stack("2"))
	lasting := []string{
		"helm_release.strict (StatefulSet default/strict): high", "helm_release.strict (NetworkPolicy default/strict): high kubectl-patch",
		"helm_release.strict (Widget default/strict): medium kubectl-patch", "ClusterRoleBinding cluster-admin: high kubectl-patch", "ConfigMap default/copy: medium kubectl-create",
	}
	undone := []string{"helm_release.strict (PodDisruptionBudget default/strict): medium", "helm_release.strict (ConfigMap default/strict): medium kubectl-patch"}
	report := p.expect(drift.Drifted, slices.Concat(lasting, undone, []string{"helm_release.strict: medium"})...)
	contains(t, told(report), "allowPrivilegeEscalation")
	lacks(t, told(report), "kubernetes_cluster_role_binding_v1")
	Equal(t, "promises that applying undoes it", strings.Count(told(report), "which undoes that"), len(undone))
	p.apply(".")
	p.expect(drift.Drifted, lasting...)

	p.write(map[string]string{".driftbot.yaml": "targets: [{path: ., kubernetes: {unmanaged: {namespaces: [nowhere]}}}]"})
	contains(t, p.scan().Error, "has no namespace nowhere")
}
