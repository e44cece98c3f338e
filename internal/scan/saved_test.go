package scan_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
	"driftbot/internal/system/textfile"
)

const savedPlan = `{"format_version": "1.2", "resource_changes": [{"address": "random_id.db", "mode": "managed", "type": "random_id",
  "change": {"actions": ["delete", "create"], "before": {"byte_length": 4, "motto": "a"}, "after": {"byte_length": 8, "motto": "b"}}}]}`

func readSavedFiles(t *testing.T, options scan.Options, content map[string]string, names ...string) []drift.Report {
	t.Helper()
	root := t.TempDir()
	lab.WriteFiles(t, root, content)
	t.Chdir(root)
	project, err := scan.OpenConfig(".", builtin.Engines())
	if err != nil {
		t.Fatal(err)
	}
	var files []engine.File
	for _, name := range names {
		files = append(files, engine.File{Path: name, Read: func() ([]byte, error) { return textfile.Read(filepath.Join(root, name), textfile.MaxOutput) }})
	}
	options.Now = time.Now
	return project.ReadSaved("", files, options).Reports
}

func TestSavedFilesAreNamedApartAndFailApart(t *testing.T) {
	content := map[string]string{"a/plan.json": savedPlan, "b/plan.json": "{}", "prod.plan.json": "\ufeff" + savedPlan}
	var got []string
	for _, report := range readSavedFiles(t, scan.Options{}, content, "a/plan.json", "b/plan.json", "prod.plan.json", "absent.json") {
		got = append(got, report.Target+" "+string(report.Status))
	}
	if want := []string{"a/plan drifted", "b/plan failed", "prod drifted", "absent failed"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASavedPlanIsReadWithTheCodeBesideIt(t *testing.T) {
	content := map[string]string{"app/plan.json": savedPlan, "app/main.tf": "\nresource \"random_id\" \"db\" {\n  lifecycle { prevent_destroy = true }\n}\n"}
	item := readSavedFiles(t, scan.Options{}, content, "app/plan.json")[0].Items[0]
	if item.File != "app/main.tf" || item.Line != 2 || !item.HasRule("prevent-destroy") {
		t.Errorf("got %+v", item)
	}
}

func TestWhoDecidesWhichValuesAreShown(t *testing.T) {
	for name, tc := range map[string]struct {
		configuration string
		options       scan.Options
		want          string
	}{
		"nobody":                    {"", scan.Options{}, "8,"},
		"the operator's default":    {"", scan.Options{DefaultValues: redact.None}, ","},
		"the repository":            {"values: all", scan.Options{DefaultValues: redact.None}, "8,b"},
		"the flag":                  {"values: all", scan.Options{Values: redact.None}, ","},
		"the operator's cap":        {"values: all", scan.Options{MaxValues: redact.Safe}, "8,"},
		"a repository that vouches": {"safe_attributes: [motto]", scan.Options{}, "8,b"},
		"and the cap on that":       {"safe_attributes: [motto]", scan.Options{MaxValues: redact.Safe}, "8,"},
	} {
		t.Run(name, func(t *testing.T) {
			changes := readSavedFiles(t, tc.options, map[string]string{".driftbot.yaml": tc.configuration, "plan.json": savedPlan}, "plan.json")[0].Items[0].Changes
			if got := fmt.Sprint(changes[0].After, ",", changes[1].After); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func TestPlansAreReadAsPipelinesLeaveThem(t *testing.T) {
	const parts = `"mode": "managed", "type": "aws_instance", "name": "a", "module_address": "module.m", "index": "k"`
	const plan = `{"format_version": "0.2", "timestamp": "2026-01-01T00:00:00Z",
"resource_drift": [{"address": "module.m.aws_instance.a[\"k\"]", ` + parts + `, "change": {"actions": ["update"], "before": {"ami": "a"}, "after": {"ami": "b"}}}],
"resource_changes": [{"address": "module.m.aws_instance.a[\"k\"]", ` + parts + `, "change": {"actions": ["update"], "before": {"ami": "b"}, "after": {"ami": "a"}}}]}`
	timed := func(prefix string) string { return prefix + strings.ReplaceAll("Running\n"+plan, "\n", "\r\n"+prefix) }
	for shape, text := range map[string]string{
		"a blank timestamp": strings.Replace(plan, "2026-01-01T00:00:00Z", "", 1),
		"Terraform 1.0.0":   strings.Replace(plan, `"address"`, `"none"`, 1),
		"GitHub Actions":    timed("2026-01-01T10:00:00.1234567Z "),
		"Jenkins":           timed("[2026-01-01T10:00:00.123Z] "),
		"GitLab":            timed("2026-01-01T10:00:00.123456Z 01O "),
	} {
		report := readSavedFiles(t, scan.Options{}, map[string]string{"plan.json": text}, "plan.json")[0]
		if len(report.Items) != 1 || report.Items[0].Cause != drift.Outside {
			t.Errorf("%s: %s %v", shape, report.Error, report.Items)
		}
	}
}
