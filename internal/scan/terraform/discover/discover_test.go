package discover_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/lab"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/discover"
	"driftbot/internal/system/paths"
)

type files = map[string]string

const (
	a              = "resource \"terraform_data\" \"a\" {}\n"
	backend        = "terraform {\n  backend \"s3\" {\n    bucket = \"b\"\n  }\n}\n"
	partialBackend = "terraform {\n  backend \"s3\" {}\n}\n"
)

func calling(name, source string) string {
	return fmt.Sprintf("module %q {\n  source = %q\n}\n", name, source)
}

// repository returns the root of a folder with these files.
func repository(t *testing.T, content files) string {
	t.Helper()
	root := paths.Resolved(t.TempDir())
	lab.WriteFiles(t, root, content)
	return root
}

func search(t *testing.T, root string) engine.Discovery {
	t.Helper()
	discovery, err := discover.Search(engine.Search{Root: root, Dir: root, Wanted: func(string) bool { return true }})
	if err != nil {
		t.Fatal(err)
	}
	return discovery
}

// folders lists those that pass the test, in order.
func folders(root string, discovery engine.Discovery, test func(engine.Found) bool) string {
	var names []string
	for _, found := range discovery.Found {
		if test(found) {
			names = append(names, paths.Relative(found.Dir, root))
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func isTarget(found engine.Found) bool { return found.LeftOut == "" }

func TestWhichFoldersAreStacks(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"every kind of file": {files{
			"a/main.tf": a, "b/main.tofu": a, "c/main.tf.json": `{"resource": {"terraform_data": {"a": {}}}}`, "d/main.tofu.json": `{"module": {"m": {"source": "x/y/z"}}}`,
		}, "a b c d"},
		"called modules": {files{
			"app/main.tf": calling("x", "../lib/x"), "lib/x/main.tf.json": `{"module": {"y": {"source": "../y/"}}}`, "lib/y/main.tf": a,
		}, "app"},
		"a .tofu file replaces its .tf": {files{"app/main.tf": calling("x", "../x"), "app/main.tofu": a, "x/main.tf": a}, "app x"},
		"a call in a comment":           {files{"app/main.tf": "/*\n" + calling("x", "../x") + "*/\n" + a, "x/main.tf": a}, "app x"},
		"a library of modules":          {files{"modules/unused/main.tf": a, "modules/deployed/main.tf": a + backend}, "modules/deployed"},
		"nothing to plan":               {files{"shared/variables.tf": `variable "x" {}`, "docs/main.tf.md": a}, ""},
		"a file that does not parse":    {files{"a/main.tf": "resource {{{"}, "a"},
		"saved on Windows":              {files{"a/main.tf": "\ufeff" + strings.ReplaceAll(calling("x", "../x"), "\n", "\r\n"), "x/main.tf": a}, "a"},
		"other people's code": {files{
			"a/.terraform/modules/m/main.tf": a, "node_modules/x/main.tf": a, "submodule/.git": "", "submodule/main.tf": a, "a/main.tf": a,
		}, "a"},
		"Terragrunt's parent file":      {files{"terragrunt.hcl": "inputs = {}", "a/terragrunt.hcl": "include {}", "catalog/a/main.tf": a + partialBackend}, "a"},
		"plain stacks beside its units": {files{"unit/terragrunt.hcl": "", "a/main.tf": a + partialBackend, "a/.terraform.lock.hcl": "", "b/main.tf": a, "b/x.tfvars": ""}, "a b unit"},
		"a unit's source":               {files{"unit/terragrunt.hcl": "terraform {\n  source = \"../a\"\n}", "a/main.tf": a, "a/.terraform.lock.hcl": ""}, "unit"},
	} {
		root := repository(t, c.files)
		if got := folders(root, search(t, root), isTarget); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
