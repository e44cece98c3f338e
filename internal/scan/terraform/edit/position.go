package edit

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/scan/terraform/code"
)

// A position is an expression, or a part of its value, with what the way there has shown.
type position struct {
	scope *code.Scope
	// depth counts the module calls above the scope.
	depth int
	expr  hcl.Expression
	// isConstant means that no reference or function may stand there, as in a variable file.
	isConstant bool
	// keys lead from the expression's value to the part that is meant. A text picks an element of a list by its value.
	keys []cty.Value
	// whole is the last expression on the way that had just that part as its value.
	whole *position
	// loops has the element that each loop's variable stands for.
	loops map[string]loop
	// own are the blocks that are being edited, whose use of a name shares it with nobody.
	own []*hclsyntax.Block
	// users are the others that read a name on the way.
	users []string
	// isReadWhole means that something reads all of the last name on the way, of which a part is meant.
	isReadWhole bool
}

// A loop is one turn of a for_each, a dynamic block or a for expression.
type loop struct {
	element position
	// isPair means that its variable has the element under `value`.
	isPair bool
}

// at moves to another expression that has the same value, or the same part in it.
func (p position) at(expr hcl.Expression) position {
	p.expr = expr
	return p
}

// within moves to an expression that has the present value under these keys.
func (p position) within(expr hcl.Expression, keys ...cty.Value) position {
	if len(p.keys) == 0 {
		p.whole = new(p)
	}
	p.expr = expr
	p.keys = slices.Concat(keys, p.keys)
	return p
}

// under means a part of the present value.
func (p position) under(key cty.Value) position {
	if len(p.keys) == 0 {
		p.whole = nil
	}
	p.keys = append(slices.Clip(p.keys), key)
	return p
}

// leadingTo continues at a position that was noted earlier.
func (p position) leadingTo(next position) position {
	next.keys = slices.Concat(next.keys, p.keys)
	next.whole = p.whole
	next.users = slices.Concat(next.users, p.users)
	return next
}

// An element is one member of a collection.
type element struct{ key, value cty.Value }

// elements lists the members of the expression's value, and reports whether those are known.
func (p position) elements() ([]element, bool) {
	collection := p.scope.Value(p.expr)
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		return nil, false
	}
	var elements []element
	for key, value := range collection.Elements() {
		if collection.Type().IsSetType() {
			key = cty.StringVal(code.Text(value))
		}
		elements = append(elements, element{key, value})
	}
	return elements, true
}

// inLoop binds the variable of a for_each or a dynamic block.
func (p position) inLoop(name string, collection position, e element) position {
	p.scope = p.scope.With(name, cty.ObjectVal(map[string]cty.Value{"key": e.key, "value": e.value}))
	return p.looping(name, loop{element: collection.under(e.key), isPair: true})
}

func (p position) looping(name string, turn loop) position {
	loops := map[string]loop{}
	maps.Copy(loops, p.loops)
	loops[name] = turn
	p.loops = loops
	return p
}

func sameKey(a, b cty.Value) bool { return code.Text(a) == code.Text(b) }

func isList(value cty.Value) bool {
	return value.Type().IsTupleType() || value.Type().IsListType() || value.Type().IsSetType()
}

// mayHave reports whether the expression's map has the key, or is not known.
func (p position) mayHave(key cty.Value) bool {
	elements, _ := p.elements()
	return !p.scope.Value(p.expr).IsKnown() || slices.ContainsFunc(elements, func(e element) bool { return sameKey(e.key, key) })
}
