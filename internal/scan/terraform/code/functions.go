package code

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// ofValues makes a function of any arguments. The library turns a panic over too few of them into an error.
func ofValues(call func([]cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(arguments []cty.Value, _ cty.Type) (cty.Value, error) { return call(arguments), nil },
	})
}

func ofText(call func(string) cty.Value) function.Function {
	return ofValues(func(arguments []cty.Value) cty.Value { return call(arguments[0].AsString()) })
}

func knownIf(known bool, text string) cty.Value {
	if !known {
		return cty.DynamicVal
	}
	return cty.StringVal(text)
}

// functionsOf has one for each call in the expression, so that try() cannot take a missing function for a failure.
func (s *scope) functionsOf(expr hcl.Expression) map[string]function.Function {
	native, isNative := expr.(hclsyntax.Expression)
	if !isNative {
		return pureFunctions
	}
	functions := map[string]function.Function{}
	eachCall(native, func(call *hclsyntax.FunctionCallExpr) { functions[call.Name] = s.function(call.Name) })
	return functions
}

func eachCall(node hclsyntax.Node, visit func(*hclsyntax.FunctionCallExpr)) {
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			visit(call)
		}
		return nil
	})
}

func (s *scope) function(name string) function.Function {
	if pure, found := pureFunctions[name]; found {
		return pure
	}
	switch name {
	case "pathexpand":
		return ofText(func(path string) cty.Value {
			rest, isAtHome := strings.CutPrefix(path, "~")
			if isAtHome {
				path = proc.Getenv(s.given.Env, "HOME") + rest
			}
			return cty.StringVal(path)
		})
	case "file":
		return ofText(func(path string) cty.Value {
			text := readRegular(s.locate(path))
			return knownIf(text != nil, string(text))
		})
	case "templatefile":
		return ofValues(func(arguments []cty.Value) cty.Value {
			return s.with(arguments[1]).value(readTemplate(s.locate(arguments[0].AsString())))
		})
	case "abspath":
		return ofText(func(path string) cty.Value { return cty.StringVal(s.locate(path)) })
	}
	if s.unitDir == "" {
		return unknown
	}
	return s.terragruntFunction(name)
}

func (s *scope) terragruntFunction(name string) function.Function {
	constant := func(known bool, text string) function.Function {
		return ofValues(func([]cty.Value) cty.Value { return knownIf(known, text) })
	}
	between := func(from, to string) function.Function {
		relative, err := filepath.Rel(from, to)
		return constant(err == nil && from != "" && to != "", relative)
	}
	root := s.given.Root
	if !paths.Exists(filepath.Join(root, ".git")) {
		root = ""
	}
	switch name {
	case "get_terragrunt_dir":
		return constant(true, s.unitDir)
	case "get_original_terragrunt_dir":
		return constant(true, s.given.Dir)
	case "get_repo_root":
		return constant(root != "", root)
	case "get_path_to_repo_root":
		return between(s.unitDir, root)
	case "get_path_from_repo_root":
		return between(root, s.unitDir)
	case "get_parent_terragrunt_dir":
		return constant(s.parentDir() != "", s.parentDir())
	case "path_relative_to_include":
		return between(s.parentDir(), s.unitDir)
	case "path_relative_from_include":
		return between(s.unitDir, s.parentDir())
	case "get_env":
		return ofValues(s.getEnv)
	case "find_in_parent_folders":
		return ofValues(s.findInParents)
	case "read_terragrunt_config":
		return ofText(func(path string) cty.Value { return s.readConfig(path).exposed() })
	}
	return unknown
}

func (s *scope) getEnv(arguments []cty.Value) cty.Value {
	text, isSet := proc.LookupEnv(s.given.Env, arguments[0].AsString())
	if text == "" && len(arguments) > 1 {
		return arguments[1]
	}
	return knownIf(isSet, text)
}

func (s *scope) findInParents(arguments []cty.Value) cty.Value {
	name := UnitFile
	if len(arguments) > 0 {
		name = arguments[0].AsString()
	}
	for dir := s.unitDir; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		if path := filepath.Join(dir, name); paths.Exists(path) {
			return cty.StringVal(path)
		}
	}
	if len(arguments) > 1 {
		return arguments[1]
	}
	return cty.DynamicVal
}

// bases are the folders that a relative path may start from, the likeliest first.
func (s *scope) bases() []string {
	if s.unitDir != "" {
		return []string{s.module.Dir, s.unitDir}
	}
	return []string{s.given.Dir, s.tree.Root().Dir}
}

// locate makes a path absolute.
func (s *scope) locate(path string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		return filepath.Join(cmp.Or(proc.Getenv(s.given.Env, "HOME"), "/"), rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	bases := s.bases()
	if second := filepath.Join(bases[1], path); !paths.Exists(filepath.Join(bases[0], path)) && paths.Exists(second) {
		return second
	}
	return filepath.Join(bases[0], path)
}

// with returns the scope of a template that has these variables.
func (s *scope) with(variables cty.Value) *scope {
	inner := *s
	inner.bound = nil
	if kind := variables.Type(); variables.IsKnown() && !variables.IsNull() && (kind.IsObjectType() || kind.IsMapType()) {
		inner.bound = variables.AsValueMap()
	}
	return &inner
}

// readTemplate returns nil for a template that cannot be read.
func readTemplate(path string) hcl.Expression {
	template, diagnostics := hclsyntax.ParseTemplate(readRegular(path), path, hcl.InitialPos)
	// One that renders another might be rendering itself.
	nests := false
	eachCall(template, func(call *hclsyntax.FunctionCallExpr) { nests = nests || call.Name == "templatefile" })
	if diagnostics.HasErrors() || nests {
		return nil
	}
	return template
}
