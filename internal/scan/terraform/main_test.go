package terraform_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/lab"
	"driftbot/internal/scan"
)

func TestMain(m *testing.M) {
	lab.UseTools()
	os.Exit(m.Run())
}

type files = map[string]string

// repository is a working copy, and the options that it is scanned with.
type repository struct {
	t       *testing.T
	root    string
	options scan.Options
}

// newRepository commits the files to a new repository, and lets the test run beside others.
func newRepository(t *testing.T, content files) *repository {
	t.Helper()
	t.Parallel()
	lab.Need(t, "git", "tofu")
	base, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &repository{t: t, root: filepath.Join(base, "checkouts", "repository"), options: scan.Options{
		Env: os.Environ(), CacheDir: filepath.Join(base, "cache"), Now: time.Now, Log: slog.New(slog.DiscardHandler),
	}}
	r.write(content)
	lab.Commit(t, r.root, "Add the stacks")
	return r
}

// eachPlanner runs a test with OpenTofu and with Terraform.
func eachPlanner(t *testing.T, test func(t *testing.T, tool string)) {
	t.Parallel()
	for _, tool := range []string{"tofu", "terraform"} {
		t.Run(tool, func(t *testing.T) {
			lab.Need(t, tool)
			test(t, tool)
		})
	}
}

// pin is the file that chooses the tool for a whole repository.
func pin(tool string, content files) files {
	content[".tool-versions"] = tool + " 1\n"
	return content
}

func (r *repository) path(name string) string { return filepath.Join(r.root, name) }

func (r *repository) write(content files) {
	r.t.Helper()
	lab.WriteFiles(r.t, r.root, content)
}

func (r *repository) remove(names ...string) {
	r.t.Helper()
	for _, name := range names {
		r.must(os.RemoveAll(r.path(name)))
	}
}

func (r *repository) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *repository) setenv(entries ...string) { r.options.Env = append(r.options.Env, entries...) }

// run runs a tool as a person would. Plugin TLS is off only to save time.
func (r *repository) run(dir string, args ...string) {
	r.t.Helper()
	lab.Run(r.t, r.path(dir), append([]string{"env", "TF_DISABLE_PLUGIN_TLS=1"}, args...)...)
}

// apply applies a stack, and leaves its state and lock file as a fresh clone would have them.
func (r *repository) apply(tool, dir string) {
	r.t.Helper()
	r.run(dir, tool, "init")
	r.run(dir, tool, "apply", "-auto-approve")
	r.remove(filepath.Join(dir, ".terraform"))
}

// intercept puts a shell script in front of a tool. In it, $real is the tool itself.
func (r *repository) intercept(tool, script string) {
	r.t.Helper()
	program, err := exec.LookPath(tool)
	r.must(err)
	bin := r.t.TempDir()
	lab.WriteFiles(r.t, bin, files{tool: fmt.Sprintf("#!/bin/sh\nreal=%q\n%s\nexec \"$real\" \"$@\"\n", program, script)})
	r.setenv("PATH=" + bin + ":" + os.Getenv("PATH"))
}

// recordCalls returns a function that lists the tool's subcommands since it was last called.
func (r *repository) recordCalls(tool string) func() string {
	log := filepath.Join(r.t.TempDir(), "calls")
	r.intercept(tool, `echo "$1" >>"`+log+`"`)
	return func() string {
		text, err := os.ReadFile(log)
		r.must(err)
		r.must(os.Remove(log))
		return strings.Join(strings.Fields(string(text)), " ")
	}
}

func (r *repository) scanWith(ctx context.Context) (drift.Document, error) {
	project, err := scan.Open(r.root, builtin.Engines(), r.options.Env)
	if err != nil {
		return drift.Document{}, err
	}
	return project.Scan(ctx, r.options)
}

// scan returns each target's report, and fails the test if the working copy has changed in any way.
func (r *repository) scan() map[string]drift.Report {
	r.t.Helper()
	before := r.snapshot()
	document, err := r.scanWith(r.t.Context())
	r.must(err)
	if difference := cmp.Diff(before, r.snapshot()); difference != "" {
		r.t.Errorf("the scan changed the working copy:\n%s", difference)
	}
	reports := map[string]drift.Report{}
	for _, report := range document.Reports {
		reports[report.Target] = report
	}
	return reports
}

// expect scans, and compares each target's outline.
func (r *repository) expect(want map[string]string) map[string]drift.Report {
	r.t.Helper()
	reports, got := r.scan(), map[string]string{}
	for name, report := range reports {
		got[name] = outline(report)
	}
	if difference := cmp.Diff(want, got); difference != "" {
		r.t.Fatalf("-want +got:\n%s\n%s", difference, asJSON(r.t, reports))
	}
	return reports
}

// expectRoot is expect for a repository whose root is its only stack.
func (r *repository) expectRoot(want string) drift.Report {
	r.t.Helper()
	return r.expect(map[string]string{".": want})["."]
}

// outline is the status, and then each item's action, address and cause.
func outline(report drift.Report) string {
	parts := []string{string(report.Status)}
	for _, item := range report.Items {
		parts = append(parts, fmt.Sprintf("%s %s (%s)", item.Action, item.Address, item.Cause))
	}
	return strings.Join(parts, "; ")
}

// snapshot describes every entry in and beside the working copy.
func (r *repository) snapshot() files {
	r.t.Helper()
	found := files{}
	r.must(filepath.WalkDir(filepath.Dir(r.root), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if found[path] = info.Mode().String(); info.Mode().IsRegular() {
			content, err := os.ReadFile(path)
			found[path] += " " + info.ModTime().String() + " " + drift.Hash(string(content))
			return err
		}
		return nil
	}))
	return found
}

func asJSON(t *testing.T, reports map[string]drift.Report) string {
	t.Helper()
	text, err := json.MarshalIndent(reports, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func assertContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func assertEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}

// holding declares the resource terraform_data.a, which needs no provider.
func holding(expression string) string {
	return "resource \"terraform_data\" \"a\" {\n  input = " + expression + "\n}\n"
}

const (
	localFile    = "resource \"local_file\" \"motd\" {\n  filename = \"motd.txt\"\n  content  = \"hello\"\n}\n"
	nullResource = "resource \"null_resource\" \"n\" {}\n"
	aUpdated     = "drifted; update terraform_data.a (code)"
)
