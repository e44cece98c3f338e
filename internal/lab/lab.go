// Package lab starts the real programs that the tests and the demo run against.
//
// Every server listens on loopback only, keeps its data in a folder that the
// caller names, and ends with the process that started it.
package lab

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// Root returns the folder that holds go.mod.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// UseTools puts what scripts/install-tools installed on PATH, and points
// OpenTofu and Terraform at its providers. Call it from TestMain.
func UseTools() {
	tools := filepath.Join(Root(), ".tools")
	settings := map[string]string{
		"PATH":               filepath.Join(tools, "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"CHECKPOINT_DISABLE": "1",
	}
	if mirror := filepath.Join(tools, "providers.tfrc"); exists(mirror) {
		settings["TF_CLI_CONFIG_FILE"] = mirror
	}
	for name, value := range settings {
		_ = os.Setenv(name, value) // fails only for a malformed name
	}
}

// Need skips the test, by name, unless every program is on PATH.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	Slow(t)
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			Missing(t, program+" is not installed")
		}
	}
}

// NeedProviders skips the test unless the local mirror holds every provider.
func NeedProviders(t testing.TB, names ...string) {
	t.Helper()
	Slow(t)
	for _, name := range names {
		if !exists(filepath.Join(Root(), ".tools", "providers", "registry.opentofu.org", "hashicorp", name)) {
			Missing(t, "the "+name+" provider is not installed")
		}
	}
}

// Slow keeps a test out of `make test-fast`, which needs only Go and takes under a minute.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs another program, or takes seconds")
	}
}

// Missing skips the test, or fails it under CI=true, where nothing may be left out.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s, and CI=true allows no skipping", why)
	}
	t.Skipf("%s; see docs/development.md", why)
}

// ExternalData returns a path under DRIFTBOT_TEST_DATA, which holds other
// people's files. The project must pass without them, so this always skips
// rather than fails.
func ExternalData(t testing.TB, parts ...string) string {
	t.Helper()
	root := os.Getenv("DRIFTBOT_TEST_DATA")
	path := filepath.Join(append([]string{root}, parts...)...)
	if root == "" || !exists(path) {
		t.Skipf("DRIFTBOT_TEST_DATA does not hold %s", filepath.Join(parts...))
	}
	return path
}

// WriteFiles writes each file, named by its slash-separated path, under dir.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		mode := os.FileMode(0o644)
		if len(content) > 2 && content[:2] == "#!" {
			mode = 0o755
		}
		// A fork while the file is open for writing would make it "busy" to execute.
		syscall.ForkLock.RLock()
		err := os.WriteFile(path, []byte(content), mode)
		syscall.ForkLock.RUnlock()
		if err != nil {
			t.Fatal(err)
		}
	}
}

// Run runs a program in dir and returns what it printed. It must succeed.
func Run(t testing.TB, dir string, args ...string) string {
	t.Helper()
	Slow(t)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", args, err, out)
	}
	return string(out)
}

// Commit commits everything in dir, which becomes a Git repository if it is none, and returns the commit.
func Commit(t testing.TB, dir, subject string) string {
	t.Helper()
	if !exists(filepath.Join(dir, ".git")) {
		Run(t, dir, "git", "init", "--quiet", "--initial-branch=main")
	}
	Run(t, dir, "git", "add", "--all")
	Run(t, dir, "git", "-c", "user.name=test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=false", "-c", "maintenance.auto=false",
		"commit", "--quiet", "--allow-empty", "--message", subject)
	return strings.TrimSpace(Run(t, dir, "git", "rev-parse", "HEAD"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
