package plan_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab/bigplan"
)

func TestFilesThatAreNotPlans(t *testing.T) {
	whole := string(fixture(t, "k8s-code-only"))
	for name, tc := range map[string]struct{ text, want string }{
		"nothing":         {" \n", "it is empty"},
		"a binary plan":   {"PK\x03\x04\x14", "it is a binary plan"},
		"plan text":       {"  + input = {\n\"a\" = 1 }\nPlan: 1 to add", "it is the text of a plan"},
		"a state file":    {`{"version": 4, "lineage": "x", "resources": []}`, "it is a state file"},
		"a shown state":   {`{"format_version": "1.0", "values": {"root_module": {}}}`, "it is a state file"},
		"an empty state":  {`{"format_version": "1.0"}`, "it is a state file"},
		"the plan's log":  {`{"@level": "info", "type": "version"}` + "\n" + `{"@level": "info"}`, "it is the log"},
		"other JSON":      {`{"name": "app"}`, "it is JSON but not a plan"},
		"a list":          {`[]`, "it is not plan JSON"},
		"a cut plan":      {whole[:len(whole)/2], "it is not whole plan JSON"},
		"two plans":       {whole + "\n" + whole, "several plans"},
		"a wrong type":    {`{"format_version": "1.2", "resource_changes": "CANARY"}`, `"resource_changes" has the wrong type`},
		"no address":      {`{"format_version": "1.2", "resource_changes": [{"change": {"actions": ["create"]}}]}`, `has no "address"`},
		"a newer format":  {`{"format_version": "2.0", "resource_changes": []}`, "upgrade driftbot"},
		"a newer action":  {strings.ReplaceAll(whole, `"update"`, `"migrate"`), `the action "migrate"`},
		"endless nesting": {`{"format_version": "1.2", "resource_changes": ` + strings.Repeat("[", 20_000), "exceeded max depth"},
	} {
		t.Run(name, func(t *testing.T) {
			report := read([]byte(tc.text), redact.All)
			if report.Status != drift.Failed || !strings.Contains(report.Error, tc.want) || strings.Contains(report.Error, "CANARY") {
				t.Errorf("got %s with %q, want a failure with %q", report.Status, report.Error, tc.want)
			}
		})
	}
}

func TestAPlanAsPeopleSaveIt(t *testing.T) {
	whole := fixture(t, "k8s-platform")
	var indented bytes.Buffer
	if err := json.Indent(&indented, whole, "", "\t"); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"indented, with CRLF":   strings.ReplaceAll(indented.String(), "\n", "\r\n"),
		"after log lines":       "Acquiring state lock\n{not json}\n" + string(whole),
		"after JSON log lines":  `{"level":"info","msg":"Downloading"}` + "\n" + `{"@level":"warn"}` + "\n" + indented.String(),
		"from a CI wrapper":     "[command]terraform show -json tfplan\n" + string(whole) + "\n::debug::stdout: " + string(whole) + "\n::debug::exitcode: 0\n",
		"before JSON log lines": string(whole) + "\n" + `{"level":"info"}`,
	} {
		assertEqual(t, name, read([]byte(text), redact.Safe), read(whole, redact.Safe))
	}
}

func TestAPlanThatLeavesPartsOutIsNotClean(t *testing.T) {
	const unchanged = `{"address": "a.b", "mode": "managed", "change": {"actions": ["no-op"]}}`
	for text, want := range map[string]drift.Status{
		`"complete": false, "resource_changes": [` + unchanged + `]`:                           drift.Partial,
		`"resource_changes": [], "deferred_changes": [{"resource_change": ` + unchanged + `}]`: drift.Partial,
		`"errored": true`: drift.Failed,
		`"resource_changes": [{"address": "no_mode.a", "change": {"actions": ["delete"]}}]`:     drift.Drifted,
		`"resource_changes": [{"address": "no_actions.a", "mode": "managed", "change": {}}]`:    drift.Failed,
		`"complete": true, "resource_changes": [` + unchanged + `], "some_later_field": [1, 2]`: drift.Clean,
	} {
		assertEqual(t, text, read([]byte(`{"format_version": "1.2", `+text+`}`), redact.Safe).Status, want)
	}
}

func FuzzPlan(f *testing.F) {
	for _, name := range []string{"deposed", "errored", "k8s-node-computed", "output-only", "renamed-without-moved", "sensitive-nested", "unknown-values"} {
		f.Add(fixture(f, name))
	}
	f.Add(bigplan.Generate(10))
	f.Fuzz(func(t *testing.T, data []byte) {
		report := read(data, redact.All)
		assertEqual(t, "a second reading", read(data, redact.All), report)
		report.Target = "fuzzed"
		if _, err := drift.ParseDocuments([]byte(encode(drift.Document{Version: 1, Reports: []drift.Report{report}}))); err != nil {
			t.Errorf("sync would refuse the report: %v", err)
		}
	})
}
