// Package terraform is the engine for OpenTofu, Terraform and Terragrunt. It only puts together the packages below it:
//
//	discover, atlantis   which folders are stacks
//	program, stack       which program plans one, and its code and settings
//	run, relay, hosted   init, plan and apply
//	toollog, plan        what the tool printed, and the report that its plan gives
//	code                 what the HCL says
//	rules, attached      what is dangerous, and what is in no code
//	inventory, provider  what else an account has, and the client that asks for it
//	logged, trail        how CloudTrail knows a resource, and who it says changed that
//	adopter, edit        the edits that make the code say what is live
package terraform

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/issue/wording"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/adopter"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/discover"
	"driftbot/internal/scan/terraform/inventory"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/scan/terraform/run"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/text/prose"
)

// Engine plans stacks with any of the three tools.
var Engine = engine.Definition{
	Tools:           []engine.Tool{toolOf(program.Tofu, "main.tf", "opentofu"), toolOf(program.Terraform, "main.tf"), toolOf(program.Terragrunt, code.UnitFile)},
	NewScanner:      func() engine.Scanner { return new(run.Scanner).Scan },
	Rules:           append(rules.All.Manual(), rules.UnmanagedRules.Manual()...),
	Discover:        discover.Search,
	Choose:          program.Choose,
	HoldsCode:       code.HoldsCode,
	NewExaminer:     run.Examiner,
	ListWorkspaces:  run.ExistingWorkspaces,
	Suggest:         discover.Suggest,
	TakesWorkspaces: true,
	Apply:           run.Apply,
	Runs:            run.Runs,
	Reads:           stack.Reads,
	Adopt:           adopter.Plan,
	MayPatch:        adopter.MayPatch,
	Inventories:     &engine.Inventories{New: inventory.New, MayUse: run.MayUseCloud, Wording: inventoryWording},
	Saved:           &engine.Reader{Kind: "a plan", Read: readSaved},
	ModuleFiles:     []string{".tf", ".tofu", ".tf.json", ".tofu.json", ".hcl"},
}

var inventoryWording = wording.Engine{Name: "the code", Language: "hcl", KeepsState: true, Left: "In no stack of this repository"}

func toolOf(name drift.Engine, mainFile string, aliases ...string) engine.Tool {
	command := string(name)
	return engine.Tool{Engine: name, Aliases: aliases, Program: command, MainFile: mainFile, Wording: wording.Engine{
		Name:       program.Names[name],
		Scanner:    prose.Quote(command + " plan"),
		Applied:    prose.Quote(command+" apply") + " succeeds",
		Clean:      prose.Quote(command+" plan") + " shows no changes",
		Deleted:    "destroyed",
		Replaced:   "destroy, then create",
		Language:   "hcl",
		StateRules: []string{"deposed", "tainted"},
		KeepsState: true,
		Perpetual: "**Change the code** so that it no longer depends on the time of the run or declares a thing twice, " +
			"or add the attribute to `ignore_changes`.",
		ApplyOnly: applyOnly,
		Adopts:    adopter.Adopts,
		Applies:   true,
		Remedies: []wording.Remedy{
			{Rule: "tainted", Text: "**Untaint** it, if it is sound: {code}.", Code: command + " untaint {word}"},
			{Action: drift.Create, Text: "**Import** it, if it exists already: add an `import` block with {code}.", Code: "to = {address}"},
			{Action: drift.Delete, Text: "**Keep** it, unmanaged: add a `removed` block for {code}.", Code: "{address}"},
		},
	}}
}

// applyOnly makes the command that leaves some resources alone from the one that reproduces the plan.
func applyOnly(report drift.Report, apply, others []drift.Item) (command string, caveat prose.Text) {
	plans := func(line string) bool { return strings.Contains(line+" ", " plan ") && !strings.HasPrefix(line, "#") }
	at := slices.IndexFunc(report.Reproduce, plans)
	if at < 0 {
		return "", ""
	}
	plan, _, _ := strings.Cut(report.Reproduce[at], "   #") // an older report has a comment there
	verb := strings.LastIndex(plan+" ", " plan ")
	command = plan[:verb] + " apply" + plan[verb+len(" plan"):]

	flag, items := "-target=", apply
	caveat = "this also applies whatever these depend on, so read its plan before you answer yes."
	if run.CanExclude(report.Tool) {
		flag, items = "-exclude=", others
		caveat = "this also leaves out whatever depends on them."
	}
	flags, possible := run.AddressFlags(flag, items)
	if !possible || len(flags) == 0 {
		return "", ""
	}
	return command + " " + strings.Join(flags, " "), caveat
}
