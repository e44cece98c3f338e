//go:build release

package deploy

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// cloneProject clones what is committed, as a user would.
func cloneProject(t *testing.T) string {
	dir := t.TempDir()
	lab.Run(t, dir, "git", "clone", "--quiet", "--no-tags", "file://"+lab.Root(), ".")
	return dir
}

// checkMainJob has the program clone a repository and file its drift, from an empty folder and with an empty home.
func checkMainJob(t *testing.T, program string) {
	site := Gitea(t)
	site.Push(driftedRepository(t))
	out, err := runWith(t, t.TempDir(), []string{"DRIFTBOT_TOKEN=" + site.Token}, program, "run", "--forge-url", site.URL, "--repo", site.Repo)
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	checkDriftIsFiled(t, site)
}

func TestReleaseArchivesRunOutsideTheCheckout(t *testing.T) {
	lab.Need(t, "goreleaser", "git", "tar")
	source, unpacked := cloneProject(t), t.TempDir()
	lab.Run(t, source, "git", "tag", "v9.8.7")
	lab.Run(t, source, "goreleaser", "check")
	lab.Run(t, source, "goreleaser", "release", "--clean", "--parallelism=1")

	archive := func(platform string) string {
		return filepath.Join(source, "dist", "driftbot_9.8.7_"+platform+".tar.gz")
	}
	checksums := string(Try(os.ReadFile(filepath.Join(source, "dist", "checksums.txt"))).Must(t))
	for _, platform := range []string{"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64"} {
		contains(t, checksums, fmt.Sprintf("%x", sha256.Sum256(Try(os.ReadFile(archive(platform))).Must(t))))
		contains(t, lab.Run(t, ".", "tar", "-tzf", archive(platform)),
			"LICENSE\n", "docs/operating.md\n", "docs/reference/rules.md\n", "driftbot.timer\n", "driftbot\n")
	}
	lab.Run(t, unpacked, "tar", "-xzf", archive(runtime.GOOS+"_"+runtime.GOARCH))
	Must(t, os.RemoveAll(source))

	contains(t, lab.Run(t, unpacked, "./driftbot", "version"), "driftbot 9.8.7 ")
	checkMainJob(t, filepath.Join(unpacked, "driftbot"))
}

func TestReleaseInstalledFromACloneRunsOutsideTheCheckout(t *testing.T) {
	lab.Need(t, "git")
	source, installed := cloneProject(t), t.TempDir()
	lab.Run(t, source, "env", "GOBIN="+installed, "go", "install", "./cmd/driftbot")
	Must(t, os.RemoveAll(source))
	checkMainJob(t, filepath.Join(installed, "driftbot"))
}

func TestReleaseWorkflowsPassActionlint(t *testing.T) {
	lab.Need(t, "actionlint", "git")
	// Used as a local action, its inputs are checked too.
	dir, files := t.TempDir(), map[string]string{"action.yml": string(Try(os.ReadFile("../action.yml")).Must(t))}
	for _, name := range []string{"github.yml", "gitea.yml", "github-apply.yml", "gitea-apply.yml"} {
		workflow := string(Try(os.ReadFile("workflows/" + name)).Must(t))
		// Only Gitea takes a server's address there.
		workflow = strings.NewReplacer("uses: https://github.com/", "uses: ", "uses: https://HOST/", "uses: ", "runs-on: drift-apply", "runs-on: self-hosted").Replace(workflow)
		contains(t, workflow, "uses: OWNER/driftbot@REF")
		files[".github/workflows/"+name] = strings.ReplaceAll(workflow, "uses: OWNER/driftbot@REF", "uses: ./")
	}
	lab.WriteFiles(t, dir, files)
	lab.Commit(t, dir, "Add the workflows")
	Equal(t, "actionlint's findings", lab.Run(t, dir, "actionlint"), "")
}

func TestReleaseUnitsPassSystemdAnalyze(t *testing.T) {
	lab.Need(t, "systemd-analyze")
	dir, files := t.TempDir(), map[string]string{"driftbot": "#!/bin/sh\n"}
	for _, name := range []string{"driftbot.service", "driftbot.timer"} {
		files[name] = strings.ReplaceAll(string(Try(os.ReadFile("systemd/"+name)).Must(t)), "/usr/local/bin", dir)
	}
	lab.WriteFiles(t, dir, files)
	Equal(t, "systemd's findings", lab.Run(t, dir, "systemd-analyze", "verify", "./driftbot.service", "./driftbot.timer"), "")
}
