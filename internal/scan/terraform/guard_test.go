package terraform_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"driftbot/internal/lab"
)

func TestInitWritesNoState(t *testing.T) {
	lab.Need(t, "etcd", "kube-apiserver", "terragrunt", "terraform")
	r := newRepository(t, files{"README": ""})
	cluster, err := lab.StartKubernetes(t.TempDir())
	r.must(err)
	t.Cleanup(cluster.Stop)
	backend := func(suffix string) string {
		return fmt.Sprintf("terraform {\n backend \"kubernetes\" {\n secret_suffix = %q\n config_path = %q\n labels = { team = \"a\" }\n }\n}\n", suffix, cluster.Kubeconfig)
	}
	unit := func(suffix string) string {
		return fmt.Sprintf("remote_state {\n backend = \"kubernetes\"\n generate = { path = \"b.tf\", if_exists = \"overwrite\" }\n config = { secret_suffix = %q, config_path = %q }\n}\n", suffix, cluster.Kubeconfig)
	}
	r.write(files{
		"applied/main.tf": holding("1") + backend("applied"), "other/main.tf": holding("1") + backend("applied"),
		"new/main.tf":  holding("1") + backend("new"),
		"unit/main.tf": holding("1"), "unit/terragrunt.hcl": unit("applied"), "new-unit/main.tf": holding("1"), "new-unit/terragrunt.hcl": unit("new-unit"),
		".driftbot.yaml": "targets: [{path: applied, workspaces: [default, misspelt]}, {path: unit, workspaces: [default, misspelt]}, {path: other, engine: terraform, workspaces: ['*']}, {path: new, engine: terraform}]",
	})
	r.apply("tofu", "applied")
	stored := func() string {
		secrets, err := cluster.Do(http.MethodGet, "/api/v1/namespaces/default/secrets", "", "")
		r.must(err)
		leases, err := cluster.Do(http.MethodGet, "/apis/coordination.k8s.io/v1/namespaces/default/leases", "", "")
		r.must(err)
		return fmt.Sprint(strings.Count(string(secrets), `"uid"`), " states and ", strings.Count(string(leases), `"uid"`), " locks")
	}
	defer func() { assertEqual(t, stored(), "1 states and 1 locks") }()

	reports := r.expect(map[string]string{
		"applied": "clean", "other": "clean", "applied:misspelt": "failed", "unit": "clean", "unit:misspelt": "failed", "new": "failed", "new-unit": "failed",
	})
	assertContains(t, reports["new"].Error, "has no state")
	assertContains(t, reports["new-unit"].Error, "has no state")
	assertContains(t, reports["applied:misspelt"].Error, "has no workspace misspelt")
	assertContains(t, reports["unit:misspelt"].Error, "has no workspace misspelt")
}

func TestAModuleWithNoCredentialAsksNobody(t *testing.T) {
	r := newRepository(t, files{"README": ""})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="modules"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	t.Cleanup(server.Close)
	r.write(files{"main.tf": "module \"m\" {\n source = \"git::" + server.URL + "/private.git\"\n}\n"})
	dir := t.TempDir()
	lab.WriteFiles(t, dir, files{"dialog": "#!/bin/sh\ntouch \"$0.shown\"\n"})
	dialog := filepath.Join(dir, "dialog")
	r.setenv("GIT_TERMINAL_PROMPT=1", "SSH_ASKPASS="+dialog, "GIT_ASKPASS="+dialog, "VSCODE_GIT_ASKPASS_MAIN="+filepath.Join(dir, "askpass-main.js"))

	assertContains(t, r.expectRoot("failed").Error, "terminal prompts")
	if _, err := os.Stat(dialog + ".shown"); err == nil {
		t.Error("a dialog asked for the password")
	}
}

func TestAConstVariableReachesEveryStep(t *testing.T) {
	r := newRepository(t, files{
		"main.tf":          "variable \"from\" {\n type = string\n const = true\n}\nmodule \"m\" { source = var.from }\nterraform {\n backend \"local\" {}\n}\n",
		"modules/m/one.tf": holding("1"), "all.tfvars": `from = "./modules/m"`,
		".driftbot.yaml": `targets: [{engine: terraform, var_files: [all.tfvars], workspaces: ["*"]}]`,
	})
	lab.Need(t, "terraform")
	newest := filepath.Join(lab.Root(), ".tools", "bin", "terraform")
	if _, err := os.Stat(newest); err != nil { // install-tools found the machine's own to be new enough
		newest, err = exec.LookPath("terraform")
		r.must(err)
	}
	bin := t.TempDir()
	r.must(os.Symlink(newest, filepath.Join(bin, "terraform")))
	r.setenv("PATH=" + bin + ":" + os.Getenv("PATH"))
	r.run(".", newest, "init", "-var-file=all.tfvars")
	r.run(".", newest, "apply", "-auto-approve", "-var-file=all.tfvars")
	r.remove(".terraform")
	for _, report := range r.scan() {
		assertEqual(t, outline(report)+report.Error, "clean")
	}
}
