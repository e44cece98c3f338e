package terraform_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/lab"
	"driftbot/internal/scan"
)

func discovered(t *testing.T, dir string) []string {
	t.Helper()
	project, err := scan.Open(dir, builtin.Engines(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, target := range project.Targets {
		names = append(names, target.Name)
	}
	return names
}

func TestDiscovery(t *testing.T) {
	a := holding("1")
	const backend = "terraform {\n  backend \"s3\" {\n    bucket = \"b\"\n  }\n}\n"
	const partialBackend = "terraform {\n  backend \"s3\" {}\n}\n"
	for name, tc := range map[string]struct {
		files       files
		under, want string
	}{
		"every kind of file": {files: files{
			"a/main.tf": a, "b/main.tofu": a, "c/main.tf.json": `{"resource": {"terraform_data": {"a": {}}}}`, "d/main.tofu.json": `{"module": {"m": {"source": "x/y/z"}}}`,
		}, want: "a b c d"},
		"called modules": {files: files{
			"app/main.tf": calling("x", "../lib/x"), "lib/x/main.tf.json": `{"module": {"y": {"source": "../y/"}}}`, "lib/y/main.tf": a,
		}, want: "app"},
		"a stack that its tests call": {files: files{
			".driftbot.yaml": `discover: {exclude: ["**/tests"]}`, "a/main.tf": a + backend, "b/main.tf": a + partialBackend, "c/main.tf": a, "c/terraform.tfstate": "", "d/main.tf": a,
			"a/tests/setup/main.tf": calling("a", "../..") + calling("b", "../../../b") + calling("c", "../../../c") + calling("d", "../../../d"),
		}, want: "a b c"},
		"a .tofu file replaces its .tf": {files: files{"app/main.tf": calling("x", "../x"), "app/main.tofu": a, "x/main.tf": a}, want: "app x"},
		"a call in a comment":           {files: files{"app/main.tf": "/*\n" + calling("x", "../x") + "*/\n" + a, "x/main.tf": a}, want: "app x"},
		"a library of modules":          {files: files{"modules/unused/main.tf": a, "modules/deployed/main.tf": a + backend}, want: "modules/deployed"},
		"nothing to plan":               {files: files{"shared/variables.tf": `variable "x" {}`, "docs/main.tf.md": a}, want: ""},
		"a file that does not parse":    {files: files{"a/main.tf": "resource {{{"}, want: "a"},
		"saved on Windows":              {files: files{"a/main.tf": "\ufeff" + strings.ReplaceAll(calling("x", "../x"), "\n", "\r\n"), "x/main.tf": a}, want: "a"},
		"other people's code": {files: files{
			"a/.terraform/modules/m/main.tf": a, "node_modules/x/main.tf": a, "submodule/.git": "", "submodule/main.tf": a, "a/main.tf": a,
		}, want: "a"},
		"excludes": {files: files{
			".driftbot.yaml": `discover: {exclude: ["examples/**", ./old/, "**/test"]}`, "examples/x/main.tf": a, "old/y/main.tf": a, "a/test/main.tf": a, "a/main.tf": a,
		}, want: "a"},
		"a listed target refines a discovered one": {files: files{".driftbot.yaml": "targets: [{path: a, name: first}]", "a/main.tf": a, "b/main.tf": a}, want: "b first"},
		"a subfolder":                   {files: files{"eu/a/main.tf": a, "us/a/main.tf": a}, under: "eu", want: "eu/a"},
		"a subfolder's called module":   {files: files{"eu/a/main.tf": a, "eu/lib/main.tf": a, "us/main.tf": calling("x", "../eu/lib")}, under: "eu", want: "eu/a"},
		"a folder that is asked for":    {files: files{".hidden/a/main.tf": a, "b/main.tf": a}, under: ".hidden", want: ".hidden/a"},
		"Terragrunt's parent file":      {files: files{"terragrunt.hcl": "inputs = {}", "a/terragrunt.hcl": "include {}", "catalog/a/main.tf": a + partialBackend}, want: "a"},
		"plain stacks beside its units": {files: files{"unit/terragrunt.hcl": "", "a/main.tf": a + partialBackend, "a/.terraform.lock.hcl": "", "b/main.tf": a, "b/x.tfvars": ""}, want: "a b unit"},
		"a unit's source":               {files: files{"unit/terragrunt.hcl": "terraform {\n  source = \"../a\"\n}", "a/main.tf": a, "a/.terraform.lock.hcl": ""}, want: "unit"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			tc.files[".git/HEAD"] = ""
			lab.WriteFiles(t, root, tc.files)
			assertEqual(t, strings.Join(discovered(t, filepath.Join(root, tc.under)), " "), tc.want)
		})
	}
}

func TestEngineChoice(t *testing.T) {
	const terraformLock, tofuLock = `provider "registry.terraform.io/hashicorp/null" {}`, `provider "registry.opentofu.org/hashicorp/null" {}`
	for name, tc := range map[string]struct {
		files     files
		installed string
		want      drift.Engine
	}{
		"both installed":                     {files{}, "tofu terraform", "tofu"},
		"only Terraform installed":           {files{}, "terraform", "terraform"},
		"neither installed":                  {files{}, "", "tofu"},
		"Terraform's lock file":              {files{"a/.terraform.lock.hcl": terraformLock}, "tofu", "terraform"},
		"OpenTofu's lock file":               {files{"a/.terraform.lock.hcl": tofuLock}, "terraform", "tofu"},
		"a .tofu file":                       {files{"a/x.tofu": "", "a/.terraform.lock.hcl": terraformLock}, "terraform", "tofu"},
		"a version file above":               {files{".terraform-version": "1.9.0"}, "tofu", "terraform"},
		"a version file beside the lock":     {files{"a/.opentofu-version": "1.9.0", "a/.terraform.lock.hcl": terraformLock}, "", "tofu"},
		"a lock nearer than a version file":  {files{".terraform-version": "1.9.0", "a/.terraform.lock.hcl": tofuLock}, "", "tofu"},
		"mise":                               {files{"mise.toml": "[tools]\nterraform = \"1.9\"\n"}, "tofu", "terraform"},
		"asdf with only a similar name":      {files{".tool-versions": "terraform-docs 0.19.0\n"}, "tofu", "tofu"},
		"Terragrunt":                         {files{"a/terragrunt.hcl": ""}, "tofu", "terragrunt"},
		"the configuration before any files": {files{".driftbot.yaml": "targets: [{path: a, engine: terraform}]", "a/x.tofu": ""}, "tofu", "terraform"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			tc.files[".git/HEAD"], tc.files["a/main.tf"] = "", holding("1")
			for program := range strings.FieldsSeq(tc.installed) {
				tc.files["bin/"+program] = "#!/bin/sh\n"
			}
			lab.WriteFiles(t, root, tc.files)
			project, err := scan.Open(root, builtin.Engines(), []string{"PATH=" + root + string(os.PathSeparator) + "bin"})
			if err != nil {
				t.Fatal(err)
			}
			assertEqual(t, project.Targets[0].Engine, tc.want)
		})
	}
}
