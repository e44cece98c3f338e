package agentrun_test

import (
	"errors"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/scan/puppet/agentrun"
)

func parse(t *testing.T, text string) agentrun.Run {
	t.Helper()
	runs, err := agentrun.Parse([]byte(text))
	if err != nil || len(runs) != 1 {
		t.Fatalf("got %d runs and %v, want one", len(runs), err)
	}
	return runs[0]
}

func TestARunThatSawNothingSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		"status: failed\nlogs: [{level: err, message: no catalog}]": "no catalog",
		"status: unchanged\ncached_catalog_status: on_failure":      "used an old one",
		"status: unchanged\ntransaction_completed: false":           "did not finish",
		"status: unchanged\nnoop_pending: true":                     "leaves the events out",
		"status: unchanged":                                         "checked no resource",
	} {
		if got := parse(t, "host: a.example.test\nresource_statuses: {}\n"+text).Trouble; !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// This report is that of a real `puppet apply --noop --show_diff`, whose status is no guide to what is pending.
func TestTheEventsOfANoopRun(t *testing.T) {
	text, err := os.ReadFile("../testdata/reports/drift.last_run_report.yaml")
	if err != nil {
		t.Fatal(err)
	}
	run := parse(t, string(text))
	resources := map[string]agentrun.Resource{}
	for _, resource := range run.Resources {
		resources[path.Base(resource.Title)] = resource
	}
	edited := resources["app.conf"].Pending
	if len(edited) != 2 {
		t.Fatalf("got %+v, want a change of content and one of mode", edited)
	}
	_, listsWhatIsInSync := resources["insync.conf"]
	for what, c := range map[string][2]any{
		"node":      {run.Node, "tiny1.example.test"},
		"time":      {run.At.Format(time.RFC3339), "2026-12-25T11:50:53Z"},
		"trouble":   {run.Trouble, ""}, // one resource failed, which says it all
		"refreshed": {slices.Contains(run.Refreshed, "Service[app]"), true},
		"diff":      {edited[0].Hunks, "@@ -1 +1 @@\n-port = 8080\n+port = 80\n"},
		"mode":      {edited[1], agentrun.Event{Property: "mode", Name: "mode_changed", Before: "0666", After: "0644"}},
		"failed":    {resources["broken"].Failure != "", true},
		"skipped":   {resources["dependent"].Skipped, true},
		"in sync":   {listsWhatIsInSync, false},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: got %+v, want %+v", what, c[0], c[1])
		}
	}
}

func TestTheEventsThatPuppetDBKeeps(t *testing.T) {
	const file = `"resource_type": "File", "property": "mode", "old_value": "0666", "new_value": "0644"`
	run := parse(t, `[{"certname": "a.test", "status": "changed", "resource_events": {"href": "/", "data": [
		{`+file+`, "resource_title": "/pending", "status": "noop"},
		{`+file+`, "resource_title": "/corrected", "status": "success", "corrective_change": true},
		{`+file+`, "resource_title": "/deployed", "status": "success"},
		{`+file+`, "resource_title": "/failed", "status": "failure", "message": "no such user"},
		{"resource_type": "File", "resource_title": "/skipped", "status": "skipped"}]}}]`)
	want := agentrun.Run{Node: "a.test", Resources: []agentrun.Resource{
		{Type: "File", Title: "/corrected", Corrected: []agentrun.Event{{Property: "mode", Before: "0666", After: "0644", Corrective: true}}},
		{Type: "File", Title: "/failed", Failure: "no such user"},
		{Type: "File", Title: "/pending", Pending: []agentrun.Event{{Property: "mode", Before: "0666", After: "0644"}}},
		{Type: "File", Title: "/skipped", Skipped: true},
	}}
	if difference := cmp.Diff(want, run); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}

func TestWhatIsNotAReportIsRefused(t *testing.T) {
	for _, text := range []string{`{"name": "a.test", "resources": []}`, "host: a.test\nstatus: unchanged", "resource_statuses: {}"} {
		if _, err := agentrun.Parse([]byte(text)); !errors.Is(err, agentrun.ErrNotReport) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
