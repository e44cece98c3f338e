package catalog

import (
	"slices"
	"strings"
)

// A Log says how a cloud's log of calls knows some types. With neither Name nor PartOf, it does not know them.
type Log struct {
	Type List `yaml:"type"`
	// Name has the attributes that may hold its name there, and PartOf those that name what it is logged under.
	// The first that is set counts.
	Name   List `yaml:"name"`
	PartOf List `yaml:"part_of"`
	// With is an attribute whose value a call about this part names too.
	With    string `yaml:"with"`
	Service string `yaml:"service"`
	// Calls are those that change it, with * for anything. Without any, each of its service's that changes something does.
	Calls List `yaml:"calls"`
}

// LogOf returns the first entry that fits a type, or nil.
func LogOf(resourceType string) *Log {
	provider, _, _ := strings.Cut(resourceType, "_")
	logs := sources(provider)[0].Logs
	at := slices.IndexFunc(logs, func(entry Log) bool { return entry.Type.matches(resourceType) })
	if at < 0 {
		return nil
	}
	return &logs[at]
}
