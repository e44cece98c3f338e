package plan_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
	"driftbot/internal/scan/terraform/plan"
)

func read(data []byte, values redact.Mode) drift.Report {
	parsed, err := plan.Parse(data)
	evidence := assess.Failure(err)
	if err == nil {
		evidence = plan.Evidence{Plan: parsed}
	}
	return assess.Report(assess.Heading{ToolName: "OpenTofu"}, assess.Policy{Values: values}, evidence).Report
}

func load(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func fixture(t testing.TB, name string) []byte {
	return load(t, filepath.Join("testdata", name+".plan.json"))
}

// encode returns JSON in which a secret would appear as it is.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSpace(text.String())
}

func assertEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got, cmpopts.EquateEmpty()); difference != "" {
		t.Errorf("%s: -want +got:\n%s", what, difference)
	}
}

// expectation is one entry of expected.json. Its causes and rules are model-labelled from what was done to each stack.
type expectation struct {
	Tool      drift.Engine
	Errored   bool
	Resources map[string]struct {
		Action          drift.Action
		Cause           drift.Cause
		Rules           []string
		Provable        *bool  `json:"provable_from_plan"`
		CreatesFirst    bool   `json:"create_before_destroy"`
		PreviousAddress string `json:"previous_address"`
	}
	Outputs            map[string]string
	FailedChecks       []string `json:"failed_checks"`
	Invisible          []string `json:"invisible_to_plan"`
	Observed, Canaries []string
}

func eachRecordedPlan(t *testing.T, test func(t *testing.T, data []byte, want expectation)) {
	var expected map[string]expectation
	if err := json.Unmarshal(load(t, "testdata/expected.json"), &expected); err != nil {
		t.Fatal(err)
	}
	assertEqual(t, "plans", len(expected), 50)
	for name, want := range expected {
		t.Run(name, func(t *testing.T) { test(t, fixture(t, name), want) })
	}
}

func TestRecordedPlansGiveTheirItems(t *testing.T) {
	eachRecordedPlan(t, func(t *testing.T, data []byte, want expectation) {
		report := read(data, redact.Safe)
		assertEqual(t, "failed", report.Status == drift.Failed, want.Errored)
		got, wanted := map[string]drift.Action{}, map[string]drift.Action{}
		for _, item := range report.Items {
			got[item.Address] = item.Action
		}
		for address, resource := range want.Resources {
			if resource.Action != "read" {
				wanted[address] = resource.Action
			}
		}
		for name := range want.Outputs {
			wanted["output."+name] = drift.Output
		}
		for _, address := range want.FailedChecks {
			wanted[address] = drift.Check
		}
		assertEqual(t, "items", got, wanted)

		var observed []string
		for _, item := range report.Observed {
			observed = append(observed, item.Address)
		}
		assertEqual(t, "observed", observed, want.Observed)
		for _, address := range want.Invisible {
			assertEqual(t, address+" is not checked", slices.ContainsFunc(report.NotChecked, func(gap drift.Gap) bool { return gap.What == address }), true)
		}
	})
}

func TestRecordedPlansGiveTheirCausesAndRules(t *testing.T) {
	eachRecordedPlan(t, func(t *testing.T, data []byte, want expectation) {
		for _, item := range read(data, redact.Safe).Items {
			resource, listed := want.Resources[item.Address]
			if !listed || resource.Provable != nil && item.Cause != resource.Cause {
				continue
			}
			var rules []string
			for _, note := range item.Notes {
				if note.Rule != "not-judged" && note.Rule != "deleted-now" { // the labels have only the rules about applying
					rules = append(rules, note.Rule)
				}
			}
			// The plan file does not hold prevent_destroy, and the report has no cause "request".
			resource.Rules = slices.DeleteFunc(resource.Rules, func(rule string) bool { return rule == "prevent-destroy" })
			assertEqual(t, item.Address+" cause", string(item.Cause), strings.Replace(string(resource.Cause), "request", "unknown", 1))
			assertEqual(t, item.Address+" rules", slices.Sorted(slices.Values(rules)), slices.Sorted(slices.Values(resource.Rules)))
			assertEqual(t, item.Address+" creates first", item.CreatesFirst, resource.CreatesFirst)
			assertEqual(t, item.Address+" previous address", item.PreviousAddress, resource.PreviousAddress)
		}
	})
}

func TestRecordedPlansNameTheirTool(t *testing.T) {
	eachRecordedPlan(t, func(t *testing.T, data []byte, want expectation) {
		parsed, err := plan.Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		assertEqual(t, "made by OpenTofu", parsed.ByTofu(), want.Tool == "tofu")
	})
}

func TestRecordedPlansShowNoCanary(t *testing.T) {
	eachRecordedPlan(t, func(t *testing.T, data []byte, want expectation) {
		for _, values := range redact.Modes {
			report := encode(read(data, values))
			for _, canary := range want.Canaries {
				// In these plans each canary is marked, a copy, or secret by its name, so `all` hides it too.
				if form, found := anyFormIn(report, canary); found {
					t.Errorf("values: %s shows %s as %s", values, canary, form)
				}
			}
		}
	})
}

// changesOf lists what a report shows of each attribute.
func changesOf(items []drift.Item) []string {
	var lines []string
	for _, item := range items {
		for _, change := range item.Changes {
			line := change.Path + " " + string(change.Kind)
			if change.Before+change.After != "" {
				line += " " + change.Before + " > " + change.After
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func TestLargeNumbersStayExact(t *testing.T) {
	assertEqual(t, "input.id", changesOf(read(fixture(t, "large-numbers"), redact.All).Items)[2], "input.id modified 9007199254740992 > 9007199254740993")
}

func TestNoneShowsOnlyPaths(t *testing.T) {
	report := read(fixture(t, "k8s-platform"), redact.None)
	for _, item := range report.Items {
		for _, change := range item.Changes {
			assertEqual(t, change.Path, change.Before+change.After+change.Diff, "")
		}
	}
	assertEqual(t, "a value in a note", strings.Contains(encode(report), "5.4.0") || strings.Contains(encode(report), "0.0.0.0"), false)
}

func TestPublicPlansGiveTheirCounts(t *testing.T) {
	dir := lab.ExternalData(t, "terraform", "public")
	var expected map[string]struct{ Create, Update, Replace, Delete, Import, Move, Forget int }
	if err := json.Unmarshal(load(t, filepath.Join(dir, "counts.json")), &expected); err != nil {
		t.Fatal(err)
	}
	for _, name := range slices.Sorted(maps.Keys(expected)) {
		report, got := read(load(t, filepath.Join(dir, name)), redact.Safe), map[drift.Action]int{}
		for _, item := range report.Items {
			if got[item.Action]++; item.Imported {
				got[drift.Import]++
			}
		}
		want := expected[name]
		assertEqual(t, name+" is whole", report.Status.Complete(), name != "infracost-aws-target.plan.json")
		assertEqual(t, name,
			[]int{got[drift.Create], got[drift.Update], got[drift.Replace], got[drift.Delete], got[drift.Import], got[drift.Move], got[drift.Forget]},
			[]int{want.Create, want.Update, want.Replace, want.Delete, want.Import, want.Move, want.Forget})
	}
}
