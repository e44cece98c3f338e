package host_test

import (
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/host"
)

type state = host.State

// A change is one step, on a file unless it has another kind.
type change struct {
	hazard.Subject
	step host.Step
}

func (c *change) Touches(area host.Area) bool { return area.HasPath(c.step.Name) }

func (c *change) Step() host.Step { return c.step }

func file(path string, from, to state) host.Step {
	return host.Step{Kind: host.File, Name: path, From: from, To: to}
}

func editing(path, before, after string) host.Step {
	return file(path, state{Text: before}, state{Text: after})
}

func chmod(path, before, after string) host.Step {
	return file(path, state{Mode: before}, state{Mode: after})
}

func thing(kind host.Kind, name string, from, to state) host.Step {
	return host.Step{Kind: kind, Name: name, From: from, To: to}
}

// judge returns the rules and risks of the notes about that time, and their texts.
func judge(step host.Step, when drift.When) (rules, text string) {
	c := &change{step: step, Subject: hazard.Subject{MayShow: func(string) bool { return true }}}
	var names []string
	for _, note := range host.Settle(slices.Concat(host.Rules[*change](), host.Unjudged[*change]()).Notes(c, "Tool")) {
		if !note.Implied && note.When == when {
			names = append(names, note.Rule+":"+string(note.Risk))
			text += string(note.Text + " " + note.Checklist)
		}
	}
	return strings.Join(names, " "), text
}

const sshd, dropIn, sudoers = "/etc/ssh/sshd_config", "/etc/ssh/sshd_config.d/a.conf", "/etc/sudoers"

// Each step is judged as what applying does. Then it is taken as done on the host, with applying to undo it.
func TestAHarmIsJudgedBothWays(t *testing.T) {
	const ssh, sudo, unknown = "ssh-change:high", "sudo-change:high", "not-judged:medium"
	for name, c := range map[string]struct {
		step                         host.Step
		applying, says, now, saysNow string
	}{
		"root with a password": {
			editing(sshd, "PermitRootLogin no", "permitrootlogin yes"),
			"root-login:high", "over SSH", "root-login-now:high", "`PermitRootLogin yes`",
		},
		"root with a key":      {editing(sshd, "", "PermitRootLogin prohibit-password"), ssh, "", "", ""},
		"root in a comment":    {editing(sshd, "", "# PermitRootLogin yes"), ssh, "", "", ""},
		"root as before":       {editing(sshd, "PermitRootLogin yes", "Port 2\nPermitRootLogin yes"), ssh, "", "", ""},
		"root in another file": {editing("/srv/notes", "", "PermitRootLogin yes"), unknown, "", "", ""},
		"root after a refusal": {editing(sshd, "PermitRootLogin no", "PermitRootLogin no\nPermitRootLogin yes"), ssh, "", "", ""},
		"root before a refusal": {
			editing(sshd, "PermitRootLogin yes\nPermitRootLogin no", "PermitRootLogin yes"), "root-login:high", "", "root-login-now:high", "",
		},
		"root in a Match block": {
			editing(sshd, "PermitRootLogin no", "PermitRootLogin no\nMatch Address *\n PermitRootLogin yes"),
			"root-login:high", "", "root-login-now:high", "",
		},
		"root from never to a key": {
			editing(sshd, "PermitRootLogin no", "PermitRootLogin without-password"),
			"ssh-weakened:high", "", "ssh-weakened-now:high", "root use a key",
		},
		"passwords in a drop-in": {
			editing(dropIn, "", "PasswordAuthentication=yes"), "ssh-weakened:high", "", "ssh-weakened-now:high", "`PasswordAuthentication yes`",
		},
		"passwords by default": {
			editing(sshd, "PasswordAuthentication no", "#PasswordAuthentication no"),
			"ssh-weakened:medium " + ssh, "", "ssh-weakened-now:medium", "does not set",
		},
		"a switch by its other name": {editing(sshd, "ChallengeResponseAuthentication no", "KbdInteractiveAuthentication no"), ssh, "", "", ""},
		"a safe default":             {editing(sshd, "PermitEmptyPasswords no", ""), ssh, "", "", ""},
		"no list of users": {
			editing(sshd, "AllowUsers canary", ""), "ssh-weakened:medium " + ssh, "", "ssh-weakened-now:medium", "`AllowUsers`",
		},
		"one more key": {
			editing("/root/.ssh/authorized_keys", "ssh-rsa A", "ssh-rsa A\nssh-ed25519 canary"), ssh, "another key", "ssh-key-now:high", "",
		},
		"a key's comment": {editing("/root/.ssh/authorized_keys", "ssh-rsa A old", "ssh-rsa A new"), ssh, "locks out", "", ""},
		"SELinux": {
			editing("/etc/selinux/config", "SELINUX=enforcing", "SELINUX=disabled"), "protection-off:high", "", "protection-off-now:high", "",
		},

		"sudo for everything": {
			editing(sudoers, "", "canary ALL=(ALL) NOPASSWD: ALL"), sudo, "anything without a password", "sudo-grant-now:high", "anything",
		},
		"sudo for one command": {
			editing(sudoers, "", "a ALL=(ALL) NOPASSWD: /bin/canary"), sudo, "as root**.", "sudo-grant-now:high", "a command",
		},
		"sudo with a password": {editing(sudoers, "", "%a ALL=(ALL:ALL) ALL"), sudo, "", "sudo-grant-now:high", "**run anything** now"},
		"sudo that never asks": {editing(sudoers, "", "Defaults !authenticate"), sudo, "", "sudo-grant-now:high", "without a password"},
		"sudo for less":        {editing(sudoers, "a ALL=NOPASSWD: /a, /b", "a ALL = NOPASSWD: /b"), sudo, "", "", ""},
		"sudo that asks again": {editing(sudoers, "a ALL=NOPASSWD: /a", "a ALL=NOPASSWD: /a, PASSWD: /b"), sudo, "", "", ""},
		"doas": {
			editing("/etc/doas.conf", "permit a", "permit nopass a"), sudo, "", "sudo-grant-now:high", "without a password",
		},
		"a second ID 0": {
			thing(host.User, "toor", state{}, state{UID: "0"}), "root-login:high", "another name", "root-login-now:high", "ID 0",
		},
		"root itself": {thing(host.User, "root", state{}, state{UID: "0", Groups: []string{"wheel"}}), unknown, "", "", ""},
		"docker among a list": {
			thing(host.User, "a", state{}, state{Groups: []string{"users, docker"}}),
			"admin-group:high", "`docker`", "admin-group-now:high", "`docker`",
		},
		"a group that only logs": {thing(host.User, "a", state{}, state{Groups: []string{"adm"}}), unknown, "", "", ""},
		"a member of sudo": {
			thing(host.Group, "sudo", state{}, state{Members: []string{"a"}}), "admin-group:high", "", "admin-group-now:high", "",
		},

		"sudoers for all": {chmod(sudoers, "0440", "0666"), "mode-loosened:high " + sudo, "", "mode-loosened-now:high", "write"},
		"sudoers given away": {
			file(sudoers, state{Owner: "root"}, state{Owner: "a"}), "mode-loosened:high " + sudo, "", "mode-loosened-now:high", "other than root",
		},
		"a host key": {
			chmod("/etc/ssh/ssh_host_rsa_key", "0600", "0644"), "mode-loosened:high " + ssh, "", "mode-loosened-now:high", "secret",
		},
		"a certificate":  {chmod("/etc/a/fullchain.pem", "0600", "0644"), "mode-loosened:medium", "", "mode-loosened-now:medium", ""},
		"a tighter mode": {chmod("/etc/a.conf", "0644", "0600"), "not-judged:low", "", "", ""},

		"a firewall": {
			thing(host.Service, "nftables", state{}, state{Stopped: true}),
			"service-stopped:high", "protects", "service-stopped-now:high", "protects",
		},
		"a service": {
			thing(host.Service, "a", state{}, state{Stopped: true}), "service-stopped:high", "", "service-stopped-now:high", "should run",
		},
		"at boot": {thing(host.Service, "a", state{}, state{Disabled: true}), "service-stopped:medium", "", "service-stopped-now:medium", ""},
	} {
		rules, text := judge(c.step, drift.OnApply)
		if rules != c.applying || !strings.Contains(text, c.says) || strings.Contains(text, "canary") {
			t.Errorf("%s: applying gives %q saying %q, want %q saying %q", name, rules, text, c.applying, c.says)
		}
		c.step.From, c.step.To = c.step.To, c.step.From
		rules, _ = judge(c.step, drift.Now)
		if rules != "" {
			t.Errorf("%s: got %q about a host that nobody looked at", name, rules)
		}
		c.step.Live = true
		rules, text = judge(c.step, drift.Now)
		if rules != c.now || !strings.Contains(text, c.saysNow) || strings.Contains(text, "canary") {
			t.Errorf("%s: now gives %q saying %q, want %q saying %q", name, rules, text, c.now, c.saysNow)
		}
	}
}

func TestWhatIsWrongNowNeedsEvidence(t *testing.T) {
	gone := state{Absent: true}
	for name, c := range map[string]struct {
		step host.Step
		want string
	}{
		"a file that is new":       {host.Step{Kind: host.File, From: gone}, ""},
		"a file that was removed":  {host.Step{Kind: host.File, From: gone, Removed: true}, "missing-now:medium"},
		"a user that was removed":  {host.Step{Kind: host.User, From: gone, Removed: true}, "missing-now:high"},
		"a symbolic mode, tighter": {chmod("/a", "0664", "g-w"), "mode-loosened-now:medium"},
		"a symbolic mode, looser":  {chmod("/a", "0644", "g+w"), ""},
	} {
		c.step.Live = true
		got, _ := judge(c.step, drift.Now)
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLowNeedsEvidence(t *testing.T) {
	const low, medium = "not-judged:low", "not-judged:medium"
	isNew := state{Absent: true}
	for _, c := range []struct {
		step       host.Step
		want, says string
	}{
		{editing("/etc/motd", "a", "root is watching"), "", ""},
		{editing("/usr/share/doc/a/b", "a", "b"), "", ""},
		{host.Step{Inert: true}, "", ""},
		{editing("/etc/app/app.conf", "workers = 1", "# no password\nworkers = 2"), low, ""},
		{thing(host.Folder, "/opt/app", isNew, state{}), low, ""},
		{thing(host.Package, "htop", isNew, state{}), low, ""},
		{editing("/etc/app/app.conf", "requireAuth = true", "requireAuth = false"), medium, "signing in"},
		{editing("/etc/postgresql/15/main/pg_hba.conf", "a", "b"), medium, "stored data"},
		{editing("/etc/nginx/a.conf", "a", "b"), medium, "traffic"},
		{editing("/etc/hosts", "a", "b"), medium, "traffic"},
		{editing("/etc/audit/rules.d/a.rules", "a", "b"), medium, "defences"},
		{editing("/etc/security/limits.conf", "a", "b"), medium, "allows"},
		{editing("/etc/cron.d/README", "a", "b"), medium, "what it runs"},
		{editing("/etc/app/start", "", "#!/bin/sh"), medium, ""},
		{editing("/opt/app/blob", "a", "b"), medium, ""},
		{thing(host.Package, "telnetd", isNew, state{}), medium, "traffic"},
		{thing(host.Package, "htop", state{}, state{}), medium, ""},
		{host.Step{Kind: host.File, Name: "/etc/motd", Runs: true}, medium, "what it runs"},
		{host.Step{Name: "unheard of"}, medium, ""},
	} {
		got, text := judge(c.step, drift.OnApply)
		if got != c.want || !strings.Contains(text, c.says) || strings.Contains(text, "{address}") != (got == medium) {
			t.Errorf("%+v: got %q saying %q, want %q saying %q", c.step, got, text, c.want, c.says)
		}
	}
}
