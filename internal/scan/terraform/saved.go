package terraform

import (
	"path/filepath"
	"strings"

	"driftbot/internal/assess"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/plan"
)

// savedPlan is a plan that was made elsewhere.
type savedPlan struct {
	plan.Evidence
	planner drift.Engine
}

func readSaved(target engine.Target, file engine.File, data []byte) (drift.Engine, assess.Evidence, error) {
	parsed, err := plan.Parse(data)
	if err != nil {
		return Tofu, nil, err
	}
	saved := savedPlan{Evidence: plan.Evidence{Plan: parsed, Source: plan.Source{Root: target.Root}}, planner: Terraform}
	if parsed.ByTofu() {
		saved.planner = Tofu
	}
	if dir, err := filepath.Abs(filepath.Dir(file.Path)); err == nil && file.Path != "-" { // a plan is usually saved beside its code
		saved.Source.Tree = code.LoadTree(dir)
		saved.Source.Whole = saved.Source.Tree
	}
	return saved.planner, saved, nil
}

func (s savedPlan) Describe(out *assess.Builder) error {
	const longestVersion = 30
	out.Context.ScannedAt = s.Timestamp
	out.Context.Tool = strings.TrimSpace(string(productNames[s.planner]) + " " + prose.Clip(s.TerraformVersion, longestVersion))
	out.Context.Reproduce = []string{string(s.planner) + " init", string(s.planner) + ` plan   # expected: "No changes"`}
	return s.Evidence.Describe(out)
}
