package code

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/drift/diff"
	"driftbot/internal/system/paths"
)

// This file reads what Terragrunt's files say about which units run, and with which tool.

// StackFile lists units that Terragrunt generates.
const StackFile = "terragrunt.stack.hcl"

// IsExcluded reports whether the unit's files certainly keep Terragrunt from planning it.
func (e *Evaluation) IsExcluded() bool {
	excluded := false
	for _, file := range e.unit { // the unit's own file comes last, and wins
		if skip := file.module.setting("skip"); skip != nil {
			excluded = file.value(skip).RawEquals(cty.True)
		}
		for _, block := range file.blocks("exclude") {
			actions := diff.Scalars(toData(file.value(attribute(block.Body, "actions"))))
			excluded = slices.ContainsFunc(actions, coversPlan) && file.value(attribute(block.Body, "if")).RawEquals(cty.True)
		}
	}
	return excluded
}

func coversPlan(action string) bool {
	return action == "plan" || action == "all" || action == "all_except_output"
}

// Binary returns the unit's terraform_binary, or "".
func (e *Evaluation) Binary() string {
	for _, file := range slices.Backward(e.unit) {
		if expr := file.module.setting("terraform_binary"); expr != nil {
			return Text(file.value(expr))
		}
	}
	return ""
}

// A Generated is a unit of a stack file.
type Generated struct {
	// Path is where it will be, from the stack file's folder. It is "" when only Terragrunt can tell.
	Path string
	// Template is the absolute folder that it is copied from, if that is a local one.
	Template string
}

// ReadStack lists the units of the stack file in given.Dir, and of the stacks in that.
func ReadStack(given Given) []Generated { return readStack(given, 0) }

func readStack(given Given, depth int) []Generated {
	e := &Evaluation{given: given, modules: map[string]*scope{}}
	file := e.config(filepath.Join(given.Dir, StackFile), given.Dir)
	if file == nil || depth > maxDepth {
		return []Generated{{}}
	}
	var units []Generated
	for _, block := range slices.Concat(file.blocks("unit"), file.blocks("stack")) {
		var unit Generated
		if source := Text(file.value(attribute(block.Body, "source"))); filepath.IsAbs(source) || (Call{Source: source}).IsLocal() {
			unit.Template = filepath.Clean(file.locate(source))
		}
		if path := Text(file.value(attribute(block.Body, "path"))); filepath.IsLocal(path) {
			unit.Path = filepath.Join(".terragrunt-stack", path)
			if literal(block.Body, "no_dot_terragrunt_stack") == "true" {
				unit.Path = filepath.Clean(path)
			}
		}
		switch {
		case block.Type == "unit":
			units = append(units, unit)
		case unit.Template == "" || unit.Path == "":
			units = append(units, Generated{})
		default:
			units = append(units, within(unit, given, depth)...)
		}
	}
	return units
}

// within lists the units of a nested stack, and the stack's own template.
func within(stack Generated, given Given, depth int) []Generated {
	given.Dir = stack.Template
	units := readStack(given, depth+1)
	for i := range units {
		if units[i].Path != "" {
			units[i].Path = filepath.Join(stack.Path, units[i].Path)
		}
	}
	return append(units, Generated{Path: ".", Template: stack.Template})
}

// Mocks are what Terragrunt puts in place of each output that a dependency lacks.
type Mocks struct {
	// Dependency is an absolute folder.
	Dependency string
	Outputs    map[string]any
	// IsDeep means that it does so inside an output's maps too.
	IsDeep bool
}

// MergedMocks lists the mock outputs that Terragrunt merges with a dependency's real ones.
func (e *Evaluation) MergedMocks() []Mocks {
	var merged []Mocks
	for _, file := range e.unit {
		for _, block := range file.blocks("dependency") {
			strategy := literal(block.Body, "mock_outputs_merge_strategy_with_state")
			isMerged := strategy != "" && strategy != "no_merge" || literal(block.Body, "mock_outputs_merge_with_state") == "true"
			outputs, _ := toData(file.value(attribute(block.Body, "mock_outputs"))).(map[string]any)
			if dir, isKnown := file.dependencyDir(block); isMerged && isKnown {
				merged = append(merged, Mocks{Dependency: dir, Outputs: outputs, IsDeep: strings.HasPrefix(strategy, "deep")})
			}
		}
	}
	return merged
}

// NamedFiles lists the files whose paths stand anywhere in a unit's files, as far as those can be worked out.
func (e *Evaluation) NamedFiles() []string {
	var files []string
	for _, config := range e.configs {
		for _, expr := range only[hclsyntax.Expression](config.module.nodes()) {
			path := config.locate(strings.TrimPrefix(Text(config.value(expr)), "-var-file="))
			if paths.Exists(path) && !paths.IsFolder(path) {
				files = append(files, path)
			}
		}
	}
	return files
}
