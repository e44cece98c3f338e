package main

import (
	"fmt"
	"strings"
	"testing"

	. "driftbot/internal/lab/forgelab"
)

// These tests adopt changes that were made by hand on a real API server.

const webDeployment = `variable "tag" {
  default = "1.27"
}

resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata { name = "%s" }
  spec {
    replicas = 2 # enough for a weekday
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        container {
          name  = "web"
          image = "nginx:${var.tag}"
          env {
            name  = "DSN"
            value = "CANARY_in_the_code"
          }
        }
      }
    }
  }
}
`

func TestADeploymentChangedByHandIsAdopted(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, nil)
	EachOnRequest(t, func(t *testing.T, site *Site) {
		u, name := newUser(t, site), string(site.Kind)
		u.setenv("KUBE_CONFIG_PATH="+p.cluster.Kubeconfig, "TF_DISABLE_PLUGIN_TLS=1")
		u.write(map[string]string{".gitignore": ".terraform\n*.tfstate*\n", "app/main.tf": fmt.Sprintf(webDeployment, name)})
		u.apply("app")
		u.publish("Add the app")
		p.kubectl("scale --replicas=5 deployment " + name)
		p.kubectl("set image deployment " + name + " web=nginx:1.28")
		u.driftbot("run", u.dir)
		contains(t, u.issue().Body, "`/driftbot adopt default/"+name+"`", "`driftbot apply --issue app`")

		Equal(t, "the pull request", u.mergeAdoption("default/"+name), []string{
			`-  default = "1.27"`, `+  default = "1.28"`, "-    replicas = 2 # enough for a weekday", "+    replicas = 5 # enough for a weekday",
		})
		// No kubelet runs here, so the test reports what one would.
		ready := `{"status":{"observedGeneration":3,"replicas":5,"updatedReplicas":5,"readyReplicas":5,"availableReplicas":5}}`
		p.kubectl("patch deployment "+name+" --subresource=status --type=merge --patch", ready)
		u.driftbot("run", u.dir)
		Equal(t, "open after the merge", u.issue().Open, false)
	})

	t.Run("proof", func(t *testing.T) { theProofSeesWhatNoIssueShows(t, p) })
	t.Run("additions", func(t *testing.T) { whatIsAddedByHandIsAdopted(t, p) })
	t.Run("variables", func(t *testing.T) { aVariablesNameShowsNoValue(t, p) })
	t.Run("manifest", func(t *testing.T) {
		u := newUser(t, nil)
		u.setenv("KUBE_CONFIG_PATH="+p.cluster.Kubeconfig, "TF_DISABLE_PLUGIN_TLS=1")
		u.write(map[string]string{"main.tf": workerManifest})
		u.apply(".")
		p.kubectl("set env deployment worker B-")
		contains(t, u.exits(0, "adopt", u.dir, "--write").stderr, "One apply is still needed")
		Equal(t, "the code", u.read("main.tf"), strings.Replace(workerManifest, `, { name = "B", value = "2" }`, "", 1))
		u.apply(".")
	})
}

func aVariablesNameShowsNoValue(t *testing.T, p *platform) {
	u := newUser(t, nil)
	u.setenv("KUBE_CONFIG_PATH="+p.cluster.Kubeconfig, "TF_DISABLE_PLUGIN_TLS=1")
	u.write(map[string]string{"service/main.tf": serviceModule, "main.tf": `module "mail" {
  source = "./service"
  name   = "mail"
  env    = { ADMIN_GROUP = "canarygroup", LICENSE_TYPE = "canarytype", SMTP_MODE = "canarymode" }
  labels = { team = "core" }
}
`})
	u.apply(".")
	p.kubectl("set env deployment mail ADMIN_GROUP=canarywheel LICENSE_TYPE=canaryfull SMTP_MODE=canaryrelay")
	p.kubectl("label deployment mail team=mail --overwrite --field-manager=catalog")
	adopted := u.try("adopt", u.dir)
	lacks(t, adopted.stdout+adopted.stderr, "canary")
	contains(t, adopted.stdout, `+  labels = { team = "mail" }`)

	u.write(map[string]string{".driftbot.yaml": "ignore: [{by: catalog}]\n"})
	printed := u.driftbot("scan", u.dir, "--format", "json")
	lacks(t, printed, "canary")
	report := parseReport(t, printed).Reports[0]
	Equal(t, "changes", len(report.Items[0].Changes), 3)
	Equal(t, "ignored", report.Ignored[0].Attributes, []string{"metadata.0.labels.team"})
}

const serviceModule = `variable "name" {}
variable "env" { default = {} }
variable "labels" { default = {} }
resource "kubernetes_deployment_v1" "this" {
  wait_for_rollout = false
  metadata {
    name   = var.name
    labels = merge({ app = var.name }, var.labels)
  }
  spec {
    selector { match_labels = { app = var.name } }
    template {
      metadata { labels = { app = var.name } }
      spec {
        container {
          name  = "app"
          image = "nginx:1.27"
          dynamic "env" {
            for_each = var.env
            content {
              name  = env.key
              value = env.value
            }
          }
        }
      }
    }
  }
}
`

const servicesAndABinding = `module "api" {
  source = "./service"
  name   = "api"
  env    = { LEVEL = "info" }
}

module "old" {
  source = "./service"
  name   = "old"
}

resource "kubernetes_role_binding_v1" "readers" {
  metadata { name = "readers" }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "view"
  }
  subject {
    kind = "User"
    name = "alice"
  }
}
`

func whatIsAddedByHandIsAdopted(t *testing.T, p *platform) {
	u := newUser(t, nil)
	u.setenv("KUBE_CONFIG_PATH="+p.cluster.Kubeconfig, "TF_DISABLE_PLUGIN_TLS=1")
	u.write(map[string]string{"main.tf": servicesAndABinding, "service/main.tf": serviceModule, "web.tf": fmt.Sprintf(webDeployment, "meshed")})
	u.apply(".")
	p.kubectl("set env deployment api WORKERS=10")
	p.kubectl("label deployment api team=core")
	p.kubectl("delete deployment old")
	p.kubectl("patch rolebinding readers --type=json --patch", `[{"op":"add","path":"/subjects/-","value":{"kind":"User","name":"bob"}}]`)
	p.kubectl("patch deployment meshed --patch", `{"spec":{"template":{"spec":{"containers":[{"name":"proxy","image":"envoy:1.30"}]}}}}`)

	lacks(t, u.exits(0, "adopt", u.dir, "--write", "--values", "all").stderr, "not adopted")
	u.tool(".", "tofu", "plan", "-detailed-exitcode")
	contains(t, u.read("main.tf"), `WORKERS = "10"`, `team = "core"`)
	lacks(t, u.read("main.tf"), `"old"`)
	Equal(t, "the shared module", u.read("service/main.tf"), serviceModule)
}

// sharedSettings has values that a second resource gets in ways that only a plan shows.
const sharedSettings = `variable "api_keys" { sensitive = true }
variable "size" {}
locals {
  quiet  = { size = "1" }
  hidden = { size = "1" }
  loud   = { size = "1" }
}
resource "kubernetes_config_map_v1" "a" {
  for_each = { quiet = local.quiet.size, hidden = local.hidden.size, loud = local.loud.size, own = var.size }
  metadata { name = each.key }
  data = { replicas = each.value }
}
resource "kubernetes_config_map_v1" "ignored" {
  metadata { name = "ignored" }
  data = { all = join("", values(local.quiet)), replicas = "1" }
}
resource "kubernetes_secret_v1" "secret" {
  metadata { name = "secret" }
  data = { all = join("", values(local.hidden)), replicas = "1" }
}
resource "kubernetes_config_map_v1" "victim" {
  metadata { name = "victim" }
  data = { all = join("", values(local.loud)), replicas = "1" }
}
`

func theProofSeesWhatNoIssueShows(t *testing.T, p *platform) {
	u := newUser(t, nil)
	u.setenv("KUBE_CONFIG_PATH="+p.cluster.Kubeconfig, "TF_DISABLE_PLUGIN_TLS=1")
	const variables = "api_keys = { \"AKx7CANARYq9\" = true, CANARY_bare = true }\nsize     = \"1\"\n"
	u.write(map[string]string{
		"main.tf": sharedSettings, "terraform.tfvars": variables,
		".driftbot.yaml": "ignore: [{address: kubernetes_config_map_v1.ignored, reason: it is being retired}]\n",
	})
	u.apply(".")
	u.write(map[string]string{"pending.tf": `resource "terraform_data" "here" { input = sensitive(abspath(path.module)) }`})
	p.kubectl("patch configmap quiet hidden loud own ignored victim --patch", `{"data":{"replicas":"5"}}`)
	p.kubectl("patch secret secret --patch", `{"stringData":{"replicas":"5"}}`)

	adopted := u.exits(0, "adopt", u.dir, "--write", "--values", "all")
	contains(t, adopted.stderr, `adopted kubernetes_config_map_v1.a["own"] and kubernetes_config_map_v1.victim.`)
	for _, other := range []string{"config_map_v1.ignored", "secret_v1.secret", "config_map_v1.victim"} {
		contains(t, adopted.stderr, "the plan also changes kubernetes_"+other)
	}
	contains(t, adopted.stdout, `+size     = "5"`)
	lacks(t, adopted.stdout, "CANARY")
}

// workerManifest has a list, of which the provider's own copy has every field that there could be.
const workerManifest = `resource "kubernetes_manifest" "worker" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "worker", namespace = "default" }
    spec = {
      selector = { matchLabels = { app = "worker" } }
      template = {
        metadata = { labels = { app = "worker" } }
        spec     = { containers = [{ name = "worker", image = "busybox:1.36", env = [{ name = "A", value = "1" }, { name = "B", value = "2" }] }] }
      }
    }
  }
}
`
