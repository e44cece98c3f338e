package terraform_test

import (
	"path/filepath"
	"strings"
	"testing"

	"driftbot/internal/cli/builtin"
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

func TestTheConfigurationAndTheFolderNarrowDiscovery(t *testing.T) {
	a := holding("1")
	const backend = "terraform {\n  backend \"s3\" {\n    bucket = \"b\"\n  }\n}\n"
	const partialBackend = "terraform {\n  backend \"s3\" {}\n}\n"
	for name, tc := range map[string]struct {
		files       files
		under, want string
	}{
		"a stack that its tests call": {files: files{
			".driftbot.yaml": `discover: {exclude: ["**/tests"]}`, "a/main.tf": a + backend, "b/main.tf": a + partialBackend, "c/main.tf": a, "c/terraform.tfstate": "", "d/main.tf": a,
			"a/tests/setup/main.tf": calling("a", "../..") + calling("b", "../../../b") + calling("c", "../../../c") + calling("d", "../../../d"),
		}, want: "a b c"},
		"excludes": {files: files{
			".driftbot.yaml": `discover: {exclude: ["examples/**", ./old/, "**/test"]}`, "examples/x/main.tf": a, "old/y/main.tf": a, "a/test/main.tf": a, "a/main.tf": a,
		}, want: "a"},
		"a listed target refines a discovered one": {files: files{".driftbot.yaml": "targets: [{path: a, name: first}]", "a/main.tf": a, "b/main.tf": a}, want: "b first"},
		"a subfolder":                 {files: files{"eu/a/main.tf": a, "us/a/main.tf": a}, under: "eu", want: "eu/a"},
		"a subfolder's called module": {files: files{"eu/a/main.tf": a, "eu/lib/main.tf": a, "us/main.tf": calling("x", "../eu/lib")}, under: "eu", want: "eu/a"},
		"a folder that is asked for":  {files: files{".hidden/a/main.tf": a, "b/main.tf": a}, under: ".hidden", want: ".hidden/a"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			tc.files[".git/HEAD"] = ""
			lab.WriteFiles(t, root, tc.files)
			assertEqual(t, strings.Join(discovered(t, filepath.Join(root, tc.under)), " "), tc.want)
		})
	}
}

func TestTheConfigurationChoosesTheToolBeforeAnyFile(t *testing.T) {
	root := t.TempDir()
	lab.WriteFiles(t, root, files{
		".git/HEAD": "", ".driftbot.yaml": "targets: [{path: a, engine: terraform}]", "a/main.tofu": holding("1"),
		"b/main.tf": holding("1"), "b/.terraform-version": "1.9.0", "bin/tofu": "#!/bin/sh\n",
	})
	project, err := scan.Open(root, builtin.Engines(), []string{"PATH=" + filepath.Join(root, "bin")})
	if err != nil {
		t.Fatal(err)
	}
	assertEqual(t, project.Targets[0].Engine, "terraform")
	assertEqual(t, project.Targets[1].Engine, "terraform")
	assertEqual(t, project.Targets[1].Why, ".terraform-version names it")
}
