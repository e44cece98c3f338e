package plan

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"driftbot/internal/drift/diff"
)

// Plan is the part of `show -json` that driftbot reads. terraform-json's type
// drops `errored` and rounds the state's numbers. Values stay raw until their
// resource's turn, so that a large plan is never in memory as maps all at once.
type Plan struct {
	FormatVersion    string                               `json:"format_version"`
	TerraformVersion string                               `json:"terraform_version"`
	Timestamp        timestamp                            `json:"timestamp"`
	Errored          bool                                 `json:"errored"`
	Complete         *bool                                `json:"complete"`
	Variables        map[string]struct{ Value raw }       `json:"variables"`
	Applyable        bool                                 `json:"applyable"`
	PlannedValues    *rooted[plannedModule]               `json:"planned_values"`
	Changes          []resourceChange                     `json:"resource_changes"`
	Drift            []resourceChange                     `json:"resource_drift"`
	Deferred         []deferredChange                     `json:"deferred_changes"`
	Outputs          map[string]change                    `json:"output_changes"`
	Checks           []check                              `json:"checks"`
	Invocations      []invocation                         `json:"action_invocations"`
	PriorState       struct{ Values rooted[stateModule] } `json:"prior_state"`
	Configuration    *rooted[configuredModule]            `json:"configuration"`

	// These tell what a document is when it is not a plan.
	Lineage string    `json:"lineage"`
	Values  *struct{} `json:"values"`
	Level   string    `json:"@level"`
}

// rootModule is the plan's copy of the code, which is empty if it has none.
func (p *Plan) rootModule() *configuredModule {
	if p.Configuration == nil {
		return &configuredModule{}
	}
	return &p.Configuration.Root
}

// raw is a JSON value that has not been parsed yet.
type raw = json.RawMessage

type resourceChange struct {
	Address         string `json:"address"`
	PreviousAddress string `json:"previous_address"`
	Mode            string `json:"mode"`
	Type            string `json:"type"`
	Name            string `json:"name"`
	Module          string `json:"module_address"`
	Index           raw    `json:"index"`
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
	Kind    string `json:"kind"`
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

// rooted is how a plan starts each of its trees of modules.
type rooted[Module any] struct {
	Root Module `json:"root_module"`
}

type plannedModule struct {
	Resources []struct{ Address, Mode string } `json:"resources"`
	Children  []plannedModule                  `json:"child_modules"`
}

type stateModule struct {
	Resources []stateResource `json:"resources"`
	Children  []stateModule   `json:"child_modules"`
}

type stateResource struct {
	Address    string   `json:"address"`
	Mode       string   `json:"mode"`
	Type       string   `json:"type"`
	Name       string   `json:"name"`
	Index      raw      `json:"index"`
	Values     raw      `json:"values"`
	Sensitive  raw      `json:"sensitive_values"`
	DependsOn  []string `json:"depends_on"`
	Tainted    bool     `json:"tainted"`
	DeposedKey string   `json:"deposed_key"`
}

type configuredModule struct {
	Resources []configuredResource `json:"resources"`
	Calls     map[string]struct {
		repetition
		Expressions raw              `json:"expressions"`
		Module      configuredModule `json:"module"`
	} `json:"module_calls"`
	Variables map[string]struct {
		Default   raw  `json:"default"`
		Sensitive bool `json:"sensitive"`
		Ephemeral bool `json:"ephemeral"`
	} `json:"variables"`
}

// repetition is a block's count or for_each.
type repetition struct {
	Count   raw `json:"count_expression"`
	ForEach raw `json:"for_each_expression"`
}

type configuredResource struct {
	repetition
	Mode         string `json:"mode"`
	Address      string `json:"address"`
	ProviderKey  string `json:"provider_config_key"`
	Expressions  raw    `json:"expressions"`
	Provisioners []struct {
		Type string `json:"type"`
	} `json:"provisioners"`
}

// value parses a raw value, with numbers exact. The plan as a whole has parsed, so this cannot fail.
func value(text raw) any {
	if len(text) == 0 || string(text) == "{}" {
		return nil
	}
	return diff.FromValidJSON(text)
}

// mask parses a mask, or returns nil when it marks nothing.
func mask(text raw) any {
	if !bytes.Contains(text, []byte("true")) {
		return nil
	}
	return value(text)
}

// A timestamp is zero where a pipeline has blanked or masked it, as those do that compare plans.
type timestamp struct{ time.Time }

func (t *timestamp) UnmarshalJSON(text []byte) error {
	_ = t.Time.UnmarshalJSON(text)
	return nil
}

// Types lists those of the resources in the plan and in its state.
func (p *Plan) Types() []string {
	var types []string
	for _, c := range slices.Concat(p.Changes, p.Drift) {
		types = append(types, c.Type)
	}
	eachInState(&p.PriorState.Values.Root, func(resource *stateResource) { types = append(types, resource.Type) })
	return slices.Compact(slices.Sorted(slices.Values(types)))
}
