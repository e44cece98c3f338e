package puppet_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
	"driftbot/internal/text/prose"
)

type files = map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got, cmpopts.EquateEmpty()); difference != "" {
		t.Errorf("%s (-want +got):\n%s", what, difference)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, prose.Clip(text, 3000))
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if at := strings.Index(text, part); at >= 0 {
			t.Errorf("%q shows in: %s", part, text[max(0, at-200):min(len(text), at+200)])
		}
	}
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// testdata reads a file, which may be stored compressed.
func testdata(t testing.TB, name string) []byte {
	t.Helper()
	if data, err := os.ReadFile(filepath.Join("testdata", name)); err == nil {
		return data
	}
	packed, err := os.ReadFile(filepath.Join("testdata", name+".gz"))
	must(t, err)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	must(t, err)
	data, err := io.ReadAll(reader)
	must(t, err)
	return data
}

func saved(name string, data []byte) engine.File {
	return engine.File{Path: name, Read: func() ([]byte, error) { return data, nil }}
}

// anywhere is a project with no configuration.
func anywhere() *scan.Project {
	project, err := scan.OpenConfig(".", builtin.Engines())
	if err != nil {
		panic(err)
	}
	return project
}

func compareSaved(before, after []byte, values redact.Mode) drift.Report {
	return anywhere().CompareSaved("", saved("before.json", before), saved("after.json", after), scan.Options{Values: values, Now: time.Now}).Reports[0]
}

func readSaved(data []byte, values redact.Mode) drift.Report {
	return anywhere().ReadSaved("", []engine.File{saved("saved", data)}, scan.Options{Values: values, Now: time.Now}).Reports[0]
}

// addresses lists the items with one of the actions, or all of them.
func addresses(report drift.Report, actions ...drift.Action) []string {
	var all []string
	for _, item := range report.Items {
		if len(actions) == 0 || slices.Contains(actions, item.Action) {
			all = append(all, item.Address)
		}
	}
	return slices.Sorted(slices.Values(all))
}

func itemOf(t testing.TB, report drift.Report, address string) drift.Item {
	t.Helper()
	at := slices.IndexFunc(report.Items, func(item drift.Item) bool { return item.Address == address })
	if at < 0 {
		t.Fatalf("%s is not among %q; error: %s", address, addresses(report), report.Error)
	}
	return report.Items[at]
}

func refreshed(report drift.Report, effect drift.Effect) []string {
	var all []string
	for _, refresh := range report.Refreshes {
		if refresh.Effect == effect {
			all = append(all, refresh.Address)
		}
	}
	return all
}

func hasStatus(t testing.TB, report drift.Report, want drift.Status) {
	t.Helper()
	if report.Status != want {
		t.Fatalf("the status is %s, want %s; items: %q; error: %s", report.Status, want, addresses(report), report.Error)
	}
}

// repository is a control repository, and the options that it is scanned with.
type repository struct {
	t       testing.TB
	root    string
	options scan.Options
}

func newRepository(t testing.TB, content files) *repository {
	t.Helper()
	lab.Need(t, "git", "puppet")
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	r := &repository{t: t, root: filepath.Join(base, "control"), options: scan.Options{
		Env: append(os.Environ(), "HOME="+base), CacheDir: filepath.Join(base, "cache"), Now: time.Now, Log: slog.New(slog.DiscardHandler),
	}}
	must(t, os.Mkdir(r.root, 0o755))
	r.write(content)
	return r
}

func (r *repository) write(content files) { lab.WriteFiles(r.t, r.root, content) }

func (r *repository) copy(dir string) { lab.Run(r.t, ".", "cp", "-R", dir+"/.", r.root) }

func (r *repository) configure(settings string) {
	r.write(files{".driftbot.yaml": "targets: [{name: fleet, engine: puppet, puppet: {" + settings + "}}]"})
}

// addNodes saves the least facts for each node.
func (r *repository) addNodes(names ...string) {
	for _, name := range names {
		r.write(files{"facts/" + name + ".json": fmt.Sprintf(`{"name": %q, "values": {"kernel": "Linux"}}`, name)})
	}
}

// deploy commits everything and makes that the baseline.
func (r *repository) deploy() {
	lab.Run(r.t, r.root, "git", "update-ref", "refs/heads/deployed", lab.Commit(r.t, r.root, "Deploy"))
}

func (r *repository) scan() drift.Report {
	r.t.Helper()
	project, err := scan.Open(r.root, builtin.Engines(), r.options.Env)
	must(r.t, err)
	document, err := project.Scan(r.t.Context(), r.options)
	must(r.t, err)
	return document.Reports[0]
}

// newWorkers is the large control repository, in which worker1014 is about to get a role.
func newWorkers(t testing.TB, nodes string) *repository {
	r := newRepository(t, nil)
	r.copy("testdata/control")
	r.configure("facts: facts, baseline: {ref: deployed}, nodes: [" + nodes + "]")
	r.write(files{"manifests/site.pp": string(testdata(t, "deployed-site.pp"))})
	r.deploy()
	r.write(files{"manifests/site.pp": string(testdata(t, "control/manifests/site.pp"))})
	lab.Commit(t, r.root, "Give worker1014 its role")
	return r
}

var workerFigures = drift.Catalog{Total: 2865, Added: 353, Removed: 5, Modified: 18, Percent: 13.12, ModifiedFull: 364, PercentFull: 25.2}
