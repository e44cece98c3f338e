package findings

import (
	"os"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/puppet/agentrun"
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
