package config

import (
	"regexp"

	"driftbot/internal/drift"
)

// Inventory steers the search for resources that are in no code.
type Inventory struct {
	Enabled        *bool          `json:"enabled,omitempty" jsonschema:"Set to false to search no account, and to ask no cloud who made a change."`
	Regions        []string       `json:"regions,omitempty" jsonschema:"Regions to search besides those that the stacks use."`
	MinRisk        drift.Risk     `json:"min_risk,omitempty" jsonschema:"The least risk that goes into an account's issue. Use low for an account that is wholly in code. Default: medium."`
	OwnedElsewhere OwnedElsewhere `json:"owned_elsewhere,omitzero" jsonschema:"What another repository or tool manages."`
}

// OwnedElsewhere picks out resources that are neither reported nor counted.
type OwnedElsewhere struct {
	Tags  map[string][]string `json:"tags,omitempty" jsonschema:"Tags, each with the values that count. In both, * stands for anything."`
	Names []string            `json:"names,omitempty" jsonschema:"Names, in which * stands for anything."`
}

// IsEnabled is true unless the file says otherwise.
func (i Inventory) IsEnabled() bool { return i.Enabled == nil || *i.Enabled }

var regionName = regexp.MustCompile(`^[a-z][a-z0-9-]*\d$`)

func (i *Inventory) validate(line int, found *problems) {
	i.Regions = splitNames(i.Regions, "")
	for _, region := range i.Regions {
		if !regionName.MatchString(region) {
			found.add(line, "%q is no region; write its code, such as eu-west-1", region)
		}
	}
}

func (o *OwnedElsewhere) validate(line int, found *problems) {
	for key, values := range o.Tags {
		if len(values) == 0 {
			found.add(line, "the tag %q has no values; list those that count, or write \"*\" for any", key)
		}
	}
}
