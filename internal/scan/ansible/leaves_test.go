package ansible

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"driftbot/internal/config"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
	"driftbot/internal/scan/engine"
)

// Each task but the last two acts on a file whose text is the host's, and wants a text that is the code's.
const hiddenChanges = `- hosts: all
  gather_facts: false
  vars: {text: "{{ word }} {{ playbook_dir }} {{ lookup('password', 'new') }}"}
  tasks:
    - {name: unlogged, copy: {dest: ./unlogged, content: "{{ text }}"}, no_log: true}
    - {name: undiffed, template: {dest: ./undiffed, src: text.j2}, diff: false}
    - {name: line, lineinfile: {path: ./line, regexp: canary, line: "{{ text }}"}, no_log: true}
    - {name: binary, copy: {dest: ./binary, src: blob}}
    - {name: command, command: {cmd: "echo {{ word }}", creates: ./missing, stdin: "{{ now() }}"}}
    - {name: account, user: {name: driftbot-test-nobody, comment: "{{ word }}"}}
`

// rawLeaves returns, by task, the values that a keyed fingerprint is made from.
func rawLeaves(t *testing.T, bin, root, onHost, inCode string) map[string][2]string {
	lab.WriteFiles(t, root, map[string]string{
		"site.yml": hiddenChanges, "text.j2": "{{ text }}", "blob": "\x00" + inCode, "group_vars/all.yml": "word: " + inCode,
		"hosts":    "a ansible_connection=local ansible_python_interpreter='{{ ansible_playbook_python }}'",
		"unlogged": onHost, "undiffed": onHost, "line": onHost, "binary": onHost,
	})
	evidence := forgelab.Try(scan(t.Context(), engine.Target{
		Root: root, Path: ".", TempDir: t.TempDir(), Config: config.Target{Ansible: config.Ansible{Playbook: "site.yml", Inventory: []string{"hosts"}}},
		Env: []string{"HOME=" + t.TempDir(), "LC_ALL=C.UTF-8", "ANSIBLE_PIPELINING=true", "PATH=" + bin + ":" + os.Getenv("PATH")},
	})).Must(t)
	report := forgelab.Try(json.Marshal(assess.Report(assess.Heading{}, assess.Policy{Values: redact.All}, evidence).Report)).Must(t)
	if regexp.MustCompile(`canary|[0-9a-f]{40}`).Match(report) {
		t.Errorf("a hidden value is in the report:\n%s", report)
	}
	raw := map[string][2]string{}
	for _, res := range evidence.(*checkRun).run.results {
		for _, leaf := range res.leaves(res.action()) {
			raw[res.task.Name] = [2]string{fmt.Sprint(leaf.Before), fmt.Sprint(leaf.After)}
		}
		if _, hasLeaf := raw[res.task.Name]; !hasLeaf {
			raw[res.task.Name] = [2]string{"", fmt.Sprint(res.unseenValues(res.action()))}
		}
	}
	return raw
}

func TestLeavesTellHiddenChangesApart(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2.14", "2.20"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			bin, root := filepath.Join(lab.Root(), ".tools", "ansible-"+version, "bin"), t.TempDir()
			lab.Need(t, filepath.Join(bin, program))
			first := rawLeaves(t, bin, root, "host-canary", "code-canary")
			otherHost, otherCode := rawLeaves(t, bin, root, "edited-canary", "code-canary"), rawLeaves(t, bin, root, "host-canary", "other-canary")
			for task, seesHost := range map[string]bool{"unlogged": true, "undiffed": true, "line": true, "binary": true, "command": false, "account": false} {
				differs := func(other map[string][2]string) [2]bool {
					return [2]bool{other[task][0] != first[task][0], other[task][1] != first[task][1]}
				}
				forgelab.Equal(t, task+": which sides an edit on the host changes", differs(otherHost), [2]bool{seesHost, false})
				forgelab.Equal(t, task+": which sides an edit in the code changes", differs(otherCode), [2]bool{false, true})
			}
		})
	}
}
