package code

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// This file works out the functions of the table that no library has.

// scoped is one that needs the stack's files, folders or environment.
type scoped func(s *Scope, arguments []cty.Value) cty.Value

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
func (s *Scope) functionsOf(expr hcl.Expression) map[string]function.Function {
	if !isNative(expr) {
		return pureFunctions
	}
	lookUp := s.function
	if s.onlyCommit {
		lookUp = s.fromCommit
	}
	functions := map[string]function.Function{}
	for _, call := range callsAmong(nodesIn(expr)) {
		functions[call.Name] = lookUp(call.Name)
	}
	return functions
}

func (s *Scope) function(name string) function.Function {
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

func (s *Scope) expandHome(arguments []cty.Value) cty.Value {
	if rest, isAtHome := strings.CutPrefix(arguments[0].AsString(), "~"); isAtHome {
		return cty.StringVal(proc.Getenv(s.given.Env, "HOME") + rest)
	}
	return arguments[0]
}

func (s *Scope) absolutePath(arguments []cty.Value) cty.Value {
	return cty.StringVal(s.locate(arguments[0].AsString()))
}

func (s *Scope) readFile(arguments []cty.Value) cty.Value {
	text := readRegular(s.locate(arguments[0].AsString()))
	return knownIf(text != nil, string(text))
}

func (s *Scope) renderFile(arguments []cty.Value) cty.Value {
	return s.with(arguments[1]).Value(readTemplate(s.locate(arguments[0].AsString())))
}

func (s *Scope) exposedConfig(arguments []cty.Value) cty.Value {
	return s.readConfig(arguments[0].AsString()).exposed()
}

// A folderOf returns one of the folders that Terragrunt tells a file about, or "" if that is not known.
type folderOf func(*Scope) string

func unitDir(s *Scope) string  { return s.unitDir }
func stackDir(s *Scope) string { return s.given.Dir }

func repositoryDir(s *Scope) string {
	if !paths.Exists(filepath.Join(s.given.Root, ".git")) {
		return ""
	}
	return s.given.Root
}

// parentDir is the folder of the included file: this one's own, or that of the only one which it includes. Otherwise it is "".
func parentDir(s *Scope) string {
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
	return func(s *Scope, _ []cty.Value) cty.Value { return knownIf(dir(s) != "", dir(s)) }
}

func between(from, to folderOf) scoped {
	return func(s *Scope, _ []cty.Value) cty.Value {
		relative, err := filepath.Rel(from(s), to(s))
		return knownIf(err == nil && from(s) != "" && to(s) != "", relative)
	}
}

func (s *Scope) getEnv(arguments []cty.Value) cty.Value {
	text, isSet := proc.LookupEnv(s.given.Env, arguments[0].AsString())
	if text == "" && len(arguments) > 1 {
		return arguments[1]
	}
	return knownIf(isSet, text)
}

func (s *Scope) findInParents(arguments []cty.Value) cty.Value {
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
func (s *Scope) bases() []string {
	if s.unitDir != "" {
		return []string{s.module.Dir, s.unitDir}
	}
	return []string{s.given.Dir, s.tree.Root().Dir}
}

// locate makes a path absolute.
func (s *Scope) locate(path string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		return filepath.Join(cmp.Or(proc.Getenv(s.given.Env, "HOME"), "/"), rest)
	}
	candidates := pie.Map(s.bases(), func(base string) string { return paths.From(base, path) })
	return pie.FirstOr(pie.Filter(candidates, paths.Exists), candidates[0])
}

// with returns the scope of a template that has these variables.
func (s *Scope) with(variables cty.Value) *Scope {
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

var (
	unchanged = ofValues(func(arguments []cty.Value) cty.Value { return arguments[0] })
	unknown   = ofValues(func([]cty.Value) cty.Value { return cty.DynamicVal })
)

// replace takes a search between slashes for a regular expression, as the tools do.
func replace(arguments []cty.Value) cty.Value {
	call := stdlib.Replace
	search := arguments[1].AsString()
	if len(search) > 1 && strings.HasPrefix(search, "/") && strings.HasSuffix(search, "/") {
		call = stdlib.RegexReplace
		search = search[1 : len(search)-1]
	}
	if len(arguments[0].AsString())*len(arguments[2].AsString()) > largestValue {
		return cty.DynamicVal
	}
	replaced, err := call(arguments[0], cty.StringVal(search), arguments[2])
	if err != nil {
		return cty.DynamicVal
	}
	return replaced
}

// length also measures a text and an object, which the library's does not.
func length(arguments []cty.Value) cty.Value {
	if arguments[0].Type() != cty.String {
		return arguments[0].Length()
	}
	characters, _ := stdlib.Strlen(arguments[0]) // it fails only on another type
	return characters
}

func one(arguments []cty.Value) cty.Value {
	switch elements := arguments[0].AsValueSlice(); len(elements) {
	case 0:
		return cty.NullVal(cty.DynamicPseudoType)
	case 1:
		return elements[0]
	}
	return cty.DynamicVal
}

func ofTwoTexts(test func(a, b string) bool) function.Function {
	return ofValues(func(arguments []cty.Value) cty.Value {
		return cty.BoolVal(test(arguments[0].AsString(), arguments[1].AsString()))
	})
}

// inBase64 turns a hash in hex into one in base64.
func inBase64(hash function.Function) function.Function {
	return ofText(func(text string) cty.Value {
		inHex, _ := hash.Call([]cty.Value{cty.StringVal(text)}) // any text has a hash
		sum, _ := hex.DecodeString(inHex.AsString())
		return cty.StringVal(base64.StdEncoding.EncodeToString(sum))
	})
}
