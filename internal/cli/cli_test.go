package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func TestMain(m *testing.M) { Main(m) }

const oneResource = `resource "terraform_data" "web" {}`

const savedPlan = "../../examples/saved/platform.plan.json"

func TestAReportOfASavedPlanCanBeSynced(t *testing.T) {
	u := OnGitHub(t)
	u.Stdin = "Refreshing state...\n" + string(Try(os.ReadFile(savedPlan)).Must(t))
	u.Stdin = u.Driftbot("report", "-", "--name", "stacks/platform", "--format", "json")
	type action struct {
		Action, Target, URL, Title, Why, Body string
		Issue                                 int
		Comments                              []string
	}
	var synced struct{ Actions []action }
	Must(t, json.Unmarshal([]byte(u.Driftbot("sync", "-", "--format", "json")), &synced))
	Equal(t, "action", synced.Actions[0], action{
		Action: "open", Target: "stacks/platform", Issue: 1, URL: u.Issue().URL,
		Title: "Drift in stacks/platform: network policy platform/database was opened to 0.0.0.0/0 outside OpenTofu, and 9 more",
	})
	u.Exits(2, "sync", "-", "--detailed-exitcode")
}

func TestBadInputGetsOneClearMessage(t *testing.T) {
	t.Parallel()
	u := NewUser(t, nil)
	u.Write(map[string]string{
		"empty/README": "", "typo/.driftbot.yaml": "version: 1\nignores: []\n", "one/main.tf": oneResource, "repo.yaml": "targets: [{path: a}]",
		"clean.json": `{"version":1,"reports":[{"target":"a","status":"ok"}]}`, "newer.json": `{"version":2,"reports":[]}`, "cut.json": `{"version":1,"reports":[{"tar`,
		"state.json": `{"version":4,"lineage":"a","resources":[]}`, "plan.txt": "Plan: 1 to add, 0 to change, 0 to destroy.", "tfplan": "PK\x03\x04",
		"fine.json": `{"version":1,"reports":[{"target":"a","status":"clean"}]}`,
	})
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"scan", u.Path("nowhere")}, "is not a folder"},
		{[]string{"scan", u.Path("empty")}, "found nothing to scan"},
		{[]string{"scan", u.Path("typo")}, `.driftbot.yaml:2: unknown key "ignores" in the file; did you mean "ignore"?`},
		{[]string{"scan", u.Path("one"), "--target", "two"}, "matches no target"},
		{[]string{"scan", "--shard", "3/3"}, "I from 0 to N-1"},
		{[]string{"scan", "--timeout", "30"}, "a number and a unit"},
		{[]string{"scan", "--jobs", "0"}, "from 1 up"},
		{[]string{"scan", "--fromat", "json"}, "did you mean --format?"},
		{[]string{"scan", "--config", u.Path("repo.yaml")}, "name it .driftbot.yaml"},
		{[]string{"run", "--token", "x"}, "set DRIFTBOT_TOKEN"},
		{[]string{"run", u.Path("one")}, "give --repo OWNER/NAME"},
		{[]string{"run", u.Path("one"), "--repo", "infra"}, "OWNER/NAME"},
		{[]string{"run", u.Path("one"), "--repo", "a/b"}, "give --forge-url"},
		{[]string{"run", u.Path("one"), "--repo", "a/b", "--forge-url", "http://127.0.0.1:1"}, "there is no token"},
		{[]string{"report", u.Path("state.json")}, "a state file, not a plan"},
		{[]string{"report", u.Path("plan.txt")}, "the text of a plan"},
		{[]string{"report", u.Path("tfplan")}, "a binary plan"},
		{[]string{"sync", savedPlan}, "not a driftbot report"},
		{[]string{"sync", u.Path("clean.json")}, `has the status "ok"`},
		{[]string{"sync", u.Path("newer.json")}, "upgrade driftbot"},
		{[]string{"sync", u.Path("fine.json"), u.Path("cut.json")}, "not a whole driftbot report"},
		{[]string{"sync", u.Path("none.json")}, "does not exist"},
	} {
		r := u.Try(c.args...)
		if r.Code != 1 || r.Stdout != "" || strings.Count(r.Stderr, "\n") != 1 || !strings.Contains(r.Stderr, c.want) {
			t.Errorf("driftbot %q gave %+v, want one line with %q", c.args, r, c.want)
		}
	}
}

func TestAFullDiskIsAFailure(t *testing.T) {
	t.Parallel()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	defer func() { _ = full.Close() }()
	u := NewUser(t, nil)
	var stderr strings.Builder
	process := u.Process("report", Try(filepath.Abs(savedPlan)).Must(t))
	process.Stdout, process.Stderr = full, &stderr
	_ = process.Run()
	Equal(t, "exit code", process.ProcessState.ExitCode(), 1)
	Contains(t, stderr.String(), "no space left on device")
}

func TestTotalsCountWhatTheConfigurationIgnores(t *testing.T) {
	u := NewUser(t, nil)
	plan := filepath.Join(lab.Root(), "internal/scan/terraform/plan/testdata/k8s-platform.plan.json")
	totals := regexp.MustCompile(`\d+ to add, \d+ to change, \d+ to destroy`)
	whole := totals.FindString(u.Driftbot("report", "--format", "markdown", plan))
	u.Write(map[string]string{".driftbot.yaml": "ignore: [{address: null_resource.*}]\n"})
	t.Chdir(u.Dir)
	Contains(t, u.Driftbot("report", "--format", "markdown", plan), whole, "Applying also destroys** `null_resource.")
}
