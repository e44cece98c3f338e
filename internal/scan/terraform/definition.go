package terraform

import (
	"driftbot/internal/drift"
	"driftbot/internal/issue/wording"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/text/prose"
)

// The tools.
const (
	Tofu       drift.Engine = "tofu"
	Terraform  drift.Engine = "terraform"
	Terragrunt drift.Engine = "terragrunt"
)

var productNames = map[drift.Engine]prose.Text{Tofu: "OpenTofu", Terraform: "Terraform", Terragrunt: "Terragrunt"}

// Engine plans stacks with any of the three tools.
var Engine = engine.Definition{
	Tools:           []engine.Tool{toolOf(Tofu, "main.tf", "opentofu"), toolOf(Terraform, "main.tf"), toolOf(Terragrunt, code.UnitFile)},
	NewScanner:      func() engine.Scanner { return new(scanner).scan },
	Rules:           rules.All.Manual(),
	Discover:        discover,
	Choose:          chooseTool,
	HoldsCode:       holdsCode,
	NewExaminer:     examiner,
	ListWorkspaces:  existingWorkspaces,
	Suggest:         suggest,
	TakesWorkspaces: true,
	Apply:           applyReviewed,
	Runs:            runs,
	Reads:           reads,
	Adopt:           planToAdopt,
	MayPatch:        mayPatch,
	Saved:           &engine.Reader{Kind: "a plan", Read: readSaved},
	ModuleFiles:     []string{".tf", ".tofu", ".tf.json", ".tofu.json", ".hcl"},
}

func toolOf(name drift.Engine, mainFile string, aliases ...string) engine.Tool {
	program := string(name)
	return engine.Tool{Engine: name, Aliases: aliases, Program: program, MainFile: mainFile, Wording: wording.Engine{
		Name:       productNames[name],
		Scanner:    prose.Quote(program + " plan"),
		Applied:    prose.Quote(program+" apply") + " succeeds",
		Clean:      prose.Quote(program+" plan") + " shows no changes",
		Deleted:    "destroyed",
		Replaced:   "destroy, then create",
		Language:   "hcl",
		StateRules: []string{"deposed", "tainted"},
		KeepsState: true,
		Perpetual:  "**Change the code** so that it no longer depends on the time of the run, or add the attribute to `ignore_changes`.",
		ApplyOnly:  applyOnly,
		Adopts:     adopts,
		Applies:    true,
		Remedies: []wording.Remedy{
			{Rule: "tainted", Text: "**Untaint** it, if it is sound: {code}.", Code: program + " untaint {word}"},
			{Action: drift.Create, Text: "**Import** it, if it exists already: add an `import` block with {code}.", Code: "to = {address}"},
			{Action: drift.Delete, Text: "**Keep** it, unmanaged: add a `removed` block for {code}.", Code: "{address}"},
		},
	}}
}
