package toollog_test

import (
	"slices"
	"strings"
	"testing"

	"driftbot/internal/scan/terraform/toollog"
	"driftbot/internal/system/proc"
)

// These lines are OpenTofu's, less the fields that nothing reads.
const (
	version   = `{"type":"version","tofu":"1.11.5","ui":"1.2"}`
	noChanges = `{"type":"change_summary","changes":{"add":0,"change":0,"import":0,"remove":0,"forget":0,"operation":"plan"}}`
	applied   = `{"type":"change_summary","changes":{"add":1,"change":0,"import":0,"remove":0,"forget":0,"operation":"apply"}}`
)

func creating(step, address string) string {
	return `{"type":"` + step + `","hook":{"resource":{"addr":"` + address + `"},"action":"create"}}`
}

func diagnostic(severity, summary, detail string) string {
	return `{"type":"diagnostic","diagnostic":{"severity":"` + severity + `","summary":"` + summary + `","detail":"` + detail +
		`","snippet":{"code":"password = CANARY"}}}`
}

func TestWhatAPlansStreamSays(t *testing.T) {
	for line, want := range map[string]string{
		noChanges:            "unrefreshed",
		"[command]tofu plan": "unrefreshed",

		`{"type":"refresh_start"}`:                                "",
		`{"type":"planned_change"}`:                               "changes unrefreshed",
		strings.Replace(noChanges, `"import":0`, `"import":1`, 1): "changes unrefreshed",
		`{"type":"outputs","outputs":{"o":{"action":"noop"}}}`:    "unrefreshed",
		`{"type":"outputs","outputs":{"o":{"action":"update"}}}`:  "changes unrefreshed",

		diagnostic("warning", "Resource targeting is in effect", ""): "targeted unrefreshed",
		diagnostic("error", "Invalid function argument", ""):         "failed unrefreshed",
		diagnostic("error", "Module not installed", ""):              "failed stale unrefreshed",
		diagnostic("error", "Inconsistent dependency lock file", ""): "failed stale unrefreshed",
		diagnostic("error", "Backend initialization required", ""):   "failed stale unrefreshed",
	} {
		log := toollog.ReadPlan(proc.Result{Stdout: []byte(version + "\n" + line + "\n")})
		var got []string
		for word, holds := range map[string]bool{
			"changes": log.Changes, "failed": len(log.Errors) > 0, "stale": log.NeedsInit(),
			"targeted": log.Targeted, "unrefreshed": log.Unrefreshed,
		} {
			if holds {
				got = append(got, word)
			}
		}
		slices.Sort(got)
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func applyLog(lines ...string) *toollog.Apply {
	log := toollog.NewApply()
	for _, line := range lines {
		log.Take([]byte(line))
	}
	return log
}

func TestAFailedProvisionerShowsOnlyHowItEnded(t *testing.T) {
	log := applyLog(
		noChanges, creating("apply_start", "a"), creating("apply_start", "b"), creating("apply_complete", "a"), creating("apply_errored", "b"),
		diagnostic("error", "local-exec provisioner error", `Error running command 'echo CANARY; exit 3': exit status 3. Output: CANARY\n`),
	)
	if text := strings.Join(log.Errors, "\n"); !strings.Contains(text, "exit status 3") || strings.Contains(text, "CANARY") {
		t.Errorf("got %q", text)
	}
	if log.Succeeded || !slices.Equal(log.At(toollog.StepDone), []string{"a"}) || !slices.Equal(log.At(toollog.StepFailed), []string{"b"}) {
		t.Errorf("got %+v, want a done and b failed", log)
	}
}

func TestWhenAnApplyIsKnownToBeInTheState(t *testing.T) {
	state := map[string]bool{"a": true}
	for name, c := range map[string]struct {
		lines           []string
		isIn, notStored bool
	}{
		"it succeeds":          {lines: []string{creating("apply_complete", "a"), applied}, isIn: true},
		"a resource fails":     {lines: []string{creating("apply_errored", "b"), diagnostic("error", "Refused", "")}, isIn: true},
		"the state lacks one":  {lines: []string{creating("apply_complete", "b"), applied}},
		"one was under way":    {lines: []string{creating("apply_start", "a"), diagnostic("error", "Canceled", "")}},
		"the tool was killed":  {lines: []string{noChanges, creating("apply_complete", "a")}},
		"the state is printed": {lines: []string{`{"type":"state_dump","state":{"version":4}}`}, notStored: true},
		"the backend refuses it": {
			lines: []string{creating("apply_complete", "b"), diagnostic("error", "Failed to persist state to backend", "")}, notStored: true,
		},
	} {
		if log := applyLog(c.lines...); log.IsIn(state) != c.isIn || log.FailedToStore() != c.notStored {
			t.Errorf("%s: it is in the state: %t; storing failed: %t", name, log.IsIn(state), log.FailedToStore())
		}
	}
}
