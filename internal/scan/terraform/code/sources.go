package code

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file finds what a value is made from, for the values that a plan does not hold.

// A Source is a variable of the root, a data source or another resource: something that can change while the code does not.
type Source struct {
	// Module is its module's key, and Address is as in var.NAME, data.TYPE.NAME or TYPE.NAME.
	Module, Address string
	// Names lead to the part of it that is read. Picks are the attributes that the expression goes on to take from something.
	Names, Picks []string
	// FromClock means that Terragrunt gives the variable another value at every run.
	FromClock bool
	// Text is set, in place of the rest, for a piece of code or a file that is in no commit.
	Text string
}

// Sources lists those of a block's attributes and inner blocks that pass the test.
// isKnown says whether a plan has read a data source. One that it has not is followed to its own sources.
func (t *Tree) Sources(module []string, address string, wanted func(name string) bool, isKnown func(Source) bool) []Source {
	if t == nil {
		return nil
	}
	search := &sourceSearch{tree: t, isKnown: isKnown, seen: map[string]bool{}}
	search.block(strings.Join(module, "."), address, wanted)
	return search.found
}

type sourceSearch struct {
	tree    *Tree
	isKnown func(Source) bool
	seen    map[string]bool
	found   []Source
}

// A site is the block that an expression stands in, which gives `each` its meaning.
type site struct{ module, address string }

func everything(string) bool { return true }

func (s *sourceSearch) block(module, address string, wanted func(string) bool) {
	for _, body := range s.tree.Modules[module].bodiesOf(address) {
		for _, expr := range expressionsIn(body, wanted) {
			s.expression(site{module, address}, expr, nil)
		}
	}
}

// expression narrows to the names for as long as it can, so that one key of a map does not stand for the others.
func (s *sourceSearch) expression(at site, expr hcl.Expression, names []string) {
	if expr == nil {
		return
	}
	if pairs, diagnostics := hcl.ExprMap(expr); !diagnostics.HasErrors() && len(names) > 0 {
		for _, pair := range pairs {
			if key, diagnostics := pair.Key.Value(nil); diagnostics.HasErrors() || isString(key, names[0]) {
				s.expression(at, pair.Value, names[1:])
			}
		}
		return
	}
	for _, text := range s.tree.uncommitted.in(at.module, expr) {
		s.found = append(s.found, Source{Text: text})
	}
	if _, isReference := expr.(*hclsyntax.ScopeTraversalExpr); !isReference {
		names = nil
	}
	for _, traversal := range expr.Variables() {
		s.reference(at, traversal.RootName(), append(namesIn(traversal), names...), picksIn(expr))
	}
}

func (s *sourceSearch) reference(at site, root string, path, picks []string) {
	const longestPath = 16 // which ends a local that refers to a longer part of itself
	path = path[:min(len(path), longestPath)]
	visit := strings.Join(slices.Concat([]string{at.module, at.address, root}, path, picks), "\x00")
	module := s.tree.Modules[at.module]
	if s.seen[visit] || module == nil || len(path) == 0 {
		return
	}
	s.seen[visit] = true
	switch root {
	case "local":
		s.expression(site{module: at.module}, module.locals[path[0]], path[1:])
	case "each":
		if path[0] == "value" {
			s.block(at.module, at.address, func(name string) bool { return name == "for_each" })
		}
	case "var":
		s.variable(at.module, path, picks)
	case "module":
		s.outputs(strings.TrimPrefix(at.module+"."+path[0], "."), slices.Concat(path[1:], picks))
	case "data", "ephemeral":
		named := min(len(path), 2)
		source := Source{Module: at.module, Address: root + "." + strings.Join(path[:named], "."), Names: path[named:], Picks: picks}
		s.found = append(s.found, source)
		if !s.isKnown(source) {
			s.block(at.module, source.Address, everything)
		}
	default:
		if address := root + "." + path[0]; module.Resources[address] != nil && len(path)+len(picks) > 1 {
			s.found = append(s.found, Source{Module: at.module, Address: address, Names: path[1:], Picks: picks})
		}
	}
}

func (s *sourceSearch) variable(module string, path, picks []string) {
	if module == "" {
		fromClock := trace{tree: s.tree}.impureVariable(path)
		s.found = append(s.found, Source{Address: "var." + path[0], Names: path[1:], Picks: picks, FromClock: fromClock})
		return
	}
	caller, call := splitKey(module)
	for _, body := range s.tree.Modules[caller].bodiesOf("module." + call) {
		s.expression(site{caller, "module." + call}, attribute(body, path[0]), path[1:])
	}
	s.expression(site{module: module}, s.tree.Modules[module].defaults[path[0]], path[1:])
}

// outputs follows those of a module that are among the names, or else all of them.
func (s *sourceSearch) outputs(key string, names []string) {
	module := s.tree.Modules[key]
	if module == nil {
		return
	}
	var all, named []string
	for address := range module.Resources {
		name, isOutput := strings.CutPrefix(address, "output.")
		if isOutput {
			all = append(all, address)
		}
		if isOutput && slices.Contains(names, name) {
			named = append(named, address)
		}
	}
	if len(named) == 0 {
		named = all
	}
	for _, address := range named {
		s.block(key, address, func(name string) bool { return name == "value" })
	}
}

// picksIn lists the attributes that an expression takes after a splat or a computed index.
func picksIn(expr hcl.Expression) []string {
	var picks []string
	if native, isNative := expr.(hclsyntax.Expression); isNative {
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if relative, isRelative := node.(*hclsyntax.RelativeTraversalExpr); isRelative {
				picks = append(picks, namesIn(append(hcl.Traversal{nil}, relative.Traversal...))...)
			}
			return nil
		})
	}
	return picks
}

var addressedBlocks = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}}, {Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "ephemeral", LabelNames: []string{"type", "name"}}, {Type: "action", LabelNames: []string{"type", "name"}},
	{Type: "module", LabelNames: []string{"name"}}, {Type: "output", LabelNames: []string{"name"}},
}}

// bodiesOf returns the block with this address, and its overrides. A nil module has none.
func (m *Module) bodiesOf(address string) []hcl.Body {
	if m == nil {
		return nil
	}
	var bodies []hcl.Body
	for _, body := range m.bodies {
		for _, block := range partial(body, addressedBlocks).Blocks {
			if strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.") == address {
				bodies = append(bodies, block.Body)
			}
		}
	}
	return bodies
}

// expressionsIn lists the attributes whose names pass the test, and all that is in the blocks whose names do. It looks into the other blocks too.
func expressionsIn(body hcl.Body, wanted func(name string) bool) []hcl.Expression {
	var found []hcl.Expression
	attributes, _ := body.JustAttributes() // in JSON, a block is one too
	for name, attribute := range attributes {
		if wanted(name) {
			found = append(found, attribute.Expr)
		}
	}
	native, isNative := body.(*hclsyntax.Body)
	if !isNative {
		return found
	}
	for _, block := range native.Blocks {
		name := block.Type
		if name == "dynamic" && len(block.Labels) > 0 {
			name = block.Labels[0]
		}
		inner := isWriteOnlyAnd(wanted)
		switch {
		case !wanted(name):
		case name == "connection": // each caller signs in with their own key
			inner = func(name string) bool { return name == "host" || name == "port" }
		default:
			inner = everything
		}
		found = append(found, expressionsIn(block.Body, inner)...)
	}
	return found
}

// IsWriteOnly reports whether an attribute's value reaches the provider and no plan. Providers mark that in its name.
func IsWriteOnly(name string) bool { return strings.HasSuffix(name, "_wo") }

func isWriteOnlyAnd(wanted func(string) bool) func(string) bool {
	return func(name string) bool { return IsWriteOnly(name) && wanted(name) }
}

// MayReadClock is a quick test that every tree passes in which ReadsClock finds something.
func (t *Tree) MayReadClock() bool {
	return len(t.inputs) > 0 || t.Mentions(impureFunctions...)
}
