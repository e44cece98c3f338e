package discover_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"driftbot/internal/config"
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

func calling(source string) string {
	return fmt.Sprintf("module \"x\" {\n  source = %q\n}\n", source)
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
			"a/main.tf": a, "b/main.tofu": a, "c/main.tf.json": `{"resource": {"terraform_data": {"a": {}}}}`,
			"d/main.tofu.json": `{"module": {"m": {"source": "x/y/z"}}}`,
		}, "a b c d"},
		"called modules": {files{
			"app/main.tf": calling("../lib/x"), "lib/x/main.tf.json": `{"module": {"y": {"source": "../y/"}}}`, "lib/y/main.tf": a,
		}, "app"},
		"a .tofu file replaces its .tf": {files{"app/main.tf": calling("../x"), "app/main.tofu": a, "x/main.tf": a}, "app x"},
		"a call in a comment":           {files{"app/main.tf": "/*\n" + calling("../x") + "*/\n" + a, "x/main.tf": a}, "app x"},
		"a library of modules":          {files{"modules/unused/main.tf": a, "modules/deployed/main.tf": a + backend}, "modules/deployed"},
		"nothing to plan":               {files{"shared/variables.tf": `variable "x" {}`, "docs/main.tf.md": a}, ""},
		"a file that does not parse":    {files{"a/main.tf": "resource {{{"}, "a"},
		"saved on Windows": {
			files{"a/main.tf": "\ufeff" + strings.ReplaceAll(calling("../x"), "\n", "\r\n"), "x/main.tf": a}, "a",
		},
		"other people's code": {files{
			"a/.terraform/modules/m/main.tf": a, "node_modules/x/main.tf": a, "submodule/.git": "", "submodule/main.tf": a, "a/main.tf": a,
		}, "a"},
		"Terragrunt's parent file": {
			files{"terragrunt.hcl": "inputs = {}", "a/terragrunt.hcl": "include {}", "catalog/a/main.tf": a + partialBackend}, "a",
		},
		"plain stacks beside its units": {
			files{"unit/terragrunt.hcl": "", "a/main.tf": a + partialBackend, "a/.terraform.lock.hcl": "", "b/main.tf": a, "b/x.tfvars": ""},
			"a b unit",
		},
		"a unit's source": {
			files{"unit/terragrunt.hcl": "terraform {\n  source = \"../a\"\n}", "a/main.tf": a, "a/.terraform.lock.hcl": ""}, "unit",
		},
	} {
		root := repository(t, c.files)
		if got := folders(root, search(t, root), isTarget); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAFolderThatOnlyLendsItsFilesIsNoStack(t *testing.T) {
	root := repository(t, files{"common/main.tf": a + backend, "prod/prod.tfvars": ""})
	if err := os.Symlink("../common/main.tf", filepath.Join(root, "prod/main.tf")); err != nil {
		t.Fatal(err)
	}
	if got := folders(root, search(t, root), isTarget); got != "prod" {
		t.Errorf("got %q, want prod", got)
	}
}

func TestWhatCannotBePlannedIsNamedAsUnchecked(t *testing.T) {
	root := repository(t, files{
		"off/terragrunt.hcl":          "exclude {\n if = true\n actions = [\"all\"]\n}\n",
		"broken/terragrunt.stack.hcl": "unit {{{",
		"modules/m/main.tf":           a,
	})
	got := folders(root, search(t, root), func(found engine.Found) bool { return found.Unchecked })
	if want := "broken/terragrunt.stack.hcl off"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABrokenAtlantisFileIsAProblem(t *testing.T) {
	problems := search(t, repository(t, files{"atlantis.yaml": "projects: [", "app/main.tf": a})).Problems
	if len(problems) != 1 || !strings.Contains(problems[0], "atlantis.yaml") {
		t.Errorf("got %q", problems)
	}
}

func TestSuggestionsCoverEachEnvironment(t *testing.T) {
	environments := func(stack string, content files) files {
		content[stack+"/envs/dev.tfvars"] = ""
		content[stack+"/envs/prod.tfvars"] = ""
		return content
	}
	byWorkspace := func(path string) []config.Target {
		return []config.Target{{Path: path, Workspaces: []string{"*"}, VarFiles: []string{"envs/${workspace}.tfvars"}}}
	}
	byBackend := func(settings ...string) []config.Target {
		return []config.Target{{Path: "app", VarFiles: []string{"envs/*.tfvars"}, BackendConfig: settings}}
	}
	const whole = a + "terraform {\n  backend \"gcs\" {\n    bucket = \"b\"\n  }\n}\n"
	for name, c := range map[string]struct {
		files files
		want  []config.Target
	}{
		"files that every environment reads": {
			files{"app/main.tf": whole, "app/common.tfvars": "", "app/a.auto.tfvars": "", "app/b.tfvars": ""}, nil,
		},
		"one local state":           {environments("app", files{"app/main.tf": a, "app/terraform.tfstate": ""}), nil},
		"a file for each workspace": {environments("app", files{"app/main.tf": whole}), byWorkspace("app")},
		"stacks that are alike": {
			environments("s/a", environments("s/b", files{"s/a/main.tf": a, "s/b/main.tf": a})), byWorkspace("s/*"),
		},
		"stacks that differ":    {environments("s/a", files{"s/a/main.tf": a, "s/b/main.tf": a}), byWorkspace("s/a")},
		"a backend with no key": {environments("app", files{"app/main.tf": backend}), byBackend("key=FILL_IN-${workspace}")},
		"a backend file for each": {
			environments("app", files{"app/main.tf": partialBackend, "app/dev.tfbackend": "", "app/prod.tfbackend": ""}),
			byBackend("${workspace}.tfbackend"),
		},
	} {
		if got := discover.Suggest(repository(t, c.files)); !cmp.Equal(got, c.want, cmpopts.EquateEmpty()) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
