package ansible_test

import (
	"os"
	"path/filepath"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab/forgelab"
)

func wrongNow(found drift.Item) (text string) {
	for _, note := range found.Notes {
		if note.When == drift.Now {
			text += string(note.Text)
		}
	}
	return text
}

func TestWhatATaskWouldPutRightIsWrongNow(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		const rest = "# canary-in-a-comment\nBanner /canary\n"
		s.write(files{
			"hosts/a/etc/ssh/sshd_config":          rest + "PasswordAuthentication yes\nPermitRootLogin yes\n",
			"hosts/a/etc/ssh/sshd_config.d/a.conf": rest + "PermitEmptyPasswords yes\n",
			"hosts/a/etc/ssh/ssh_host_ed25519_key": "canary-key",
			"hosts/a/etc/sudoers.d/ops":            "ops ALL=(ALL) /bin/a\n",
			"hosts/a/etc/sudoers.d/left":           "canary ALL=(ALL) NOPASSWD: ALL\n",
			"sshd.j2":                              "PermitEmptyPasswords no\n",
		})
		forgelab.Must(t, os.Chmod(filepath.Join(s.root, "hosts/a/etc/sudoers.d/ops"), 0o666))
		s.play(`
vars: {ssh_password_authentication: "no", api_token: canary-name, sshd: "{{ root }}/etc/ssh/sshd_config"}
tasks:
  - name: Switches
    lineinfile: {path: "{{ sshd }}", regexp: "^{{ item.key }}", line: "{{ item.key }} {{ item.value }}"}
    loop: [{key: PasswordAuthentication, value: "{{ ssh_password_authentication }}"}, {key: PermitRootLogin, value: "no"}]
  - {name: Block, blockinfile: {path: "{{ sshd }}", block: PermitRootLogin no}, no_log: true}
  - {name: Drop-in, template: {dest: "{{ sshd }}.d/a.conf", src: sshd.j2}}
  - {name: Key, file: {path: "{{ root }}/etc/ssh/ssh_host_ed25519_key", mode: "0600"}}
  - {name: Sudo, copy: {dest: "{{ root }}/etc/sudoers.d/ops", content: "ops ALL=(ALL) /bin/b\n", mode: 0440}}
  - {name: Left, file: {path: "{{ root }}/etc/sudoers.d/left", state: absent}}
  - {name: Secret path, file: {path: "{{ where }}", state: directory}, vars: {where: "{{ root }}/{{ one | upper }}"},
     loop: ["{{ api_token }}"], loop_control: {loop_var: one}}`)
		report := s.scan()
		expect(t, report, drift.Drifted,
			"update Switches[#1] on a +ssh-weakened-now +ssh-change", "update Switches[#2] on a +root-login-now +ssh-change",
			"update Block on a +root-login-now +ssh-change", "update Drop-in on a +ssh-weakened-now +ssh-change",
			"update Key on a +mode-loosened-now +ssh-change", "update Sudo on a +mode-loosened-now +sudo-change",
			"delete Left on a +file-removed +sudo-grant-now +sudo-change", "create Secret path[#1] on a")
		says(t, wrongNow(item(t, report, "Switches[#1]")), "/etc/ssh/sshd_config` has `PasswordAuthentication yes`")
		says(t, wrongNow(item(t, report, "Switches[#2]")), "Root can sign in", "/etc/ssh/sshd_config` has `PermitRootLogin yes`")
		says(t, string(item(t, report, "Switches[#2]").Detail), "/etc/ssh/sshd_config")
		says(t, wrongNow(item(t, report, "Block")), "the file has")
		keepsSecrets(t, report)

		s.options.Values = redact.None
		says(t, wrongNow(item(t, s.scan(), "Switches[#2]")), "the file has")
	})
}

// A program named id stands in for the host's, since the test may not give an account root's ID or groups.
func TestAUserIsJudgedByWhatTheHostSaysOfIt(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		tools := t.TempDir()
		const id = `#!/bin/sh
case "$2" in
daemon) echo "uid=0(daemon) gid=1(daemon) groups=1(daemon),27(sudo)" ;;
nobody) echo "uid=9(nobody) gid=9(nogroup) groups=9(nogroup),6(disk)" ;;
esac
`
		forgelab.Must(t, os.WriteFile(filepath.Join(tools, "id"), []byte(id), 0o755))
		s.options.Env = append(s.options.Env, "PATH="+tools+":"+s.bin+":"+os.Getenv("PATH"))
		s.play(`
tasks:
  - {name: Goes, user: {name: daemon, state: absent}}
  - {name: Leaves, user: {name: nobody, groups: [daemon]}}
  - {name: Stays, user: {name: nobody, groups: [daemon, disk], append: true}}`)
		report := s.scan()
		expect(t, report, drift.Drifted,
			"delete Goes on a +user-removed +root-login-now +admin-group-now", "update Leaves on a +admin-group-now", "update Stays on a")
		says(t, wrongNow(item(t, report, "Leaves")), "`disk`")
	})
}
