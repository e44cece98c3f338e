package toollog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/terraform/toollog"
	"driftbot/internal/system/proc"
)

// failedScan is the evidence of a scan whose step failed.
type failedScan struct{ *toollog.StepFailure }

func (failedScan) Secrets(*redact.Secrets) {}

func (f failedScan) Describe(out *assess.Builder) error {
	f.StepFailure.Describe(out)
	return f.StepFailure
}

// failure returns what a report says of a step that printed these errors.
func failure(step string, printed ...string) (message, cause string) {
	report := assess.Report(assess.Heading{}, assess.Policy{}, failedScan{toollog.NewStepFailure(step, printed)})
	return report.Error, report.ErrorCause
}

// missingFiles returns the errors of a plan in which so many outputs read a file that is not there.
func missingFiles(count int, file string, firstLine int) []string {
	var stream string
	for i := range count {
		stream += fmt.Sprintf(`{"type":"diagnostic","diagnostic":{"severity":"error","summary":"Invalid function argument",`+
			`"detail":"Invalid value for \"path\" parameter: no file exists at \"absent-%c.txt\".",`+
			`"range":{"filename":%q,"start":{"line":%d}}}}`+"\n", 'a'+i, file, firstLine+3*i)
	}
	return toollog.ReadPlan(proc.Result{Stdout: []byte(stream)}).Errors
}

func TestErrorsInAnyOrderAreOneFailure(t *testing.T) {
	printed := missingFiles(7, "main.tf", 2)
	message, cause := failure("tofu plan", printed...)
	if !strings.Contains(message, "absent-a.txt") || !strings.Contains(message, "and 2 more") {
		t.Errorf("the message should name the first errors and count the rest:\n%s", message)
	}
	if strings.Count(cause, "absent-") != 7 {
		t.Errorf("the cause should have every error:\n%s", cause)
	}

	slices.Reverse(printed)
	if backward, backwardCause := failure("tofu plan", printed...); backward != message || backwardCause != cause {
		t.Errorf("another order gives another failure:\n%s\n%s", backward, backwardCause)
	}
	if _, elsewhere := failure("tofu plan", missingFiles(7, "other.tf", 4)...); elsewhere != cause {
		t.Errorf("another place gives another cause:\n%s", elsewhere)
	}
	if _, fewer := failure("tofu plan", missingFiles(6, "main.tf", 2)...); fewer == cause {
		t.Error("fewer errors give the same cause")
	}
}

// unsetVariables is what Terragrunt 1.0 prints for a unit whose locals read two variables that are not set.
const unsetVariables = `02:13:45.059 ERROR  Error: Error in function call
02:13:45.059 ERROR    on /repo/%[1]s/terragrunt.hcl line 2, in locals:
02:13:45.059 ERROR     2:  a = get_env("%[2]s")
02:13:45.059 ERROR  Call to function "get_env" failed: EnvVarNotFoundError: Required environment variable %[2]s - not found.
02:13:45.059 ERROR  Error: Error in function call
02:13:45.059 ERROR    on /repo/%[1]s/terragrunt.hcl line 3, in locals:
02:13:45.059 ERROR     3:  b = get_env("%[3]s")
02:13:45.059 ERROR  Call to function "get_env" failed: EnvVarNotFoundError: Required environment variable %[3]s - not found.
02:13:45.070 INFO   TIP (debugging-docs): For help troubleshooting errors, visit https://docs.terragrunt.com/troubleshooting/debugging
02:13:45.071 ERROR  2 errors occurred:

* /repo/%[1]s/terragrunt.hcl:2,6-14: Error in function call; Call to function "get_env" failed: ` +
	`EnvVarNotFoundError: Required environment variable %[2]s - not found.

* /repo/%[1]s/terragrunt.hcl:3,6-14: Error in function call; Call to function "get_env" failed: ` +
	`EnvVarNotFoundError: Required environment variable %[3]s - not found.
`

func TestTerragruntsErrorsInAnyOrderAreOneFailure(t *testing.T) {
	message, cause := failure("init", toollog.PrintedErrors(fmt.Appendf(nil, unsetVariables, "a", "UNSET_TOKEN", "UNSET_REGION"))...)
	if strings.Count(message, "UNSET_TOKEN") != 1 {
		t.Errorf("the message should have each error once:\n%s", message)
	}
	if !strings.Contains(cause, "UNSET_TOKEN") || !strings.Contains(cause, "UNSET_REGION") {
		t.Errorf("the cause should have both errors:\n%s", cause)
	}
	_, other := failure("init", toollog.PrintedErrors(fmt.Appendf(nil, unsetVariables, "b", "UNSET_REGION", "UNSET_TOKEN"))...)
	if other != cause {
		t.Errorf("another order gives another cause:\n%s\n%s", cause, other)
	}
}

func TestAnErrorLosesItsSourceAndItsValues(t *testing.T) {
	for printed, want := range map[string]string{
		"Error: Missing newline after argument\n\n  on main.tf line 2, in locals:\n   2:  password = \"CANARY\" oops\n": "on main.tf line 2",

		"\x1b[31m╷\x1b[0m\n│ Error: Invalid operand\n│    5:   a = var.b + 1\n" +
			"│     ├────\n│     │ var.b is \"CANARY\"\n╵\n": "Invalid operand",

		"Warning: Deprecated CANARY\n\nError: Unsupported argument\n":                    "Unsupported argument",
		`Error: Invalid function argument: cannot convert "CANARY" to number`:            `cannot convert "[hidden]" to number`,
		"Error: expected length of password to be in the range (8 - 41), got CANARY":     "(8 - 41), got [hidden]",
		"Error: expected length of name to be in the range (1 - 4), got a-harmless-name": "got a-harmless-name",
		"something that is marked as no error":                                           "marked as no error",
	} {
		message := toollog.NewStepFailure("init", toollog.PrintedErrors([]byte(printed))).Error()
		if !strings.Contains(message, want) || strings.Contains(message, "CANARY") {
			t.Errorf("got %q, want %q and no value", message, want)
		}
	}
}

func TestOneCauseHasOneNameAtEveryStep(t *testing.T) {
	for printed, want := range map[string]string{
		"Error: No valid credential sources found": "AWS finds no credentials",

		"Error: validating provider credentials: api error ExpiredToken: it is expired": "AWS refuses the credentials: [hidden]",

		"Error: storage.NewClient() failed: dialing: google: could not find default\ncredentials": "Google Cloud finds no credentials",

		"Error: No value for required variable\nThe root module input variable \"db-size\" is not set": "the variable db-size is not set",

		"Error refreshing state: HTTP remote state endpoint requires auth": "HTTP remote state endpoint requires auth",
	} {
		if _, cause := failure("init", printed); cause != want {
			t.Errorf("%q: got %q, want %q", printed, cause, want)
		}
	}
}
