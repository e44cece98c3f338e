package code

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Declaration is a resource, check or output block.
type Declaration struct {
	File                              string
	Line                              int
	PreventDestroy                    bool
	Provisioners, DestroyProvisioners []string

	body   hcl.Body
	module *Module
}

var resourceSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "lifecycle"}, {Type: "provisioner", LabelNames: []string{"type"}}}}

func (m *Module) declare(key string, block *hcl.Block) {
	d := m.Resources[key]
	if d == nil { // a later block of the same name is an override
		d = &Declaration{File: block.DefRange.Filename, Line: block.DefRange.Start.Line, body: block.Body, module: m}
		m.Resources[key] = d
	}
	for _, inner := range partial(block.Body, resourceSchema).Blocks {
		switch {
		case inner.Type == "lifecycle":
			if attribute(inner.Body, "prevent_destroy") != nil {
				d.PreventDestroy = literal(inner.Body, "prevent_destroy") == "true"
			}
		case literal(inner.Body, "when") == "destroy":
			d.DestroyProvisioners = append(d.DestroyProvisioners, inner.Labels[0])
		default:
			d.Provisioners = append(d.Provisioners, inner.Labels[0])
		}
	}
}

// HasDynamic reports whether a dynamic block of this name is declared. A plan's configuration leaves those out.
func (d *Declaration) HasDynamic(name string) bool {
	schema := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "dynamic", LabelNames: []string{"name"}}}}
	return slices.ContainsFunc(partial(d.body, schema).Blocks, func(b *hcl.Block) bool { return b.Labels[0] == name })
}

// impureFunctions give another result on every run.
var impureFunctions = []string{"timestamp", "plantimestamp", "uuid", "bcrypt"}

// ChangesEveryRun reports whether the attribute at this path of names comes from a function such as timestamp().
func (d *Declaration) ChangesEveryRun(names []string) bool {
	return len(names) > 0 && d.module.impureIn(d.body, names)
}

func (m *Module) impureIn(body hcl.Body, names []string) bool {
	if expr := attribute(body, names[0]); expr != nil {
		return m.impure(expr, names[1:], map[string]bool{})
	}
	blocks := partial(body, &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: names[0]}}}).Blocks
	return len(names) > 1 && slices.ContainsFunc(blocks, func(b *hcl.Block) bool { return m.impureIn(b.Body, names[1:]) })
}

// impure follows the names into object literals, merge() and locals for as long
// as it can, so that one timestamp among the tags does not excuse the others.
func (m *Module) impure(expr hcl.Expression, names []string, visiting map[string]bool) bool {
	if pairs, diagnostics := hcl.ExprMap(expr); !diagnostics.HasErrors() {
		return slices.ContainsFunc(pairs, func(pair hcl.KeyValuePair) bool {
			if len(names) == 0 {
				return m.impure(pair.Value, nil, visiting)
			}
			key, diagnostics := pair.Key.Value(nil)
			return !diagnostics.HasErrors() && isString(key, names[0]) && m.impure(pair.Value, names[1:], visiting)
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
			return slices.ContainsFunc(e.Args, func(arg hclsyntax.Expression) bool { return m.impure(arg, names, visiting) })
		}
	case *hclsyntax.ScopeTraversalExpr:
		return m.impureLocal(e.Traversal, names, visiting)
	}
	found := false
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		switch e := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			found = found || slices.Contains(impureFunctions, e.Name)
		case *hclsyntax.ScopeTraversalExpr:
			found = found || m.impureLocal(e.Traversal, nil, visiting)
		}
		return nil
	})
	return found
}

func (m *Module) impureLocal(traversal hcl.Traversal, names []string, visiting map[string]bool) bool {
	if traversal.RootName() != "local" {
		return false
	}
	var path []string
	for _, step := range traversal[1:] {
		if attr, ok := step.(hcl.TraverseAttr); ok {
			path = append(path, attr.Name)
		}
	}
	path = append(path, names...)
	key := strings.Join(path, ".")
	// The bound stops a local that refers to a longer part of itself.
	const maxLocals = 1000
	if len(path) == 0 || m.locals[path[0]] == nil || visiting[key] || len(visiting) > maxLocals {
		return false
	}
	visiting[key] = true
	return m.impure(m.locals[path[0]], path[1:], visiting)
}

func isString(value cty.Value, text string) bool { return value.RawEquals(cty.StringVal(text)) }
