package program

import (
	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// The tools.
const (
	Tofu       drift.Engine = "tofu"
	Terraform  drift.Engine = "terraform"
	Terragrunt drift.Engine = "terragrunt"
)

// Names are the tools' names as their makers write them.
var Names = map[drift.Engine]prose.Text{Tofu: "OpenTofu", Terraform: "Terraform", Terragrunt: "Terragrunt"}
