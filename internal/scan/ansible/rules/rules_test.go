package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/scan/ansible/rules"
)

// ansibleTask is a changed task. Its arguments are written as KEY=VALUE, with commas between them.
func ansibleTask(action drift.Action, module, arguments string, handlers ...rules.Handler) rules.Task {
	args := map[string]any{}
	for argument := range strings.SplitSeq(arguments, ", ") {
		key, value, _ := strings.Cut(argument, "=")
		args[key] = value
	}
	return rules.Task{
		Subject: hazard.Subject{Item: drift.Item{Action: action}, Type: module, After: args, MayShow: func(string) bool { return true }},
		Path:    diff.Text(args["path"]), Handlers: handlers,
	}
}

func TestAnsibleRules(t *testing.T) {
	const create, update, remove = drift.Create, drift.Update, drift.Delete
	service := func(state string) rules.Handler {
		return rules.Handler{Address: "restart it", Module: "service", Args: map[string]any{"state": state}}
	}
	differing := func(s rules.Task, before, after map[string]any) rules.Task {
		s.Before, s.Leaves = before, diff.Compare(diff.Input{Before: before, After: after})
		return s
	}
	folder := func(path string) rules.Task {
		return differing(ansibleTask(remove, "file", "state=absent, path="+path), map[string]any{"state": "directory"}, nil)
	}
	mode := func(before, after string) rules.Task {
		return differing(ansibleTask(update, "file", "path=/etc/a.key"), map[string]any{"mode": before}, map[string]any{"mode": after})
	}
	sshd := func(before, after string) rules.Task {
		task := ansibleTask(update, "lineinfile", "path=/etc/ssh/sshd_config")
		task.Found.Text = [2]string{before, after}
		return differing(task, map[string]any{"content": before}, map[string]any{"content": after})
	}
	for _, c := range []struct {
		subject rules.Task
		want    string
	}{
		{ansibleTask(update, "template", "path=/etc/motd"), ""},
		{ansibleTask(update, "template", "path=/etc/a.conf", service("restarted")), "service-restart:medium not-judged:low"},
		{ansibleTask(update, "template", "path=/etc/a.conf", service("reloaded")), "not-judged:low"},
		{
			ansibleTask(update, "template", "path=/etc/a.conf", rules.Handler{Address: "web_restart", Module: "include_tasks"}),
			"service-restart:medium not-judged:low",
		},
		{ansibleTask(update, "template", "path=/etc/default/grub", rules.Handler{Module: "reboot"}), "host-reboot:high not-judged:medium"},
		{ansibleTask(update, "systemd_service", "name=a, state=stopped"), "service-stopped:high"},
		{differing(ansibleTask(update, "systemd", "name=a, masked=yes"), nil, map[string]any{"masked": true}), "service-stopped:high"},
		{ansibleTask(update, "service", "name=a, state=started"), "not-judged:medium"},
		{ansibleTask(create, "copy", "path=/usr/lib/systemd/system/a.timer"), "systemd-unit:medium"},
		{ansibleTask(update, "ini_file", "path=/etc/systemd/system/a.service.d/b.conf"), "systemd-unit:medium"},
		{ansibleTask(create, "file", "path=/etc/systemd/system/a.service.d"), "not-judged:medium"},
		{ansibleTask(create, "apt", "name=a"), "not-judged:low"},
		{ansibleTask(update, "dnf", "name=a, state=latest"), "package-upgrade:medium"},
		{ansibleTask(remove, "package", "name=a"), "package-removed:high"},
		{differing(ansibleTask(update, "apt", "name=a"), map[string]any{"rival": "1"}, nil), "package-removed:high"},
		{ansibleTask(remove, "group", "name=a"), "user-removed:high"},
		{ansibleTask(remove, "user", "name=a, remove=true"), "data-loss:critical"},
		{ansibleTask(remove, "file", "path=/var/lib/a.pid"), "file-removed:medium"},
		{folder("/opt/old"), "directory-removed:high"},
		{folder("/var/lib/etcd"), "data-loss:critical"},
		{ansibleTask(remove, "lvol", "lv=a"), "data-loss:critical"},
		{ansibleTask(remove, "postgresql_db", "name=a"), "data-loss:critical"},
		{ansibleTask(update, "filesystem", "dev=/dev/sdb"), "storage-change:high"},
		{ansibleTask(create, "command", "cmd=mkfs.xfs /dev/sdb"), "storage-change:high"},
		{ansibleTask(update, "mount", "path=/data, state=unmounted"), "mount-change:high"},
		{ansibleTask(update, "mount", "path=/data, state=mounted"), "mount-change:medium"},
		{ansibleTask(update, "lineinfile", "path=/mnt/image/etc/fstab"), "mount-change:medium"},
		{ansibleTask(update, "iptables", "chain=INPUT"), "firewall-change:high"},
		{ansibleTask(update, "service", "name=nftables.service"), "firewall-change:high"},
		{ansibleTask(update, "authorized_key", "user=a"), "ssh-change:high"},
		{ansibleTask(create, "copy", "path=/etc/ssh/sshd_config.d/a.conf"), "ssh-change:high"},
		{ansibleTask(update, "copy", "path=/etc/ssh/ssh_config"), "not-judged:medium"},
		{ansibleTask(create, "copy", "path=/etc/sudoers.d/a"), "sudo-change:high"},
		{ansibleTask(update, "user", "name=a, groups=users,wheel"), "admin-group:high"},
		{ansibleTask(update, "user", "name=a, groups=sudoku"), "not-judged:medium"},
		{ansibleTask(update, "user", "name=root, group=root, uid=0"), "not-judged:medium"},
		{ansibleTask(create, "user", "name=toor, uid=0"), "root-login:high"},
		{sshd("#PermitRootLogin yes\n", "PermitRootLogin yes\n"), "root-login:high"},
		{sshd("PermitRootLogin yes\n", "PermitRootLogin yes\nPort 22\n"), "ssh-change:high"},
		{ansibleTask(update, "template", "path=/etc/netplan/a.yaml"), "network-change:high"},
		{mode("0600", "0644"), "mode-loosened:high"},
		{mode("0644", "0600"), "mode-loosened-now:high"},
		{ansibleTask(create, "file", "path=/a, mode=0777"), "mode-loosened:high"},
		{ansibleTask(update, "copy", "path=/etc/ssl/a.crt"), "key-replaced:medium"},
		{ansibleTask(update, "sysctl", "name=vm.swappiness"), "sysctl-change:medium"},
		{ansibleTask(update, "modprobe", "name=a"), "kernel-module-change:medium"},
		{ansibleTask(create, "apt_repository", "repo=a"), "package-source-change:medium"},
		{ansibleTask(update, "cron", "name=a"), "not-judged:medium"},
		{ansibleTask(update, "unheard_of", "name=a"), "not-judged:medium"},
		{ansibleTask(update, "timezone", "name=UTC"), "not-judged:low"},
		{ansibleTask(update, "apt", "update_cache=yes"), ""},
		{ansibleTask(create, "shell", "_raw_params=make install"), "runs-command:medium"},
		{rules.Task{Subject: hazard.Subject{Type: "command"}, ForReal: true, Guessed: true}, "ran-for-real:medium reads-skipped-result:low"},
		{rules.Task{Subject: hazard.Subject{Item: drift.Item{Action: drift.Check}}}, ""},
	} {
		var got []string
		for _, note := range c.subject.Notes("Ansible") {
			if !note.Implied {
				got = append(got, fmt.Sprint(note.Rule, ":", note.Risk))
			}
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s %s %v: got %v, want %q", c.subject.Item.Action, c.subject.Type, c.subject.After, got, c.want)
		}
	}
}
