package code

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"driftbot/internal/system/paths"
)

// This file finds the hooks that the commit alone does not decide. No plan holds a hook, so no review shows what else goes into one.

// OpenHooks names the unit's hooks with a setting that is not shown to come from the commit, such as a dependency's output or `get_env`.
func (e *Evaluation) OpenHooks() []string {
	given := Given{Root: e.given.Root, Dir: e.given.Dir}
	committed := &Evaluation{given: given, tree: e.tree, onlyCommit: true, modules: map[string]*Scope{}}
	committed.readUnit()
	if !committed.knowsIncludes() { // then any hook may be another, or missing
		return e.hooksWith(func(*Scope, *hclsyntax.Attribute) bool { return true })
	}
	return committed.hooksWith(func(file *Scope, setting *hclsyntax.Attribute) bool { return !file.Value(setting.Expr).IsWhollyKnown() })
}

func (e *Evaluation) knowsIncludes() bool {
	for _, file := range e.unit {
		for _, block := range file.blocks("include") {
			if !file.Value(attribute(block.Body, "path")).IsKnown() {
				return false
			}
		}
	}
	return true
}

func (e *Evaluation) hooksWith(isOpen func(*Scope, *hclsyntax.Attribute) bool) []string {
	var names []string
	for _, file := range e.unit {
		for _, hook := range only[*hclsyntax.Block](file.module.nodes()) {
			if !strings.HasSuffix(hook.Type, "_hook") || len(hook.Labels) == 0 {
				continue
			}
			for _, setting := range hook.Body.Attributes {
				if isOpen(file, setting) {
					names = append(names, hook.Labels[0])
					break
				}
			}
		}
	}
	return names
}

var (
	// readers give what the unit's files hold. A unit with hooks is not applied while one of those is in no commit.
	readers = strings.Fields(`abspath file find_in_parent_folders read_terragrunt_config templatefile`)
	// locators give a place in the checkout.
	locators = strings.Fields(`get_original_terragrunt_dir get_parent_terragrunt_dir get_path_from_repo_root get_path_to_repo_root
		get_repo_root get_terragrunt_dir get_working_dir path_relative_from_include path_relative_to_include`)
)

// fromCommit returns a function whose result is unknown, unless it is listed as following from its arguments and the commit.
func (s *Scope) fromCommit(name string) function.Function {
	_, isPure := pureFunctions[name]
	switch {
	case isPure, slices.Contains(readers, name):
		return s.function(name)
	case slices.Contains(locators, name):
		return ofValues(func(arguments []cty.Value) cty.Value {
			if place, err := s.function(name).Call(arguments); err == nil && place.IsKnown() {
				return place
			}
			return cty.StringVal(gap) // only that it is no caller's choice matters
		})
	case name == "can":
		return tryfunc.CanFunc
	case name == "jsonencode", name == "yamlencode": // JSON is YAML
		return stdlib.JSONEncodeFunc
	case name == "fileexists":
		return ofText(func(path string) cty.Value { return cty.BoolVal(paths.Exists(s.locate(path))) })
	case name == "get_terraform_command":
		return ofValues(func([]cty.Value) cty.Value { return cty.StringVal("apply") })
	case strings.HasPrefix(name, "get_terraform_commands_that_need_"):
		return ofValues(func([]cty.Value) cty.Value { return cty.ListVal([]cty.Value{cty.StringVal("apply")}) })
	}
	return unknown
}
