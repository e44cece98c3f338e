package ansible_test

import (
	"testing"

	"driftbot/internal/config"
	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
	"driftbot/internal/scan/ansible"
)

func TestSuggest(t *testing.T) {
	const play = "- hosts: all\n  roles: [web]\n"
	dir := t.TempDir()
	lab.WriteFiles(t, dir, files{
		"ops/site.yml": "- import_playbook: parts/web.yml\n", "ops/parts/web.yml": play, "ops/hosts.ini": "a\n",
		"ops/playbooks/backup.yaml": "\ufeff- hosts: all\r\n  vars: {a: !vault x}\r\n  tasks: []\r\n",
		"lab/site.yml":              play, "lab/ansible.cfg": "[defaults]\ninventory = elsewhere\n", "lab/inventory": "a\n",
		"alone.yml": play,
		// None of these is a playbook to run.
		"ops/roles/web/tests/test.yml": play, ".cache/site.yml": play, "ingress.yaml": "- hosts: [a.example.test]\n",
		"steps.yml": "- name: A task\n  ping:\n", "empty.yml": "", "broken.yml": "- [",
	})
	target := func(name, path, playbook string, inventory ...string) config.Target {
		return config.Target{Name: name, Path: path, Engine: "ansible", Ansible: config.Ansible{Playbook: playbook, Inventory: inventory}}
	}
	forgelab.Equal(t, "the targets", ansible.Engine.Suggest(dir), []config.Target{
		target("alone", ".", "alone.yml"),
		target("lab/site", "lab", "site.yml"),
		target("ops/playbooks/backup", "ops", "playbooks/backup.yaml", "hosts.ini"),
		target("ops/site", "ops", "site.yml", "hosts.ini"),
	})
}
