package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/puppet/catalog"
	"driftbot/internal/scan/puppet/findings"
)

// catalogOf reads resources, given as `Type[title] "parameter": value, ...` and joined by " | ", as a catalog.
func catalogOf(t *testing.T, resources string) *catalog.Catalog {
	t.Helper()
	entries := []string{`{"type": "Stage", "title": "main"}`}
	for resource := range strings.SplitSeq(resources, " | ") {
		if ref, parameters, found := strings.Cut(resource, "]"); found {
			kind, title, _ := strings.Cut(ref, "[")
			entries = append(entries, fmt.Sprintf(`{"type": %q, "title": %q, "parameters": {%s}}`, kind, title, parameters))
		}
	}
	parsed, err := catalog.Parse([]byte(`{"resources": [` + strings.Join(entries, ",") + `]}`))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// notes lists the rules that the first item of the comparison shows, with their risks.
func notes(t *testing.T, before, after string) string {
	t.Helper()
	fleet := findings.New(redact.None, func(manifest string) string { return manifest })
	fleet.Compared("node", catalogOf(t, before), catalogOf(t, after))
	report := assess.Report(assess.Heading{ToolName: "Puppet"}, assess.Policy{Values: redact.None}, fleet)
	if report.Error != "" || len(report.Items) == 0 {
		t.Fatalf("%s to %s gives no item: %s", before, after, report.Error)
	}
	var shown []string
	for _, note := range report.Items[0].Notes {
		if !note.Implied {
			shown = append(shown, note.Rule+" "+string(note.Risk))
		}
	}
	return strings.Join(shown, ", ")
}

func TestEachChangeGetsItsNotes(t *testing.T) {
	const users = ` | Resources[user] "purge": true`
	const issue = `, "notify": "Exec[e]" | Exec[e] "command": "/usr/bin/openssl req -new", "refreshonly": true`
	for _, c := range [][3]string{
		{`File[/d] "ensure": "directory"`, `File[/d] "ensure": "absent"`, "directory-removed high"},
		{`User[a] "groups": ["users"]`, `User[a] "groups": ["users", "wheel"]`, "admin-group high"},
		{`User[a] "groups": ["wheel"]`, `User[a] "groups": ["users", "wheel"]`, "not-judged medium"},
		{``, `Ssh_authorized_key[a] "user": "root"`, "ssh-change high"},
		{``, `File_line[a] "path": "/etc/ssh/sshd_config", "line": "PermitRootLogin yes"`, "root-login high"},
		{``, `File[/etc/sudoers.d/a] "content": "a ALL=(ALL) NOPASSWD: ALL"`, "sudo-change high"},
		{`User[a]` + users, users, "user-removed high"},
		{`Postgresql_database[a]`, `Postgresql_database[a] "ensure": "absent"`, "data-loss critical"},
		{`Cron[a]`, `Cron[a] "ensure": "absent"`, "resource-removed medium"},
		{`File[/a] "ensure": "absent"`, ``, ""},
		{`File[a] "path": "/a"`, `File[a] "path": "/b"`, "leaves-unmanaged low, not-judged medium"},
		{`Resources[user]`, `Resources[user] "purge": true`, "purge-enabled high"},
		{``, `Class[Role::Web] | Package[a]`, "role-change high"},
		{`Class[Roles::Web] | Package[a]`, ``, "role-change medium"},
		{`Service[a] "enable": true`, `Service[a] "enable": false`, "service-stopped medium"},
		{`Package[a] "ensure": "1.10"`, `Package[a] "ensure": "1.9"`, "package-downgrade high"},
		{`Package[a] "ensure": "2.0"`, `Package[a] "ensure": "2.0~rc1"`, "package-downgrade high"},
		{`Package[a] "ensure": "1.2-10.el9"`, `Package[a] "ensure": "1.2-9.el9"`, "package-downgrade high"},
		{`Package[a] "ensure": "9.0"`, `Package[a] "ensure": "1:1.0"`, "not-judged medium"},
		{`Package[a] "ensure": "1.2-3"`, `Package[a] "ensure": "1.2"`, "not-judged medium"},
		{`Package[a] "ensure": "latest"`, `Package[a] "ensure": "1.0"`, "not-judged medium"},
		{`File[/a] "mode": "0600"`, `File[/a] "mode": "u=rw,go=r"`, "mode-loosened medium"},
		{`File[/a] "mode": "0755"`, `File[/a] "mode": "4755"`, "mode-loosened medium"},
		{`File[/a.key] "mode": "0600"`, `File[/a.key] "mode": "0644"`, "mode-loosened high"},
		{`File[/a] "mode": "0444"`, `File[/a] "mode": "0640"`, "not-judged medium"},
		{``, `File[/tmp/a] "mode": "1777"`, "not-judged medium"},
		{`Exec[a] "unless": "x"`, `Exec[a]`, "unguarded-exec high"},
		{``, `Exec[a] "refreshonly": true`, "not-judged medium"},
		{`File[/a.pem] "content": "1"`, `File[/a.pem] "content": "2"`, "key-regenerated high"},
		{`File[/csr] "content": "1"` + issue, `File[/csr] "content": "2"` + issue, "key-regenerated high"},
		{``, `Exec[a] "command": "ssh-keygen -f k", "creates": "/k"`, "key-regenerated medium"},
		{
			`File[/a] "mode": "0600" | Reboot[r]`, `File[/a] "mode": "0400", "notify": "Reboot[r]" | Reboot[r]`,
			"host-reboot high, not-judged medium",
		},
		{``, `Firewall[100 allow]`, "firewall-change high"},
		{`File[/etc/nftables.conf] "owner": "a"`, `File[/etc/nftables.conf] "owner": "b"`, "not-judged medium"},
		{``, `File_line[a] "path": "/etc/sysctl.conf"`, "sysctl-change medium"},
		{``, `File[/etc/modules-load.d/a.conf]`, "kernel-module-change medium"},
		{`Yumrepo[a] "baseurl": "1"`, `Yumrepo[a] "baseurl": "2"`, "package-source-change medium"},
		{`File[/d] "ensure": "directory"`, `File[/d] "ensure": "absent", "force": true`, "directory-removed critical"},
		{`File[/a]`, `File[/a] "ensure": "absent"`, "file-removed medium"},
		{`File[/a]`, `File[/a] "ensure": "absent", "noop": true`, ""},
		{`User[a]`, `User[a] "ensure": "absent", "managehome": true`, "user-removed critical"},
		{`User[a] "uid": 1000`, `User[a] "uid": 0`, "root-login high"},
		{`Package[a]`, `Package[a] "ensure": "purged"`, "package-removed high"},
		{`Package[a]`, ``, "leaves-unmanaged low"},
		{``, `Tidy[/var/log] "age": "1w"`, "purge-enabled high"},
		{`Service[a] "ensure": "running"`, `Service[a] "ensure": false`, "service-stopped high"},
		{`File[/a] | Service[s]`, `File[/a] "content": "1", "notify": "Service[s]" | Service[s]`, "service-restart medium, not-judged medium"},
		{`File[/etc/motd] "content": "1"`, `File[/etc/motd] "content": "2"`, ""},
		{``, `Notify[a] | Package[z]`, ""},
		{`User[a] "comment": "A"`, `User[a] "comment": "B"`, ""},
		{`File[/etc/a.conf] "content": "1"`, `File[/etc/a.conf] "content": "2"`, "not-judged low"},
		{``, `Cron[a] "command": "/bin/a"`, "not-judged medium"},
		{``, `Unheard_of[a]`, "not-judged medium"},
	} {
		if got := notes(t, c[0], c[1]); got != c[2] {
			t.Errorf("%s to %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
