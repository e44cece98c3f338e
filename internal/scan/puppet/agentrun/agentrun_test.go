package agentrun_test

import (
	"strings"
	"testing"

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
