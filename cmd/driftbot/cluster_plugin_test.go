package main

import (
	"slices"
	"strings"
	"testing"

	"driftbot/internal/lab"
)

func TestACredentialPluginGetsTheToolsOwnEnvironment(t *testing.T) {
	t.Parallel()
	lab.Need(t, "terragrunt")
	p := newPlatform(t, nil)
	token := strings.TrimSpace(p.kubectl("config view --raw -o jsonpath={.users[0].user.token}"))
	p.env = slices.DeleteFunc(p.env, func(entry string) bool { return strings.HasPrefix(entry, "KUBE_CONFIG_PATH=") })
	p.write(map[string]string{
		"token.sh": "#!/bin/sh\nprintf '{\"apiVersion\": \"client.authentication.k8s.io/v1\", \"kind\": \"ExecCredential\", \"status\": {\"token\": \"%s\"}}' \"$CLUSTER_TOKEN\"\n",
		"main.tf": release("app", "app", "") + `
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
	p.kubectl("scale deployment app --replicas=4")
	const scaled = "app (Deployment default/app) kubectl"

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
	if len(report.Workloads) != 1 || report.Workloads[0].Name != "helm_release.app" || report.Observed[0].Workload != "helm_release.app" {
		t.Errorf("with no values shown, the release's workloads are not waited for: %+v", report.Workloads)
	}
}
