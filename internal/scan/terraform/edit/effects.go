package edit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/scan/terraform/code"
)

// This file works out another workspace's values before and after an edit, since no plan of it is made.

// changes reports whether the edits would give any resource, data source or output of the evaluation another value.
func (s *Stack) changes(evaluation *code.Evaluation, edits []Edit) bool {
	made, err := s.Patch(edits)
	if err != nil {
		return true
	}
	texts := map[string][]byte{}
	for _, edit := range edits {
		texts[edit.File] = made.After[s.Name(edit.File)]
	}
	isSame := func(a, b []cty.Value) bool { return slices.EqualFunc(a, b, cty.Value.RawEquals) }
	return !maps.EqualFunc(outcomeOf(evaluation, nil), outcomeOf(evaluation, texts), isSame)
}

// An outcome has the values that a stack's code gives, by where each goes.
type outcome map[string][]cty.Value

func outcomeOf(evaluation *code.Evaluation, texts map[string][]byte) outcome {
	o := outcome{}
	o.addModule(position{scope: evaluation.Edited(texts).Root()}, "")
	return o
}

func (o outcome) addModule(p position, prefix string) {
	for _, block := range p.scope.Blocks() {
		name := fmt.Sprint(prefix, block.Type, block.Labels)
		switch {
		case block.Type == "variable":
		case block.Type == "locals", block.Type == "output" && prefix != "":
			o.addAttributes(p, block, name, passedOn)
		default:
			o.addInstances(p, block, name)
		}
	}
}

// mostCounted instances of a `count` are looked at.
const mostCounted = 100

func (o outcome) addInstances(p position, block *hclsyntax.Block, name string) {
	keys := []cty.Value{cty.NilVal}
	if each := block.Body.Attributes["for_each"]; each != nil {
		if elements, known := p.at(each.Expr).elements(); known {
			keys = pie.Map(elements, instanceKey)
		}
	}
	if count := block.Body.Attributes["count"]; count != nil {
		if n, err := strconv.Atoi(code.Text(p.scope.Value(count.Expr))); err == nil {
			keys = nil
			for index := range min(n, mostCounted) {
				keys = append(keys, cty.NumberIntVal(int64(index)))
			}
		}
	}
	for _, key := range keys {
		own := p.asInstance(block, key)
		ownName := name + instance{key: key}.String()
		o[ownName] = nil
		if block.Type == "module" && len(block.Labels) == 1 {
			if inner, atHand := own.scope.Enter(block.Labels[0]); atHand {
				o.addAttributes(own, block, ownName, passedOn)
				o.addModule(position{scope: inner}, ownName)
				continue
			}
		}
		o.addBlock(own, block, ownName)
	}
}

// instanceKey takes a list for the set that a variable's type makes of it.
func instanceKey(member element) cty.Value {
	if member.key.Type() == cty.Number {
		return cty.StringVal(code.Text(member.value))
	}
	return member.key
}

func (o outcome) addBlock(p position, block *hclsyntax.Block, name string) {
	o.addAttributes(p, block, name, used)
	for at, inner := range block.Body.Blocks {
		innerName := fmt.Sprint(name, ".", at)
		turns, known := p.turnsOf(inner)
		if !known {
			o.addBlock(p, inner, innerName)
		}
		for n, turn := range turns {
			o.addBlock(turn.position, turn.block, fmt.Sprint(innerName, ".", n))
		}
	}
}

func (o outcome) addAttributes(p position, block *hclsyntax.Block, name string, how use) {
	for _, attribute := range block.Body.Attributes {
		own := how
		if attribute.Name == "for_each" { // what counts of it shows in the instances
			own = passedOn
		}
		found := &inputs{scope: p.scope, uses: []use{own}, lesser: map[hclsyntax.Expression]use{}}
		_ = hclsyntax.Walk(attribute.Expr, found) // it reports nothing
		if len(found.values) > 0 {
			o[name+"."+attribute.Name] = found.values
		}
	}
}

// A use is what becomes of an expression's value.
type use int

const (
	// used values count. All that goes into an unknown value is taken to.
	used use = iota
	// passedOn values count only where something reads them.
	passedOn
	// settled values are part of one that is known, or are not chosen.
	settled
)

// inputs gathers the values that count in one expression.
type inputs struct {
	scope  *code.Scope
	uses   []use
	values []cty.Value
	// lesser has the operands that count for less than the expression that they are in.
	lesser map[hclsyntax.Expression]use
}

// noteChoice sets aside what an expression is known not to choose.
func (in *inputs) noteChoice(expr hclsyntax.Expression) {
	var table, key hclsyntax.Expression
	switch x := expr.(type) {
	case *hclsyntax.ConditionalExpr:
		switch code.Text(in.scope.Value(x.Condition)) {
		case "true":
			in.lesser[x.FalseResult] = settled
		case "false":
			in.lesser[x.TrueResult] = settled
		}
	case *hclsyntax.IndexExpr:
		table, key = x.Collection, x.Key
	case *hclsyntax.FunctionCallExpr:
		if x.Name == "lookup" && len(x.Args) > 1 {
			table, key = x.Args[0], x.Args[1]
		}
	}
	if table == nil || !in.scope.Value(table).IsKnown() || !in.scope.Value(key).IsKnown() {
		return
	}
	in.lesser[table] = passedOn
	if entry, problems := hcl.Index(in.scope.Value(table), in.scope.Value(key), nil); !problems.HasErrors() {
		in.values = append(in.values, entry)
	}
}

func (in *inputs) Enter(node hclsyntax.Node) hcl.Diagnostics {
	own := in.uses[len(in.uses)-1]
	if expr, isExpression := node.(hclsyntax.Expression); isExpression {
		own = in.take(expr, max(own, in.lesser[expr]))
	}
	in.uses = append(in.uses, own)
	return nil
}

// take notes an expression's value if that counts, and returns what becomes of its operands.
func (in *inputs) take(expr hclsyntax.Expression, own use) use {
	if own == settled {
		return settled
	}
	value := in.scope.Value(expr)
	if own == used {
		in.values = append(in.values, value)
	}
	switch {
	case value.IsWhollyKnown():
		return settled
	case value.IsKnown():
		return passedOn
	}
	in.noteChoice(expr)
	return used
}

func (in *inputs) Exit(hclsyntax.Node) hcl.Diagnostics {
	in.uses = in.uses[:len(in.uses)-1]
	return nil
}
