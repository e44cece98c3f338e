package code

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// impureFunctions give another result on every run.
var impureFunctions = []string{"timestamp", "plantimestamp", "uuid", "bcrypt"}

// ChangesEveryRun reports whether the attribute at this path of names comes from a function such as timestamp().
func (d *Declaration) ChangesEveryRun(names []string) bool {
	return len(names) > 0 && trace{module: d.module, visiting: map[string]bool{}}.impureIn(d.body, names)
}

// ReadsClock is ChangesEveryRun that also follows variables, Terragrunt's inputs, outputs and other resources.
// That finds more, and errs more often towards yes.
func (t *Tree) ReadsClock(module []string, key string, names []string) bool {
	d := t.Find(module, key)
	return d != nil && len(names) > 0 && trace{tree: t, key: strings.Join(module, "."), module: d.module, visiting: map[string]bool{}}.impureIn(d.body, names)
}

// A trace follows a value back through the code. Without a tree it follows only the module's locals.
type trace struct {
	tree     *Tree
	key      string
	module   *Module
	visiting map[string]bool
}

func (t trace) impureIn(body hcl.Body, names []string) bool {
	if expr := attribute(body, names[0]); expr != nil {
		return t.impure(expr, names[1:])
	}
	blocks := partial(body, &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: names[0]}}}).Blocks
	return len(names) > 1 && slices.ContainsFunc(blocks, func(b *hcl.Block) bool { return t.impureIn(b.Body, names[1:]) })
}

// impure follows the names into object literals, merge() and locals for as long
// as it can, so that one timestamp among the tags does not excuse the others.
func (t trace) impure(expr hcl.Expression, names []string) bool {
	if pairs, diagnostics := hcl.ExprMap(expr); !diagnostics.HasErrors() {
		return slices.ContainsFunc(pairs, func(pair hcl.KeyValuePair) bool {
			if len(names) == 0 {
				return t.impure(pair.Value, nil)
			}
			key, diagnostics := pair.Key.Value(nil)
			return !diagnostics.HasErrors() && isString(key, names[0]) && t.impure(pair.Value, names[1:])
		})
	}
	native, isNative := expr.(hclsyntax.Expression)
	if !isNative { // in JSON, a string is a template
		value, diagnostics := expr.Value(nil)
		return !diagnostics.HasErrors() && slices.ContainsFunc(impureFunctions, func(name string) bool {
			return strings.Contains(value.GoString(), "${"+name+"(")
		})
	}
	switch e := native.(type) {
	case *hclsyntax.FunctionCallExpr:
		if slices.Contains([]string{"merge", "tomap", "jsonencode", "yamlencode"}, e.Name) {
			return slices.ContainsFunc(e.Args, func(arg hclsyntax.Expression) bool { return t.impure(arg, names) })
		}
	case *hclsyntax.ScopeTraversalExpr:
		return t.impureReference(e.Traversal, names)
	}
	found := false
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		switch e := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			found = found || slices.Contains(impureFunctions, e.Name)
		case *hclsyntax.ScopeTraversalExpr:
			found = found || t.impureReference(e.Traversal, nil)
		}
		return nil
	})
	return found
}

func (t trace) impureReference(traversal hcl.Traversal, names []string) bool {
	root, path := traversal.RootName(), append(namesIn(traversal), names...)
	visit := strings.Join(append([]string{t.module.Dir, t.key, root}, path...), "\x00")
	// The bound stops a local that refers to a longer part of itself.
	const mostVisits = 1000
	if len(path) == 0 || t.visiting[visit] || len(t.visiting) > mostVisits {
		return false
	}
	t.visiting[visit] = true
	switch {
	case root == "local":
		return t.module.locals[path[0]] != nil && t.impure(t.module.locals[path[0]], path[1:])
	case t.tree == nil:
		return false
	case root == "var":
		return t.impureVariable(path)
	case root == "module":
		callee := t.in(strings.TrimPrefix(t.key+"."+path[0], "."))
		return len(path) > 1 && callee.impureDeclared("output."+path[1], append([]string{"value"}, path[2:]...))
	}
	return len(path) > 1 && t.impureDeclared(root+"."+path[0], path[1:])
}

// in moves to another module of the tree, which may not be at hand.
func (t trace) in(key string) trace {
	t.key, t.module = key, t.tree.Modules[key]
	return t
}

func (t trace) impureDeclared(key string, names []string) bool {
	return t.module != nil && t.module.Resources[key] != nil && t.impureIn(t.module.Resources[key].body, names)
}

func (t trace) impureVariable(path []string) bool {
	if t.key == "" {
		return slices.ContainsFunc(t.tree.inputs, func(file *Module) bool {
			inputs := file.setting("inputs")
			return inputs != nil && trace{module: file, visiting: map[string]bool{}}.impure(inputs, path)
		})
	}
	callerKey, call := splitKey(t.key)
	caller := t.in(callerKey)
	return caller.module != nil && caller.module.argument(call, path[0]) != nil && caller.impure(caller.module.argument(call, path[0]), path[1:])
}

func isString(value cty.Value, text string) bool { return value.RawEquals(cty.StringVal(text)) }
