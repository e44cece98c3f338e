package main

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"driftbot/internal/drift"
	. "driftbot/internal/lab/forgelab"
)

// These tests are about what driftbot says of a change in a cluster: its cause, and the way out.

func nodeWith(effect string) map[string]string {
	return map[string]string{"main.tf": `
resource "kubernetes_manifest" "gpu" {
  manifest = {
    apiVersion = "v1"
    kind       = "Node"
    metadata   = { name = "gpu-1" }
    spec       = { taints = [{ effect = "` + effect + `", key = "node.kubernetes.io/not-ready", value = null }] }
  }
}
`}
}

func TestAValueThatEveryPlanLeavesUnknownBlamesNoCode(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, nil)
	p.write(nodeWith("NoSchedule"))
	p.apply(".")
	cause := func(taints string) drift.Cause {
		p.kubectl("patch node gpu-1 -p", `{"spec": {"taints": [`+taints+`]}}`)
		report := p.scan()
		Equal(t, "items", len(report.Items), 1)
		return report.Items[0].Cause
	}
	const declared = `{"effect": "NoSchedule", "key": "node.kubernetes.io/not-ready"}`
	for _, taints := range []string{
		declared + `, {"effect": "NoSchedule", "key": "example.test/debug", "value": "yes"}`,
		`{"effect": "NoSchedule", "key": "node.kubernetes.io/not-ready", "value": "yes"}`,
	} {
		Equal(t, "cause with "+taints, cause(taints), drift.Outside)
	}
	p.write(nodeWith("PreferNoSchedule"))
	Equal(t, "cause once the code has changed too", cause(`{"effect": "NoExecute", "key": "node.kubernetes.io/not-ready"}`), drift.Both)
}

const restartable = `
resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata { name = "web" }
  spec {
    replicas = 1
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        container {
          name  = "web"
          image = "web:1.0"
        }
      }
    }
  }
}
`

func TestARestartIsNothingToAdopt(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, nil)
	p.write(map[string]string{"main.tf": restartable, ".driftbot.yaml": "values: all\n"})
	p.apply(".")
	p.kubectl("rollout restart deployment/web")
	contains(t, told(p.expect(drift.Drifted, "kubernetes_deployment_v1.web: low kubectl-rollout")), "rolls its pods", "nothing to adopt")
	asked := p.try("adopt", p.dir, "kubernetes_deployment_v1.web", "--write")
	contains(t, asked.stdout+asked.stderr, "restart")
	Equal(t, "the code", p.read("main.tf"), restartable)

	t.Log("Another change is adopted without it.")
	p.kubectl("scale deployment/web --replicas=2")
	p.try("adopt", p.dir, "--write")
	Equal(t, "the code", p.read("main.tf"), strings.Replace(restartable, "replicas = 1", "replicas = 2", 1))
}

// killHelm runs a command of Helm's until the release app has the status, and then kills it.
func (p *platform) killHelm(status, command string) {
	ctx, kill := context.WithCancel(p.t.Context())
	defer kill()
	helm := exec.CommandContext(ctx, "helm", strings.Fields(command)...)
	helm.Dir = p.dir
	helm.Env = p.env
	Must(p.t, helm.Start())
	eventually(p.t, status, func() bool { return p.kubectl("get secrets -o name -l name=app,status="+status) != "" })
	kill()
	_ = helm.Wait() // it was killed
}

// endlessHook never ends, since no pod runs here.
const endlessHook = `{{ if .Values.hook }}
{apiVersion: batch/v1, kind: Job, metadata: {name: hook, annotations: {helm.sh/hook: pre-delete}},
 spec: {template: {spec: {restartPolicy: Never, containers: [{name: hook, image: hook}]}}}}
{{ end }}`

func TestAPendingReleaseHasToBeFreedByHand(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, nil)
	p.write(map[string]string{"charts/app/templates/hook.yaml": endlessHook})
	p.write(appWith("3"))
	p.apply(".")
	needs := func(status, command string) {
		t.Helper()
		said := told(p.scan())
		contains(t, said, status, "Applying fails", "`"+command+"`")
		lacks(t, said, "tries again")
		p.tool(".", "sh", "-c", "! tofu apply -auto-approve")
	}
	const rollBack, uninstall = "helm rollback app 1 --namespace default", "helm uninstall app --namespace default"

	p.killHelm("pending-upgrade", "upgrade app charts/app --set replicas=4 --wait --server-side=false")
	needs("pending-upgrade", rollBack)
	p.killHelm("pending-rollback", "rollback app 1 --wait --server-side=false")
	needs("pending-rollback", rollBack)
	p.tool(".", strings.Fields(rollBack)...)
	p.expect(drift.Clean)

	p.tool(".", "helm", "uninstall", "app")
	p.killHelm("pending-install", "install app charts/app --set replicas=3 --wait --server-side=false")
	needs("pending-install", uninstall)
	p.tool(".", strings.Fields(uninstall)...)

	t.Log("An apply that is killed during an install leaves the release out of the state.")
	p.write(map[string]string{"other.tf": release("other", "app", "")})
	p.apply(".")
	p.tool(".", "tofu", "state", "rm", "helm_release.app")
	p.tool(".", strings.Fields(uninstall)...)
	p.killHelm("pending-install", "install app charts/app --wait --server-side=false")
	needs("pending-install", uninstall)
	p.tool(".", strings.Fields(uninstall)...)
	p.apply(".")

	p.tool(".", "helm", "upgrade", "app", "charts/app", "--set=replicas=3,hook=true", "--server-side=false")
	p.killHelm("uninstalling", "uninstall app --wait")
	needs("uninstalling", uninstall)
}
