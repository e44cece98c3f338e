package ansible_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
)

// encrypt encrypts files in place, with the password in the file vault-pass.
func (s *site) encrypt(names ...string) {
	vault := filepath.Join(filepath.Dir(forgelab.Try(filepath.EvalSymlinks(filepath.Join(s.bin, "ansible-playbook"))).Must(s.t)), "ansible-vault")
	args := append(append([]string{"env"}, s.options.Env...), vault, "encrypt", "--vault-password-file=vault-pass")
	lab.Run(s.t, s.root, append(args, names...)...)
}

// None of these secrets has a telling name or shape, unless that is the way in which it is found.
func TestNoSecretReachesTheReport(t *testing.T) {
	bothVersions(t, func(t *testing.T, s *site) {
		s.hosts("a", "b")
		s.write(files{
			"vault-pass": "#!/bin/sh\necho opening-canary\n", "inline": "inline-canary", "files/whole": "whole-canary\n", "looked-up": "lookup-canary",
			"group_vars/all/vault.yml": "grouped: canary1\n", "extra.yml": "early: early-canary\nproduct: objstore\n",
			"host_vars/a.yml": "db: {password: named-canary}\n",
		})
		s.encrypt("inline", "files/whole", "group_vars/all/vault.yml", "extra.yml")
		inline := string(forgelab.Try(os.ReadFile(filepath.Join(s.root, "inline"))).Must(t))
		s.write(files{"group_vars/all/plain.yml": "single: !vault |\n  " + strings.ReplaceAll(inline, "\n", "\n  ")})
		s.options.Env = append(s.options.Env, "GIVEN=given-canary {{ oops")
		s.configure("vault_password_file: vault-pass, extra_vars_files: extra.yml, extra_vars: {given: '${GIVEN}', api_token: literal-canary}", "values: all")
		s.play(`
tasks:
  - {name: "Install objstore for {{ single }}", debug: {msg: x}, changed_when: 1 > 0}
  - {name: Written literal-canary, debug: {msg: x}, changed_when: 1 > 0}
  - {meta: end_host, when: inventory_hostname == 'b'}
  - {name: Remember, set_fact: {kept: "{{ 'yranac-tcaf' | reverse }}"}, no_log: true}
  - {name: Ask again, shell: echo yranac-derehtag | rev, register: asked, check_mode: false, changed_when: false, no_log: true}
  - name: Values
    debug: {msg: x}
    changed_when: 1 > 0
    loop: ["{{ grouped }}", "{{ single }}", "{{ early }}", "{{ given }}", "{{ db['pass' + 'word'] }}", "{{ kept }}", "{{ asked.stdout }}", opening-canary, plain]
  - {name: Folders, file: {path: "{{ root }}/{{ item }}", state: directory}, loop: ["{{ grouped }}", open]}
  - {name: Looked up, file: {path: "{{ root }}/{{ item }}", state: directory}, loop: "{{ query('file', 'looked-up') }}"}
  - {name: Users, file: {path: "{{ root }}/{{ item.name }}", state: directory}, loop: [{name: ann, word: item-canary}]}
  - {name: Whole, copy: {src: whole, dest: "{{ root }}/whole"}}
  - {name: Vaulted, copy: {content: "word {{ single }}\n", dest: "{{ root }}/vaulted"}}
  - {name: Unlogged, copy: {content: "{{ item }}", dest: "{{ root }}/{{ item }}"}, loop: [unlogged-canary], no_log: true}
  - {name: Undiffed, copy: {content: undiffed-canary, dest: "{{ root }}/undiffed"}, diff: false}
  - {name: Key, copy: {content: key-canary, dest: "{{ root }}/server.key"}}
  - {name: Shown, copy: {content: "hello\nworld\n", dest: "{{ root }}/motd"}}`)
		report := s.scan()
		keepsSecrets(t, report)
		forgelab.Equal(t, "the status and the number of items", []any{report.Status, report.Error, len(report.Items)}, []any{drift.Drifted, "", 21})
		for _, address := range []string{"Install objstore for {{ single }}", "Written [hidden]"} {
			forgelab.Equal(t, "the hosts of "+address, item(t, report, address).Hosts, []string{"a", "b"})
		}
		for _, address := range []string{"Folders[#1]", "Folders[open]", "Looked up[#1]", "Users[ann]", "Unlogged[#1]"} {
			item(t, report, address)
		}
		says(t, item(t, report, "Shown").Changes[0].Diff, "+hello\n+world")
	})
}

func TestValuesSetting(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.write(files{"hosts/a/list": "old\n"})
		s.play(`
tasks:
  - {name: Line, lineinfile: {path: "{{ root }}/list", line: "{{ item }}"}, loop: [greeting]}
  - {name: Mode, file: {path: "{{ root }}/{{ item }}", mode: "0600"}, loop: [list]}`)
		for mode, want := range map[redact.Mode][]bool{redact.All: {true, true, true}, redact.Safe: {false, true, true}, redact.None: {false, false, false}} {
			s.options.Values = mode
			text := asJSON(t, s.scan())
			shown := []bool{strings.Contains(text, "greeting"), strings.Contains(text, "0600"), strings.Contains(text, "Mode[list]")}
			forgelab.Equal(t, "whether "+string(mode)+" shows the line, the mode and the label", shown, want)
		}
	})
}

func TestASecretIsKnownByItsNameInEverySourceOfVariables(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.hosts("a", "other ftp_pass=canary1")
		s.write(files{
			"group_vars/all.yml": `{api_secret_key: /canary2x, app: {vars: {DB_PASSWORD: canary3}}, env: [{name: API_TOKEN, value: canary4}],
  word: canary5, smtp_password: "{{ word }}", ldap_password: "{{ lookup('file', 'word.txt') }}", token_file: /srv/token, update_password: none}`,
			"host_vars/other.yml": "db_password: canary6", "late.yml": "late_password: canary7", "hidden.yml": "hidden_password: canary8", "word.txt": "canary9",
			"roles/web/defaults/main.yml": "web_password: /canary0", "roles/web/tasks/main.yml": "- set_fact: {kept: '{{ web_password }}'}",
			"roles/web/meta/argument_specs.yml": "argument_specs: {main: {options: {web_password: {description: Ordinary words}}}}",
			"all.j2": `{{ hostvars.other.ftp_pass }} {{ api_secret_key }} {{ app.vars.DB_PASSWORD }} {{ env[0].value }} {{ smtp_password }} {{ ldap_password }}
{{ hostvars.other.db_password }} {{ late_password }} {{ hidden_password }} {{ kept }} Ordinary words, /srv/token and none`,
		})
		s.configure("limit: a")
		s.play(`
vars: {text: "{{ lookup('template', 'all.j2') }}"}
vars_files: ["{{ chosen }}.yml"]
tasks:
  - set_fact: {chosen: late, cacheable: true}
  - {include_vars: hidden.yml, no_log: true}
  - include_role: {name: web}
  - {name: Tell, fail: {msg: "{{ text }}"}}`)
		report := s.scan()
		keepsSecrets(t, report)
		says(t, report.Error, strings.Repeat("[hidden] ", 10)+"Ordinary words, /srv/token and none")
	})
}

func TestASecretIsKnownByItsNameInsideADocument(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.hosts("a")
		s.write(files{"group_vars/all.yml": "settings: |\n  user: shop\n  password: canary1\n"})
		s.configure("limit: a")
		s.play(`
tasks:
  - {name: Tell, fail: {msg: "cannot use {{ settings.split() | last }} here"}}`)
		says(t, s.scan().Error, "cannot use [hidden] here")
	})
}
