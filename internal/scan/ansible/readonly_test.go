package ansible_test

import (
	"os"
	"path/filepath"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
	"driftbot/internal/system/paths"
)

// Every scan of a site fails the test if a file in it has changed.
func TestAScanWritesNothingAndSeesTheRealPaths(t *testing.T) {
	bothVersions(t, func(t *testing.T, s *site) {
		outside := t.TempDir()
		lab.WriteFiles(t, outside, files{"kept": "kept-canary\n", "edited": "by hand", "unit": s.root + "/bin kept-canary\n", "line": "run " + s.root + "/bin\n"})
		lab.WriteFiles(t, filepath.Dir(s.root), files{"beside/roles/shared/tasks/main.yml": "[" + drifting("Beside") + "]"})
		forgelab.Must(t, os.Symlink(s.root+"/unit.j2", outside+"/link"))
		s.write(files{"ansible.cfg": "[defaults]\nroles_path = ../beside/roles\n", "unit.j2": "{{ playbook_dir }}/bin {{ lookup('password', out + '/kept') }}\n"})
		s.play(`
vars: {out: "` + outside + `"}
roles: [shared]
tasks:
  - {name: Password, copy: {dest: "{{ root }}/one", content: "{{ lookup('password', 'credentials/db') }}"}}
  - {name: Password elsewhere, copy: {dest: "{{ root }}/two", content: "{{ lookup('password', out + '/new') }}"}}
  - {debug: {msg: "{{ lookup('pipe', 'echo x >>ansible.cfg; touch ' + playbook_dir + '/piped') }}"}}
  - {shell: "echo built >{{ playbook_dir }}/built", check_mode: false, changed_when: false}
  - {name: Built, copy: {src: "{{ playbook_dir }}/built", dest: "{{ root }}/built", remote_src: true}}
  - {name: Link, file: {src: "{{ playbook_dir }}/unit.j2", dest: "{{ out }}/link", state: link}}
  - {name: Unit, template: {src: unit.j2, dest: "{{ out }}/unit"}}
  - {name: Text, copy: {content: "run {{ playbook_dir }}/bin\n", dest: "{{ out }}/line"}}
  - {name: Line, lineinfile: {line: "run {{ playbook_dir }}/bin", path: "{{ out }}/line"}}
  - {name: Commit, assert: {that: "lookup('pipe', 'git log -1 --format=%s') == 'Start'"}}
  - check_mode: false
    block:
      - {name: Overwrite, copy: {dest: "{{ out }}/edited", content: from the code}}
      - {name: Swept along, command: "touch {{ out }}/swept"}`)
		lab.Commit(t, s.root, "Start")
		report := s.scan()
		expect(t, report, drift.Drifted, "update shared : Beside on a", "create Password on a", "create Password elsewhere on a", "update Built on a", "update Overwrite on a")
		keepsSecrets(t, report)
		forgelab.Equal(t, "the file of a task", item(t, report, "Password").File, "site.yml")
		forgelab.Equal(t, "what was written outside", []bool{paths.Exists(outside + "/new"), paths.Exists(outside + "/swept")}, []bool{false, false})
		forgelab.Equal(t, "the edited file", string(forgelab.Try(os.ReadFile(outside+"/edited")).Must(t)), "by hand")
		says(t, asJSON(t, report.NotChecked), "Swept along")
		says(t, asJSON(t, report.Warnings), "in check mode", "`Overwrite`")
	})
}
