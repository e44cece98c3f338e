package code

import (
	"os"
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
			excluded = file.Value(skip).RawEquals(cty.True)
		}
		for _, block := range file.blocks("exclude") {
			actions := diff.Scalars(toData(file.Value(attribute(block.Body, "actions"))))
			excluded = slices.ContainsFunc(actions, coversPlan) && file.Value(attribute(block.Body, "if")).RawEquals(cty.True)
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
			return Text(file.Value(expr))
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
	e := &Evaluation{given: given, modules: map[string]*Scope{}}
	file := e.config(filepath.Join(given.Dir, StackFile), given.Dir)
	if file == nil || depth > maxDepth {
		return []Generated{{}}
	}
	var units []Generated
	for _, block := range slices.Concat(file.blocks("unit"), file.blocks("stack")) {
		var unit Generated
		if source := Text(file.Value(attribute(block.Body, "source"))); filepath.IsAbs(source) || (Call{Source: source}).IsLocal() {
			unit.Template = filepath.Clean(file.locate(source))
		}
		if path := Text(file.Value(attribute(block.Body, "path"))); filepath.IsLocal(path) {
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
			outputs, _ := toData(file.Value(attribute(block.Body, "mock_outputs"))).(map[string]any)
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
			path := config.locate(strings.TrimPrefix(Text(config.Value(expr)), "-var-file="))
			if paths.Exists(path) && !paths.IsFolder(path) {
				files = append(files, path)
			}
		}
	}
	return files
}

// UnitFile makes a folder a Terragrunt unit.
const UnitFile = "terragrunt.hcl"

// Unit is what can be read of a Terragrunt unit without running Terragrunt.
type Unit struct {
	File File
	// Source is the module's folder, when the unit names a local one literally.
	Source string
	// Line is where it names its module, or else its first.
	Line int
	// Standalone means that it has a source or includes another file, as a shared parent file does not.
	Standalone bool
	// Dependencies are the folders of the units whose outputs it reads.
	Dependencies []string
}

// LoadUnit reads the unit in dir, and reports whether there is one.
func LoadUnit(dir string) (Unit, bool) {
	path := filepath.Join(dir, UnitFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return Unit{}, false
	}
	unit := Unit{File: File{Path: path, Text: text}, Line: 1}
	file, _ := parse(path, text)
	unit.Standalone = slices.ContainsFunc(nativeBlocksIn(file.Body), func(b *hclsyntax.Block) bool { return b.Type == "include" })
	for _, block := range blocksIn(file.Body, "dependency", "name") {
		if relative := literal(block.Body, "config_path"); relative != "" {
			unit.Dependencies = append(unit.Dependencies, filepath.Join(dir, relative))
		}
	}
	for _, block := range blocksIn(file.Body, "terraform") {
		if source := attribute(block.Body, "source"); source != nil {
			unit.Standalone = true
			unit.Line = source.Range().Start.Line
		}
		if source := literal(block.Body, "source"); (Call{Source: source}).IsLocal() {
			unit.Source = filepath.Join(dir, strings.ReplaceAll(source, "//", "/"))
		}
	}
	return unit, true
}
