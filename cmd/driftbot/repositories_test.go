package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/scan"
)

// These tests are about which targets a repository has.

const sizedStack = "variable \"size\" {\n default = 1\n}\nresource \"terraform_data\" \"x\" {\n input = tostring(var.size)\n}\n"

// withEnvironments has the stack app, applied in three workspaces, of which two have a variable file.
func withEnvironments(t *testing.T, site *Site, tool string) *user {
	lab.Need(t, tool)
	u := newUser(t, site)
	u.write(map[string]string{".gitignore": ".terraform\n", "app/main.tf": sizedStack, "app/envs/prod.tfvars": "size = 3", "app/envs/staging.tfvars": "size = 2"})
	for workspace, size := range map[string]string{"prod": "3", "staging": "2", "scratch": "9"} {
		u.tool("app", tool, "workspace", "new", workspace)
		u.tool("app", tool, "apply", "-auto-approve", "-var=size="+size)
	}
	lab.Commit(t, u.dir, "Add the application")
	return u
}

func (u *user) list(flags ...string) (listing scan.Listing, names []string) {
	u.t.Helper()
	Must(u.t, json.Unmarshal([]byte(u.try(append([]string{"list", u.dir, "--format=json"}, flags...)...).stdout), &listing))
	for _, target := range listing.Targets {
		names = append(names, target.Name)
	}
	return listing, names
}

func (u *user) statuses() map[string]drift.Status {
	u.t.Helper()
	statuses := map[string]drift.Status{}
	for _, report := range parseReport(u.t, u.try("scan", u.dir, "--format=json").stdout).Reports {
		statuses[report.Target] = report.Status
		u.t.Log(report.Target, report.Error)
	}
	return statuses
}

func TestInitCoversEnvironmentsAndGuessesNoVariables(t *testing.T) {
	t.Parallel()
	u := withEnvironments(t, nil, "tofu")
	contains(t, u.try("scan", u.dir).stdout, "prod, scratch, staging", "driftbot init")
	u.driftbot("init", u.dir)
	u.driftbot("validate", u.dir)
	Equal(t, "statuses", u.statuses(), map[string]drift.Status{"app:prod": drift.Clean, "app:staging": drift.Clean})
	contains(t, u.driftbot("list", u.dir), "with envs/prod.tfvars", "app:scratch  it has no envs/scratch.tfvars")

	u.write(map[string]string{".driftbot.yaml": `defaults: {var_files: ["envs/*.tfvars"]}`, "app/envs/staging.tfvars": "size = 5"})
	Equal(t, "statuses by variable file", u.statuses(), map[string]drift.Status{"app:prod": drift.Clean, "app:staging": drift.Drifted})
}

func TestAtlantisProjectsArePlannedAsAtlantisWould(t *testing.T) {
	t.Parallel()
	u := withEnvironments(t, Gitea(t), "terraform")
	u.write(map[string]string{"app/envs/prod.tfvars": "size = 4", "atlantis.yaml": `
version: 3
projects:
  - {dir: app, workspace: prod, terraform_version: v1.5.7, workflow: own}
  - {dir: ./app/, workspace: staging, workflow: own}
  - {dir: app, workspace: scratch, workflow: on-the-server}
workflows:
  own:
    plan:
      steps: [init, {plan: {extra_args: [-var-file, envs/$WORKSPACE.tfvars]}}]
`})
	Equal(t, "statuses", u.statuses(), map[string]drift.Status{"app:prod": drift.Drifted, "app:staging": drift.Clean})
	u.driftbot("run", u.dir)
	contains(t, u.issue().Body, "`terraform plan`", "`atlantis.yaml` asks for version `1.5.7`")
	contains(t, u.only(record.Dashboard).Body, "`app:scratch` is not checked")

	u.write(map[string]string{"atlantis.yaml": "projects: [", "net/main.tf": sizedStack})
	u.apply("net")
	Equal(t, "another stack", u.statuses()["net"], drift.Clean)
	contains(t, u.exits(1, "validate", u.dir).stderr, "cannot read atlantis.yaml")
	u.try("run", u.dir)
	Equal(t, "open while the file cannot be read", u.site.Issue(1).Open, true)
}

func TestAWorkspaceListThatFailsRetiresNoIssue(t *testing.T) {
	t.Parallel()
	u := withEnvironments(t, Gitea(t), "tofu")
	backend := "terraform {\n backend \"local\" {\n workspace_dir = \"" + u.path("states") + "\"\n}\n}\n"
	Must(t, os.Rename(u.path("app/terraform.tfstate.d"), u.path("states")))
	u.write(map[string]string{"app/backend.tf": backend, ".driftbot.yaml": `targets: [{path: app, workspaces: "pr*"}]`})
	u.driftbot("run", u.dir)
	contains(t, u.issue().Title, "app:prod")

	u.write(map[string]string{"app/backend.tf": strings.Replace(backend, "workspace_dir", "misspelt", 1)})
	contains(t, u.try("run", u.dir).stderr, "cannot list the stack's workspaces")
	Equal(t, "open", u.site.Issue(1).Open, true)

	u.write(map[string]string{"app/backend.tf": backend})
	Must(t, os.Rename(u.path("states/prod"), u.path("states/prod2")))
	u.driftbot("run", u.dir)
	for _, issue := range u.issues() {
		Equal(t, "open: "+issue.Title, issue.Open, strings.Contains(issue.Title, "prod2"))
	}
}

func TestShardsDivideAFleetThatThreeLinesCover(t *testing.T) {
	lab.Slow(t)
	t.Parallel()
	u := newUser(t, nil)
	files := map[string]string{".driftbot.yaml": "targets:\n  - path: stacks/*\n    workspaces: ['*']\n"}
	var want, got []string
	for i := range 120 {
		files[fmt.Sprintf("stacks/s%d/main.tf", i)] = sizedStack
		for _, workspace := range []string{"dev", "prod", "staging"} {
			files[fmt.Sprintf("stacks/s%d/terraform.tfstate.d/%s/terraform.tfstate", i, workspace)] = `{"resources": [{"mode": "managed"}]}`
			want = append(want, fmt.Sprintf("stacks/s%d:%s", i, workspace))
		}
	}
	u.write(files)
	for shard := range 4 {
		_, names := u.list(fmt.Sprintf("--shard=%d/4", shard))
		Equal(t, "whether a shard has some, and each stack whole", len(names) > 0 && len(names)%3 == 0, true)
		got = append(got, names...)
	}
	Equal(t, "targets", sorted(got), sorted(want))
}

func TestAGlobThatMatchesNothingStopsNoOtherTarget(t *testing.T) {
	t.Parallel()
	u := newUser(t, nil)
	u.write(map[string]string{"net/main.tf": sizedStack, "modules/m/main.tf": sizedStack, ".driftbot.yaml": "targets:\n  - path: stakcs/*\n"})
	listing, names := u.list()
	Equal(t, "targets", names, []string{"net"})
	Equal(t, "left out", listing.LeftOut, []scan.LeftOut{{Path: "modules/m", Why: "it is under a folder named modules"}})
	contains(t, u.exits(1, "list", u.dir).stderr, `.driftbot.yaml:2: the path \"stakcs/*\" matches no folder`)
	Equal(t, "scanned", len(u.statuses()), 1)
}

func TestDoctorHoldsEachTargetAgainstTheInstalledTools(t *testing.T) {
	t.Parallel()
	lab.Need(t, "tofu", "terraform")
	u := newUser(t, nil)
	var installed struct {
		Version string `json:"terraform_version"`
	}
	u.setenv("CHECKPOINT_DISABLE=1")
	Must(t, json.Unmarshal([]byte(u.tool(".", "terraform", "version", "-json")), &installed))
	requiring := func(version string) string {
		return sizedStack + "terraform {\n required_version = \"" + version + "\"\n}\n"
	}
	u.write(map[string]string{"exact/main.tf": requiring(installed.Version), "future/main.tf": requiring(">= 9"), "pinned/main.tf": sizedStack, "pinned/.terraform-version": "1.5.7\r\n"})
	listing, _ := u.list()
	Equal(t, "engine", listing.Targets[0].Engine, "terraform")
	contains(t, u.exits(1, "doctor", u.dir).stdout, "required_version is >= 9", ".terraform-version asks for version 1.5.7")
	contains(t, u.try("scan", u.dir, "--target=future").stdout, "does not fit")
}

func TestAWorkflowIsFollowedOrItsDoubtIsNamed(t *testing.T) {
	t.Parallel()
	lab.Need(t, "terraform")
	u := newUser(t, nil)
	u.write(map[string]string{"app/main.tf": sizedStack, "app/terraform.tfvars": `size = "base"`, "app/own.tfvars": `size = "two words"`})
	u.tool("app", "sh", "-c", "terraform workspace new prod && terraform apply -auto-approve -var-file=own.tfvars")
	u.write(map[string]string{".driftbot.yaml": "targets: [{path: '*', timeout: 5m}]"})
	for step, want := range map[string]drift.Status{
		`{plan: {extra_args: [-var, size=two words]}}`:  drift.Clean,
		`{run: 'terraform plan -var size="two words"'}`: drift.Clean,
		`{run: *command}`: drift.Clean,
		`{env: {name: TF_CLI_ARGS_plan, value: -var-file=own.tfvars}}, plan`: drift.Clean,
		`plan`:             drift.Drifted,
		`{run: ./plan.sh}`: "",
		`{plan: {extra_args: [-var-file=$STAGE.tfvars]}}`:           "",
		`{plan: {extra_args: [-var-file=own.tfvars, -var=size=1]}}`: "",
	} {
		u.write(map[string]string{"atlantis.yaml": "command: &command terraform plan -var-file own.tfvars\n" +
			"projects: [{dir: app, workspace: prod, workflow: own}]\nworkflows: {own: {plan: {steps: [init, " + step + "]}}}"})
		Equal(t, step, u.statuses()["app:prod"], want)
	}
	u.write(map[string]string{"atlantis.yaml": "projects: [{dir: app, name: b}, {dir: app, name: a}]"})
	_, names := u.list()
	Equal(t, "projects in one workspace", names, []string{"app:a", "app:b"})
	u.write(map[string]string{"atlantis.yaml": "projects: [{dir: app}]"})
	u.setenv("TF_WORKSPACE=prod")
	Equal(t, "the user's own workspace", u.statuses(), map[string]drift.Status{"app": drift.Drifted})
}

func TestFilesThatAreNoEnvironmentsMakeNoTargets(t *testing.T) {
	t.Parallel()
	u := newUser(t, nil)
	u.write(map[string]string{"a/main.tf": sizedStack, "a/common.tfvars": "", "a/secrets.tfvars": "", "b/main.tf": sizedStack})
	u.driftbot("init", u.dir)
	_, names := u.list()
	Equal(t, "after init", names, []string{"a", "b"})
	u.write(map[string]string{"a/prod.tfvars": "", "a/terraform.tfvars": "", ".driftbot.yaml": "defaults: {var_files: [common.tfvars, secrets.tfvars, '*.tfvars']}"})
	_, names = u.list()
	Equal(t, "with a glob", names, []string{"a:prod", "b"})
	u.write(map[string]string{".driftbot.yaml": "defaults: {workspaces: 'prd*'}"})
	contains(t, u.exits(1, "scan", u.dir).stdout, "correct the target's `workspaces`")
}

func BenchmarkListTwoThousandStacks(b *testing.B) {
	u := newUser(b, nil)
	files := map[string]string{}
	for i := range 2000 {
		files[fmt.Sprintf("stacks/s%d/main.tf", i)] = sizedStack + "terraform {\n required_version = \">= 1.0\"\n}\n"
	}
	u.write(files)
	for b.Loop() {
		_, names := u.list()
		Equal(b, "targets", len(slices.Compact(names)), len(files))
	}
}
