package puppet_test

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
)

// summary lists each item with its action, what it was, and the rules that it shows.
func summary(report drift.Report) []string {
	var lines []string
	for _, address := range addresses(report) {
		for _, item := range report.Items {
			if item.Address != address {
				continue
			}
			line := strings.TrimSpace(fmt.Sprint(item.Action, " ", address, " ", item.PreviousAddress))
			for _, note := range item.Notes {
				if !note.Implied {
					line += " +" + note.Rule
				}
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func TestAPathIsFollowedFromOneTypeToAnother(t *testing.T) {
	t.Parallel()
	const sshd = `File[sshd] "path": "/etc/ssh/sshd_config", "ensure": "file", "content": "Port 22\nPermitRootLogin no\n"`
	concat := func(rootLogin string) string {
		return `Concat_file[c] "path": "/etc/ssh/sshd_config", "order": "alpha", "ensure_newline": true, "replace": true` +
			` | Concat_fragment[a] "target": "c", "order": "20", "content": "PermitRootLogin ` + rootLogin + `"` +
			` | Concat_fragment[b] "target": "c", "order": "10", "content": "Port 22\n"`
	}
	const handedOver = "forget File[sshd] +handed-over"
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"to a concat with the same text":   {sshd, concat("no"), nil},
		"from a concat with the same text": {concat("no"), sshd, nil},
		"to a concat with another text": {
			sshd, concat("yes"), []string{"update Concat_file[c] File[sshd] +root-login", "create Concat_fragment[a]", "create Concat_fragment[b]"},
		},
		"to a concat whose text is unknown": {
			sshd, `Concat_file[c] "path": "/etc/ssh/sshd_config", "order": "alpha" | Concat_fragment[a] "target": "c", "source": "/x"`,
			[]string{"update Concat_file[c] File[sshd]", "create Concat_fragment[a] +ssh-change"},
		},
		"to a line": {
			sshd, `File_line[l] "path": "/etc/ssh/sshd_config", "line": "PermitRootLogin yes"`,
			[]string{handedOver, "create File_line[l] +root-login"},
		},
		"to Augeas by its context": {
			sshd, `Augeas[a] "context": "/files/etc/ssh/sshd_config/Match", "changes": "set Settings/PasswordAuthentication 'yes'"`,
			[]string{"create Augeas[a] +ssh-weakened", handedOver},
		},
		"to Augeas by its command": {
			sshd, `Augeas[a] "changes": "set /files/etc/ssh/sshd_config/PermitRootLogin yes"`, []string{"create Augeas[a] +root-login", handedOver},
		},
		"to a setting": {
			sshd, `Ini_setting[i] "path": "/etc/ssh/sshd_config", "setting": "PermitRootLogin", "value": "yes"`,
			[]string{handedOver, "create Ini_setting[i] +root-login"},
		},
		"to a type with a file of its own": {
			sshd, `Sshd_config[PermitRootLogin] "value": "yes"`, []string{handedOver, "create Sshd_config[PermitRootLogin] +root-login"},
		},
		"to a type that nobody knows": {sshd, `Own[a] "target": "/etc/ssh/sshd_config"`, []string{handedOver, "create Own[a] +ssh-change"}},
		"to a file while its title moves on": {
			`File[a] "path": "/etc/a"`, `File[a] "path": "/etc/b" | File[/etc/a]`,
			[]string{"create File[/etc/a] +not-judged", "update File[a] +handed-over +not-judged"},
		},
		"from a line to the whole file": {
			`File_line[l] "path": "/etc/a"`, `File[/etc/a] "content": "a"`,
			[]string{"create File[/etc/a] +not-judged", "forget File_line[l] +handed-over"},
		},
		"not from one line to another": {
			`File_line[l] "path": "/etc/a" | File_line[m] "path": "/etc/a"`, `File_line[m] "path": "/etc/a"`,
			[]string{"forget File_line[l] +leaves-unmanaged"},
		},
	} {
		equal(t, name, summary(compareResources(t, c.before, c.after, redact.Safe)), c.want)
	}
	taken := compareResources(t, sshd, `File_line[l] "path": "/etc/ssh/sshd_config"`, redact.Safe)
	contains(t, string(itemOf(t, taken, "File_line[l]").Detail), "`File[sshd]`")
	report := compareSaved(catalogOf(sshd), []byte(strings.Replace(string(catalogOf(concat("yes CANARY_joined"))),
		`CANARY_joined"}`, `CANARY_joined"}, "sensitive_parameters": ["content"]`, 1)), redact.All)
	equal(t, "a joined secret is marked", itemOf(t, report, "Concat_file[c]").Changes[0].Sensitive, true)
	lacks(t, asJSON(report), "CANARY")
}
