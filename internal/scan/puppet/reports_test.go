package puppet_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
)

func TestANoopReportShowsHostDrift(t *testing.T) {
	t.Parallel()
	data := testdata(t, "reports/drift.last_run_report.yaml")
	report := readSaved(data, redact.All)
	hasStatus(t, report, drift.Partial)
	contains(t, report.Error, "tiny1.example.test", "File[/srv/demo/d/broken] failed")
	contains(t, asJSON(report.NotChecked), "File[/srv/demo/d/dependent]")
	equal(t, "created", addresses(report, drift.Create), []string{"File[/srv/demo/d/missing.conf]"})
	equal(t, "deleted", addresses(report, drift.Delete), []string{"File[/srv/demo/d/purged/stray]"})
	equal(t, "updated", len(addresses(report, drift.Update)), 6)
	equal(t, "restarts", report.Restarts, []string{"Service[app]"})
	equal(t, "changes", itemOf(t, report, "File[/srv/demo/d/app.conf]").Changes, []drift.Change{
		{Path: "content", Kind: drift.Modified, Cause: drift.Unknown, Diff: "@@ -1 +1 @@\n-port = 8080\n+port = 80\n"},
		{Path: "mode", Kind: drift.Modified, Cause: drift.Unknown, Before: "0666", After: "0644"},
	})
	for _, values := range redact.Modes {
		lacks(t, asJSON(readSaved(data, values)), "CANARY", "sha256", "e3NoYTI1Nn0")
		lacks(t, asJSON(readSaved([]byte(strings.ReplaceAll(string(data), "@@", "")), values)), "CANARY", "sha256", "e3NoYTI1Nn0")
	}
}

func TestANoopReportRestartsWhatTheCatalogsPredict(t *testing.T) {
	t.Parallel()
	report := readSaved(testdata(t, "reports/refresh.last_run_report.yaml"), redact.Safe)
	hasStatus(t, report, drift.Drifted)
	equal(t, "restarts", report.Restarts, expectations(t)["refresh"].Refreshed.Existing)
	equal(t, "commands", refreshed(report, drift.Run), []string{"Exec[reload]"})
}

func TestOnlyACorrectiveChangeComesFromOutside(t *testing.T) {
	t.Parallel()
	corrective := strings.ReplaceAll(string(testdata(t, "reports/refresh.last_run_report.yaml")), "corrective_change: false", "corrective_change: true")
	item := readSaved([]byte(corrective), redact.Safe).Items[0]
	equal(t, "cause", item.Cause, drift.Outside)
	equal(t, "noted", item.HasRule("reverts-manual-change"), true)

	enforced := readSaved([]byte(strings.ReplaceAll(corrective, "status: noop", "status: success")), redact.Safe)
	hasStatus(t, enforced, drift.Clean)
	equal(t, "observed", len(enforced.Observed) > 0, true)
}

func TestARunThatSawNothingIsNeverClean(t *testing.T) {
	t.Parallel()
	report := readSaved([]byte("host: a.example.test\nresource_statuses: {}\nstatus: unchanged"), redact.Safe)
	hasStatus(t, report, drift.Failed)
	contains(t, report.Error, "checked no resource")
}

func TestAReportThatIsCutShortIsPartial(t *testing.T) {
	t.Parallel()
	start, _, _ := strings.Cut(string(testdata(t, "reports/refresh.last_run_report.yaml")), "  Service[untouched]:")
	report := readSaved([]byte(start), redact.Safe)
	hasStatus(t, report, drift.Partial)
	contains(t, report.Error, "cut short")
}

func TestEachNodesNewestReportCountsUnlessItIsStale(t *testing.T) {
	t.Parallel()
	report := func(node, day string) string {
		return strings.NewReplacer("tiny1", node, "2026-12-25T", "2026-12-"+day+"T").Replace(string(testdata(t, "reports/refresh.last_run_report.yaml")))
	}
	r := newRepository(t, files{
		"reports/a/1.yaml": report("a", "25"), "reports/a/2.yaml": strings.ReplaceAll(report("a", "24"), "direct.conf", "earlier.conf"),
		"reports/b.yml": report("b", "25"), "reports/stale.yaml": report("stale", "01"), "reports/other.yaml": report("other", "25"),
	})
	r.options.Now = func() time.Time { return time.Date(2026, 12, 26, 0, 0, 0, 0, time.UTC) }
	r.configure("reports: {path: reports}, nodes: [a.*, b.*, stale.*, silent.example.test]")
	got := r.scan()
	hasStatus(t, got, drift.Partial)
	equal(t, "hosts", itemOf(t, got, "File[/srv/demo/direct.conf]").Hosts, []string{"a.example.test", "b.example.test"})
	equal(t, "not checked", []string{got.NotChecked[0].What, got.NotChecked[1].What}, []string{"silent.example.test", "stale.example.test"})
	lacks(t, asJSON(got), "earlier.conf", "other.example.test")
}

// Every value that Puppet redacts reads the same, so a hash of it would vouch for any other.
func TestAValueThatPuppetWithholdsGetsNoKeyedHash(t *testing.T) {
	t.Parallel()
	const secret = "File[/srv/demo/d/secret.conf]"
	text := string(testdata(t, "reports/drift.last_run_report.yaml"))
	const lastOfEvent = "      redacted: true\n      corrective_change: false\n"
	const mode = "    - {property: mode, previous_value: '0666', desired_value: '0600', name: mode_changed, status: noop}\n"
	for name, c := range map[string]struct {
		report  string
		changes int
	}{
		"marked as redacted":     {strings.ReplaceAll(text, `"[redacted]"`, "gone"), 1},
		"known only by its text": {strings.ReplaceAll(text, "redacted: true", "redacted: false"), 1},
		"before a plain change":  {strings.Replace(text, lastOfEvent, lastOfEvent+mode, 1), 2},
	} {
		t.Run(name, func(t *testing.T) {
			options := scan.Options{Values: redact.Safe, Now: time.Now, FingerprintKey: madeUpKey}
			report := anywhere().ReadSaved("", []engine.File{saved("saved", []byte(c.report))}, options).Reports[0]
			item := itemOf(t, report, secret)
			equal(t, "changes", len(item.Changes), c.changes)
			equal(t, "hides values", item.HidesValues, true)
			equal(t, "the item's hash", item.Keyed, "")
			for _, change := range item.Changes {
				equal(t, "the hash of "+change.Path, change.Keyed, "")
			}
			equal(t, "a file with checksums has a hash", itemOf(t, report, "File[/srv/demo/d/nodiff.conf]").Keyed != "", true)
		})
	}
}

func TestWhatAnAgentWouldPutRightIsWrongNow(t *testing.T) {
	t.Parallel()
	const report = `
host: a
status: unchanged
logs:
- source: "/Stage[main]/Main/File[sshd]/content"
  message: "\n--- /etc/ssh/sshd_config\t2026\n+++ a\n@@ -1,2 +1,2 @@\n # CANARY\n-PermitRootLogin yes\n+PermitRootLogin no\n"
resource_statuses:
`
	text := report
	want := map[string]string{}
	for _, c := range []struct{ kind, title, event, want string }{
		{"File", "sshd", "content, previous_value: '{sha256}a', desired_value: b", "root-login-now"},
		{"File", "/etc/sudoers", "mode, previous_value: '0666', desired_value: '0440'", "mode-loosened-now"},
		{"File", "/etc/ssh/ssh_host_rsa_key", "mode, previous_value: '0644', desired_value: '0600'", "mode-loosened-now"},
		{"File", "/etc/new", "ensure, previous_value: absent, desired_value: file", ""},
		{"File", "/etc/lost", "ensure, previous_value: absent, desired_value: file, corrective_change: true", "missing-now"},
		{"Package", "lost", "ensure, previous_value: purged, desired_value: present, corrective_change: true", "missing-now"},
		{"Service", "auditd", "ensure, previous_value: stopped, desired_value: running", "service-stopped-now"},
		{"Service", "old", "ensure, previous_value: running, desired_value: stopped", ""},
		{"User", "a", "groups, previous_value: [sudo, users], desired_value: users", "admin-group-now"},
		{"User", "b", "groups, previous_value: [sudo], desired_value: 'sudo,users'", ""},
		{"User", "toor", "uid, previous_value: 0, desired_value: 1000", "root-login-now"},
		{"Group", "wheel", "members, previous_value: [a, b], desired_value: [a]", "admin-group-now"},
		{"Group", "sudo", "members, previous_value: [a], desired_value: [b]", ""},
		{"Ssh_authorized_key", "a", "ensure, previous_value: present, desired_value: absent", "ssh-key-now"},
		{"Sshd_config", "PasswordAuthentication", "value, previous_value: ['yes'], desired_value: ['no']", "ssh-weakened-now"},
	} {
		address := c.kind + "[" + c.title + "]"
		text += fmt.Sprintf("  %s: {resource_type: %s, title: %s, events: [{status: noop, property: %s}]}\n", address, c.kind, c.title, c.event)
		want[address] = c.want
	}
	found := readSaved([]byte(text), redact.Safe)
	got := map[string]string{}
	for _, item := range found.Items {
		got[item.Address] = ""
		for _, note := range item.Notes {
			if note.When == drift.Now {
				got[item.Address] += note.Rule
			}
		}
	}
	equal(t, "wrong now", got, want)
	contains(t, string(itemOf(t, found, "File[sshd]").Notes[0].Text), "`/etc/ssh/sshd_config` has `PermitRootLogin yes`")
	lacks(t, asJSON(found), "CANARY")

	pair := compareResources(t, `Service[a] "ensure": "stopped" | File[/a.key] "mode": "0666"`,
		`Service[a] "ensure": "running" | File[/a.key] "mode": "0600"`, redact.Safe)
	lacks(t, asJSON(pair), `"when":"now"`)
}
