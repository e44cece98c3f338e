package code

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// This file works out the functions that need the stack's files, folders or environment.

// scoped is such a function.
type scoped func(s *scope, arguments []cty.Value) cty.Value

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
	if !isNative(expr) {
		return pureFunctions
	}
	functions := map[string]function.Function{}
	for _, call := range callsAmong(nodesIn(expr)) {
		functions[call.Name] = s.function(call.Name)
	}
	return functions
}

func (s *scope) function(name string) function.Function {
	if pure, isPure := pureFunctions[name]; isPure {
		return pure
	}
	call := builtins[name].inScope
	if call == nil && s.unitDir != "" {
		call = builtins[name].inUnit
	}
	if call == nil {
		return unknown
	}
	return ofValues(func(arguments []cty.Value) cty.Value { return call(s, arguments) })
}

func (s *scope) expandHome(arguments []cty.Value) cty.Value {
	if rest, isAtHome := strings.CutPrefix(arguments[0].AsString(), "~"); isAtHome {
		return cty.StringVal(proc.Getenv(s.given.Env, "HOME") + rest)
	}
	return arguments[0]
}

func (s *scope) absolutePath(arguments []cty.Value) cty.Value {
	return cty.StringVal(s.locate(arguments[0].AsString()))
}

func (s *scope) readFile(arguments []cty.Value) cty.Value {
	text := readRegular(s.locate(arguments[0].AsString()))
	return knownIf(text != nil, string(text))
}

func (s *scope) renderFile(arguments []cty.Value) cty.Value {
	return s.with(arguments[1]).value(readTemplate(s.locate(arguments[0].AsString())))
}

func (s *scope) exposedConfig(arguments []cty.Value) cty.Value {
	return s.readConfig(arguments[0].AsString()).exposed()
}

// A folderOf returns one of the folders that Terragrunt tells a file about, or "" if that is not known.
type folderOf func(*scope) string

func unitDir(s *scope) string  { return s.unitDir }
func stackDir(s *scope) string { return s.given.Dir }

func repositoryDir(s *scope) string {
	if !paths.Exists(filepath.Join(s.given.Root, ".git")) {
		return ""
	}
	return s.given.Root
}

// parentDir is the folder of the included file: this one's own, or that of the only one which it includes. Otherwise it is "".
func parentDir(s *scope) string {
	if s.module.Dir != s.unitDir {
		return s.module.Dir
	}
	for _, included := range s.includes {
		if len(s.includes) == 1 {
			return included.module.Dir
		}
	}
	return ""
}

func folder(dir folderOf) scoped {
	return func(s *scope, _ []cty.Value) cty.Value { return knownIf(dir(s) != "", dir(s)) }
}

func between(from, to folderOf) scoped {
	return func(s *scope, _ []cty.Value) cty.Value {
		relative, err := filepath.Rel(from(s), to(s))
		return knownIf(err == nil && from(s) != "" && to(s) != "", relative)
	}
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
	renders := func(call *hclsyntax.FunctionCallExpr) bool { return call.Name == "templatefile" }
	if diagnostics.HasErrors() || slices.ContainsFunc(callsAmong(nodesIn(template)), renders) {
		return nil
	}
	return template
}
