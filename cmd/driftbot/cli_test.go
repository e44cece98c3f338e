package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

const savedPlan = "../../examples/saved/platform.plan.json"

func parseReport(t testing.TB, text string) drift.Document {
	t.Helper()
	return Try(drift.ParseDocuments([]byte(text))).Must(t)[0]
}

func TestScanExitCodes(t *testing.T) {
	t.Parallel()
	lab.Need(t, "tofu")
	u := newUser(t, nil)
	u.write(map[string]string{"a/main.tf": stack(1, "web")})
	u.apply("a")
	contains(t, u.driftbot("scan", u.dir, "--detailed-exitcode"), "a: clean")

	u.write(map[string]string{"a/main.tf": stack(2, "web")})
	r := u.exits(0, "scan", u.dir)
	contains(t, r.stdout, "a: drifted", "input.replicas 1 → 2")
	lacks(t, r.stdout+r.stderr, "\x1b", "scanned ·")
	u.setenv("DRIFTBOT_DETAILED_EXITCODE=true", "DRIFTBOT_FORMAT=JSON", "DRIFTBOT_VALUES=none")
	Equal(t, "changes under none", parseReport(t, u.exits(2, "scan", u.dir).stdout).Reports[0].Items[0].Changes[0].After, "")

	u.write(map[string]string{"b/main.tf": "resource {"})
	reports := parseReport(t, u.exits(1, "scan", u.dir).stdout).Reports
	Equal(t, "statuses", []drift.Status{reports[0].Status, reports[1].Status}, []drift.Status{drift.Drifted, drift.Failed})
	u.exits(2, "scan", u.dir, "--target", "a")
}

func TestAReportOfASavedPlanCanBeSynced(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.stdin = "Refreshing state...\n" + string(Try(os.ReadFile(savedPlan)).Must(t))
		u.stdin = u.driftbot("report", "-", "--name", "stacks/platform", "--format", "json")
		var synced syncedDocument
		Must(t, json.Unmarshal([]byte(u.driftbot("sync", "-", "--format", "json")), &synced))
		Equal(t, "action", synced.Actions[0], jsonAction{
			Action: "open", Target: "stacks/platform", Issue: 1, URL: u.issue().URL, Title: "Drift in stacks/platform: 10 resources (4 create, 5 update, 1 replace)",
		})
		u.exits(2, "sync", "-", "--detailed-exitcode")
	})
}

// The sample was written by the release that introduced its version, and is never regenerated.
func TestAVersion1ReportOpensWhole(t *testing.T) {
	t.Parallel()
	u := newUser(t, GitHub(t))
	sample := Try(os.ReadFile("testdata/report-v1.json")).Must(t)
	var before, after any
	Must(t, json.Unmarshal(sample, &before))
	Must(t, json.Unmarshal(Try(json.Marshal(parseReport(t, string(sample)))).Must(t), &after))
	Equal(t, "the report, read and written again", after, before)
	u.driftbot("sync", "testdata/report-v1.json")
	contains(t, u.issue().Body, "Re-creating the secret `kubernetes_secret_v1.billing_db_url` is harmless")
}

func TestBadInputGetsOneClearMessage(t *testing.T) {
	t.Parallel()
	u := newUser(t, nil)
	u.write(map[string]string{
		"empty/README": "", "typo/.driftbot.yaml": "version: 1\nignores: []\n", "one/main.tf": stack(1, "web"), "repo.yaml": "targets: [{path: a}]",
		"clean.json": `{"version":1,"reports":[{"target":"a","status":"ok"}]}`, "newer.json": `{"version":2,"reports":[]}`, "cut.json": `{"version":1,"reports":[{"tar`,
		"state.json": `{"version":4,"lineage":"a","resources":[]}`, "plan.txt": "Plan: 1 to add, 0 to change, 0 to destroy.", "tfplan": "PK\x03\x04",
		"fine.json": `{"version":1,"reports":[{"target":"a","status":"clean"}]}`,
	})
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"scan", u.path("nowhere")}, "is not a folder"},
		{[]string{"scan", u.path("empty")}, "found nothing to scan"},
		{[]string{"scan", u.path("typo")}, `.driftbot.yaml:2: unknown key "ignores" in the file; did you mean "ignore"?`},
		{[]string{"scan", u.path("one"), "--target", "two"}, "matches no target"},
		{[]string{"scan", "--shard", "3/3"}, "I from 0 to N-1"},
		{[]string{"scan", "--timeout", "30"}, "a number and a unit"},
		{[]string{"scan", "--jobs", "0"}, "from 1 up"},
		{[]string{"scan", "--fromat", "json"}, "did you mean --format?"},
		{[]string{"scan", "--config", u.path("repo.yaml")}, "name it .driftbot.yaml"},
		{[]string{"run", "--token", "x"}, "set DRIFTBOT_TOKEN"},
		{[]string{"run", u.path("one")}, "give --repo OWNER/NAME"},
		{[]string{"run", u.path("one"), "--repo", "infra"}, "OWNER/NAME"},
		{[]string{"run", u.path("one"), "--repo", "a/b"}, "give --forge-url"},
		{[]string{"run", u.path("one"), "--repo", "a/b", "--forge-url", "http://127.0.0.1:1"}, "there is no token"},
		{[]string{"report", u.path("state.json")}, "a state file, not a plan"},
		{[]string{"report", u.path("plan.txt")}, "the text of a plan"},
		{[]string{"report", u.path("tfplan")}, "a binary plan"},
		{[]string{"sync", savedPlan}, "not a driftbot report"},
		{[]string{"sync", u.path("clean.json")}, `has the status "ok"`},
		{[]string{"sync", u.path("newer.json")}, "upgrade driftbot"},
		{[]string{"sync", u.path("fine.json"), u.path("cut.json")}, "not a whole driftbot report"},
		{[]string{"sync", u.path("none.json")}, "does not exist"},
	} {
		r := u.try(c.args...)
		if r.code != 1 || r.stdout != "" || strings.Count(r.stderr, "\n") != 1 || !strings.Contains(r.stderr, c.want) {
			t.Errorf("driftbot %q gave %+v, want one line with %q", c.args, r, c.want)
		}
	}
}

func TestAForgeThatCannotBeUsedGetsOneClearMessage(t *testing.T) {
	each(t, func(t *testing.T, u *user) {
		u.write(map[string]string{"main.tf": stack(1, "web")})
		says := func(want string, args ...string) {
			t.Helper()
			r := u.exits(1, append([]string{"run", u.dir}, args...)...)
			if contains(t, r.stderr, want); strings.Count(r.stderr, "\n") != 1 || r.stdout != "" {
				t.Errorf("more than one message: %+v", r)
			}
			lacks(t, r.stderr, u.site.Token, "wrong-token-0123")
		}
		page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "<html>Welcome</html>") }))
		says("--forge-url", "--forge-url", page.URL)
		page.Close()
		says("refused the connection", "--forge-url", page.URL)
		says("no-such", "--repo", "acme/no-such")
		u.site.DisableIssues()
		says("turn")
		u.site.Archive()
		says("archived")
		u.setenv("DRIFTBOT_TOKEN=wrong-token-0123")
		says("token")
	})
}

func TestTheForgeIsFoundFromTheRemoteOrFromActions(t *testing.T) {
	lab.Need(t, "tofu")
	each(t, func(t *testing.T, u *user) {
		u.write(map[string]string{"main.tf": stack(1, "web"), "token": "\ufeff" + u.site.Token + "\r\n"})
		u.setenv("DRIFTBOT_FORGE=", "DRIFTBOT_FORGE_URL=", "DRIFTBOT_REPO=", "DRIFTBOT_TOKEN=", "DRIFTBOT_TOKEN_FILE="+u.path("token"))
		lab.Commit(t, u.dir, "Start")
		u.tool(".", "git", "remote", "add", "origin", u.site.URL+"/"+u.site.Repo+".git")
		u.driftbot("run", u.dir)
		Equal(t, "title", u.issue().Title, "Cannot scan the root folder")
		contains(t, u.issue().Body, "has no state")

		u.tool(".", "git", "remote", "remove", "origin")
		u.setenv("GITHUB_SERVER_URL="+u.site.URL, "GITHUB_REPOSITORY="+u.site.Repo)
		u.quietly("run", u.dir)

		Must(t, os.Remove(u.path("main.tf")))
		u.driftbot("run", u.dir)
		Equal(t, "open once the last stack is gone", u.issue().Open, false)
	})
}

// slowTool stands in front of the real OpenTofu. Its plan starts a grandchild, records what it was given, and hangs.
const slowTool = `#!/bin/sh
[ "$1" = plan ] || exec %q "$@"
env > %[2]q/env
(trap '' INT TERM; exec sleep 600) &
echo $$ $! > %[2]q/pids.part && mv %[2]q/pids.part %[2]q/pids
wait
`

func TestASignalLeavesNoChildAndNoChildSeesTheToken(t *testing.T) {
	t.Parallel()
	lab.Need(t, "tofu")
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		u := newUser(t, nil)
		u.write(map[string]string{"a/main.tf": stack(1, "web"), "bin/tofu": fmt.Sprintf(slowTool, Try(exec.LookPath("tofu")).Must(t), u.dir)})
		u.setenv("PATH="+u.path("bin")+":"+os.Getenv("PATH"), "DRIFTBOT_TOKEN=CANARY_forge_token", "GITHUB_TOKEN=CANARY_forge_token", "CLOUD_REGION=north")
		process := u.process("scan")
		Must(t, process.Start())
		var pids []byte
		eventually(t, "the plan to start", func() bool {
			pids, _ = os.ReadFile(u.path("pids"))
			return len(pids) > 0
		})
		Must(t, process.Process.Signal(signal))
		_ = process.Wait()
		Equal(t, "exit code", process.ProcessState.ExitCode(), 1)
		for field := range strings.FieldsSeq(string(pids)) {
			pid := Try(strconv.Atoi(field)).Must(t)
			eventually(t, "a child to end", func() bool {
				state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
				return syscall.Kill(pid, 0) != nil || strings.Contains(string(state), ") Z ")
			})
		}
		environment := string(Try(os.ReadFile(u.path("env"))).Must(t))
		contains(t, environment, "CLOUD_REGION=north")
		lacks(t, environment, "CANARY_forge_token")
	}
}

func TestAFullDiskIsAFailure(t *testing.T) {
	t.Parallel()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	defer func() { _ = full.Close() }()
	u := newUser(t, nil)
	var stderr strings.Builder
	process := u.process("report", Try(filepath.Abs(savedPlan)).Must(t))
	process.Stdout, process.Stderr = full, &stderr
	_ = process.Run()
	Equal(t, "exit code", process.ProcessState.ExitCode(), 1)
	contains(t, stderr.String(), "no space left on device")
}

// A limit on the size of files makes every write in the cache fail, as a full disk does.
func TestAScanThatCannotWriteClosesNothing(t *testing.T) {
	t.Parallel()
	lab.Need(t, "tofu")
	u := newUser(t, Gitea(t))
	u.write(map[string]string{"a/main.tf": stack(1, "web")})
	u.apply("a")
	u.sync(scanned("a", web))
	process := u.process("run", ".")
	limited := exec.Command("sh", append([]string{"-c", `trap '' XFSZ; ulimit -f 0; exec "$@"`, "sh"}, process.Args...)...)
	limited.Dir, limited.Env = process.Dir, process.Env
	Try(limited.CombinedOutput()).Must(t)
	Equal(t, "open", u.issue().Open, true)
	contains(t, u.issue().Body, "cannot scan this target", "file too large")
	u.driftbot("run", u.dir)
	Equal(t, "open once there is room", u.issue().Open, false)
}

func TestInitValidateAndDoctor(t *testing.T) {
	lab.Need(t, "tofu")
	each(t, func(t *testing.T, u *user) {
		u.write(map[string]string{"a/main.tf": stack(1, "web"), "ops/site.yml": "- hosts: all\n  tasks:\n    - ping:\n"})
		contains(t, u.driftbot("init", u.dir), "1 stack found", "1 other target suggested")
		contains(t, u.exits(1, "init", u.dir).stderr, "exists already")
		contains(t, u.driftbot("validate", u.dir), "is valid: 1 target")
		contains(t, u.driftbot("doctor", u.dir), "ok    tofu: OpenTofu", "the token may write issues", "ok    "+u.site.Repo+": commands can be authorized")
		Equal(t, "issues after doctor", len(u.issues(record.Target)), 0)

		written := string(Try(os.ReadFile(u.path(".driftbot.yaml"))).Must(t))
		u.write(map[string]string{".driftbot.yaml": strings.NewReplacer("# targets:", "targets:", "# ignore:", "ignore:", "#   - ", "  - ").Replace(written)})
		contains(t, u.driftbot("validate", u.dir), "is valid: 2 targets")

		u.write(map[string]string{".driftbot.yaml": "targets: [{path: gone, engine: terragrunt}]"})
		contains(t, u.exits(1, "validate", u.dir).stderr, ".driftbot.yaml:1: the folder gone does not exist")
		u.setenv("PATH=" + u.path("nothing"))
		contains(t, u.exits(1, "doctor", u.dir).stdout, "FAIL  terragrunt: terragrunt is not installed")
	})
}

func TestDoctorWarnsOfAPublicRepository(t *testing.T) {
	t.Parallel()
	u := newUser(t, Gitea(t))
	u.write(map[string]string{"a/main.tf": stack(1, "web")})
	warning := "warn  " + u.site.Repo + ": it is public"
	Equal(t, "a warning while it is private", strings.Contains(u.driftbot("doctor", u.dir), warning), false)
	u.site.Call(Admin, http.MethodPatch, "", map[string]bool{"private": false}, nil)
	contains(t, u.driftbot("doctor", u.dir), warning, "values: none")
}

func TestDoctorFindsAMissingScope(t *testing.T) {
	t.Parallel()
	u := newUser(t, Gitea(t))
	u.write(map[string]string{"a/main.tf": stack(1, "web")})
	u.setenv("DRIFTBOT_TOKEN=" + Try(u.site.Gitea.SignIn(Bot, "read:issue", "read:repository", "read:user")).Must(t).Token)
	contains(t, u.exits(1, "doctor", u.dir).stdout, "FAIL  "+u.site.Repo+": the token may write issues", "write:issue")
}
