package edit

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/attached"
	"driftbot/internal/scan/terraform/code"
)

// This file reads dynamic blocks, and works out the element that would make one give a block more.

// A dynamic is a dynamic block.
type dynamic struct {
	collection position
	iterator   string
	content    *hclsyntax.Block
}

func (p position) asDynamic(block *hclsyntax.Block) (dynamic, bool) {
	each := block.Body.Attributes["for_each"]
	if block.Type != "dynamic" || len(block.Labels) != 1 || each == nil || len(block.Body.Blocks) == 0 {
		return dynamic{}, false
	}
	d := dynamic{collection: p.at(each.Expr), iterator: block.Labels[0], content: block.Body.Blocks[0]}
	if named := block.Body.Attributes["iterator"]; named != nil {
		d.iterator = hcl.ExprAsKeyword(named.Expr)
	}
	return d, true
}

// typeOf is the type of the blocks that a written one stands for.
func typeOf(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// turnsOf lists the blocks that a written one stands for, and reports whether those are known.
func (p position) turnsOf(block *hclsyntax.Block) ([]nestedBlock, bool) {
	d, isDynamic := p.asDynamic(block)
	if !isDynamic {
		return []nestedBlock{{position: p, block: block, outer: block}}, true
	}
	elements, known := d.collection.elements()
	var turns []nestedBlock
	for _, member := range elements {
		turns = append(turns, nestedBlock{p.inLoop(d.iterator, d.collection, member), d.content, block, new(d.collection.under(member.key))})
	}
	return turns, known
}

// growDynamic adds the new blocks as elements of a dynamic block's collection, and returns those that it cannot.
func (e *editor) growDynamic(p position, parent *hclsyntax.Block, added []newBlock, model style, c change) []newBlock {
	siblings := pie.Filter(parent.Body.Blocks, func(block *hclsyntax.Block) bool { return typeOf(block) == c.path.Name() })
	isSet := attached.IsKeptWhenUnwritten(e.address.resourceType, c.path.Name())
	for at, block := range siblings {
		d, isDynamic := p.asDynamic(block)
		if !isDynamic {
			continue
		}
		whole := change{path: c.path, from: d.collection.scope.Data(d.collection.expr)}
		whole.to = whole.from
		rest := slices.DeleteFunc(slices.Clone(added), func(wanted newBlock) bool {
			isInOrder := isSet || wanted.after == block || len(asList(c.from)) == 0 && at == 0
			grown, fits := d.grow(whole.to, wanted.to, model)
			fits = fits && isInOrder
			if fits {
				whole.to = grown
			}
			return fits
		})
		if len(rest) == len(added) {
			continue
		}
		// A block of its own is no better where the module is shared too.
		draft := e.attempt(func(e *editor) { e.follow(d.collection, whole) })
		if e.isOwn(draft) || len(draft.Refusals) == 0 && e.isSharedModule(p) {
			e.keep(draft)
			return rest
		}
	}
	return added
}

// grow returns the collection with the element that gives the block, if there is one.
func (d dynamic) grow(collection, block any, model style) (grown any, fits bool) {
	turn := map[string]any{}
	settings, _ := block.(map[string]any)
	for name, setting := range settings {
		attribute := d.content.Body.Attributes[name]
		if attribute == nil && !model.isDefault(name, setting) || attribute != nil && !d.solve(turn, attribute.Expr, setting) {
			return nil, false
		}
	}
	if !hasAllKeys(turn["value"], collection) {
		return nil, false
	}
	key := diff.Text(turn["key"])
	if !isList(d.collection.scope.Value(d.collection.expr)) {
		entries := map[string]any{}
		known, _ := collection.(map[string]any)
		maps.Copy(entries, known)
		entries[key] = turn["value"]
		// A map gives its blocks in the order of its keys, and what is added by hand comes last.
		isLast := slices.Max(slices.Collect(maps.Keys(entries))) == key
		return entries, key != "" && turn["value"] != nil && known[key] == nil && isLast
	}
	elements, _ := collection.([]any)
	element := cmp.Or(turn["value"], turn["key"]) // a set's key is its value
	return append(slices.Clip(elements), element), element != nil
}

// hasAllKeys reports whether an element has the keys of the collection's first, which the variable's type may demand.
func hasAllKeys(element, collection any) bool {
	others, _ := collection.([]any)
	if entries, isMap := collection.(map[string]any); isMap {
		others = []any{entries[pie.Min(pie.Keys(entries))]}
	}
	model, _ := pie.First(others).(map[string]any)
	for key := range model {
		if diff.Get(element, key) == nil {
			return false
		}
	}
	return true
}

// solve notes in the turn what the iterator has to be for the expression to give the value.
func (d dynamic) solve(turn map[string]any, expr hcl.Expression, value any) bool {
	usesIterator := slices.ContainsFunc(expr.Variables(), func(t hcl.Traversal) bool { return t.RootName() == d.iterator })
	if !usesIterator {
		return slices.Equal(diff.Scalars(d.collection.scope.Data(expr)), diff.Scalars(value))
	}
	if items, notList := hcl.ExprList(expr); notList == nil {
		values, _ := value.([]any)
		return len(items) == 1 && len(values) == 1 && d.solve(turn, items[0], values[0])
	}
	reference, isReference := expr.(*hclsyntax.ScopeTraversalExpr)
	if !isReference || len(reference.Traversal) < 2 {
		return false
	}
	keys := code.KeysOf(reference.Traversal)
	for _, key := range keys[:len(keys)-1] {
		if turn[code.Text(key)] == nil {
			turn[code.Text(key)] = map[string]any{}
		}
		inner, isMap := turn[code.Text(key)].(map[string]any)
		if !isMap {
			return false
		}
		turn = inner
	}
	name := code.Text(keys[len(keys)-1])
	earlier, isSolved := turn[name]
	turn[name] = value
	return !isSolved || reflect.DeepEqual(earlier, value)
}
