package program_test

import (
	"path/filepath"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/program"
)

type files = map[string]string

// newTarget returns the stack a of a repository with these files. Its PATH has only that repository's bin.
func newTarget(t *testing.T, content files) engine.Target {
	t.Helper()
	root := t.TempDir()
	lab.WriteFiles(t, root, files{"a/main.tf": `resource "terraform_data" "a" {}`})
	lab.WriteFiles(t, root, content)
	return engine.Target{Root: root, Path: "a", TempDir: root, Env: []string{"PATH=" + filepath.Join(root, "bin")}}
}

func TestTheNearestEvidenceChoosesTheTool(t *testing.T) {
	const terraformLock = `provider "registry.terraform.io/hashicorp/null" {}`
	const tofuLock = `provider "registry.opentofu.org/hashicorp/null" {}`
	for name, c := range map[string]struct {
		files     files
		installed string
		want      drift.Engine
	}{
		"both installed":                    {files{}, "tofu terraform", "tofu"},
		"only Terraform installed":          {files{}, "terraform", "terraform"},
		"neither installed":                 {files{}, "", "tofu"},
		"Terraform's lock file":             {files{"a/.terraform.lock.hcl": terraformLock}, "tofu", "terraform"},
		"OpenTofu's lock file":              {files{"a/.terraform.lock.hcl": tofuLock}, "terraform", "tofu"},
		"a .tofu file":                      {files{"a/x.tofu": "", "a/.terraform.lock.hcl": terraformLock}, "terraform", "tofu"},
		"a version file above":              {files{".terraform-version": "1.9.0"}, "tofu", "terraform"},
		"a version file beside the lock":    {files{"a/.opentofu-version": "1.9.0", "a/.terraform.lock.hcl": terraformLock}, "", "tofu"},
		"a lock nearer than a version file": {files{".terraform-version": "1.9.0", "a/.terraform.lock.hcl": tofuLock}, "", "tofu"},
		"mise":                              {files{"mise.toml": "[tools]\nterraform = \"1.9\"\n"}, "tofu", "terraform"},
		"asdf with only a similar name":     {files{".tool-versions": "terraform-docs 0.19.0\n"}, "tofu", "tofu"},
		"Terragrunt":                        {files{"a/terragrunt.hcl": ""}, "tofu", "terragrunt"},
	} {
		for installed := range strings.FieldsSeq(c.installed) {
			c.files["bin/"+installed] = "#!/bin/sh\n"
		}
		if got := program.Choose(newTarget(t, c.files)); got.Engine != c.want {
			t.Errorf("%s: got %+v, want %s", name, got, c.want)
		}
	}
}

func TestEachOfMisesFilesChoosesTheTool(t *testing.T) {
	for file, text := range map[string]string{
		"mise/config.toml":             "[tools]\nterraform = \"1.5.7\"\n",
		".mise/config.toml":            "[tools]\nterraform = { version = \"1.5.7\" }\n",
		".config/mise.toml":            "tools.terraform = [\"1.5.7\"]\n",
		".config/mise/config.toml":     "[tools]\n\"aqua:hashicorp/terraform\" = \"1.5.7\"\n",
		".config/mise/conf.d/iac.toml": "[tools.terraform]\nversion = \"1.5.7\"\n",
		"mise.local.toml":              "[tasks]\ntofu = \"echo\"\n[tools]\nterraform = \"1.5.7\"\n",
	} {
		want := engine.Choice{Engine: program.Terraform, Why: file + " names it"}
		if got := program.Choose(newTarget(t, files{file: text})); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
