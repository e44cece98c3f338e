package code

import (
	"path/filepath"
	"slices"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/system/paths"
)

// This file follows a Terragrunt unit into the files that it includes and reads.

// mostConfigs ends files that read each other.
const mostConfigs = 200

func (e *Evaluation) readUnit() {
	unit := e.config(filepath.Join(e.given.Dir, UnitFile), e.given.Dir)
	if unit == nil {
		return
	}
	for _, block := range unit.blocks("include") {
		path, known := asText(unit.Value(attribute(block.Body, "path")))
		e.unsure = e.unsure || !known
		if included := e.config(unit.locate(path), e.given.Dir); included != nil {
			unit.includes[append(block.Labels, "")[0]] = included
			e.unit = append(e.unit, included)
		}
	}
	e.unit = append(e.unit, unit)
	clear(unit.known) // what was worked out before the includes were read

	for i := 0; i < len(e.configs); i++ { // the list grows
		e.configs[i].followReads()
	}
}

func (s *Scope) followReads() {
	for _, call := range callsAmong(s.module.nodes()) {
		if call.Name != "read_terragrunt_config" || len(call.Args) == 0 {
			continue
		}
		_, known := asText(s.Value(call.Args[0]))
		s.unsure = s.unsure || !known
		for _, path := range s.filesNamed(s.text(call.Args[0])) {
			s.readConfig(path)
		}
	}
}

func (s *Scope) readConfig(path string) *Scope {
	path = s.locate(path)
	if paths.IsFolder(path) {
		path = filepath.Join(path, UnitFile)
	}
	return s.config(path, filepath.Dir(path))
}

// config returns the scope of a Terragrunt file, or nil if it cannot be read.
func (e *Evaluation) config(path, unitDir string) *Scope {
	if at := slices.IndexFunc(e.configs, func(s *Scope) bool { return s.module.Files[0].Path == path && s.unitDir == unitDir }); at >= 0 {
		return e.configs[at]
	}
	if len(e.configs) >= mostConfigs {
		e.unsure = true
		return nil
	}
	module := loadFile(path)
	if module == nil {
		return nil
	}
	s := &Scope{Evaluation: e, module: module, unitDir: unitDir, includes: map[string]*Scope{}, known: map[string]cty.Value{}}
	e.configs = append(e.configs, s)
	return s
}

// blocks lists those of one type, with or without a label.
func (s *Scope) blocks(kind string) []*hclsyntax.Block {
	return slices.DeleteFunc(s.Blocks(), func(block *hclsyntax.Block) bool { return block.Type != kind })
}

// exposed is what another file sees of this one.
func (s *Scope) exposed() cty.Value {
	if s == nil {
		return cty.DynamicVal
	}
	locals := map[string]cty.Value{}
	for name := range s.module.locals {
		locals[name] = s.member("local", name)
	}
	seen := map[string]cty.Value{"locals": cty.ObjectVal(locals), "inputs": s.inputs(), "dependency": cty.DynamicVal}
	return cty.ObjectVal(seen)
}

func (s *Scope) inputs() cty.Value {
	if _, asked := s.known["inputs"]; !asked {
		s.known["inputs"] = cty.DynamicVal // should they refer to themselves
		s.known["inputs"] = s.Value(s.module.setting("inputs"))
	}
	return s.known["inputs"]
}

// UnitFiles lists the unit's own file, and those that it includes or reads.
func (e *Evaluation) UnitFiles() []File {
	return filesOf(pie.Map(e.configs, func(s *Scope) *Module { return s.module }))
}

// Dependencies lists the folders of the units whose outputs this one reads, and says whether that is surely all of them.
func (e *Evaluation) Dependencies() (dirs []string, all bool) {
	all = !e.unsure
	for _, s := range e.configs {
		// A file that is read can include others, and one in JSON is not searched.
		all = all && len(s.module.nativeBodies()) > 0 && (len(s.includes) > 0 || len(s.blocks("include")) == 0)
		for _, block := range s.blocks("dependency") {
			if attribute(block.Body, "config_path") == nil { // it adds to an included block
				continue
			}
			dir, known := s.dependencyDir(block)
			all = all && known
			if known && paths.Exists(filepath.Join(dir, UnitFile)) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs, all
}

func (s *Scope) dependencyDir(block *hclsyntax.Block) (dir string, known bool) {
	dir, known = asText(s.Value(attribute(block.Body, "config_path")))
	dir = paths.From(s.unitDir, dir)
	if !paths.IsFolder(dir) { // it may name the file
		dir = filepath.Dir(dir)
	}
	return dir, known
}
