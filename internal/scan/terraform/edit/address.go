package edit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/drift/redact"
)

// This file finds the block behind an address.

// An address names one instance of a resource.
type address struct {
	modules      []instance
	resourceType string
	instance
}

// An instance is a name, with its key if it is one of several.
type instance struct {
	name string
	key  cty.Value
}

func (i instance) String() string {
	if i.key == cty.NilVal {
		return i.name
	}
	return i.name + "[" + string(hclwrite.TokensForValue(i.key).Bytes()) + "]"
}

func parseAddress(text string) (address, bool) {
	traversal, diagnostics := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diagnostics.HasErrors() || redact.IsMasked(text) {
		return address{}, false
	}
	names := []instance{{name: traversal.RootName()}}
	for _, step := range traversal[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			names = append(names, instance{name: step.Name})
		case hcl.TraverseIndex:
			names[len(names)-1].key = step.Key
		}
	}
	var a address
	for ; len(names) > 2 && names[0].name == "module"; names = names[2:] {
		a.modules = append(a.modules, names[1])
	}
	if len(names) != 2 {
		return a, false
	}
	a.resourceType, a.instance = names[0].name, names[1]
	return a, true
}

// prefix is the address of the module that lies this many calls deep, with a dot after it.
func (a address) prefix(depth int) string {
	var prefix strings.Builder
	for _, module := range a.modules[:depth] {
		prefix.WriteString("module." + module.String() + ".")
	}
	return prefix.String()
}

// local is the address as its own module writes it.
func (a address) local() string { return a.resourceType + "." + a.instance.String() }

func (a address) String() string { return a.prefix(len(a.modules)) + a.local() }

// A call is a module block, as one of its instances sees it.
type call struct {
	position
	block *hclsyntax.Block
}

// module walks to the resource's module, and reports whether its code is at hand.
func (e *editor) module() (position, bool) {
	e.calls = nil
	at := position{scope: e.Evaluation.Root()}
	for depth, module := range e.address.modules {
		block := at.scope.Block("module", module.name)
		if block == nil {
			return at, false
		}
		at = at.asInstance(block, module.key)
		e.calls = append(e.calls, call{at, block})
		inner, atHand := at.scope.Enter(module.name)
		if !atHand {
			return at, false
		}
		at = position{scope: inner, depth: depth + 1}
	}
	return at, true
}

// resource returns the resource's block as its instance sees it, or refuses and returns no block.
func (e *editor) resource() (position, *hclsyntax.Block) {
	at, atHand := e.module()
	var block *hclsyntax.Block
	if atHand {
		block = at.scope.Block("resource", e.address.resourceType, e.address.name)
	}
	if block == nil {
		e.refuse("Its block is generated, or is in JSON. Edit its code by hand.")
		return at, nil
	}
	at.own = []*hclsyntax.Block{block}
	return at.asInstance(block, e.address.key), block
}

// asInstance binds the `count` or the `each` of a block.
func (p position) asInstance(block *hclsyntax.Block, key cty.Value) position {
	if key == cty.NilVal {
		return p
	}
	each := block.Body.Attributes["for_each"]
	if each == nil {
		p.scope = p.scope.With("count", cty.ObjectVal(map[string]cty.Value{"index": key}))
		return p
	}
	collection := p.at(each.Expr)
	elements, _ := collection.elements()
	found := element{key: key, value: cty.DynamicVal}
	if at := slices.IndexFunc(elements, func(e element) bool { return e.key.RawEquals(key) }); at >= 0 {
		found = elements[at]
	} else if len(elements) > 0 { // a list that a variable's type makes a set
		found.value = key
	}
	return p.inLoop("each", collection, found)
}
