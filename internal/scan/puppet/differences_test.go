package puppet_test

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
)

// catalogOf writes resources, given as `Type[title] "parameter": value, ...` and joined by " | ", as a catalog.
func catalogOf(resources string) []byte {
	entries := []string{`{"type": "Stage", "title": "main"}`}
	for resource := range strings.SplitSeq(resources, " | ") {
		if ref, parameters, found := strings.Cut(resource, "]"); found {
			kind, title, _ := strings.Cut(ref, "[")
			entries = append(entries, fmt.Sprintf(`{"type": %q, "title": %q, "parameters": {%s}}`, kind, title, parameters))
		}
	}
	return []byte(`{"name": "node", "resources": [` + strings.Join(entries, ",") + `]}`)
}

func compareResources(t *testing.T, before, after string, values redact.Mode) drift.Report {
	t.Helper()
	report := compareSaved(catalogOf(before), catalogOf(after), values)
	if report.Error != "" {
		t.Fatal(report.Error)
	}
	return report
}

func TestNoiseIsNoItem(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{`Firewall[a] "dport": 443, "proto": ["tcp"], "log": true`, `Firewall[a] "dport": ["443"], "proto": "tcp", "log": "true"`},
		{`Thing[a] "ports": {"https": 443}`, `Thing[a] "ports": {"https": "443"}`},
		{`File[/a] "mode": "644", "require": []`, `File[/a] "mode": "0644", "tag": "x", "alias": "y", "owner": null`},
		{`File[conf] "path": "/a/" | Service[s] "subscribe": "File[conf]"`, `File[/a] | Service[s] "subscribe": "File[/a]"`},
		{`Package[web] "name": "nginx", "ensure": "present"`, `Package[nginx] "ensure": "installed"`},
		{`Exec[old] "command": "/bin/x"`, `Exec[new] "command": "/bin/x"`},
		{`User[a] "groups": ["x", "y"]`, `User[a] "groups": ["y", "x"]`},
		{`File[/a] "content": "hi"`, `File[/a] "content": {"__ptype": "Binary", "__pvalue": "aGk="}`},
		{`File[/a] "content": "hi"`, `File[/a] "content": {"__ptype": "Sensitive", "__pvalue": "hi"}`},
		{`Node[__node_regexp__a]`, `Node[__node_regexp__ab]`},
	} {
		equal(t, c[0], addresses(compareResources(t, c[0], c[1], redact.Safe)), nil)
	}
}

func TestSmallDifferencesAreKept(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{`"content": "a"`, `"content": "a\n"`},
		{`"content": "a\n"`, `"content": "a\r\n"`},
		{``, `"content": ""`},
		{`"content": "{\"a\": 1}"`, `"content": "{\"a\":  1}"`},
		{`"content": "a: 1\nb: 2\n"`, `"content": "a: \"1\"\nb: 2\n"`},
		{`"size": 9007199254740992`, `"size": 9007199254740993`},
		{`"search": ["/bin", "/sbin"]`, `"search": ["/sbin", "/bin"]`},
		{`"search": "/bin"`, `"search": ["/bin", "/sbin"]`},
		{``, `"members": []`},
		{`"options": {"a": ""}`, `"options": {}`},
		{`"path": "/a"`, `"path": "/b"`},
		{"\"content\": \"\xfe\"", "\"content\": \"\xff\""},
		{`"content": {"__ptype": "Binary", "__pvalue": "/wA="}`, `"content": {"__ptype": "Binary", "__pvalue": "/wE="}`},
	} {
		for _, values := range redact.Modes {
			if item := itemOf(t, compareResources(t, "File[f] "+c[0], "File[f] "+c[1], values), "File[f]"); len(item.Changes) == 0 {
				t.Errorf("%s against %s names no change under %s", c[0], c[1], values)
			}
		}
	}
}

func TestOnlyChangesOnTheHostRestart(t *testing.T) {
	t.Parallel()
	const tell, running = `"notify": "Service[s]"`, ` | Service[s] "ensure": "running"`
	const folder = ` | File[/d] "ensure": "directory", "recurse": true, "purge": true, ` + tell
	const concat = ` | Concat_file[c] "path": "/c", "tag": "t" | Service[s] "subscribe": "File[/c]"`
	for _, c := range []struct {
		name, before, after, rest string
		restarts                  bool
	}{
		{"a mode", `File[/a] "mode": "0600"`, `File[/a] "mode": "0400", ` + tell, running, true},
		{"a backup setting", `File[/a]`, `File[/a] "backup": false, ` + tell, running, false},
		{"an owner that is let go", `File[/a] "owner": "x"`, `File[/a] ` + tell, running, false},
		{"content that is not replaced", `File[/a] "content": "1"`, `File[/a] "content": "2", "replace": false, ` + tell, running, false},
		{"a noop resource", `File[/a] "content": "1"`, `File[/a] "content": "2", "noop": true, ` + tell, running, false},
		{"a stopped service", `File[/a]`, `File[/a] "content": "2", ` + tell, ` | Service[s] "ensure": "stopped"`, false},
		{"an unpinned package", `Package[p] "ensure": "1.2"`, `Package[p] "ensure": "installed", ` + tell, running, false},
		{"a guarded command's text", `Exec[e] "creates": "/x"`, `Exec[e] "command": "b", "creates": "/x", ` + tell, running, false},
		{"a new guard", `Exec[e] "creates": "/x"`, `Exec[e] "creates": "/y", ` + tell, running, true},
		{"a file that is purged", `File[/d/e/a] "content": "1"`, ``, folder + running, true},
		{"a file under its own folder", `File[/d/e/a] "content": "1"`, ``, ` | File[/d/e] "ensure": "directory"` + folder + running, false},
		{"a removed fragment", `Concat_fragment[f] "target": "other", "tag": "t"`, ``, concat, true},
		{"a cycle", `File[/a]`, `File[/a] "content": "2", ` + tell, running + `, "notify": "Exec[e]" | Exec[e] ` + tell, true},
	} {
		equal(t, c.name, len(compareResources(t, c.before+c.rest, c.after+c.rest, redact.Safe).Restarts) == 1, c.restarts)
	}
}

func TestEachChangeGetsItsNotes(t *testing.T) {
	t.Parallel()
	const users = ` | Resources[user] "purge": true`
	const issue = `, "notify": "Exec[e]" | Exec[e] "command": "/usr/bin/openssl req -new", "refreshonly": true`
	for _, c := range [][3]string{
		{`File[/d] "ensure": "directory"`, `File[/d] "ensure": "absent"`, "directory-removed high"},
		{`User[a] "groups": ["users"]`, `User[a] "groups": ["users", "wheel"]`, "admin-group high"},
		{`User[a] "groups": ["wheel"]`, `User[a] "groups": ["users", "wheel"]`, ""},
		{``, `Ssh_authorized_key[a] "user": "root"`, "ssh-change high"},
		{``, `File_line[a] "path": "/etc/ssh/sshd_config", "line": "PermitRootLogin yes"`, "root-login high"},
		{``, `File[/etc/sudoers.d/a] "content": "a ALL=(ALL) NOPASSWD: ALL"`, "sudo-change high"},
		{`User[a]` + users, users, "user-removed high"},
		{`Postgresql_database[a]`, `Postgresql_database[a] "ensure": "absent"`, "data-loss critical"},
		{`Cron[a]`, `Cron[a] "ensure": "absent"`, "resource-removed medium"},
		{`File[/a] "ensure": "absent"`, ``, ""},
		{`File[a] "path": "/a"`, `File[a] "path": "/b"`, "leaves-unmanaged low"},
		{`Resources[user]`, `Resources[user] "purge": true`, "purge-enabled high"},
		{``, `Class[Role::Web] | Package[a]`, "role-change high"},
		{`Class[Roles::Web] | Package[a]`, ``, "role-change medium"},
		{`Service[a] "enable": true`, `Service[a] "enable": false`, "service-stopped medium"},
		{`Package[a] "ensure": "1.10"`, `Package[a] "ensure": "1.9"`, "package-downgrade high"},
		{`Package[a] "ensure": "2.0"`, `Package[a] "ensure": "2.0~rc1"`, "package-downgrade high"},
		{`Package[a] "ensure": "1.2-10.el9"`, `Package[a] "ensure": "1.2-9.el9"`, "package-downgrade high"},
		{`Package[a] "ensure": "9.0"`, `Package[a] "ensure": "1:1.0"`, ""},
		{`Package[a] "ensure": "1.2-3"`, `Package[a] "ensure": "1.2"`, ""},
		{`Package[a] "ensure": "latest"`, `Package[a] "ensure": "1.0"`, ""},
		{`File[/a] "mode": "0600"`, `File[/a] "mode": "u=rw,go=r"`, "mode-loosened medium"},
		{`File[/a] "mode": "0755"`, `File[/a] "mode": "4755"`, "mode-loosened medium"},
		{`File[/a.key] "mode": "0600"`, `File[/a.key] "mode": "0644"`, "mode-loosened high"},
		{`File[/a] "mode": "0444"`, `File[/a] "mode": "0640"`, ""},
		{``, `File[/tmp/a] "mode": "1777"`, ""},
		{`Exec[a] "unless": "x"`, `Exec[a]`, "unguarded-exec high"},
		{``, `Exec[a] "refreshonly": true`, ""},
		{`File[/a.pem] "content": "1"`, `File[/a.pem] "content": "2"`, "key-regenerated high"},
		{`File[/csr] "content": "1"` + issue, `File[/csr] "content": "2"` + issue, "key-regenerated high"},
		{``, `Exec[a] "command": "ssh-keygen -f k", "creates": "/k"`, "key-regenerated medium"},
		{`File[/a] "mode": "0600" | Reboot[r]`, `File[/a] "mode": "0400", "notify": "Reboot[r]" | Reboot[r]`, "host-reboot high"},
		{``, `Firewall[100 allow]`, "firewall-change high"},
		{`File[/etc/nftables.conf] "owner": "a"`, `File[/etc/nftables.conf] "owner": "b"`, ""},
		{``, `File_line[a] "path": "/etc/sysctl.conf"`, "sysctl-change medium"},
		{``, `File[/etc/modules-load.d/a.conf]`, "kernel-module-change medium"},
		{`Yumrepo[a] "baseurl": "1"`, `Yumrepo[a] "baseurl": "2"`, "package-source-change medium"},
	} {
		var notes []string
		for _, note := range compareResources(t, c[0], c[1], redact.None).Items[0].Notes {
			if !note.Implied {
				notes = append(notes, note.Rule+" "+string(note.Risk))
			}
		}
		equal(t, c[0]+" to "+c[1], strings.Join(notes, ", "), c[2])
	}
}

func TestCopiesOfHiddenValuesStayHidden(t *testing.T) {
	t.Parallel()
	const sensitive = `{"__ptype": "Sensitive", "__pvalue": "canary-value"}`
	for _, after := range []string{
		`Class[App] "key": ` + sensitive + ` | Exec[run canary-value] "notify": "Service[canary-value]" | Service[canary-value]`,
		`Class[App] "word": "canary-value" | File[/a] "show_diff": false, "content": "login canary-value now"`,
		`Class[App] "db_password": "canary-value" | File[/a] "content": "connect with canary-value"`,
		`Exec[e] "command": ["/bin/login", ` + sensitive + `] | File[/a] "content": "canary-value"`,
	} {
		report := compareResources(t, `Class[App] | Service[canary-value]`, after+` | Service[canary-value]`, redact.All)
		hasStatus(t, report, drift.Drifted)
		lacks(t, asJSON(report), "canary-value")
	}
}

func TestAHiddenFilesPlainWordsAreNotMaskedInTitles(t *testing.T) {
	t.Parallel()
	const hidden = `File[/etc/kubernetes/a] "show_diff": false, "content": "cluster: kubernetes\npassword: canaryword\n" | File[/b] "content": "canaryword"`
	report := compareResources(t, "", hidden, redact.All)
	equal(t, "items", addresses(report), []string{"File[/b]", "File[/etc/kubernetes/a]"})
	lacks(t, asJSON(report), "canaryword")
}

func TestExportedResourcesChangeNothingOnTheirOwnNode(t *testing.T) {
	t.Parallel()
	report := compareResources(t, "", `Host[a] "ip": "192.0.2.1"}, "exported": true, "unused": {`, redact.Safe)
	hasStatus(t, report, drift.Clean)
	equal(t, "not checked", report.NotChecked[0].What, "Host[a]")
}

func TestManyLikeChangesFoldAndFewKeepTheirNames(t *testing.T) {
	t.Parallel()
	users := func(count int, shell string) string {
		var all []string
		for i := range count {
			all = append(all, fmt.Sprintf(`User[u%d] "shell": %q`, i, shell))
		}
		return strings.Join(all, " | ")
	}
	for count, rows := range map[int]int{4: 4, 700: 1} {
		equal(t, "rows", len(drift.Groups(compareResources(t, users(count, "/bin/sh"), users(count, "/bin/bash"), redact.Safe).Items)), rows)
	}
}
