package puppet

import (
	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/issue/wording"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/puppet/rules"
)

const puppet drift.Engine = "puppet"

// Engine compares catalogs and reads agents' reports.
var Engine = engine.Definition{
	Tools: []engine.Tool{{Engine: puppet, Program: "puppet", MainFile: "manifests/site.pp", Wording: wording.Engine{
		Name:     "Puppet",
		Host:     "node",
		Indirect: "classes and defined types",
		Applied:  "The change is deployed, and Puppet runs without failures",
		Clean:    "No node differs any more",
	}}},
	NewScanner:  func() engine.Scanner { return scanTarget },
	Rules:       rules.All.Manual(),
	Suggest:     suggest,
	Saved:       &engine.Reader{Kind: "a Puppet report", Recognizes: wrote, Read: readReport},
	Compare:     readCatalogs,
	Refs:        baselineRefs,
	ModuleFiles: []string{"Puppetfile"},
}

func baselineRefs(target config.Target) []string {
	if ref := target.Puppet.Baseline.Ref; ref != "" {
		return []string{ref}
	}
	return nil
}
