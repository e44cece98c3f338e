package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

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
	contains(t, r.stdout, "a: drifted", "input.replicas live 1, code 2")
	lacks(t, r.stdout+r.stderr, "\x1b", "scanned ·")
	u.setenv("DRIFTBOT_DETAILED_EXITCODE=true", "DRIFTBOT_FORMAT=JSON", "DRIFTBOT_VALUES=none")
	Equal(t, "changes under none", parseReport(t, u.exits(2, "scan", u.dir).stdout).Reports[0].Items[0].Changes[0].After, "")

	u.write(map[string]string{"b/main.tf": "resource {"})
	reports := parseReport(t, u.exits(1, "scan", u.dir).stdout).Reports
	Equal(t, "statuses", []drift.Status{reports[0].Status, reports[1].Status}, []drift.Status{drift.Drifted, drift.Failed})
	u.exits(2, "scan", u.dir, "--target", "a")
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
