package puppet_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
)

// unchecked reports whether the report would have missed such a finding.
func unchecked(report drift.Report, address string, cause drift.Cause, node string) bool {
	hides := func(gap drift.Gap) bool { return gap.Hides(drift.Item{Address: address, Cause: cause}, node) }
	return slices.ContainsFunc(report.NotChecked, hides) || len(report.Hosts) > 0 && !slices.Contains(report.Hosts, node)
}

func reportOf(t *testing.T, name, node string) string {
	return strings.ReplaceAll(string(testdata(t, "reports/"+name+".last_run_report.yaml")), "tiny1.example.test", node)
}

func TestEachNodeIsCheckedOnlyAsFarAsItWasSeen(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"manifests/site.pp": "unless $trusted['certname'] =~ /^bare/ { file { '/a': source => 'puppet:///volatile/a' } }",
		"reports/good.yaml": reportOf(t, "untagged", "good.test"), "reports/bare.yaml": reportOf(t, "empty", "bare.test"),
		"reports/narrow.yaml": reportOf(t, "tagged", "narrow.test"), "reports/factless.yaml": reportOf(t, "untagged", "factless.test"),
		"reports/stale.yaml": strings.ReplaceAll(reportOf(t, "untagged", "stale.test"), "2026-12-26T", "2026-12-01T"),
	})
	r.options.Now = func() time.Time { return time.Date(2026, 12, 26, 12, 0, 0, 0, time.UTC) }
	r.addNodes("good.test", "bare.test", "narrow.test", "stale.test", "silent.test")
	r.configure("baseline: {ref: deployed}, reports: {path: reports}")
	r.deploy()
	report := r.scan()
	for node, want := range map[string][3]bool{
		"good.test": {false, false, false}, "bare.test": {true, true, true}, "narrow.test": {false, false, true}, "retired.test": {true, true, true},
		"stale.test": {false, true, true}, "silent.test": {false, true, true}, "factless.test": {true, false, false},
	} {
		equal(t, node+": whether code, a tagged file and an untagged one are unchecked", [3]bool{
			unchecked(report, "File[/a]", drift.Code, node),
			unchecked(report, "File[/srv/demo/d/a]", drift.Unknown, node),
			unchecked(report, "File[/srv/demo/d/dir/stray]", drift.Outside, node),
		}, want)
	}
	contains(t, asJSON(report.Warnings), "Nothing was compared", "bare.test")
	lacks(t, asJSON(report.Warnings), "good.test")
}

func TestSavedOutputWithNoResourceComparesNothing(t *testing.T) {
	t.Parallel()
	const unclassified = `Class[main] | Notify[unclassified]`
	causes := map[string]drift.Cause{"node": drift.Code, "tiny1.example.test": drift.Unknown}
	for node, report := range map[string]drift.Report{
		"node":               compareResources(t, unclassified, unclassified, redact.Safe),
		"tiny1.example.test": readSaved(testdata(t, "reports/empty.last_run_report.yaml"), redact.Safe),
	} {
		contains(t, asJSON(report.Warnings), "Nothing was compared", node)
		equal(t, node+" is unchecked", unchecked(report, "Package[nginx]", causes[node], node), true)
	}
}

func TestAValueThatPuppetDBLacksHidesOnlyWhatItCouldHaveShown(t *testing.T) {
	t.Parallel()
	const marked = `"content": "CANARY new"}, "sensitive_parameters": ["content"], "unused": {`
	stored := strings.Replace(string(catalogOf(`File[/always] "mode": "0600" | File[/lately] "content": "old"`)), `"name"`, `"certname"`, 1)
	report := compareSaved([]byte(stored), catalogOf(`File[/always] "mode": "0600", `+marked+` | File[/lately] `+marked), redact.Safe)
	hasStatus(t, report, drift.Clean)
	equal(t, "both are named", len(report.NotChecked), 2)
	equal(t, "unchecked", []bool{unchecked(report, "File[/always]", drift.Code, "node"), unchecked(report, "File[/lately]", drift.Code, "node")}, []bool{false, true})
}
