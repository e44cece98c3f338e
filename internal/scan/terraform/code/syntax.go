package code

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// This file picks the parts out of parsed code, for every question that is asked of it. Mistakes in the code are the tool's to report.

func parse(path string, text []byte) (*hcl.File, hcl.Diagnostics) {
	if strings.HasSuffix(path, ".json") {
		return hcljson.Parse(text, path)
	}
	return hclsyntax.ParseConfig(text, path, hcl.InitialPos)
}

// partial picks the schema's parts out of a body. A nil body has none.
func partial(body hcl.Body, schema *hcl.BodySchema) *hcl.BodyContent {
	if body != nil {
		if content, _, _ := body.PartialContent(schema); content != nil {
			return content
		}
	}
	return &hcl.BodyContent{}
}

// blocksIn lists the blocks of one type. It needs a name for each of their labels, since JSON does not mark those.
func blocksIn(body hcl.Body, blockType string, labels ...string) hcl.Blocks {
	return partial(body, &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: blockType, LabelNames: labels}}}).Blocks
}

// nativeBlocksIn lists blocks of every type. A body in JSON has none, since there a block is an attribute too.
func nativeBlocksIn(body hcl.Body) hclsyntax.Blocks {
	if native, isNative := body.(*hclsyntax.Body); isNative {
		return native.Blocks
	}
	return nil
}

// blocks is blocksIn for all of the module's files.
func (m *Module) blocks(blockType string, labels ...string) hcl.Blocks {
	var blocks hcl.Blocks
	for _, body := range m.bodies {
		blocks = append(blocks, blocksIn(body, blockType, labels...)...)
	}
	return blocks
}

// attribute returns an attribute's expression, or nil.
func attribute(body hcl.Body, name string) hcl.Expression {
	if found := partial(body, &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}}).Attributes[name]; found != nil {
		return found.Expr
	}
	return nil
}

// constant returns the value of an expression that needs no context. Any other is unknown, and so is nil.
func constant(expr hcl.Expression) cty.Value {
	if expr == nil {
		return cty.DynamicVal
	}
	value, _ := expr.Value(nil)
	return value
}

// literal returns an attribute that is a constant string, a flag or a bare keyword, and "" otherwise.
func literal(body hcl.Body, name string) string {
	expr := attribute(body, name)
	if expr == nil {
		return ""
	}
	value, diagnostics := expr.Value(nil)
	switch {
	case diagnostics.HasErrors() || !value.IsKnown() || value.IsNull():
		return hcl.ExprAsKeyword(expr)
	case value.Type() == cty.String, value.RawEquals(cty.True):
		return Text(value)
	}
	return ""
}

// nativeBodies leaves out the files in JSON.
func (m *Module) nativeBodies() []*hclsyntax.Body {
	return only[*hclsyntax.Body](m.bodies)
}

// nodes lists every block, attribute and expression of the module's files, less those in JSON.
func (m *Module) nodes() []hclsyntax.Node {
	var nodes []hclsyntax.Node
	for _, body := range m.nativeBodies() {
		nodes = appendNodes(nodes, body)
	}
	return nodes
}

// nodesIn lists an expression and all that is in it. One in JSON has nothing.
func nodesIn(expr hcl.Expression) []hclsyntax.Node {
	if native, isNative := expr.(hclsyntax.Expression); isNative {
		return appendNodes(nil, native)
	}
	return nil
}

func appendNodes(nodes []hclsyntax.Node, root hclsyntax.Node) []hclsyntax.Node {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		nodes = append(nodes, node)
		return nil
	})
	return nodes
}

func callsAmong(nodes []hclsyntax.Node) []*hclsyntax.FunctionCallExpr {
	return only[*hclsyntax.FunctionCallExpr](nodes)
}

// only keeps the elements of one type.
func only[Wanted, Element any](elements []Element) []Wanted {
	var kept []Wanted
	for _, element := range elements {
		if wanted, is := any(element).(Wanted); is {
			kept = append(kept, wanted)
		}
	}
	return kept
}

func isNative(expr hcl.Expression) bool {
	_, is := expr.(hclsyntax.Expression)
	return is
}

// KeysOf lists a traversal's steps, less its root.
func KeysOf(traversal hcl.Traversal) []cty.Value {
	var keys []cty.Value
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			keys = append(keys, cty.StringVal(step.Name))
		case hcl.TraverseIndex:
			keys = append(keys, step.Key)
		}
	}
	return keys
}

// namesIn is KeysOf without the indexes of lists.
func namesIn(traversal hcl.Traversal) []string {
	var names []string
	for _, key := range KeysOf(traversal) {
		if key.Type() == cty.String {
			names = append(names, key.AsString())
		}
	}
	return names
}

// addressOf names a block as references do: TYPE.NAME for a resource, and otherwise its type and its labels.
func addressOf(blockType string, labels []string) string {
	return strings.TrimPrefix(strings.Join(append([]string{blockType}, labels...), "."), "resource.")
}
