package access

import (
	"encoding/json"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/drift/diff"
)

// This file finds the policies that are in another language than IAM's, and reads their syntax.

type language struct {
	attribute string
	// compare takes "" for no policy. Its result is empty when it cannot read one of the texts.
	compare func(before, after string) Difference
}

var languages = map[string]language{
	"vault_policy":      {"policy", vault.compare},
	"consul_acl_policy": {"rules", consul.compare},
	"nomad_acl_policy":  {"rules_hcl", consul.compare},
	"tailscale_acl":     {"acl", compareTailnets},
}

// TextAttribute returns the attribute in which a type holds a policy in a language of its own, or "".
func TextAttribute(resourceType string) string { return languages[resourceType].attribute }

// CompareTexts compares two sides of a resource whose type has a TextAttribute.
func CompareTexts(resourceType string, before, after any) Difference {
	const longest = 1 << 18 // comparing costs the square of the rules
	spoken := languages[resourceType]
	was := diff.Text(diff.Get(before, spoken.attribute))
	willBe := diff.Text(diff.Get(after, spoken.attribute))
	if len(was) > longest || len(willBe) > longest {
		return Difference{}
	}
	return spoken.compare(was, willBe)
}

// decodeHCL returns HCL in the shape of its JSON form, which it also takes. ok is false unless all of it is literal.
func decodeHCL(text string) (document map[string]any, ok bool) {
	decoded, _ := diff.Document(text)
	if fields, isMap := decoded.(map[string]any); isMap {
		return fields, true
	}
	if !isShallow(text) {
		return nil, false
	}
	file, problems := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	body, isBody := file.Body.(*hclsyntax.Body)
	if problems.HasErrors() || !isBody {
		return nil, false
	}
	var decoder hclDecoder
	document = decoder.body(body)
	return document, !decoder.failed
}

// isShallow keeps from the parser, which recurses without a bound, whatever nests deeply or is an operator.
func isShallow(text string) bool {
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	depth := 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack:
			depth--
		case hclsyntax.TokenOParen, hclsyntax.TokenMinus, hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenStar,
			hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			return false
		default:
		}
		if depth < 0 || depth > diff.MaxDepth {
			return false
		}
	}
	return true
}

type hclDecoder struct{ failed bool }

func (d *hclDecoder) body(body *hclsyntax.Body) map[string]any {
	fields := map[string]any{}
	for name, attribute := range body.Attributes {
		fields[name] = d.value(attribute.Expr)
	}
	for _, block := range body.Blocks {
		inner := d.body(block.Body)
		for i := len(block.Labels) - 1; i >= 0; i-- {
			inner = map[string]any{block.Labels[i]: inner}
		}
		earlier, _ := fields[block.Type].([]any)
		d.failed = d.failed || body.Attributes[block.Type] != nil
		fields[block.Type] = append(earlier, inner)
	}
	return fields
}

func (d *hclDecoder) value(expression hclsyntax.Expression) any {
	switch e := expression.(type) {
	case *hclsyntax.TupleConsExpr:
		list := []any{}
		for _, element := range e.Exprs {
			list = append(list, d.value(element))
		}
		return list
	case *hclsyntax.ObjectConsExpr:
		fields := map[string]any{}
		for _, item := range e.Items {
			fields[diff.Text(d.value(item.KeyExpr))] = d.value(item.ValueExpr)
		}
		return fields
	case *hclsyntax.ObjectConsKeyExpr:
		if word := hcl.ExprAsKeyword(e.Wrapped); word != "" {
			return word
		}
		return d.value(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		text := ""
		for _, part := range e.Parts {
			text += diff.Text(d.value(part))
		}
		return text
	case *hclsyntax.LiteralValueExpr:
		if e.Val.Type() == cty.String {
			return e.Val.AsString()
		}
		return e.Val.GoString() // a number or a switch, which is only compared
	}
	d.failed = true
	return nil
}

// exactly is equal only for equal values. An empty list can mean "any value" in a policy, so diff.Canonical would not do.
func exactly(fields map[string]any) string {
	if len(fields) == 0 {
		return ""
	}
	text, _ := json.Marshal(fields) // it has only JSON's types
	return string(text)
}
