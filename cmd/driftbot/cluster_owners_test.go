package main

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

const kedasAutoscaler = `
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: keda-hpa-queue}
spec:
  maxReplicas: 5
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: queue}
  metrics: [{type: External, external: {metric: {name: s0-queue}, target: {type: AverageValue, averageValue: "5"}}}]
`

func variableOf(deployment, name string) string {
	return `
resource "kubernetes_env" "this" {
  api_version = "apps/v1"
  kind        = "Deployment"
  container   = "web"
  force       = true
  metadata { name = "` + deployment + `" }
  env {
    name  = "` + name + `"
    value = "canaryother"
  }
}
`
}

// remake deletes objects and makes them again from a copy, which a sed script may edit.
func (p *platform) remake(objects, script string) {
	p.t.Helper()
	p.tool(".", "sh", "-c", "kubectl get "+objects+" -o yaml | sed '"+script+"' | kubectl replace --force -f -")
}

// startMirror runs an admission webhook that rewrites one Deployment's image, and drops its limits.
func (p *platform) startMirror() {
	const patch = `[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "mirror/web:1.0"},
		{"op": "remove", "path": "/spec/template/spec/containers/0/resources/limits"}]`
	encode := base64.StdEncoding.EncodeToString
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review struct{ Request struct{ UID string } }
		_ = json.NewDecoder(r.Body).Decode(&review) // the API server refuses an answer without the UID
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": {"uid": %q, "allowed": true, "patchType": "JSONPatch", "patch": %q}}`,
			review.Request.UID, encode([]byte(patch)))
	}))
	p.t.Cleanup(server.Close)
	p.create(`
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: mirror}
webhooks:
  - name: mirror.example.test
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {url: "` + server.URL + `", caBundle: ` + encode(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})) + `}
    rules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
    matchConditions: [{name: one, expression: "request.name == 'mirrored'"}]
`)
}

// checkFindings reports each finding that is missing, and each that is not wanted.
func checkFindings(t *testing.T, report drift.Report, wanted ...string) {
	t.Helper()
	var got []string
	for _, item := range report.Findings() {
		got = append(got, strings.TrimSpace(strings.TrimPrefix(item.Address, "helm_release.")+" "+item.ChangedBy.Who))
	}
	if missing, extra := drift.Without(wanted, got), drift.Without(got, wanted); len(missing)+len(extra) > 0 || !report.Status.Complete() {
		t.Errorf("%s %s\nmissing:\n  %s\nnot wanted:\n  %s\n%s", report.Status, report.Error, strings.Join(missing, "\n  "), strings.Join(extra, "\n  "), told(report))
	}
}

func hasGap(report drift.Report, what string) bool {
	return slices.ContainsFunc(report.NotChecked, func(gap drift.Gap) bool { return gap.What == what })
}

func TestOnlyAnOwnerThatTheClusterShowsExcusesAnEdit(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, nil)
	p.tool("charts", "helm", "create", "web")
	p.write(map[string]string{
		"main.tf": release("owned", "owned", "") +
			release("web", "web", "") + release("operator", "operator", "") +
			release("store", "store", `set = [{ name = "password", value = "CANARY-installed" }, { name = "hosts[1].name", value = "a\\,b" }, { name = "zones", value = "{a,b}" }]`) +
			strings.Replace(variableOf("declared", "EXTRA"), "force ", "depends_on = [helm_release.owned]\n force ", 1),
		"other/main.tf": variableOf("patched", "SMTP_MODE"),
	})
	p.write(map[string]string{".driftbot.yaml": p.read(".driftbot.yaml") + "discover: {enabled: false}\n"})
	p.startMirror()
	p.apply(".")
	Equal(t, "the mirrored image", p.kubectl("get deployment mirrored -o jsonpath={..containers[0].image}"), "mirror/web:1.0")

	t.Log("What is restored as it was, and what the cluster shows an owner for, is clean.")
	p.kubectl("patch persistentvolumeclaim backups -p", `{"metadata": {"finalizers": null}}`)
	p.remake("deployment/web deployment/operator statefulset/store service/web service/store secret/store configmap/store networkpolicy/store role/store rolebinding/store "+
		"serviceaccount/web widget/main horizontalpodautoscaler/operator validatingwebhookconfiguration/operator persistentvolumeclaim/backups", "")
	p.create(kedasAutoscaler)
	p.kubectl("scale deployment queue --replicas=0")
	p.kubectl("patch secret serving-cert --field-manager=app -p", `{"stringData": {"tls.key": "CANARY-key"}}`)
	p.kubectl("patch secret trust-bundle --field-manager=app -p", `{"stringData": {"ca.crt": "CANARY-authority"}}`)
	p.kubectl("patch configmap trust-bundle --field-manager=app -p", `{"data": {"ca.crt": "public"}}`)
	const newBundle, sidecar = `{"webhooks": [{"name": "gadgets.example.test", "clientConfig": {"caBundle": "bmV3"}}]}`,
		`{"spec": {"template": {"spec": {"containers": [{"name": "agent", "image": "agent:1"}]}}}}`
	p.kubectl("patch validatingwebhookconfiguration injected --field-manager=any -p", newBundle)
	p.kubectl("patch deployment injected --field-manager=any -p", sidecar)
	report := p.scan()
	checkFindings(t, report)
	if !hasGap(report, "helm_release.owned (subcharts)") {
		t.Errorf("nothing says that a subchart's files are not compared: %v", report.NotChecked)
	}

	t.Log("Anything else is drift, whoever wrote it and however new the object is.")
	p.kubectl("scale deployment queue --replicas=3")
	p.kubectl("delete deployment remade")
	p.kubectl("create deployment remade --image=web:6.6")
	p.remake("deployment/replaced", "s/web:1.0/web:6.6/")
	p.kubectl("set image deployment/argo web=web:6.6 --field-manager=argocd-server")
	p.kubectl("set image deployment/impostor web=web:6.6 --field-manager=helm")
	p.apply("other")
	p.kubectl("patch deployment orphan --subresource=scale --field-manager=kube-controller-manager --type=merge -p", `{"spec": {"replicas": 4}}`)
	p.kubectl("set resources deployment/nanny deployment/shared -c web --limits=cpu=2 --field-manager=pod_nanny")
	p.kubectl("set image deployment/shared web=web:6.6")
	p.kubectl("set env deployment/words -c web ADMIN_GROUP=canarywheel LICENSE_TYPE=canaryfull SMTP_MODE=canaryrelay")
	p.kubectl("patch deployment reordered --type=json -p", `[{"op": "move", "from": "/spec/template/spec/initContainers/1", "path": "/spec/template/spec/initContainers/0"}]`)
	p.kubectl("patch deployment unlimited --type=json -p", `[{"op": "remove", "path": "/spec/template/spec/containers/0/resources/limits"}]`)
	p.kubectl("patch deployment ported --type=json -p", `[{"op": "replace", "path": "/spec/template/spec/containers/0/ports/0/containerPort", "value": 81}]`)
	p.kubectl("patch deployment web --field-manager=sidecar-injector -p", sidecar)
	p.kubectl("patch validatingwebhookconfiguration pinned --field-manager=cainjector -p", newBundle)
	p.kubectl("patch configmap flags --type=json -p", `[{"op": "remove", "path": "/data/read-only"}]`)
	p.kubectl("patch configmap cache -p", `{"data": {"size": "2"}}`)
	p.kubectl("patch gizmo main --type=json -p", `[{"op": "remove", "path": "/spec/public"}]`)
	p.kubectl("patch crd gizmos.example.test --type=json -p", `[{"op": "remove", "path": "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/size/maximum"}]`)
	p.kubectl("delete crd shards.example.test")
	p.kubectl("delete persistentvolumeclaim backups --wait=false") // a finalizer keeps it for now
	p.tool(".", "helm", "upgrade", "store", "charts/store", "--reuse-values", "--set", "hosts[1].name=other", "--server-side=false")
	const raisedLimit = "limits.cpu\n1\n2"
	findings := []string{
		"owned (Deployment default/remade) kubectl-create", "owned (Deployment default/replaced) kubectl-replace", "owned (Deployment default/argo) argocd-server",
		"owned (Deployment default/impostor) helm", "owned (Deployment default/patched) Terraform", "owned (Deployment default/orphan) kube-controller-manager",
		"owned (Deployment default/shared) kubectl-set", "owned (Deployment default/words) kubectl-set", "owned (Deployment default/reordered)",
		"owned (Deployment default/unlimited)", "owned (Deployment default/ported) kubectl-patch", "web (Deployment default/web) sidecar-injector",
		"owned (ValidatingWebhookConfiguration pinned) cainjector", "owned (ConfigMap default/flags)", "owned (ConfigMap default/cache) kubectl-patch", "owned (Gizmo default/main)",
		"owned (CustomResourceDefinition gizmos.example.test) kubectl-patch", "owned (CustomResourceDefinition shards.example.test)", "store Helm",
		"store (PersistentVolumeClaim default/backups)",
	}
	report = p.scan()
	checkFindings(t, report, append(findings, "owned (Deployment default/nanny) pod_nanny")...)
	Equal(t, "other images", strings.Count(told(report), "containers.0.image\nweb:1.0\nweb:6.6"), 5)
	lacks(t, told(report), "canary")
	contains(t, told(report), "ADMIN_GROUP", raisedLimit, "next upgrade can fail", "Helm never upgrades")

	t.Log("An ignore for a client leaves another's edit of the same object.")
	p.write(map[string]string{".driftbot.yaml": p.read(".driftbot.yaml") + `ignore: [{address: "helm_release.*", by: [pod_nanny]}]`})
	report = p.scan()
	checkFindings(t, report, findings...)
	lacks(t, told(report), raisedLimit)
}

func TestANamespaceThatIsNoLongerSearchedEndsNoFinding(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, Gitea(t))
	p.write(map[string]string{"main.tf": release("app", "app", "")})
	p.apply(".")
	p.kubectl("create namespace shop")
	p.kubectl("create configmap stray --from-literal=a=b --namespace shop --field-manager=shop-operator")
	p.kubectl("create configmap gone")
	p.kubectl("create clusterrolebinding oncall --clusterrole=view --user=mallory")
	p.tool(".", "helm", "install", "trial", "charts/app")
	search := func(unmanaged string) string {
		p.write(map[string]string{".driftbot.yaml": "targets: [{path: ., kubernetes: {unmanaged: {" + unmanaged + "}}}]\n"})
		lab.Commit(t, p.dir, "Search "+unmanaged)
		p.driftbot("run", p.dir)
		return p.issue().Body
	}
	first := search("namespaces: [default, shop, kube-system], rbac: true")

	p.kubectl("delete configmap gone")
	p.tool(".", "helm", "uninstall", "trial")
	body := search("namespaces: [default]")
	Equal(t, "open", p.issue().Open, true)
	contains(t, body, "ConfigMap shop/stray", "ClusterRoleBinding oncall", "**No longer checked**")
	contains(t, first, "ConfigMap default/gone", "Release default/trial", "**Applying leaves these (4)**")

	p.kubectl("delete configmap stray --namespace shop")
	p.kubectl("delete clusterrolebinding oncall")
	search("namespaces: [shop], rbac: true")
	Equal(t, "open", p.issue().Open, false)

	t.Run("plugin", func(t *testing.T) {
		aCredentialPluginGetsTheToolsOwnEnvironment(t, &platform{newUser(t, nil), p.cluster})
	})
}
