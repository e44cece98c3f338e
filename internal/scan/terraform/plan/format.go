package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"driftbot/internal/textfile"
)

// Plan is the part of `show -json` that driftbot reads. terraform-json's type
// drops `errored` and rounds the state's numbers. Values stay raw until their
// resource's turn, so that a large plan is never in memory as maps all at once.
type Plan struct {
	FormatVersion    string                         `json:"format_version"`
	TerraformVersion string                         `json:"terraform_version"`
	Timestamp        time.Time                      `json:"timestamp"`
	Errored          bool                           `json:"errored"`
	Complete         *bool                          `json:"complete"`
	Variables        map[string]struct{ Value raw } `json:"variables"`
	PlannedValues    *struct{}                      `json:"planned_values"`
	Changes          []resourceChange               `json:"resource_changes"`
	Drift            []resourceChange               `json:"resource_drift"`
	Deferred         []deferredChange               `json:"deferred_changes"`
	Outputs          map[string]change              `json:"output_changes"`
	Checks           []check                        `json:"checks"`
	Invocations      []invocation                   `json:"action_invocations"`
	PriorState       struct{ Values stateValues }   `json:"prior_state"`
	Configuration    configuredRoot                 `json:"configuration"`

	// These tell what a document is when it is not a plan.
	Lineage string    `json:"lineage"`
	Values  *struct{} `json:"values"`
	Level   string    `json:"@level"`
}

// raw is a JSON value that has not been parsed yet.
type raw = json.RawMessage

type resourceChange struct {
	Address         string `json:"address"`
	PreviousAddress string `json:"previous_address"`
	Mode            string `json:"mode"`
	Type            string `json:"type"`
	Name            string `json:"name"`
	Provider        string `json:"provider_name"`
	Deposed         string `json:"deposed"`
	Reason          string `json:"action_reason"`
	Change          change `json:"change"`
}

// managed goes by what is not, so that a mode that is new or missing cannot hide a change.
func (c *resourceChange) managed() bool { return c.Mode != "data" && c.Mode != "ephemeral" }

type change struct {
	Actions         []string  `json:"actions"`
	Before          raw       `json:"before"`
	After           raw       `json:"after"`
	AfterUnknown    raw       `json:"after_unknown"`
	BeforeSensitive raw       `json:"before_sensitive"`
	AfterSensitive  raw       `json:"after_sensitive"`
	ReplacePaths    [][]any   `json:"replace_paths"`
	Importing       *struct{} `json:"importing"`
}

type deferredChange struct {
	Resource resourceChange `json:"resource_change"`
}

type checkAddress struct {
	Display string `json:"to_display"`
}

type check struct {
	Address   checkAddress `json:"address"`
	Status    string       `json:"status"`
	Instances []check      `json:"instances"`
	Problems  []struct {
		Message string `json:"message"`
	} `json:"problems"`
}

type invocation struct {
	Address string `json:"address"`
	Trigger struct {
		Resource string `json:"triggering_resource_address"`
	} `json:"lifecycle_action_trigger"`
}

type stateValues struct {
	Root stateModule `json:"root_module"`
}

type stateModule struct {
	Resources []stateResource `json:"resources"`
	Children  []stateModule   `json:"child_modules"`
}

type stateResource struct {
	Address    string   `json:"address"`
	Mode       string   `json:"mode"`
	Type       string   `json:"type"`
	Values     raw      `json:"values"`
	Sensitive  raw      `json:"sensitive_values"`
	DependsOn  []string `json:"depends_on"`
	Tainted    bool     `json:"tainted"`
	DeposedKey string   `json:"deposed_key"`
}

type configuredRoot struct {
	Root configuredModule `json:"root_module"`
}

type configuredModule struct {
	Resources []configuredResource `json:"resources"`
	Calls     map[string]struct {
		Module configuredModule `json:"module"`
	} `json:"module_calls"`
	Variables map[string]struct {
		Default   raw  `json:"default"`
		Sensitive bool `json:"sensitive"`
		Ephemeral bool `json:"ephemeral"`
	} `json:"variables"`
}

type configuredResource struct {
	Address      string `json:"address"`
	Expressions  raw    `json:"expressions"`
	Provisioners []struct {
		Type string `json:"type"`
	} `json:"provisioners"`
}

const howToMake = "make one with `tofu plan -out=tfplan` and `tofu show -json tfplan` (or the same with terraform)"

// MaxChanges bounds the resources in one plan, far above any stack that the tools can handle.
const MaxChanges = 500_000

// Parse reads plan JSON. Anything else, which would otherwise pass for a plan with no changes, is an error that says what it is.
func Parse(data []byte) (*Plan, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return nil, errors.New("it is a binary plan; convert it with `tofu show -json FILE` (or terraform) in its stack's folder")
	}
	text, found := textfile.SkipLogs(data, planStart)
	if !found {
		return nil, notJSON(data)
	}
	var p Plan
	if err := decodeFirst(text, &p); err != nil {
		if isPlanText(data) {
			return nil, notJSON(data)
		}
		return nil, fmt.Errorf("it is not whole plan JSON (%s); %s", describeJSONError(err), howToMake)
	}
	switch {
	case p.Level != "":
		return nil, errors.New("it is the log that `plan -json` prints, which has no values; " + howToMake)
	case p.Lineage != "", p.Values != nil, p.FormatVersion != "" && p.PlannedValues == nil && p.Changes == nil && !p.Errored:
		return nil, errors.New("it is a state file, not a plan; " + howToMake)
	case p.FormatVersion == "":
		return nil, errors.New(`it is JSON but not a plan (no "format_version"); ` + howToMake)
	case !strings.HasPrefix(p.FormatVersion, "0.") && !strings.HasPrefix(p.FormatVersion, "1."):
		return nil, fmt.Errorf("its plan format %q is newer than this driftbot reads; upgrade driftbot", p.FormatVersion)
	case slices.ContainsFunc(p.Changes, unnamed), slices.ContainsFunc(p.Drift, unnamed):
		return nil, errors.New(`a resource in it has no "address"; ` + howToMake)
	case len(p.Changes) > MaxChanges:
		return nil, fmt.Errorf("it has more than %d resources; split the stack", MaxChanges)
	}
	return &p, nil
}

func unnamed(c resourceChange) bool { return c.Address == "" }

var (
	formatKey = []byte(`"format_version"`)
	planStart = textfile.JSONWith("format_version")
)

// decodeFirst reads the JSON value at the start. Log lines may follow it, but not a second plan, which would go unread.
func decodeFirst(text []byte, p *Plan) error {
	err := json.Unmarshal(text, p)
	var syntax *json.SyntaxError
	if !errors.As(err, &syntax) || !strings.Contains(err.Error(), "after top-level value") {
		return err
	}
	if rest, found := textfile.SkipLogs(text[syntax.Offset-1:], planStart); found && bytes.Contains(rest, formatKey) {
		return errors.New("it holds several plans, and each needs its own file")
	}
	return json.Unmarshal(text[:syntax.Offset-1], p)
}

// describeJSONError says where the text went wrong without quoting it.
func describeJSONError(err error) string {
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch {
	case errors.As(err, &syntax):
		return fmt.Sprintf("%v, at byte %d", syntax, syntax.Offset)
	case errors.As(err, &mismatch):
		return fmt.Sprintf("%q has the wrong type", mismatch.Field)
	}
	return err.Error()
}

func notJSON(data []byte) error {
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return errors.New("it is empty; " + howToMake)
	case isPlanText(data):
		return errors.New("it is the text of a plan, and driftbot reads the JSON; " + howToMake)
	}
	return errors.New("it is not plan JSON; " + howToMake)
}

func isPlanText(data []byte) bool {
	return !bytes.Contains(data, formatKey) &&
		(bytes.Contains(data, []byte("Plan:")) || bytes.Contains(data, []byte("No changes.")) || bytes.Contains(data, []byte("will perform the following")))
}

// value parses a raw value, with numbers exact. The plan as a whole has parsed, so this cannot fail.
func value(text raw) any {
	if len(text) == 0 || string(text) == "{}" {
		return nil
	}
	var parsed any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&parsed)
	return parsed
}

// mask parses a mask, or returns nil when it marks nothing.
func mask(text raw) any {
	if !bytes.Contains(text, []byte("true")) {
		return nil
	}
	return value(text)
}
