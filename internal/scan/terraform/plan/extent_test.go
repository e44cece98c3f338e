package plan_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
)

func TestAPlanThatListsResourcesAndNoChanges(t *testing.T) {
	report := read([]byte(`{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {"root_module": {"resources": [
		{"address": "aws_s3_bucket.b", "mode": "managed", "type": "aws_s3_bucket", "name": "b", "values": {"bucket": "b"}}]}}}`), redact.Safe)
	assertEqual(t, "status", report.Status, drift.Partial)
	assertEqual(t, "cause", strings.Contains(report.Error, "resource_changes"), true)
}

func TestASecondPlanIsRefusedWhereverItStands(t *testing.T) {
	drifted, clean := strings.TrimSpace(string(fixture(t, "k8s-code-only"))), strings.TrimSpace(string(fixture(t, "no-changes")))
	for name, text := range map[string]string{
		"first, behind a prefix":  "[app] " + drifted + "\n" + clean,
		"second, behind a prefix": clean + "\n[app] " + drifted,
		"on the same line":        clean + " stdout: " + drifted,
		"inside a JSON log line":  `{"msg": ` + strconv.Quote(drifted) + "}\n" + clean,
		"as a wrapper's echo":     clean + "\n::debug::stdout: " + drifted,
	} {
		report := read([]byte(text), redact.Safe)
		assertEqual(t, name, report.Status == drift.Failed && strings.Contains(report.Error, "several plans"), true)
	}
}

func TestARefreshOnlyPlanGivesTheItemOfAWholePlan(t *testing.T) {
	for _, name := range []string{"k8s-oob-ignored-refresh-only", "k8s-oob-ignored-terraform-refresh-only"} {
		report := read(fixture(t, name), redact.All)
		assertEqual(t, "status", report.Status, drift.Drifted)
		assertEqual(t, "changes", changesOf(report.Items), changesOf(read(fixture(t, "k8s-oob-reverted"), redact.All).Items))
	}
}

func TestWhatIsNotUnderstoodIsNamed(t *testing.T) {
	const deleted = `{"address": "z.z", "mode": "managed", "change": {"actions": ["delete"]}}`
	hides := func(report drift.Report, address string) bool {
		return slices.ContainsFunc(report.NotChecked, func(gap drift.Gap) bool { return gap.Hides(drift.Item{Address: address}, "") })
	}
	plan := func(fields string) drift.Report {
		return read([]byte(`{"format_version": "1.2", `+fields+`}`), redact.Safe)
	}

	newAction := plan(`"resource_changes": [{"address": "a.b", "change": {"actions": ["migrate"]}}, ` + deleted + `]`)
	assertEqual(t, "the items after a new action", drift.Addresses(newAction.Items), []string{"z.z"})
	assertEqual(t, "a new action hides", hides(newAction, "a.b"), true)

	deferred := plan(`"resource_changes": [], "deferred_changes": [{"resource_change": {"address": "module.m[*].a.b[*]"}}]`)
	assertEqual(t, "a deferred change hides", hides(deferred, `module.m["x"].a.b[0]`), true)

	newStatus := plan(`"resource_changes": [], "checks": [{"address": {"kind": "check", "to_display": "check.c"}, "status": "skipped"}]`)
	assertEqual(t, "a new status of a check hides", hides(newStatus, "check.c"), true)

	assertEqual(t, "something else to apply", plan(`"resource_changes": [], "applyable": true, "complete": true`).Status, drift.Partial)
}

// nestedPlan updates one resource, whose values differ at the bottom of so many maps.
func nestedPlan(depth int, wrap func(string) string) []byte {
	nested := func(leaf string) string {
		return wrap(strings.Repeat(`{"a":`, depth) + leaf + strings.Repeat("}", depth))
	}
	return []byte(`{"format_version": "1.2", "resource_changes": [{"address": "a.b", "change": {"actions": ["update"], "before": {"v": ` +
		nested("1") + `}, "after": {"v": ` + nested("2") + `}}}]}`)
}

func asItIs(text string) string { return text }

func TestDeepNesting(t *testing.T) {
	assertEqual(t, "100 deep", read(nestedPlan(100, asItIs), redact.All).Status, drift.Drifted)
	assertEqual(t, "9,000 deep is refused", strings.Contains(read(nestedPlan(9000, asItIs), redact.All).Error, "nested more than"), true)
	assertEqual(t, "a document so deep is text", read(nestedPlan(9000, strconv.Quote), redact.All).Items[0].Changes[0].Path, "v")
}

func BenchmarkDeepNesting(b *testing.B) {
	for name, data := range map[string][]byte{"plan": nestedPlan(9000, asItIs), "document": nestedPlan(9000, strconv.Quote)} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				read(data, redact.All)
			}
		})
	}
}
