package ansible_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab/forgelab"
)

func TestACommandThatAProbeCallsForIsDrift(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.hosts("a", "b")
		s.write(files{"hosts/a/list": "fine\nweak\n", "hosts/b/list": "fine\n", "hosts/b/done": "", "repair.yml": "[{name: Included, raw: 'true'}]"})
		s.play(`
tasks:
  - {command: "grep weak {{ root }}/list", register: found, check_mode: false, changed_when: false, failed_when: found.rc > 1}
  - {name: Remove, command: "sed -i /weak/d {{ root }}/list", when: found.rc == 0, notify: Restart}
  - {name: Each, command: "echo {{ item }}", loop: "{{ found.stdout_lines }}"}
  - {include_tasks: repair.yml, when: found.rc == 0}
  - {set_fact: {broken: true}, when: found.rc == 0}
  - {name: Flagged, shell: "true", when: broken | default(false)}
  - {stat: {path: "{{ root }}/done"}, register: done}
  - {name: Set up, shell: "touch {{ root }}/done", when: not done.stat.exists}
  - {name: Only reads, command: "true", when: found.rc == 0, changed_when: false}
  - {name: Decides later, command: "true", when: found.rc == 0, register: later, changed_when: later.stdout != ""}
  - {name: Guessed, command: "true", when: found.rc == 0 and later.rc == 0}
  - {name: By a setting, command: "true", when: inventory_hostname == 'a'}
handlers: [{name: Restart, command: "true"}]`)
		report := s.scan()
		expect(t, report, drift.Drifted, "update Remove on a +service-restart +runs-command", "update Each[#1] on a +runs-command",
			"update Included on a +runs-command", "update Flagged on a +runs-command", "update Set up on a +runs-command")
		forgelab.Equal(t, "restarts", report.Restarts, []string{"Restart"})
		var unchecked []string
		for _, gap := range report.NotChecked {
			unchecked = append(unchecked, gap.What)
		}
		forgelab.Equal(t, "not checked", unchecked, []string{"By a setting", "Decides later", "Guessed", "Only reads"})
	})
}

func TestADownloadIsComparedByItsContent(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/refused" && r.Method == http.MethodGet {
				w.WriteHeader(http.StatusForbidden)
			}
			_, _ = fmt.Fprint(w, "tool")
		}))
		defer server.Close()
		s.write(files{"hosts/a/same": "tool", "hosts/a/edited": "other", "hosts/a/emptied": "", "hosts/a/refused": "tool"})
		s.play(`
vars: {url: "` + server.URL + `"}
tasks:
  - {name: Fetch, get_url: {url: "{{ url }}/{{ item }}", dest: "{{ root }}/{{ item }}", force: true}, loop: [same, edited, emptied, refused]}
  - {name: Mode, get_url: {url: "{{ url }}/same", dest: "{{ root }}", mode: "0600"}}`)
		report := s.scan()
		expect(t, report, drift.Drifted, "update Fetch[edited] on a", "update Fetch[emptied] on a", "update Mode on a +mode-loosened-now")
		forgelab.Equal(t, "the mode", item(t, report, "Mode").Changes, []drift.Change{{Path: "mode", Kind: drift.Modified, Before: "0644", After: "0600"}})
		says(t, asJSON(t, report.NotChecked), "Fetch[refused]")
	})
}
