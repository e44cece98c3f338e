// Package deploy tests the ways to ship driftbot, other than the chart.
package deploy

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
)

func TestMain(m *testing.M) {
	lab.UseTools()
	code := m.Run()
	forgelab.Stop()
	os.Exit(code)
}

// driftedRepository returns a working copy whose stack "app" was applied, and then changed so that it would be replaced.
func driftedRepository(t *testing.T) string {
	lab.Need(t, "git", "tofu")
	dir := t.TempDir()
	lab.WriteFiles(t, dir, map[string]string{"app/main.tf": `resource "terraform_data" "server" { triggers_replace = 1 }`})
	lab.Run(t, dir, "tofu", "-chdir=app", "apply", "-auto-approve")
	lab.WriteFiles(t, dir, map[string]string{"app/main.tf": `resource "terraform_data" "server" { triggers_replace = 2 }`})
	lab.Commit(t, dir, "Replace the server")
	return dir
}

// runWith runs a program with the variables and none of the test's own, but PATH.
func runWith(t *testing.T, dir string, variables []string, args ...string) (string, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}, variables...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func contains(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from\n%s", phrase, text)
		}
	}
}

// checkDriftIsFiled fails unless the site's first issue is about driftedRepository.
func checkDriftIsFiled(t *testing.T, site *forgelab.Site) {
	t.Helper()
	contains(t, site.Issue(1).Body, "terraform_data.server", "- [ ] ")
}
