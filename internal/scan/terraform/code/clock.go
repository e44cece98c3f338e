package code

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file finds the values that come from a function such as timestamp(), and so differ at every run.

// ChangesEveryRun reports whether the attribute at this path of names does. It follows only the module's locals.
func (d *Declaration) ChangesEveryRun(names []string) bool {
	s := &Scope{module: d.module}
	return readsClock(s.attributesIn(d.body, names), func(root string) bool { return root == "local" })
}

// ReadsClock is ChangesEveryRun that also follows variables, Terragrunt's inputs, outputs and other resources.
// That finds more, and errs more often towards yes.
func (t *Tree) ReadsClock(module []string, address string, names []string) bool {
	return readsClock(t.scopeOf(module).attributesOf(address, names), everything)
}

// MayReadClock is a quick test that every tree passes in which ReadsClock finds something.
func (t *Tree) MayReadClock() bool { return len(t.unit) > 0 || t.Mentions(clockFunctions...) }

// readsClock is strict, so that one timestamp among the tags does not excuse the others.
func readsClock(definitions []Definition, followsRoot func(string) bool) bool {
	const mostReferences = 1000
	found := false
	t := trace{isStrict: true, seen: map[visited]bool{}}
	t.visit = func(d Definition) { found = found || callsClock(d.Expr) }
	t.follows = func(r reference) bool {
		// In JSON a reference is part of a string, and cannot be narrowed to one key.
		return !found && len(t.seen) <= mostReferences && followsRoot(r.root) && isNative(r.in.Expr)
	}
	t.follow(definitions...)
	return found
}

func callsClock(expr hcl.Expression) bool {
	if !isNative(expr) { // in JSON, a string is a template
		text := constant(expr).GoString()
		return slices.ContainsFunc(clockFunctions, func(name string) bool { return strings.Contains(text, "${"+name+"(") })
	}
	return slices.ContainsFunc(callsAmong(nodesIn(expr)), func(call *hclsyntax.FunctionCallExpr) bool {
		return builtins[call.Name].differsEachRun
	})
}
