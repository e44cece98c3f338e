package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/system/textfile"
	"driftbot/internal/text/lazy"
)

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
	own, err := decodeFirst(text, &p)
	if err != nil {
		if isPlanText(data) {
			return nil, notJSON(data)
		}
		return nil, fmt.Errorf("it is not whole plan JSON (%s); %s", describeJSONError(err), howToMake)
	}
	for i := range p.Drift {
		p.Drift[i].fillAddress()
	}
	before, after := data[:len(data)-len(text)], text[len(own):]
	switch {
	case p.FormatVersion != "" && (holdsAnotherPlan(before, own) || holdsAnotherPlan(after, own)):
		return nil, errors.New("it holds several plans, and each needs its own file")
	case diff.TooDeep(own):
		return nil, fmt.Errorf("its values are nested more than %d deep, which is more than driftbot compares", diff.MaxDepth)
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

// fillAddress is for Terraform 1.0.0, which gave only the parts.
func (c *resourceChange) fillAddress() {
	if c.Address != "" || c.Type == "" || c.Name == "" {
		return
	}
	c.Address = strings.TrimPrefix(c.Module+"."+c.Type+"."+c.Name, ".")
	if len(c.Index) > 0 {
		c.Address += "[" + string(c.Index) + "]"
	}
}

func unnamed(c resourceChange) bool { return c.Address == "" }

var (
	formatKey = []byte(`"format_version"`)
	planStart = textfile.JSONWith("format_version")
)

// decodeFirst reads the JSON value at the start, which log lines may follow, and returns its text.
func decodeFirst[T any](text []byte, p *T) ([]byte, error) {
	err := json.Unmarshal(text, p)
	var syntax *json.SyntaxError
	if !errors.As(err, &syntax) || !strings.Contains(err.Error(), "after top-level value") {
		return text, err
	}
	own := text[:syntax.Offset-1]
	return own, json.Unmarshal(own, p)
}

var (
	// formatField finds a plan behind a prefix, or escaped in a log line that is JSON itself.
	formatField = lazy.Regexp(`"format_version\\*"\s*:`)
	// workflowEscapes are those of a GitHub Actions command such as ::debug::.
	workflowEscapes = strings.NewReplacer("%0A", "\n", "%0D", "\r", "%25", "%")
)

// holdsAnotherPlan reports whether the log lines hold a plan that would go unread. A wrapper's echo of this one is none.
func holdsAnotherPlan(logs, own []byte) bool {
	for line := range bytes.Lines(logs) {
		if !formatField().Match(line) {
			continue
		}
		isEcho := bytes.HasPrefix(line, []byte("::")) && strings.Contains(workflowEscapes.Replace(string(line)), string(bytes.TrimSpace(own)))
		if !isEcho {
			return true
		}
	}
	return false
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
