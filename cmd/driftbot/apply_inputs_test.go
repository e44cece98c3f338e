package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

func TestATickCoversWhereAProviderPointsAndNotWhoCalls(t *testing.T) {
	t.Parallel()
	lab.NeedProviders(t, "kubernetes")
	var writes atomic.Int32
	cluster := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		writes.Add(1)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer cluster.Close()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.review(fmt.Sprintf(`variable "host" { default = %q }
variable "token" { default = "the-bots-own-token" }
provider "kubernetes" {
  host  = var.host
  token = var.token
}
resource "kubernetes_namespace_v1" "web" {
  metadata { name = "web" }
}`, cluster.URL))

	a.setenv("TF_VAR_host=" + cluster.URL + "/other")
	a.refused("a provider's settings")
	Equal(t, "requests", writes.Load(), 0)

	t.Log("Another token passes, and it takes no key.")
	a.setenv("TF_VAR_host="+cluster.URL, "TF_VAR_token=my-own-token")
	contains(t, a.exits(1, a.arguments()...).stderr, "the apply did not succeed")
	Equal(t, "the cluster was asked", writes.Load() > 0, true)
}

func TestATickCoversWhatADestroyTimeProvisionerRuns(t *testing.T) {
	const code = `resource "terraform_data" "web" {
  count = 1
  input = "first"
  provisioner "local-exec" {
    when    = destroy
    command = "echo ${self.input}${try(file("own.local"), "")} >>$APPLY_LOG"
  }
}`
	for name, meanwhile := range map[string]func(a *applier){
		"a file in no commit": func(a *applier) { a.write(map[string]string{"app/own.local": "later"}) },
		"its own attribute": func(a *applier) {
			a.write(map[string]string{"app/terraform.tfstate": strings.ReplaceAll(a.read("app/terraform.tfstate"), "first", "later")})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newUnscannedApplier(t, GitHub(t), "tofu")
			a.write(map[string]string{".gitignore": a.read(".gitignore") + "*.local\n"})
			a.change(code)
			a.deploy("tofu")
			a.review(strings.Replace(code, "count = 1", "count = 0", 1))
			state := a.read("app/terraform.tfstate")
			meanwhile(a)
			a.refused("a hidden value differs")

			a.tool(".", "git", "clean", "-fxq", "app/own.local")
			a.write(map[string]string{"app/terraform.tfstate": state})
			a.exits(0, a.arguments()...)
			Equal(t, "applied", a.applied(), []string{"first"})
		})
	}
}

func TestAHookThatADependencyFeedsIsLeftToAPerson(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "terragrunt")
	a.setenv(fingerprintKey)
	a.write(map[string]string{
		"db/terragrunt.hcl": "", "db/main.tf": `output "name" { value = "orders" }`,
		"app/terragrunt.hcl": `dependency "db" { config_path = "../db" }
terraform {
  after_hook "migrate" {
    commands = ["apply"]
    execute  = ["sh", "-c", "echo ${dependency.db.outputs.name} >>$APPLY_LOG"]
  }
}`,
	})
	a.tool("db", "tofu", "apply", "-auto-approve")
	a.review(`resource "terraform_data" "web" {}`)
	a.refused("the command of the hook migrate")
}

func TestATickCoversWhatARemovedBlockRuns(t *testing.T) {
	t.Parallel()
	a := newUnscannedApplier(t, GitHub(t), "tofu")
	a.write(map[string]string{".gitignore": a.read(".gitignore") + "*.local\n"})
	a.change(`resource "terraform_data" "web" {}`)
	a.deploy("tofu")
	a.review(`removed {
  from = terraform_data.web
  lifecycle { destroy = true }
  provisioner "local-exec" {
    when    = destroy
    command = "echo gone${try(file("own.local"), "")} >>$APPLY_LOG"
  }
}`)
	contains(t, a.issue().Body, "`local-exec` provisioner")
	a.write(map[string]string{"app/own.local": "later"})
	a.refused("a hidden value differs")
}
