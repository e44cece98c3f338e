package main

import (
	"encoding/json"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// TestAnIgnoreThatMatchesLinesHidesNothingElse gives each engine a file whose time stamp alone differs, and one in which a setting does too.
func TestAnIgnoreThatMatchesLinesHidesNothingElse(t *testing.T) {
	t.Parallel()
	lab.Need(t, "tofu", "ansible-playbook")
	text := func(day, port string) string { return "# Generated at " + day + "\nlisten " + port + "\n" }
	old, stamped, edited := text("Monday", "80"), text("Tuesday", "80"), text("Tuesday", "81")
	quoted := func(text string) string { return string(Try(json.Marshal(text)).Must(t)) }
	stack := func(stamped, edited string) string {
		return `resource "terraform_data" "stamped" { input = { content = ` + quoted(stamped) + " } }\n" +
			`resource "terraform_data" "edited" { input = { content = ` + quoted(edited) + " } }\n"
	}
	catalog := func(stamped, edited string) string {
		return `{"name": "web", "resources": [{"type": "File", "title": "/etc/stamped", "parameters": {"content": ` + quoted(stamped) + `}},
			{"type": "File", "title": "/etc/edited", "parameters": {"content": ` + quoted(edited) + `}}], "edges": []}`
	}
	u := newUser(t, nil)
	u.write(map[string]string{"stack/main.tf": stack(old, old)})
	u.apply("stack")
	u.write(map[string]string{
		".driftbot.yaml": `
targets: [{name: host, engine: ansible, ansible: {playbook: site.yml}}, {path: stack}]
ignore: [{attributes: [content, input.content], matches: "^# Generated at ", reason: a time stamp}]
`,
		"stack/main.tf": stack(stamped, edited), "stamped.conf": old, "edited.conf": old, "before.json": catalog(old, old), "after.json": catalog(stamped, edited),
		"site.yml": "- hosts: localhost\n  connection: local\n  gather_facts: false\n  tasks:\n" +
			"    - {name: stamped, copy: {dest: stamped.conf, content: " + quoted(stamped) + "}}\n" +
			"    - {name: edited, copy: {dest: edited.conf, content: " + quoted(edited) + "}}\n",
	})
	reports := parseReport(t, u.driftbot("scan", u.dir, "--format", "json")).Reports
	compared := Try(u.process("report", "--before", "before.json", "--after", "after.json", "--format", "json").Output()).Must(t)
	reports = append(reports, parseReport(t, string(compared)).Reports...)
	Equal(t, "reports", len(reports), 3)
	for _, report := range reports {
		if found := strings.Join(drift.Addresses(report.Findings()), " "); !strings.Contains(found, "edited") || strings.Contains(found, "stamped") {
			t.Errorf("%s finds %q, want only the edited one: %s", report.Engine, found, report.Error)
		}
	}
}
