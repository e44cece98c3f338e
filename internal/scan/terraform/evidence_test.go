package terraform_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/lab"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
)

// actionsWrapper does what the setup-terraform and setup-opentofu actions put in place of the tool.
const actionsWrapper = `echo "[command]$real $*"
printed=$("$real" "$@"); code=$?
printf '%s\n' "$printed"
printf '::debug::stdout: %s\n::debug::exitcode: %s\n' "$(printf %s "$printed" | sed 's/%/%25/g' | tr '\n' ' ')" $code
printf 'stdout<<END\n%s\nEND\n' "$printed" >>"$GITHUB_OUTPUT"
[ $code = 2 ] && exit 0
exit $code`

// saved reports on a plan that the tool makes with these flags, as if it came from standard input.
func (r *repository) saved(tool string, flags ...string) drift.Report {
	r.t.Helper()
	file := filepath.Join(r.t.TempDir(), "plan")
	r.run(".", append([]string{tool, "plan", "-out=" + file}, flags...)...)
	return r.report("-", lab.Run(r.t, r.root, tool, "show", "-json", file))
}

func (r *repository) report(path, text string) drift.Report {
	r.t.Helper()
	project, err := scan.OpenConfig(r.root, builtin.Engines())
	r.must(err)
	file := engine.File{Path: path, Read: func() ([]byte, error) { return []byte(text), nil }}
	return project.ReadSaved("", []engine.File{file}, r.options).Reports[0]
}

// hides reports whether a gap of the report would keep such a finding on the issue.
func hides(report drift.Report, address string, cause drift.Cause) bool {
	return slices.ContainsFunc(report.NotChecked, func(gap drift.Gap) bool { return gap.Hides(drift.Item{Address: address, Cause: cause}, "") })
}

func TestAWrappersExitCodeDecidesNothing(t *testing.T) {
	const output = "output \"o\" {\n  value = \"%d%%\"\n}\n"
	eachPlanner(t, func(t *testing.T, tool string) {
		r := newRepository(t, pin(tool, files{"same/main.tf": holding("1") + fmt.Sprintf(output, 1)}))
		r.apply(tool, "same")
		for name, code := range map[string]string{"edited": holding("2") + fmt.Sprintf(output, 1), "output": holding("1") + fmt.Sprintf(output, 2)} {
			r.must(os.CopyFS(r.path(name), os.DirFS(r.path("same"))))
			r.write(files{name + "/main.tf": code})
		}
		outputs := filepath.Join(t.TempDir(), "outputs")
		r.must(os.WriteFile(outputs, nil, 0o600))
		r.intercept(tool, actionsWrapper)
		r.setenv("GITHUB_OUTPUT=" + outputs)

		r.expect(map[string]string{"same": "clean", "edited": aUpdated, "output": "drifted; output output.o (code)"})
		written, err := os.ReadFile(outputs)
		r.must(err)
		assertEqual(t, string(written), "") // it would hold the whole plan
	})
}

func TestAWrapperThatHidesAFailure(t *testing.T) {
	r := newRepository(t, files{"main.tf": holding(`file("absent.txt")`)})
	r.intercept("tofu", `"$real" "$@"; exit 0`)
	assertContains(t, r.expectRoot("failed").Error, "absent.txt")
}

func TestSavedPlansThatLookAtLess(t *testing.T) {
	lab.NeedProviders(t, "local")
	eachPlanner(t, func(t *testing.T, tool string) {
		r := newRepository(t, files{"main.tf": localFile + holding("1")})
		r.run(".", tool, "init")
		r.run(".", tool, "apply", "-auto-approve")
		r.write(files{"main.tf": localFile + holding("2")})

		nothing := r.saved(tool, "-refresh-only")
		// OpenTofu writes the same plan for a -target that matches nothing.
		assertEqual(t, outline(nothing), map[string]string{"tofu": "partial", "terraform": "clean"}[tool])
		assertEqual(t, hides(nothing, "terraform_data.a", drift.Code), true)
		assertEqual(t, outline(r.saved(tool, "-target=terraform_data.none")), "partial")
		targeted := r.saved(tool, "-target=local_file.motd")
		assertEqual(t, outline(targeted), "partial")
		assertEqual(t, hides(targeted, "terraform_data.a", drift.Code), true)

		r.remove("motd.txt")
		refreshed := r.saved(tool, "-refresh-only")
		assertEqual(t, outline(refreshed), "drifted; create local_file.motd (outside)")
		assertEqual(t, hides(refreshed, "terraform_data.a", drift.Code), true)
		assertEqual(t, hides(refreshed, "terraform_data.a", drift.Outside), false)
	})
}

func TestAResourceThatIsSwitchedOffIsNotLeftOut(t *testing.T) {
	const off = "resource \"terraform_data\" \"off\" {\n  lifecycle {\n    enabled = false\n  }\n}\n"
	r := newRepository(t, files{"main.tf": holding("1") + off})
	r.apply("tofu", ".")
	besideItsCode := func(flags ...string) string {
		r.run(".", append([]string{"tofu", "plan", "-out=saved"}, flags...)...)
		return outline(r.report(r.path("plan.json"), lab.Run(t, r.root, "tofu", "show", "-json", "saved")))
	}
	assertEqual(t, besideItsCode(), "clean")
	r.write(files{"new.tf": `resource "terraform_data" "new" {}`})
	assertEqual(t, besideItsCode("-exclude=terraform_data.new"), "partial")
}

func TestLivePlansThatLookAtLess(t *testing.T) {
	r := newRepository(t, files{"code/main.tf": holding("1")})
	r.apply("tofu", "code")
	r.write(files{
		"code/new.tf": "resource \"terraform_data\" \"new\" {\n  count = length(\"x\")\n}\n",
		".driftbot.yaml": `targets:
  - {path: code, name: target, env: {TF_CLI_ARGS_plan: -target=terraform_data.a}}
  - {path: code, name: exclude, env: {TF_CLI_ARGS_plan: -exclude=terraform_data.new}}
  - {path: code, name: refresh-only, env: {TF_CLI_ARGS_plan: -refresh-only}}
  - {path: code, name: destroy, env: {TF_CLI_ARGS_plan: -destroy}}
  - {path: code, name: overruled, env: {TF_CLI_ARGS_plan: -refresh=false}}
  - {path: code, name: no-refresh, env: {LAST: -refresh=false}}`,
	})
	r.intercept("tofu", `[ "$1" = plan ] && set -- "$@" $LAST`)
	const created = "drifted; create terraform_data.new[0] (code)"
	reports := r.expect(map[string]string{
		"target": "partial", "exclude": "partial", "refresh-only": "clean", "destroy": "drifted; delete terraform_data.a (code)", "overruled": created, "no-refresh": created,
	})
	assertEqual(t, hides(reports["refresh-only"], "terraform_data.new[0]", drift.Code), true)
	assertEqual(t, hides(reports["destroy"], "terraform_data.new[0]", drift.Code), true)
	assertEqual(t, len(reports["overruled"].NotChecked), 0)
	assertEqual(t, hides(reports["no-refresh"], "terraform_data.a", drift.Outside), true)
	assertEqual(t, hides(reports["no-refresh"], "terraform_data.a", drift.Code), false)
	assertContains(t, string(reports["no-refresh"].NotChecked[0].Why), "-refresh=false")
}

func TestACheckThatCannotBeDecidedIsNotPassed(t *testing.T) {
	const check = "check \"size\" {\n  assert {\n    condition = terraform_data.a.output == 5\n    error_message = \"Too small.\"\n  }\n}\n"
	r := newRepository(t, files{"main.tf": holding("1") + check})
	r.apply("tofu", ".")
	r.write(files{"main.tf": holding("2") + check})
	assertEqual(t, hides(r.expectRoot(aUpdated), "check.size", drift.Unknown), true)
}

func TestWorkspacesThatWereNotPlannedAreNamed(t *testing.T) {
	const onlyInProd = "resource \"terraform_data\" \"a\" {\n  count = terraform.workspace == \"prod\" ? 1 : 0\n}\n"
	r := newRepository(t, files{
		"plain/main.tf":   onlyInProd,
		"backend/main.tf": onlyInProd + "terraform {\n  backend \"local\" {\n    workspace_dir = \"../states\"\n  }\n}\n",
	})
	for _, stack := range []string{"plain", "backend"} {
		r.run(stack, "sh", "-c", "tofu init && tofu workspace new test && tofu workspace new prod && tofu apply -auto-approve && rm -r .terraform")
	}
	for _, report := range r.expect(map[string]string{"plain": "clean", "backend": "clean"}) {
		assertContains(t, fmt.Sprint(report.NotChecked), "`prod`", "`test`", "`workspaces`")
	}

	r.write(files{".driftbot.yaml": "targets: [{path: plain, workspaces: [prod]}, {path: plain, workspaces: [test]}, {path: backend, workspaces: [prod]}]"})
	reports := r.expect(map[string]string{"plain:prod": "clean", "plain:test": "clean", "backend:prod": "clean"})
	assertEqual(t, len(reports["plain:prod"].NotChecked), 0)
	named := fmt.Sprint(reports["backend:prod"].NotChecked)
	assertEqual(t, strings.Contains(named, "`test`") && !strings.Contains(named, "`prod`"), true)
}

func TestTerragruntPlansThatLookAtLess(t *testing.T) {
	lab.Need(t, "terragrunt")
	const source = "terraform {\n  source = \"../module\"\n%s}\n"
	r := newRepository(t, files{
		"module/main.tf":          "variable \"x\" {\n  default = 1\n}\n" + holding("var.x"),
		"wrapped/terragrunt.hcl":  fmt.Sprintf(source, ""),
		"targeted/terragrunt.hcl": fmt.Sprintf(source, "extra_arguments \"only\" {\n commands = [\"plan\"]\n arguments = [\"-target=terraform_data.none\"]\n}\n"),
		"mocked/terragrunt.hcl": fmt.Sprintf(source, "") +
			"dependency \"d\" {\n  config_path = \"../wrapped\"\n  mock_outputs = { x = 2 }\n}\ninputs = { x = dependency.d.outputs.x }\n",
		".driftbot.yaml": "targets: [{path: wrapped, allow_empty_state: true}, {path: mocked, allow_empty_state: true}]",
	})
	r.intercept("tofu", `"$real" "$@"; code=$?; [ $code = 2 ] && exit 0; exit $code`)
	reports := r.expect(map[string]string{
		"wrapped": "drifted; create terraform_data.a (code)", "targeted": "partial", "mocked": "partial; create terraform_data.a (code)",
	})
	assertContains(t, reports["mocked"].Error, "mock outputs")
}
