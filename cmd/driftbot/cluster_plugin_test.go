package main

import (
	"os"
	"strings"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

func aCredentialPluginGetsTheToolsOwnEnvironment(t *testing.T, p *platform) {
	lab.Need(t, "terragrunt")
	p.setenv("KUBECONFIG="+p.cluster.Kubeconfig, "HOME="+t.TempDir(), "TF_DISABLE_PLUGIN_TLS=1")
	Must(t, os.CopyFS(p.path("charts/app"), os.DirFS("testdata/charts/app")))
	token := strings.TrimSpace(p.kubectl("config view --raw -o jsonpath={.users[0].user.token}"))
	p.write(map[string]string{
		"token.sh": "#!/bin/sh\nprintf '{\"apiVersion\": \"client.authentication.k8s.io/v1\", \"kind\": \"ExecCredential\", \"status\": {\"token\": \"%s\"}}' \"$CLUSTER_TOKEN\"\n",
		"main.tf": release("mail", "app", "") + `
provider "helm" {
  kubernetes = {
    host                   = "` + p.cluster.URL + `"
    cluster_ca_certificate = file("` + p.cluster.Certificate() + `")
    exec                   = { api_version = "client.authentication.k8s.io/v1", command = "./token.sh" }
  }
}
`})
	p.tool(".", "tofu", "init")
	p.tool(".", "env", "CLUSTER_TOKEN="+token, "tofu", "apply", "-auto-approve")
	p.kubectl("scale deployment mail --replicas=4")
	const scaled = "mail (Deployment default/mail) kubectl"

	t.Log("A wrapper sets the variable.")
	p.write(map[string]string{
		".driftbot.yaml": "targets: [{path: ., command: ./wrapper.sh}]\n",
		"wrapper.sh":     "#!/bin/sh\nCLUSTER_TOKEN=" + token + " exec tofu \"$@\"\n",
	})
	checkFindings(t, p.scan(), scaled)

	t.Log("Terragrunt sets it.")
	p.write(map[string]string{
		".driftbot.yaml": "targets: [{path: ., engine: terragrunt, values: none}]\n",
		"backend.tf":     "terraform {\n backend \"local\" { path = \"" + p.path("terraform.tfstate") + "\" }\n}\n",
		"terragrunt.hcl": `
terraform {
  extra_arguments "cluster" {
    commands = ["plan", "apply"]
    env_vars = { CLUSTER_TOKEN = "` + token + `" }
  }
}
`})
	p.tool(".", "rm", "-r", ".terraform")
	report := p.scan()
	checkFindings(t, report, scaled)
	if len(report.Workloads) != 1 || report.Workloads[0].Name != "helm_release.mail" || report.Observed[0].Workload != "helm_release.mail" {
		t.Errorf("with no values shown, the release's workloads are not waited for: %+v", report.Workloads)
	}
}
