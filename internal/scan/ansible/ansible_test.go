package ansible_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
)

func TestExample(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.root = filepath.Join(s.root, "example")
		forgelab.Must(t, os.CopyFS(s.root, os.DirFS(filepath.Join(lab.Root(), "examples", "ansible"))))
		forgelab.Must(t, os.RemoveAll(filepath.Join(s.root, "hosts")))
		report := s.scan()
		const dropIn = "storage : Raise the limit on open files"
		expect(t, report, drift.Drifted,
			"create storage : Make the folders[objstore] on node1,node2",
			"create storage : Make the folders[systemd/system/objstore.service.d] on node1,node2",
			"create "+dropIn+" on node1 +service-restart +systemd-unit",
			"create storage : Describe the disk[sdb] on node1,node2",
			"create storage : Describe the disk[sdc] on node1,node2")
		disk := item(t, report, "storage : Describe the disk[sdb]")
		forgelab.Equal(t, "its place and family", []any{disk.File, disk.Line, disk.Family, disk.Cause},
			[]any{"roles/storage/tasks/disk.yml", 1, "storage : Describe the disk[*]", drift.Unknown})
		forgelab.Equal(t, "its name", disk.Object, drift.Object{Kind: "task", Name: "Describe the disk[sdb]"})
		forgelab.Equal(t, "restarts", report.Restarts, []string{"storage : Reload systemd", "storage : Restart the object store"})
		forgelab.Equal(t, "the restart", report.Refreshes[1],
			drift.Refresh{Address: report.Restarts[1], Effect: drift.Restart, Because: []string{dropIn}, Hosts: []string{"node1"}})
		forgelab.Equal(t, "reproduce", report.Reproduce, []string{"ansible-playbook --check --diff --inventory=inventory.ini site.yml"})
		says(t, report.Tool, "ansible-core "+filepath.Base(t.Name()))
		says(t, asJSON(t, report.NotChecked), "storage : Discover the disks", "skips a command")
	})
}

func TestChanges(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.write(files{
			"hosts/a/app.yaml": "replicas: 5\nmotto: old\n", "hosts/a/empty": "", "hosts/a/loose": "", "hosts/a/stale": "x",
			"hosts/a/var/lib/db/rows": "x", "hosts/a/etc/ssh/sshd_config": "Port 22\nPermitRootLogin yes\n", "blob": "\x00\x01",
		})
		s.play(`
tasks:
  - {name: Settings, copy: {dest: "{{ root }}/app.yaml", content: "replicas: 3\nmotto: new\n"}}
  - {name: Fill, copy: {dest: "{{ root }}/empty", content: text}}
  - {name: Binary, copy: {dest: "{{ root }}/blob", src: blob}}
  - {name: Mode, file: {path: "{{ root }}/loose", mode: "0666"}}
  - {name: Tidy, file: {path: "{{ root }}/{{ item }}", state: absent}, with_items: [gone, stale, var/lib/db]}
  - {name: No root, lineinfile: {path: "{{ root }}/etc/ssh/sshd_config", line: PermitRootLogin yes, state: absent}}
  - {name: Set up, command: {cmd: "true", creates: "{{ root }}/done"}}
  - {name: Account, user: {name: driftbot-test-nobody}}
  - {name: Stamp, file: {path: "{{ root }}/stale", state: touch}}
  - {name: Grouping, group_by: {key: grouped}}`)
		report := s.scan()
		expect(t, report, drift.Drifted,
			"update Settings on a", "update Fill on a", "create Binary on a", "update Mode on a +mode-loosened",
			"delete Tidy[stale] on a +file-removed", "delete Tidy[var/lib/db] on a +data-loss +directory-removed",
			"update No root on a +root-login-now +ssh-change", "create Set up on a +runs-command", "create Account on a", "update Stamp on a")
		forgelab.Equal(t, "a document's changes", item(t, report, "Settings").Changes, []drift.Change{
			{Path: "content.motto", Kind: drift.Modified}, {Path: "content.replicas", Kind: drift.Modified, Before: "5", After: "3"},
		})
		forgelab.Equal(t, "the mode", item(t, report, "Mode").Changes, []drift.Change{{Path: "mode", Kind: drift.Modified, Before: "0644", After: "0666"}})
		forgelab.Equal(t, "the cause of a touch", item(t, report, "Stamp").Cause, drift.Perpetual)
		forgelab.Equal(t, "the detail", item(t, report, "Account").Detail, "for `driftbot-test-nobody`")
	})
}

func TestIdentitySurvivesOtherDriftAndMovedLines(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		const tasks = `
tasks:
  - {name: "Write at {{ now() }}", copy: {dest: "{{ root }}/motd", content: hello}}
  - {name: Lines, lineinfile: {path: "{{ root }}/list", line: "{{ item }}"}, loop: [one, two]}
  - {name: Twin, debug: {msg: x}, changed_when: first | bool}
  - {name: Twin, debug: {msg: x}, changed_when: 1 > 0}
  - {ansible.builtin.file: {path: "{{ root }}/folder", state: directory}}`
		s.write(files{"hosts/a/list": "zero\n"})
		s.play("\nvars: {first: true}" + tasks)
		before := s.scan()
		lasting := []string{"create Write at {{ now() }} on a", "update Lines[#2] on a", "update Twin (2) on a", "create file {{ root }}/folder on a"}
		expect(t, before, drift.Drifted, append(lasting, "update Lines[#1] on a", "update Twin on a")...)

		s.write(files{"hosts/a/list": "zero\none\n"})
		s.play("\n# a comment\n\nvars: {first: false}" + tasks)
		after := s.scan()
		expect(t, after, drift.Drifted, lasting...)
		for _, now := range after.Items {
			then := item(t, before, now.Address)
			forgelab.Equal(t, now.Address, []any{now.Fingerprint(), now.Line}, []any{then.Fingerprint(), then.Line + 2})
		}
	})
}

func TestRolesFromElsewhereInTheRepository(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.write(files{
			".driftbot.yaml":  "targets: {path: ops, ansible: {playbook: site.yml, inventory: ../inventory.ini}}",
			"ops/ansible.cfg": "[defaults]\nroles_path = ../common\n",
			"ops/site.yml": `- hosts: all
  gather_facts: false
  vars_files: ["{{ not_known_yet }}.yml"]
  tasks:
    - {include_role: {name: web}, loop: [shop]}
    - when: false
      debug:
        msg: !vault |
          $ANSIBLE_VAULT;1.1;AES256
          6162
`,
			"common/web/tasks/main.yml": "- file: path={{ root }}/{{ item }} state=directory\n",
		})
		report := s.scan()
		expect(t, report, drift.Drifted, "create web : file {{ root }}/{{ item }}[shop] on a")
		forgelab.Equal(t, "the file", report.Items[0].File, "common/web/tasks/main.yml")
		forgelab.Equal(t, "the folders", report.Folders, []string{"common/web", "ops"})
		says(t, report.Reproduce[0], "(cd ops && ansible-playbook ")
	})
}

func TestHandlersAndIgnores(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.hosts("a", "b")
		s.configure("", "ignore: [{address: Accepted}]")
		s.play(`
strategy: free
vars: {unit: web}
tasks:
  - {name: By topic, debug: {msg: x}, changed_when: "inventory_hostname == 'b'", notify: kernel changed}
  - {name: By name, debug: {msg: x}, changed_when: "item == 2", loop: [1, 2], notify: ["Restart {{ unit }}", Disabled]}
  - {name: Accepted, debug: {msg: x}, changed_when: 1 > 0, notify: Unwanted}
handlers:
  - {name: Relay, debug: {msg: x}, changed_when: true, listen: kernel changed, notify: Boot}
  - {name: Boot, command: echo shutdown -r now}
  - {name: "Restart {{ unit }}", command: "true", when: not ansible_check_mode}
  - {name: Disabled, command: "true", when: false}
  - {name: Unwanted, command: "true"}`)
		report := s.scan()
		expect(t, report, drift.Drifted, "update By topic on b +host-reboot", "update By name[#2] on a,b +service-restart")
		forgelab.Equal(t, "refreshes", report.Refreshes, []drift.Refresh{
			{Address: "Boot", Effect: drift.Restart, Because: []string{"By topic"}, Hosts: []string{"b"}},
			{Address: "Relay", Effect: drift.Restart, Because: []string{"By topic"}, Hosts: []string{"b"}},
			{Address: "Restart {{ unit }}", Effect: drift.Restart, Because: []string{"By name[#2]"}, Hosts: []string{"a", "b"}},
		})
		forgelab.Equal(t, "ignored", report.Ignored, []drift.Ignored{{Address: "Accepted", Action: drift.Update, Risk: drift.Medium, Cause: drift.Unknown}})
		forgelab.Equal(t, "not checked", report.NotChecked, nil)
	})
}

func TestCleanRunSaysWhatItDidNotSee(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.play(`
tasks:
  - {name: Discover, command: "true", register: found}
  - {name: Remember, set_fact: {disks: "{{ found.stdout_lines }}"}}
  - {name: Per disk, file: {path: "{{ root }}/{{ item }}", state: directory}, loop: "{{ disks }}"}
  - {name: Raw, raw: "true"}
  - {name: Hidden, command: "true", no_log: true}
  - {name: Hidden and off, command: "true", no_log: true, when: false}
  - {name: Only for real, command: "true", when: not ansible_check_mode}
  - {name: Turned off, command: "true", when: false}
  - {name: Tolerated, copy: {src: missing, dest: "{{ root }}/x"}, ignore_errors: true}
  - block: [{name: Rescued, fail: {msg: oops}}]
    rescue: [{debug: {msg: fine}}]
  - {name: Read, command: "true", check_mode: false, changed_when: false}
  - {name: Harmless, debug: {msg: x}, check_mode: false}
  - {name: Stop here, meta: end_play, when: ansible_check_mode}`)
		playbook := forgelab.Try(os.ReadFile(filepath.Join(s.root, "site.yml"))).Must(t)
		s.write(files{"site.yml": string(playbook) + "- {name: Databases, hosts: db, gather_facts: false}\n"})
		report := s.scan()
		expect(t, report, drift.Clean)
		reasons := files{
			"Discover": "skips a command", "Raw": "skips a command", "Hidden": "skips a command", "Per disk": "the result of `Discover`",
			"Only for real": "ansible_check_mode", "Tolerated": "ignore_errors", "Rescued": "is rescued", "play Databases": "No host",
			"Stop here": "ends the play early",
		}
		for _, gap := range report.NotChecked {
			if reason, wanted := reasons[gap.What]; !wanted || !strings.Contains(string(gap.Why), reason) {
				t.Errorf("unexpected gap %+v", gap)
			}
			delete(reasons, gap.What)
		}
		forgelab.Equal(t, "the gaps that are missing", reasons, nil)
		says(t, fmt.Sprint(report.Warnings), "**really runs** 1 task with `check_mode: false`: `Read`.")
	})
}

func TestSettingsAndTheRepositorysOwnConfiguration(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		marker := filepath.Join(t.TempDir(), "called")
		s.hosts("a", "b", "c")
		s.write(files{
			"ansible.cfg": "[defaults]\ncallback_plugins=plugins\ncallbacks_enabled=own\nstdout_callback=not.installed.yaml\nlog_path=ansible.log\n" +
				"retry_files_enabled=true\nfact_caching=jsonfile\nfact_caching_connection=facts\nlocal_tmp=tmp\nforce_color=true\n",
			"plugins/own.py": "from ansible.plugins.callback import CallbackBase\nclass CallbackModule(CallbackBase):\n" +
				"    CALLBACK_VERSION = 2.0\n    CALLBACK_TYPE = 'aggregate'\n    CALLBACK_NEEDS_ENABLED = True\n" +
				"    def v2_playbook_on_stats(self, stats): open('" + marker + "', 'w').close()\n",
			"more.yml": "sizes: [1, 2]\n",
		})
		s.configure(`limit: [a, c], tags: "web, db", skip_tags: slow, forks: 2, extra_vars: {strict: false, count: 3, word: "it's é"}, extra_vars_files: more.yml`)
		s.play(`
tasks:
  - {name: Remember, set_fact: {seen: 1, cacheable: true}, tags: web}
  - {name: Typed, debug: {msg: x}, changed_when: "not strict and count + sizes[1] == 5 and word == \"it's é\"", tags: db}
  - {name: Slow, fail: {msg: x}, tags: [web, slow]}
  - {name: Untagged, fail: {msg: x}}`)
		report := s.scan()
		expect(t, report, drift.Drifted, "update Typed on a,c")
		lines := strings.Join(report.Reproduce, "\n")
		says(t, lines, "# Replace FILL_IN with the value of count under extra_vars",
			"--limit=a,c --tags=web,db --skip-tags=slow --extra-vars=@more.yml --forks=2 --extra-vars='{count: FILL_IN}'")
		forgelab.Try(os.Stat(marker)).Must(t)
	})
}

func TestTheLinesThatReproduceARunCanBePasted(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.configure(`limit: [a], extra_vars: {strict: false, word: "it's so"}`, "values: all")
		s.play(`
tasks:
  - {name: Typed, debug: {msg: x}, changed_when: "not strict and word == \"it's so\""}`)
		report := s.scan()
		expect(t, report, drift.Drifted, "update Typed on a")
		shell := slices.Concat([]string{"env", "-i"}, s.options.Env, []string{"sh", "-ec", strings.Join(report.Reproduce, "\n")})
		says(t, lab.Run(t, s.root, shell...), "changed: [a]")
	})
}
