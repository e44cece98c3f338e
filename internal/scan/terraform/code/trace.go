package code

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A trace follows a value back through the code, and evaluates none of it.
type trace struct {
	// isStrict leaves out more of a map: the entries whose keys are computed, and the other keys of what a function merges or encodes.
	isStrict bool
	// visit gets each expression that goes into the value.
	visit func(Definition)
	// follows gets each reference in those, once, and says whether to go on to its definitions.
	follows func(reference) bool

	seen map[visited]bool
}

// A reference is a name in an expression.
type reference struct {
	in   Definition
	root string
	// path leads from the root to what is read. picks are the attributes that the expression takes after a splat or a computed index.
	path, picks []string
}

type visited struct {
	scope     *Scope
	reference string
}

// follow narrows each definition to its keys for as long as it can, so that one key of a map does not stand for the others.
func (t *trace) follow(definitions ...Definition) {
	for _, d := range definitions {
		if parts, isNarrowed := t.narrow(d); isNarrowed {
			t.follow(parts...)
			continue
		}
		t.visit(d)
		if _, isReference := d.Expr.(*hclsyntax.ScopeTraversalExpr); !isReference {
			d.Keys = nil
		}
		var picks []string
		for _, relative := range only[*hclsyntax.RelativeTraversalExpr](nodesIn(d.Expr)) {
			picks = append(picks, namesIn(relative.Traversal)...)
		}
		for _, traversal := range d.Expr.Variables() {
			t.reference(reference{in: d, root: traversal.RootName(), path: append(namesIn(traversal), d.Keys...), picks: picks})
		}
	}
}

// narrow returns the parts of an expression that may give what its keys lead to, if it can tell.
func (t *trace) narrow(d Definition) (parts []Definition, isNarrowed bool) {
	if len(d.Keys) == 0 {
		return nil, false
	}
	add := func(expr hcl.Expression, keys []string) {
		parts = append(parts, Definition{Scope: d.Scope, Expr: expr, Keys: keys, block: d.block})
	}
	if call, isCall := d.Expr.(*hclsyntax.FunctionCallExpr); isCall && t.isStrict && PassingOf(call.Name).keepsKeys() {
		for _, argument := range call.Args {
			add(argument, d.Keys)
		}
		return parts, true
	}
	pairs, notMap := hcl.ExprMap(d.Expr)
	for _, pair := range pairs {
		key, problems := pair.Key.Value(nil)
		isComputed := problems.HasErrors()
		if isComputed && !t.isStrict || !isComputed && key.RawEquals(cty.StringVal(d.Keys[0])) {
			add(pair.Value, d.Keys[1:])
		}
	}
	return parts, !notMap.HasErrors()
}

func (t *trace) reference(r reference) {
	const longestPath = 16 // which ends a local that refers to a longer part of itself
	r.path = r.path[:min(len(r.path), longestPath)]
	visit := visited{r.in.Scope, strings.Join(slices.Concat([]string{r.in.block, r.root}, r.path, r.picks), "\x00")}
	if len(r.path) == 0 || t.seen[visit] {
		return
	}
	t.seen[visit] = true
	if t.follows(r) {
		t.follow(r.in.Scope.definitions(r.root, r.path)...)
	}
}

// scopeOf returns a module's scope for a trace, or nil. Of what the stack is given, it knows only a unit's inputs.
func (t *Tree) scopeOf(module []string) *Scope {
	if t == nil {
		return nil
	}
	e := &Evaluation{tree: t, unit: t.unit, modules: map[string]*Scope{}}
	return e.moduleScope(strings.Join(module, "."))
}
