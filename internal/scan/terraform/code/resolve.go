package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/system/proc"
)

// This file says which expression a reference names. The evaluation, the traces and the editor all ask here.

// A Definition is an expression that gives a name its value.
type Definition struct {
	Scope *Scope
	// Expr is nil when no file gives the value.
	Expr hcl.Expression
	// Keys lead from the expression's value to the part that is meant, as a variable's name does in a unit's `inputs`.
	Keys []string

	// block is the address of the block that Expr stands in, which gives `each` its meaning.
	block string
	// outside is the value that a plan or the environment gives.
	outside cty.Value
}

// definitions lists all that may give a value to the reference with this root and path, the strongest first.
func (s *Scope) definitions(root string, path []string) []Definition {
	var found []Definition
	switch {
	case root == "local":
		found = []Definition{{Scope: s, Expr: s.module.locals[path[0]]}}
	case s.unitDir != "": // a Terragrunt file has no variables, modules or resources
	case root == "var" && s.key == "":
		found = s.rootVariable(path[0])
	case root == "var":
		found = s.moduleVariable(path[0])
	case root == "module" && len(path) > 1:
		return s.called(path[0]).attributesOf("output."+path[1], slices.Concat([]string{"value"}, path[2:]))
	default:
		return s.attributesOf(root+"."+path[0], path[1:])
	}
	for i := range found {
		found[i].Keys = slices.Concat(found[i].Keys, path[1:])
	}
	return slices.DeleteFunc(found, func(d Definition) bool { return d.Expr == nil && d.outside == cty.NilVal })
}

// rootVariable is the tools' order of precedence.
func (s *Scope) rootVariable(name string) []Definition {
	var found []Definition
	if value, isRecorded := s.given.Values[name]; isRecorded {
		found = append(found, Definition{outside: fromData(value)})
	}
	for _, file := range slices.Backward(s.varFiles) {
		found = append(found, Definition{Scope: s, Expr: file.setting(name)})
	}
	if text, isSet := proc.LookupEnv(s.given.Env, "TF_VAR_"+name); isSet {
		found = append(found, Definition{outside: fromCommandLine(text)})
	}
	for _, file := range slices.Backward(s.unit) {
		found = append(found, file.input(name))
	}
	return append(found, s.Default(name))
}

func (s *Scope) input(name string) Definition {
	return Definition{Scope: s, Expr: s.module.setting("inputs"), Keys: []string{name}}
}

// moduleVariable has what override files give, the caller's argument, and the default.
func (s *Scope) moduleVariable(name string) []Definition {
	callerKey, call := splitKey(s.key)
	caller := cmp.Or(s.caller, s.moduleScope(callerKey))
	if caller == nil {
		return []Definition{s.Default(name)}
	}
	var found []Definition
	for _, body := range slices.Backward(caller.module.addressed["module."+call]) {
		found = append(found, Definition{Scope: caller, Expr: attribute(body, name), block: "module." + call})
	}
	return append(found, s.Default(name))
}

// attributesOf finds what the names lead to in a resource or an output. A module that is not at hand has nothing.
func (s *Scope) attributesOf(address string, names []string) []Definition {
	if s == nil || s.module.Resources[address] == nil {
		return nil
	}
	return s.attributesIn(s.module.Resources[address].body, names)
}

func (s *Scope) attributesIn(body hcl.Body, names []string) []Definition {
	if len(names) == 0 {
		return nil
	}
	if expr := attribute(body, names[0]); expr != nil {
		return []Definition{{Scope: s, Expr: expr, Keys: names[1:]}}
	}
	var found []Definition
	for _, block := range blocksIn(body, names[0]) {
		found = append(found, s.attributesIn(block.Body, names[1:])...)
	}
	return found
}

// Resolve returns the definition that a whole local, variable or output has its value from. Only a unit's inputs may lack it.
func (s *Scope) Resolve(root string, path ...string) Definition {
	for _, d := range s.definitions(root, path) {
		if len(d.Keys) == 0 || hasAttribute(d.Scope.inputs(), d.Keys[0]) {
			return d
		}
	}
	return Definition{}
}

func hasAttribute(value cty.Value, name string) bool {
	return !value.IsNull() && value.Type().IsObjectType() && value.Type().HasAttribute(name)
}

// value is that of a definition which Resolve has returned.
func (d Definition) value() cty.Value {
	switch {
	case d.outside != cty.NilVal:
		return d.outside
	case len(d.Keys) > 0:
		return d.Scope.inputs().GetAttr(d.Keys[0])
	}
	return d.Scope.Value(d.Expr)
}

// called returns the scope of a module that this one calls, or nil if its code is not at hand.
func (s *Scope) called(call string) *Scope { return s.moduleScope(joinKey(s.key, call)) }

// joinKey adds a call to a module's key.
func joinKey(caller, call string) string { return strings.TrimPrefix(caller+"."+call, ".") }

// splitKey takes the last call off a module's key.
func splitKey(key string) (caller, call string) {
	at := strings.LastIndex(key, ".")
	return key[:max(at, 0)], key[at+1:]
}
