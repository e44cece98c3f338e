package terraform_test

import (
	"fmt"
	"testing"

	"driftbot/internal/lab"
)

// A script stands in for the data sources, whose providers are not installed.
func TestAWriteNeverPassesThroughALink(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ block, local string }{
		"a computed path":       {`data "archive_file" "fn" { output_path = "${local.root}/build/fn.zip" }`, `"${path.module}/.."`},
		"a path nobody knows":   {`data "archive_file" "fn" { output_path = "${local.root}/build/fn.zip" }`, `plantimestamp() == "" ? "." : ".."`},
		"a program":             {`data "external" "fn" { program = ["make"] }`, `""`},
		"planned in the folder": {`data "archive_file" "fn" { output_path = "${local.root}/build/fn.zip" }`, `abspath("${path.module}/..")`},
		"a program, and a path": {`data "external" "fn" { program = ["make"] }`, `abspath(path.module)`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, files{"app/main.tf": holding("local.root") + "locals {\n root = " + tc.local + "\n}\n", "build/fn.zip": "old"})
			r.apply("tofu", "app")
			r.write(files{"app/data.tofu": tc.block + "\n"})
			// The tool itself is not shown the block.
			r.intercept("tofu", `[ "$1" = plan ] && echo new >../build/fn.zip
if [ -e data.tofu ]; then mv data.tofu data.off; "$real" "$@"; code=$?; mv data.off data.tofu; exit $code; fi`)
			r.expect(map[string]string{"app": "clean"})
		})
	}
}

func TestAUnitThatStoresItsOwnPathIsNotDrifted(t *testing.T) {
	lab.Need(t, "terragrunt")
	unit := "terraform {\n before_hook \"build\" {\n commands = [\"init\"]\n execute = [\"sh\", \"-c\", \"echo $$ >${get_repo_root()}/build/out\"]\n }\n}\n" +
		"inputs = { script = \"${get_terragrunt_dir()}/run.sh\", size = %d }\n"
	r := newRepository(t, files{
		"app/terragrunt.hcl": fmt.Sprintf(unit, 1), "build/out": "",
		"app/main.tf": "variable \"script\" {}\nvariable \"size\" {}\n" + holding("[var.script, var.size]") +
			fmt.Sprintf("terraform {\n backend \"local\" { path = %q }\n}\n", t.TempDir()+"/state"),
	})
	r.run("app", "terragrunt", "run", "--non-interactive", "--", "apply", "-auto-approve")
	report := r.expect(map[string]string{"app": "clean"})["app"]
	assertContains(t, fmt.Sprint(report.NotChecked), "terraform_data.a", "the path of a folder")

	r.write(files{"app/terragrunt.hcl": fmt.Sprintf(unit, 2)})
	r.expect(map[string]string{"app": aUpdated})
}

func TestAPreparedStackThatStoresItsOwnPathIsNotDrifted(t *testing.T) {
	r := newRepository(t, files{"app/main.tf": holding("abspath(path.module)"), ".driftbot.yaml": "targets: [{path: app, prepare: [['true']]}]"})
	r.apply("tofu", "app")
	report := r.expect(map[string]string{"app": "clean"})["app"]
	assertContains(t, fmt.Sprint(report.NotChecked), "terraform_data.a", "the path of a folder")
}
