package ansible_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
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
	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
	"driftbot/internal/scan"
)

type files = map[string]string

// site is a repository with one Ansible target. Its hosts are the folders under hosts/, which {{ root }} names.
type site struct {
	t       *testing.T
	root    string
	bin     string
	options scan.Options
}

// versions are the oldest and the newest Ansible that is tested. Both together take too long for every run.
var (
	versions   = []string{"2.14", "2.20"}
	withOldest = flag.Bool("oldest", false, "run every test with the oldest Ansible too")
)

func usualVersions() []string {
	if *withOldest {
		return versions
	}
	return versions[1:]
}

// eachVersion runs a test with the newest Ansible, and under -oldest with the oldest too.
func eachVersion(t *testing.T, test func(t *testing.T, s *site)) {
	withVersions(t, usualVersions(), test)
}

// bothVersions is for a promise that no run may leave untested with either.
func bothVersions(t *testing.T, test func(t *testing.T, s *site)) { withVersions(t, versions, test) }

func withVersions(t *testing.T, chosen []string, test func(t *testing.T, s *site)) {
	lab.Slow(t)
	t.Parallel()
	for _, version := range chosen {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.bin = filepath.Join(lab.Root(), ".tools", "ansible-"+version, "bin")
			if _, err := os.Stat(filepath.Join(s.bin, "ansible-playbook")); err != nil {
				lab.Missing(t, "ansible-core "+version+" is not installed")
			}
			s.options.Env = append(s.options.Env, "PATH="+s.bin+":"+os.Getenv("PATH"))
			test(t, s)
		})
	}
}

func newSite(t *testing.T) *site {
	s := &site{t: t, root: forgelab.Try(filepath.EvalSymlinks(t.TempDir())).Must(t), options: scan.Options{
		Env: []string{"HOME=" + t.TempDir(), "LC_ALL=C.UTF-8", "ANSIBLE_PIPELINING=true"}, CacheDir: t.TempDir(), Now: time.Now, Log: slog.New(slog.DiscardHandler),
	}}
	s.configure("")
	s.hosts("a")
	return s
}

func (s *site) write(content files) { lab.WriteFiles(s.t, s.root, content) }

// configure adds settings, as entries of a YAML flow mapping, to the target's `ansible`.
func (s *site) configure(settings string, topLevel ...string) {
	s.write(files{".driftbot.yaml": "targets: [{name: site, ansible: {playbook: site.yml, inventory: inventory.ini, " + settings + "}}]\n" + strings.Join(topLevel, "\n")})
}

// hosts writes the inventory. Each entry is a name, and perhaps variables.
func (s *site) hosts(entries ...string) {
	s.write(files{"inventory.ini": strings.Join(entries, "\n") + "\n[all:vars]\nansible_connection=local\n" +
		"ansible_python_interpreter={{ ansible_playbook_python }}\nroot={{ playbook_dir }}/hosts/{{ inventory_hostname }}\n"})
	for _, entry := range entries {
		s.write(files{"hosts/" + strings.Fields(entry)[0] + "/.keep": ""})
	}
}

// play writes a playbook of one play, from the lines that follow its hosts.
func (s *site) play(body string) {
	s.write(files{"site.yml": "- hosts: all\n  gather_facts: false" + strings.ReplaceAll(body, "\n", "\n  ") + "\n"})
}

// scan returns the target's report, and fails the test if the working copy or a host has changed in any way.
func (s *site) scan() drift.Report {
	s.t.Helper()
	before := s.snapshot()
	project := forgelab.Try(scan.Open(s.root, builtin.Engines(), s.options.Env)).Must(s.t)
	document := forgelab.Try(project.Scan(s.t.Context(), s.options)).Must(s.t)
	forgelab.Equal(s.t, "the files after the scan", s.snapshot(), before)
	return document.Reports[0]
}

func (s *site) snapshot() files {
	found := files{}
	forgelab.Must(s.t, filepath.WalkDir(s.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			found[path] = fmt.Sprint(info.Mode(), info.Size(), info.ModTime())
		}
		return err
	}))
	return found
}

// expect compares the status, and each item's action, address, hosts and the rules that understand it, in any order.
func expect(t *testing.T, report drift.Report, status drift.Status, items ...string) {
	t.Helper()
	var got []string
	for _, item := range report.Items {
		line := fmt.Sprintf("%s %s on %s", item.Action, item.Address, strings.Join(item.Hosts, ","))
		for _, note := range item.Notes {
			if note.Rule != "not-judged" {
				line += " +" + note.Rule
			}
		}
		got = append(got, line)
	}
	if difference := cmp.Diff(items, got, cmpopts.SortSlices(strings.Compare)); difference != "" || report.Status != status {
		t.Fatalf("want the status %s and (-want +got):\n%s\n%s", status, difference, asJSON(t, report))
	}
}

func item(t *testing.T, report drift.Report, address string) drift.Item {
	t.Helper()
	at := slices.IndexFunc(report.Items, func(item drift.Item) bool { return item.Address == address })
	if at < 0 {
		t.Fatalf("no item is called %q in %s", address, asJSON(t, report))
	}
	return report.Items[at]
}

func asJSON(t *testing.T, value any) string {
	return string(forgelab.Try(json.MarshalIndent(value, "", " ")).Must(t))
}

func says(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// keepsSecrets fails the test if the report holds a canary, which every secret in these tests is.
func keepsSecrets(t *testing.T, report drift.Report) {
	t.Helper()
	if text := asJSON(t, report); strings.Contains(strings.ToLower(text), "canary") {
		t.Errorf("a secret is in the report:\n%s", text)
	}
}
