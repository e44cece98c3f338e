package terraform

import (
	"cmp"
	"path/filepath"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/scan/terraform/stack"
	"driftbot/internal/system/paths"
	"driftbot/internal/text/prose"
)

// savedPlan is a plan that was made elsewhere.
type savedPlan struct {
	plan.Evidence
	planner drift.Engine
	// named holds what the code beside it calls secret.
	named *redact.Secrets
	// target has as much of the stack's folder and settings as that code tells.
	target engine.Target
}

func readSaved(target engine.Target, file engine.File, data []byte) (drift.Engine, assess.Evidence, error) {
	parsed, err := plan.Parse(data)
	if err != nil {
		return program.Tofu, nil, err
	}
	saved := savedPlan{Evidence: plan.Evidence{Plan: parsed, Source: plan.Source{Root: target.Root}}, planner: program.Terraform, named: &redact.Secrets{}}
	if parsed.ByTofu() {
		saved.planner = program.Tofu
	}
	// A plan is usually saved beside its code, and piped in from there.
	if dir, err := filepath.Abs(filepath.Dir(file.Path)); err == nil {
		saved.readCode(dir, target)
		saved.guessTarget(dir, target.Root)
		if file.Path != "-" {
			saved.placeIn(dir, target)
		}
	}
	return saved.planner, saved, nil
}

// readCode reads the folder for what the plan leaves out. Other code than the plan's can only hide more.
func (s *savedPlan) readCode(dir string, target engine.Target) {
	unit, isUnit := code.LoadUnit(dir)
	s.Source.Whole = code.LoadTree(cmp.Or(unit.Source, dir))
	s.Source.Whole.AddDownloaded(dir, filepath.Join(dir, code.DataDir))
	evaluation := code.Evaluate(code.Given{Root: target.Root, Dir: dir, Env: target.Env, Values: s.VariableValues()}, isUnit)
	evaluation.Use(s.Source.Whole)
	evaluation.Secrets(s.named)
}

// guessTarget takes the folder for the stack's, if it has code and is in the repository.
func (s *savedPlan) guessTarget(dir, root string) {
	if _, isUnit := code.LoadUnit(dir); isUnit {
		s.target.Engine = program.Terragrunt
	} else if len(s.Source.Whole.Root().Files) == 0 {
		return
	}
	s.target.Path = paths.Relative(dir, root)
	for _, file := range code.VarFilesFor(dir, s.VariableValues()) {
		s.target.Config.VarFiles = append(s.target.Config.VarFiles, paths.Relative(file, dir))
	}
}

// placeIn lets the folder's code give the items their places.
func (s *savedPlan) placeIn(dir string, target engine.Target) {
	unit, isUnit := code.LoadUnit(dir)
	s.Source.Tree = code.LoadTree(dir)
	s.Source.Unit = unit
	if len(s.Source.Whole.Root().Files) > 0 {
		given := code.Given{Root: target.Root, Dir: dir, Env: target.Env, VarFiles: code.VarFilesFor(dir, s.VariableValues())}
		s.Source.Evaluation = code.Evaluate(given, isUnit)
	}
}

func (s savedPlan) Secrets(secrets *redact.Secrets) {
	secrets.AddAll(s.named)
	s.Evidence.Secrets(secrets)
}

func (s savedPlan) Describe(out *assess.Builder) error {
	const longestVersion = 30
	out.Context.ScannedAt = s.Timestamp.Time
	out.Context.Tool = strings.TrimSpace(string(program.Names[s.planner]) + " " + prose.Clip(s.TerraformVersion, longestVersion))
	out.Context.Reproduce = s.reproduce(out)
	return s.Evidence.Describe(out)
}

func (s savedPlan) reproduce(out *assess.Builder) []string {
	target := s.target
	target.Engine = cmp.Or(target.Engine, s.planner)
	recipe := engine.Recipe{Out: out}
	var before []string
	if target.Path == "" {
		target.Path = "."
		before = append(before, "cd "+recipe.Gap("the folder of the stack"))
	}
	if len(s.Variables) > 0 && len(target.Config.VarFiles) == 0 {
		before = append(before, "# Add any -var and -var-file flags that the saved plan was made with.")
	}
	return recipe.Lines(append(before, stack.Reproduce(target, out.Context.Tool, out)...)...)
}
