package findings

import (
	"os"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/puppet/agentrun"
	"driftbot/internal/scan/puppet/catalog"
)

func TestAFileWithNoDiffKeepsItsChecksums(t *testing.T) {
	report, err := os.ReadFile("../testdata/reports/drift.last_run_report.yaml")
	if err != nil {
		t.Fatal(err)
	}
	runs, err := agentrun.Parse([]byte(strings.ReplaceAll(string(report), "@@", "")))
	if err != nil {
		t.Fatal(err)
	}
	resources := runs[0].Resources
	file := resources[slices.IndexFunc(resources, func(r agentrun.Resource) bool { return r.Title == "/srv/demo/d/app.conf" })]
	content := entryOf(file, file.Pending, "").Leaves[0]
	if !strings.HasPrefix(diff.Text(content.Before), "{sha256}") || diff.Text(content.After) == "" {
		t.Errorf("got %+v, want both checksums", content)
	}
}

func TestAReportGetsAResourcesPathFromTheCatalog(t *testing.T) {
	const resources = `{"resources": [{"type": "File_line", "title": "ops", "parameters": {"path": "/etc/sudoers"}}]}`
	compiled, err := catalog.Parse([]byte(resources))
	if err != nil {
		t.Fatal(err)
	}
	fleet := New(redact.Safe, func(string) string { return "" })
	fleet.Compared("a", compiled, compiled)
	missing := agentrun.Event{Property: "ensure", Before: "absent", After: "present"}
	fleet.Ran(agentrun.Run{Node: "a", Resources: []agentrun.Resource{{Type: "File_line", Title: "ops", Pending: []agentrun.Event{missing}}}})
	item := assess.Report(assess.Heading{}, assess.Policy{Values: redact.Safe}, fleet).Items[0]
	if !item.HasRule("sudo-change") {
		t.Errorf("got the notes %+v, want sudo-change", item.Notes)
	}
}
