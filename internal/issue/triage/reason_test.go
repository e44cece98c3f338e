package triage_test

import (
	"fmt"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/triage"
)

func TestFailuresWithOneCauseHaveOneReason(t *testing.T) {
	reason := func(target, text string) string {
		return triage.Reason(drift.Report{Target: target, Status: drift.Failed, Error: text})
	}
	const expired = "Error: status 403 for %s\n  on main.tf line %d\nRequestID: %s, dial 10.0.0.1:%d at %s"
	one := reason("stacks/a", fmt.Sprintf(expired, "stacks/a", 3, "8c1f02e0-77aa-4bbc-aaaa-0123456789ab", 40001, "12:00:01"))
	if other := reason("stacks/b", fmt.Sprintf(expired, "stacks/b", 41, "deadbeef-abcd-4def-9012-ffffffffffff", 51234, "09:30:59")); one != other {
		t.Error("names, lines, IDs, ports and times told two failures apart")
	}
	partial := func(host, message string) string {
		return triage.Reason(drift.Report{Status: drift.Partial, Error: host + ": unreachable\n  " + message, ErrorVaries: []string{message}})
	}
	if partial("web1", "Connection refused") != partial("web1", "Broken pipe") || partial("web1", "refused") == partial("web2", "refused") {
		t.Error("what counts in a partial scan is the host, and not the tool's wording")
	}
	if reason("a", "status 403") == reason("a", "status 500") || reason("a", "no state") == reason("a", "timed out") {
		t.Error("two causes share a reason")
	}
}
